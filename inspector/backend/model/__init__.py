"""A local Whisper model that listens to the text that is there. Start at `listening`."""

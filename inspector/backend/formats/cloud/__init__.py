"""The replies of speech-recognition services."""

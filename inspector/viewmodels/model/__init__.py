"""A local model in the window, and timing words from the sound."""

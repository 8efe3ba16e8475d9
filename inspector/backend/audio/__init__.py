"""Recordings: finding them, and reading their samples, peaks and spectrogram."""

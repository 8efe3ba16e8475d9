"""Timing words from the sound. `timer.py` says what a timer is, and `align.py` puts one to work on a transcript."""

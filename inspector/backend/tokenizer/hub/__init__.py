"""Tokenizers from Hugging Face: its cache on this computer, and downloading into it."""

"""The state of the Corpus page."""

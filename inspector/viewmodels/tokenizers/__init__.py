"""The loaded tokenizers, and the state of the Encode, Vocabulary and Fit pages."""

"""The lists of changes that a replacement would make."""

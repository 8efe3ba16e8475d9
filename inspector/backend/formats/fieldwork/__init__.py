"""The formats of linguists' own tools, other than ELAN's EAF and Praat's TextGrid."""

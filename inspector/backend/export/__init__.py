"""Writing transcripts. A new format is a module here and a line in the table of `registry`."""

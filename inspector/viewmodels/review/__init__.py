"""The open transcript: its selection, edits, search, saving and export."""

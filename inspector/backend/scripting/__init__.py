"""What Python scripts use to correct transcripts, built on the same store and edits as the window."""

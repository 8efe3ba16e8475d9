"""The formats that tools pass to one another: annotations, subtitles, tables and plain text."""

"""What needs QtMultimedia or its FFmpeg. Imported on first use, since it may be unable to load."""

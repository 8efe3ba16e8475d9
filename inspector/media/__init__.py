"""What only QtMultimedia can do. Imported on first use, since it may be unable to load."""

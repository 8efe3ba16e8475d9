"""Training data for a recogniser: checked segments as clips, with manifests. It starts at `build.write_dataset`."""

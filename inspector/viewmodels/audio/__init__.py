"""The recording: finding it, playing it and drawing it."""

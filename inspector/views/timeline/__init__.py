"""The timeline: overview strip, ruler and lanes."""

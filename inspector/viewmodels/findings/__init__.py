"""The queue of findings, and the background work that keeps it current."""

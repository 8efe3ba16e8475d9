"""The random sample that gives an error rate."""

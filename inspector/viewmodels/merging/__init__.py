"""Bringing back what was done elsewhere: noticing it, merging it and settling the conflicts."""

"""Findings: the places in a transcript that deserve a listen."""

"""Scoring: how a hypothesis differs from a reference.

`pairing` decides which words are set against each other. `markup` and `orthography` decide what a word is, and `units`
turns both transcripts into numbers. `alignment` finds the fewest edits. `score` only counts them, while `comparison`
keeps the alignment, for `rates`, `examples`, `disagreements` and the window's `alignment_layout`.
"""

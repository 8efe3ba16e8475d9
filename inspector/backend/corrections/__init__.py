"""The user's corrections: edits, undo, and the review file that keeps them."""

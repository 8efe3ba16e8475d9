"""The user's corrections: what they are, the edits that make them, and undo."""

"""The edits. Each is a function from a transcript to a `Change`, and changes nothing itself."""

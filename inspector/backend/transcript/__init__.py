"""The transcript as columns, and how it is built from what a reader found."""

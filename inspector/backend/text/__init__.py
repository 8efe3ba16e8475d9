"""Plain text: characters, writing systems, patterns, tables, and the English that messages share."""

"""Symbol tables, the lists by which speech toolkits number their tokens."""

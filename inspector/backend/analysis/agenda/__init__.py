"""What to hear in the time that the user has: the serious findings, and then the best of the listening plan."""

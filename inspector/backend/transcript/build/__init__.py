"""From what a reader found to a whole transcript: segments, words and tokens that agree, all with times."""

"""The review file: the recogniser's output and the user's corrections, with a journal of the latest ones."""

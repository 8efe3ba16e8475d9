"""The recogniser's error rate, from a random sample that the user checks by ear.

`stretches` cuts the sound into stretches, and gives each a fixed place in a random order. `marking` is the edit that
checks one. `membership` finds the words of each after any edits, and `tally` counts the errors of those that are
checked. `estimate` takes the longest start of the order that is wholly checked as the sample, `interval` says how far
off its rate may be, and `method` puts that into words.
"""

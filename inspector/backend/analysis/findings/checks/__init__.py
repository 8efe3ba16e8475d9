"""The checks: a module for each source of evidence, and a function for each kind of finding."""

"""JSON that lists timed text under keys of its writer's choosing.

`keys` is the table of names, `entries` reads the objects, `units` settles what their numbers count, and `reader` makes
segments of them.
"""

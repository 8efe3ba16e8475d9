"""Work that leaves a review and comes back: exports that are remembered, and files that are merged.

Each function takes a `Work` and changes no review, so it can run in a worker. The caller applies what it returns.
"""

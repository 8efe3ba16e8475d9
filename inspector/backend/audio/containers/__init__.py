"""Where the sound lies in a file, and how much of it there is.

libsndfile believes a file's first header, which is wrong in a file that was joined, cut off or never closed. So
`layout` divides a file into parts that have one format each and a true length. `mpeg`, `ogg` and `wave` read headers
for it, and no more: all decoding is libsndfile's.
"""

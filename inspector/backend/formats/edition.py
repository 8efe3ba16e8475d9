"""The edition of the readers.

Raise it with any release in which some file gets other text, times or speakers than before. Review files of an
earlier edition are then compared with their source, and the corpus works its figures out again.
"""

EDITION = 2

"""Corrections written into the tiers of the TextGrid or EAF that they were made to.

`corrections.planned_tiers` says what each tier is to hold, whatever the format. `eaf_xml` and `grid` then change the
source document to match, and leave the rest of it alone.
"""

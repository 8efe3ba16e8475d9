"""The three-way merge of two people's corrections. It reads and writes no file.

`linking` finds the segments that stand for the same stretch in the base and on the two sides. `stretch` merges each
such group, word by word, and `placing` turns the merged segments into a `Change`. `three_way` runs these steps.
"""

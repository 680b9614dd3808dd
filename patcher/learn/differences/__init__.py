"""What a fix may change. `registry.py` lists one comparison for each kind of thing.

Each has `differences(old, new)`, for the two sides of one file. It may guess freely, as nothing is
kept that the replay does not bear out.
"""

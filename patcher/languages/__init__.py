"""The front ends, which turn a script into its argument tree, and what they share.

A front end walks a script once, down every branch, and runs nothing. It knows no rule: all that it
learns of the recipe is in its `Context`. What it cannot follow becomes an unknown with a reason, or
a gap in the tree, so that the engine can say so.
"""

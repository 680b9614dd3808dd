"""A rough reading of text that no front end has followed: a batch file, a README, a string.

It starts from where a name is spelled, and builds a small tree of what stands around it. A rule
then finds its targets there as it would anywhere. What it finds is only ever reported.
"""

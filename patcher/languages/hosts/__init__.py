"""Files that have code inside them. Each module reads one kind, and knows no rule.

A host finds its regions with a parser of its own, and hands each to the shell or Python front end
as mapped text, with the values that its own variables give it. It does that through `HostWalk`.
"""

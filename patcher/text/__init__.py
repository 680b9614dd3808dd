"""Files as text: spans, edits and diffs. It knows no script language and no rule.

A file is never printed back from a tree. Every change is a replacement of a span of the text that
was read, which is why all other bytes stay, and why the diff is exactly the change.
"""

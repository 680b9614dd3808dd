"""The files around a script: which of them it may run or import, and which of those matter.

All is told from listings and text, before any walk, and is worked out once for each file. A front
end then goes only into files that lead to a rule's call. `project.py` is the way in.
"""

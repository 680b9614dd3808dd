"""A run over many files: which are parsed, in which process, and how they are written and undone.

`plan.make_plan` works out every change and writes nothing. Only `undo.write_all` writes, and only
after it has recorded the old contents. The result is the same for any number of processes.
"""

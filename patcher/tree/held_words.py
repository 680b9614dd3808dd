"""Arguments that a program reads from somewhere else than its command line."""

from patcher.tree.nodes import Call


class HeldWords(Call):
    """Those in a variable, or on a line of a file.

    They are only some of a call's words, so a rule may change them, but cannot tell what it lacks.
    """

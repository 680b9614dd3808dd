"""`pattern`: Python code of a given shape."""

from patcher.rules.selectors.base import Selector


class PatternSelector(Selector):
    keys = {}
    chosen_by = ("pattern",)


class PatternTableSelector(PatternSelector):
    chosen_by = ("rewrites",)

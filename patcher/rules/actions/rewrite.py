"""`rewrite`, `rewrites`, `before` and `remove`, on the code that a pattern matches."""

from patcher.rules.actions.base import Action


class Rewrite(Action):
    name = "rewrite"
    keys = {}
    works_on = ()


class Rewrites(Rewrite):
    name = "rewrites"


class BeforeMatch(Rewrite):
    name = "before"


class RemoveMatch(Rewrite):
    name = "remove"

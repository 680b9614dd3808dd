"""`trap`: code that runs when the script ends or, for a signal, between any two commands."""

from functools import partial

from patcher.languages.shell.evaluation import evaluate
from patcher.languages.shell.invocation import Invocation, each_word
from patcher.languages.shell.process import Shell
from patcher.tree.guards import Guards
from patcher.tree.values import EMPTY, Value, known_text
from patcher.tree.words import first_word

_AT_EXIT = ("EXIT", "0")


def trap(shell: Shell, call: Invocation) -> Value:
    """Its code may run at once, or with the values that the script ends with."""
    code, events = first_word(call.options()[1])
    names = [(known_text(word) or "").upper() for word in each_word(events)]
    may_return = any(name not in _AT_EXIT for name in names)

    def set_by_handler(guards: Guards) -> dict[str, Value]:
        effect = shell.flow.isolated(partial(evaluate, shell, code or EMPTY, call.span), guards)
        if effect.ending or not may_return:
            return {}
        return shell.variables.among(effect.writes)

    at_once = set_by_handler(())
    for name, value in at_once.items():
        shell.variables.may_become(name, value)

    def at_the_end(guards: Guards) -> None:
        # The handler may copy other values by then, or be defined only after the trap.
        for value in set_by_handler(guards).values():
            shell.flow.tree.astray.append((value, "a variable that a trap sets"))

    shell.traps.append(partial(at_the_end, shell.flow.guards))
    return EMPTY

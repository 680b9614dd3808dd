"""Variables whose names are worked out, as in `read "$name"`, `export $(...)` or `eval "$line"`."""

import re
from collections.abc import Callable
from functools import partial

from patcher.languages.flow.control import Walk
from patcher.languages.shell.launch import Launch
from patcher.languages.shell.loadings import ANY_NAME, MAY_SET, UNKNOWN_NAME
from patcher.languages.shell.process import Shell
from patcher.text.source import Span
from patcher.tree.leaves import leaves, literals
from patcher.tree.spellings import spellings
from patcher.tree.values import Origin, Pieces, Unknown, Value, concat, text_of, unknowns

_OPEN_NAME = re.compile(r"([\w\0]*)(?:\[.*|\+?=.*|)", re.DOTALL)
# In code: an unknown that is a whole command, or that is part of the name in an assignment.
_OPEN_COMMAND = re.compile(
    r"(?:^|[;&|{\n]|\b(?:then|do|else) )[ \t]*+(\w*+\0[\w\0]*+)"
    r"(?=\+?=|\[|[ \t\0]*+(?:$|[;&#\n]|\|\||\w+=))"
)
# What these print sets up their own variables, and is meant to go to `eval`.
_OWN_SETTINGS = re.compile(
    "conda|(?:micro)?mamba|pyenv|rbenv|nodenv|fnm|opam|brew|minikube|register-python-argcomplete"
    "|ssh-agent|gpg-agent|keychain|dbus-launch|dircolors|lesspipe|starship|zoxide"
)
_ASKS_FOR_OWN_SETTINGS = frozenset(["completion", "shell.bash", "shell.posix", "shell.zsh"])


def with_each_name(shell: Shell, word: Value, span: Span, use: Callable[[Pieces], object]) -> bool:
    """Use each spelling of a word that begins with a name. False if some name is not known."""
    shell.flow.steer_by(word)
    walks: list[Walk] = []
    are_all_known = True
    for pieces in spellings(word):
        name = _OPEN_NAME.fullmatch(text_of(pieces))
        if name and "\0" not in name[1]:
            walks.append(partial(use, pieces))
        elif name:
            are_all_known = False
            walks.append(partial(_may_set, shell, name[1], pieces, span))
    if len(walks) == 1:
        walks[0]()
    else:
        shell.flow.any_of(walks)
    return are_all_known


def note_astray(shell: Shell, value: Value) -> None:
    shell.flow.tree.astray.append((value, UNKNOWN_NAME))


def _may_set(shell: Shell, name: str, pieces: Pieces, span: Span) -> None:
    if not is_harmless(concat(pieces)):
        shell.variables.loadings.add(span, MAY_SET, re.sub("\0+", ANY_NAME, name))


def note_unseen_code(shell: Shell, code: Value, span: Span) -> None:
    """For code that this shell runs, in which what is not known may be assignments."""
    if not unknowns(leaves(code)):
        return
    for pieces in spellings(code):
        text = text_of(pieces)
        for name in _OPEN_COMMAND.findall(text):
            _may_set(shell, name, pieces, span)


def is_harmless(code: Value) -> bool:
    """Whether all that is not known of it is printed by a tool that sets itself up."""
    hidden = unknowns(leaves(code))
    return bool(hidden) and all(map(_is_own_settings, hidden))


def _is_own_settings(unknown: Unknown) -> bool:
    if unknown.origin is not Origin.OUTPUT or not unknown.inputs:
        return False
    command = unknown.inputs[0]
    if not _ASKS_FOR_OWN_SETTINGS.isdisjoint(each.text for each in literals(command)):
        return True
    return any(_OWN_SETTINGS.fullmatch(program.name or "") for program in Launch(command).programs)

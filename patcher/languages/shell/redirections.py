"""Redirections: what a statement reads, and where its output goes."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from patcher.languages.shell import expand
from patcher.languages.shell.process import Shell, Sink
from patcher.languages.shell.syntax import Command, Redirect, Statement
from patcher.tree.values import Origin, Unknown, known_text
from patcher.tree.words import as_words

_DEVICES = {"/dev/stdout": "1", "/dev/stderr": "2"}
_DESCRIPTOR = re.compile(r"(?:/dev/fd/|/proc/self/fd/)?([0-9]+)-?")
_NOWHERE = ("/dev/null", "/dev/tty", "-")


@contextmanager
def redirected(shell: Shell, redirects: Sequence[Redirect], statement: Statement) -> Iterator[None]:
    outer = shell.input, shell.sinks, shell.output_file
    shell.sinks = dict(shell.sinks)
    for redirect in redirects:
        _redirect(shell, redirect, statement)
    yield
    shell.input, shell.sinks, shell.output_file = outer


def redirect_for_good(shell: Shell, redirects: Sequence[Redirect], statement: Statement) -> None:
    """As `exec` does. That may be on only some paths, so nothing that is read is taken away."""
    with redirected(shell, redirects, statement):
        sinks = shell.sinks
    for descriptor, sink in sinks.items():
        if sink is not Sink.FILE or descriptor not in ("1", "2"):
            shell.sinks[descriptor] = sink


def _redirect(shell: Shell, redirect: Redirect, statement: Statement) -> None:
    span = shell.span(statement)
    operator, target = redirect
    value = expand.text(shell, target)
    if "<<" in operator:
        shell.input = value
        return
    if target.static is None:
        shell.record_reader(as_words([value]), span)
    if "<" in operator:
        shell.input = Unknown("a file's contents", Origin.OUTPUT, span, (value,))
        return

    sink = _sink(shell, known_text(value), is_copy=operator.endswith("&"))
    descriptor = operator.partition(">")[0] or "1"
    if descriptor == "1":
        # Each command of a block writes only a part of the file.
        appends = ">>" in operator or not isinstance(statement, Command)
        shell.output_file = value, appends
    for each in ("1", "2") if descriptor == "&" else (descriptor,):
        shell.sinks.pop(each, None)
        if sink:
            shell.sinks[each] = sink


def _sink(shell: Shell, target: str | None, *, is_copy: bool) -> object:
    if target is None:
        return Sink.UNKNOWN if is_copy else Sink.FILE
    if target in _NOWHERE:
        return None
    descriptor = _DESCRIPTOR.fullmatch(_DEVICES.get(target, target))
    if descriptor and (is_copy or target.startswith("/")):
        return shell.sinks.get(descriptor[1])
    return Sink.FILE

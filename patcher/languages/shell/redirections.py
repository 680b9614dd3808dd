"""Redirections: what a statement reads, and whether its output still goes where it went."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from patcher.languages.shell import expand
from patcher.languages.shell.process import Shell
from patcher.languages.shell.syntax import Redirect, Statement
from patcher.text.source import Span
from patcher.tree.values import Origin, Unknown, known_text
from patcher.tree.words import as_words

_NOT_A_FILE = re.compile(r"/dev/(null|stdout|stderr|tty)|[0-9-]")


@contextmanager
def redirected(shell: Shell, redirects: Sequence[Redirect], statement: Statement) -> Iterator[None]:
    outer = shell.input, shell.to_file, shell.captured
    for redirect in redirects:
        _redirect(shell, redirect, shell.span(statement))
    yield
    shell.input, shell.to_file, shell.captured = outer


def _redirect(shell: Shell, redirect: Redirect, span: Span) -> None:
    operator, target = redirect
    value = expand.text(shell, target)
    if "<<" in operator:
        shell.input = value
        return
    if target.static is None:
        shell.record_reader(as_words([value]), span)
    is_standard_output = operator[0] in "1&>"
    if "<" in operator:
        shell.input = Unknown("a file's contents", Origin.OUTPUT, span, (value,))
    elif is_standard_output and _NOT_A_FILE.fullmatch(known_text(value) or ""):
        shell.captured = False
    elif is_standard_output:
        shell.to_file = True

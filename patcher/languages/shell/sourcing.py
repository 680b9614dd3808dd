"""Following `source` and `.` into another file."""

import os
from collections.abc import Sequence
from functools import partial

from patcher.errors import PatcherError
from patcher.languages.shell.code import Code, parse_sourced_file
from patcher.languages.shell.computed_names import is_harmless
from patcher.languages.shell.process import Shell
from patcher.languages.shell.variables import ARGUMENTS, SOURCED
from patcher.text.source import Source, Span
from patcher.tree.spellings import spellings
from patcher.tree.values import EMPTY, Literal, Value, concat, either, known_text, text_of
from patcher.tree.words import first_word

_SET_UP_PYTHON = ("activate", "conda.sh", "mamba.sh")
_NOT_FOUND = "this file was not found, so it was not checked for values that it changes."


def source(shell: Shell, words: Value, span: Span) -> None:
    path, arguments = first_word(words)
    path = path or EMPTY
    shell.flow.steer_by(path)
    paths = [text_of(pieces) for pieces in spellings(path)]
    names = [os.path.basename(each) for each in paths]
    _note_as_sourced(shell, names, span)

    known = [each for each in dict.fromkeys(paths) if each and "\0" not in each]
    was_found = _follow(shell, known, arguments, span)
    if was_found or all(name in _SET_UP_PYTHON for name in names) or is_harmless(path):
        return
    shell.variables.loadings.add(span, _NOT_FOUND)


def _note_as_sourced(shell: Shell, names: Sequence[str], span: Span) -> None:
    earlier = shell.variables.peek(SOURCED) or EMPTY
    options = [Literal(name, span, guards=shell.flow.guards) for name in names]
    shell.variables.write(SOURCED, concat([earlier, either(options)]))


def _follow(shell: Shell, paths: Sequence[str], arguments: Value, span: Span) -> bool:
    """False if none of the paths leads to a file that can be read."""
    flow = shell.flow
    effects = []
    for path in paths:
        try:
            file = _find(shell, path)
            if not file:
                continue
            code = parse_sourced_file(file)
        except PatcherError as error:
            flow.tree.gaps.append((span, f"{error.path} cannot be read: {error.text.rstrip('.')}"))
            continue
        if flow.add_source(file):
            flow.tree.inert += code.scanner.comments
        walk = partial(_walk, shell, code, arguments)
        effects.append(flow.attempt(partial(flow.enter, file, span, walk)))
    flow.merge(effects)
    return bool(effects)


def _find(shell: Shell, path: str) -> Source | None:
    """A script is usually run from its own folder, and otherwise from where we are."""
    current_folder = known_text(shell.variables.peek("PWD"))
    script_folder = os.path.dirname(shell.script.path)
    for folder in filter(None, [current_folder, script_folder, os.curdir]):
        file = shell.flow.context.load(os.path.join(folder, path))
        if file:
            return file
    return None


def _walk(shell: Shell, code: Code, arguments: Value) -> None:
    """Without arguments of its own, a sourced file has those of its caller."""
    outer = shell.variables.peek(ARGUMENTS)
    has_arguments = first_word(arguments)[0] is not None
    if has_arguments:
        shell.variables.write(ARGUMENTS, arguments)
    with shell.reading(code, code.source):
        shell.flow.land("return", partial(shell.run, code.statements))
    if has_arguments:
        shell.variables.write(ARGUMENTS, outer)

"""A Python program that another file runs."""

from collections.abc import Sequence
from functools import partial

from patcher.errors import PatcherError
from patcher.languages.flow.control import Walk
from patcher.languages.project.project_file import ProjectFile
from patcher.languages.python.excerpts import parsed_once
from patcher.languages.python.relevance import excerpt_that_matters
from patcher.languages.python.syntax import Parsed
from patcher.languages.python.walker import walk_from
from patcher.languages.python_ast.module_outline import outline_of
from patcher.languages.shell.process import Shell
from patcher.languages.shell.variables import ARGUMENTS
from patcher.text.source import Source


def walk_of(source: Source, leads: Sequence[ProjectFile], shell: Shell) -> Walk:
    """Raises PatcherError if it does not parse. `shell` is the process that it runs in."""
    flow = shell.flow
    if source not in flow.programs:
        flow.programs[source] = _parse(source, leads, shell)
    parsed = flow.programs[source]
    assert parsed is None or isinstance(parsed, Parsed)
    return partial(_walk, parsed, shell)


def _parse(source: Source, leads: Sequence[ProjectFile], shell: Shell) -> Parsed | None:
    outline = outline_of(source.text)
    if not outline:
        raise PatcherError("Python cannot parse this file.", source.path)
    context = shell.flow.context.for_python(source.text)._replace(leads=leads, may_try_less=False)
    excerpt = excerpt_that_matters(outline.module, source.path, context)
    if not excerpt:
        return None
    return parsed_once(source, outline.module, excerpt.kept, excerpt.left_out)


def _walk(parsed: Parsed | None, shell: Shell) -> None:
    if parsed:
        walk_from(shell, parsed, inserts={}, arguments=shell.variables.read(ARGUMENTS))

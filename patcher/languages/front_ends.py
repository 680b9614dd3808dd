"""Which module reads which language. A parser is imported only when a file needs it."""

import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Protocol, cast

from patcher import limits
from patcher.errors import PatcherError
from patcher.languages.context import Context
from patcher.languages.flow.control import Walk
from patcher.languages.project.project_file import ProjectFile
from patcher.languages.skipped_calls import needs_skipped_calls
from patcher.text.mapped import plain_lines
from patcher.text.source import Source, Span, whole
from patcher.tree.entries import Config
from patcher.tree.guards import Guards
from patcher.tree.nodes import Tree

_MODULES = {
    "python": "patcher.languages.python.front",
    "shell": "patcher.languages.shell.front",
    "notebook": "patcher.languages.hosts.notebook",
    "markdown": "patcher.languages.hosts.markdown",
    "dockerfile": "patcher.languages.hosts.dockerfile",
    "makefile": "patcher.languages.hosts.makefile",
    "yaml": "patcher.languages.hosts.ci",
    "requirements": "patcher.languages.hosts.requirements",
}


class FrontEnd(Protocol):
    def analyse(self, source: Source, context: Context) -> Tree:
        """Raises PatcherError if a script does not parse. A host notes that in its tree."""


def _front_end(language: str) -> FrontEnd:
    return cast(FrontEnd, import_module(_MODULES[language]))


def analyse(source: Source, language: str, context: Context) -> Tree:
    """Plain text has a tree with nothing in it, but for its keys if it is a config."""
    sys.setrecursionlimit(max(sys.getrecursionlimit(), limits.RECURSION))
    if language in _MODULES and source.path not in context.as_text:
        tree = _front_end(language).analyse(source, context)
        if needs_skipped_calls(tree, context):
            tree = _front_end(language).analyse(source, context._replace(walks_every_call=True))
    else:
        tree = Tree(source)
        tree.hosts.add(source)
    if context.config_formats and language not in ("shell", "python"):
        for format_name in context.config_formats(source.path):
            _read_keys(tree, format_name)
    return tree


def _read_keys(tree: Tree, format_name: str) -> None:
    source = tree.sources[0]
    configs = read_config(plain_lines(source), source.path, format_name)
    if isinstance(configs, PatcherError):
        tree.note_failure(configs)
    else:
        tree.configs += configs
        tree.keyed.append(whole(source))


def load_parsers(language: str) -> None:
    """For a process that is about to fork, so that its workers need not each do it."""
    if language not in _MODULES:
        return
    load = getattr(_front_end(language), "load_parsers", None)
    if load:
        load()
    else:  # a host, which hands its commands to the shell front end
        load_parsers("shell")


# These build on the shell front end, which therefore reaches them only by name.


def read_config(
    text: Source, file: str, format_name: str, guards: Guards = (), writer: Span | None = None
) -> list[Config] | PatcherError:
    configs_in = import_module("patcher.languages.config.reading").configs_in
    return cast(list[Config] | PatcherError, configs_in(text, file, format_name, guards, writer))


def follow_python(text: Source, shell: object) -> bool:
    return bool(import_module("patcher.languages.python.inside").follow(text, shell))


def python_program(source: Source, leads: Sequence[ProjectFile], shell: object) -> Walk:
    walk_of = import_module("patcher.languages.python.programs").walk_of
    return cast(Walk, walk_of(source, leads, shell))

"""From a Python file to its argument tree."""

from importlib import import_module

from patcher.languages.context import Context
from patcher.languages.python import parsing
from patcher.languages.python.relevance import excerpt_that_matters
from patcher.text.source import Source, Span
from patcher.tree.nodes import Tree


def load_parsers() -> None:
    import_module("patcher.languages.python.walker")


def analyse(source: Source, context: Context) -> Tree:
    module = parsing.parse(source)
    excerpt = excerpt_that_matters(module, source.path, context)
    if excerpt is None:
        tree = Tree(source)
        tree.inert.append(Span(source, 0, len(source.text)))
        return tree

    # Loading libcst takes longer than all of the above.
    from patcher.languages.python.syntax import Parsed
    from patcher.languages.python.walker import walk

    parsing.check_nesting(source, excerpt.kept)
    return walk(Parsed(source, module, excerpt.left_out), context)

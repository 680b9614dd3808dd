"""From a Python file to its argument tree."""

from collections.abc import Sequence
from functools import partial
from importlib import import_module

from patcher.languages.context import Context
from patcher.languages.python.relevance import excerpt_that_matters
from patcher.languages.python_ast import parsing
from patcher.text.ranges import Range, Ranges
from patcher.text.source import Source, Span
from patcher.tree.leaves import literals
from patcher.tree.nodes import Tree


def load_parsers() -> None:
    import_module("patcher.languages.python.walker")


def analyse(source: Source, context: Context) -> Tree:
    module = parsing.parse(source)
    context = context.for_python(source.text)
    context = context._replace(only_names=context.asks_only_names(source.text))
    excerpt = excerpt_that_matters(module, source.path, context)
    if excerpt is None:
        tree = Tree(source)
        tree.inert.append(Span(source, 0, len(source.text)))
        return tree

    # Loading libcst takes longer than all of the above.
    from patcher.languages.python.reading import read_in_parts
    from patcher.languages.python.syntax import Parsed
    from patcher.languages.python.walker import walk

    parsing.check_nesting(source, excerpt.kept)
    parsed = Parsed(
        source, module, excerpt.left_out, partial(read_in_parts, statements=module.body)
    )
    if context.only_names:
        parsed.indispensable = Ranges(_offsets(excerpt.for_names, source))
    tree = walk(parsed, context)
    if not excerpt.trial:
        return tree
    # Text that reaches no call here may do so through the code that was left out.
    if not _each_reaches_a_call(_offsets(excerpt.trial.starts, source), tree, context):
        return analyse(source, context._replace(may_try_less=False))
    tree.only_sure_in = _offsets(excerpt.trial.sure, source)
    return tree


def _offsets(line_ranges: Sequence[Range], source: Source) -> list[Range]:
    line_starts = parsing.line_offsets(source)
    return [(line_starts[first], line_starts[last + 1]) for first, last in line_ranges]


def _each_reaches_a_call(statements: Sequence[Range], tree: Tree, context: Context) -> bool:
    words = [call.words for call in tree.calls if context.watches(call)]
    reaching = Ranges((each.span.start, each.span.end) for each in literals(*words))
    return all(reaching.touch(start + 1, end - 1) for start, end in statements)

"""Python inside other text: a notebook's cells, a document's fences, a string in a shell script."""

from functools import partial

from patcher.errors import PatcherError
from patcher.languages.context import Context
from patcher.languages.python.inserts import Inserts
from patcher.languages.python.relevance import excerpt_that_matters
from patcher.languages.python_ast import parsing
from patcher.languages.shell.process import Shell
from patcher.text.source import Source, whole
from patcher.tree.nodes import CodeRegion

INSERT_PREFIX = "_inserted_"

_CHARACTERS_PER_STEP = 5


def follow(text: Source, shell: Shell, inserts: Inserts | None = None) -> bool:
    """False if it does not parse. Without `inserts`, it lies inside shell code."""
    flow = shell.flow
    region = CodeRegion(text, is_python=True, is_nested=inserts is None)
    try:
        module = parsing.parse(text)
        excerpt = excerpt_that_matters(module, text.path, _for_regions(flow.context))
        if excerpt is None:
            flow.tree.regions.append(region)
            flow.tree.inert.append(whole(text))
            return True
        # Loading libcst takes longer than all of the above.
        from patcher.languages.python.syntax import Parsed
        from patcher.languages.python.walker import walk_from

        parsing.check_nesting(text, excerpt.kept)
        parsed = Parsed(text, module, excerpt.left_out)
    except PatcherError:
        flow.tree.unread += 1
        return False
    flow.tree.regions.append(region)
    if region.is_nested:  # it is read again each time that the walk comes to it
        flow.spend(len(text.text) // _CHARACTERS_PER_STEP)
    flow.isolated(partial(walk_from, shell, parsed, inserts or {}))
    return True


def _for_regions(context: Context) -> Context:
    """A statement's own text does not show what is inserted or filled in there."""
    concerns = context.concerns
    if not concerns:
        return context

    def may_concern(code: str) -> bool:
        return INSERT_PREFIX in code or parsing.FILLED_IN in code or concerns(code)

    return context._replace(concerns=may_concern, may_try_less=False)

"""From a Bash script to its argument tree."""

import os

from patcher.languages.flow import Flow
from patcher.languages.shell import follow
from patcher.languages.shell.code import Code, parse_file
from patcher.languages.shell.relevance import statements_that_matter
from patcher.languages.shell.run import Shell
from patcher.languages.shell.variables import ARGUMENTS, unset_value, worked_out_path
from patcher.text.source import Source, Span
from patcher.tree.nodes import Context, Tree
from patcher.tree.values import Origin, Unknown


def analyse(source: Source, context: Context) -> Tree:
    code = parse_file(source)
    wanted = statements_that_matter(code, context)
    tree = _walk(code, context, wanted)
    return _walk(code, context, None) if wanted and len(tree.sources) > 1 else tree


def _walk(code: Code, context: Context, wanted: set[int] | None) -> Tree:
    """With only some statements wanted, it stops where a sourced file makes that unsafe."""
    source = code.source
    tree = Tree([source], inert=list(code.scanner.comments))
    flow = Flow(tree, context, unset_value)
    shell = Shell(flow)
    folder = os.path.dirname(os.path.abspath(source.path))
    shell.variables.write("PWD", worked_out_path(folder, Span(source, 0, 0)))
    shell.variables.write(ARGUMENTS, Unknown("the script's arguments", Origin.OUTSIDE, many=True))

    def run_script() -> None:
        for index, statement in enumerate(code.statements):
            if wanted is not None and (index not in wanted or len(tree.sources) > 1):
                continue
            shell.position = code, index
            shell.run([statement])
            # The rest is mended as if the script went on.
            flow.ending = None

    with shell.reading(code, source):
        flow.enter(source, Span(source, 0, 0), run_script)
        follow.run_traps(shell)
        follow.call_the_uncalled(shell)
    return tree

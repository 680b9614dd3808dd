"""From a Bash script to its argument tree."""

import os

from patcher.flow import Flow
from patcher.shell import follow
from patcher.shell.code import Code, parse_file
from patcher.shell.relevance import statements_that_matter
from patcher.shell.run import Shell
from patcher.shell.variables import ARGUMENTS, unset_value, worked_out_path
from patcher.source import Source, Span
from patcher.tree import Context, Tree
from patcher.values import Origin, Unknown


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

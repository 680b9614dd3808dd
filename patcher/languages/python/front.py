"""From a Python file to its argument tree."""

from patcher.languages.flow import Flow
from patcher.languages.python import processes
from patcher.languages.python.objects import absent_value
from patcher.languages.python.run import Interpreter
from patcher.languages.python.syntax import Parsed
from patcher.languages.shell.variables import unset_value
from patcher.text.source import Source
from patcher.tree.nodes import Context, Tree


def analyse(source: Source, context: Context) -> Tree:
    parsed = Parsed(source)
    tree = Tree([source], inert=list(parsed.comments))
    flow = Flow(tree, context, lambda key: absent_value(key) or unset_value(key))
    py = Interpreter(parsed, flow)

    def run_module() -> None:
        for statement in parsed.module.body:
            py.run([statement])
            # The rest is mended as if the program went on.
            flow.ending = None

    flow.enter(source, py.start, run_module)
    py.uncalled.call_all()
    # What a module defines and never reads is there for those that import it.
    for name, span in py.globals.items():
        if name not in py.read_names and (value := flow.get((py.module, name))):
            processes.note_reader(py, [value], span, "other modules")
    return tree

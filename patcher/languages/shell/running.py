"""Following a command into the script that it runs, with its arguments and its environment."""

from collections.abc import Collection
from functools import partial

from patcher.errors import PatcherError
from patcher.languages import front_ends
from patcher.languages.project.project_file import ProjectFile
from patcher.languages.shell.code import parse_sourced_file
from patcher.languages.shell.launch import Launch
from patcher.languages.shell.named_for_chips import note_block
from patcher.languages.shell.process import Shell
from patcher.languages.shell.script_paths import scripts_started
from patcher.languages.shell.variables import ARGUMENTS, SOURCED
from patcher.languages.uncalled import Uncalled
from patcher.tree.crossings import Crossing
from patcher.tree.nodes import Call
from patcher.tree.values import Value


def follow(shell: Shell, call: Call, launch: Launch, passed: Collection[str]) -> None:
    flow = shell.flow
    project = flow.context.project
    if not project or not flow.context.leads:
        return
    for program in launch.programs:
        # A tool may itself be a script. The rule is about its flags, not about its code.
        if program.wraps or flow.context.is_a_tool(program):
            continue
        for path in scripts_started(shell, project.folders, program, call.span):
            if project.is_worth_entering(path, (source.text for source in flow.tree.sources)):
                file = project.file(path)
                child = shell.child(passed, fresh=launch.is_fresh, reads=shell.input)
                _run(shell, child, file, program.arguments.remainder(), call)


def _run(shell: Shell, child: Shell, file: ProjectFile, arguments: Value, call: Call) -> None:
    """A script that cannot be read is left to its own analysis, which says why."""
    flow = shell.flow
    try:
        source = flow.context.load(file.path)
        if not source:
            return
        if file.is_python:
            walk = front_ends.python_program(source, file.leads, child)
        else:
            parse_sourced_file(source)
            walk = partial(_walk_script, child)
    except PatcherError:
        return

    def start() -> None:
        child.script = child.file = source
        child.variables.is_run = True
        child.variables.write(ARGUMENTS, arguments)
        if not child.variables.is_fresh:
            child.variables.write(SOURCED, shell.variables.peek(SOURCED))
        flow.add_source(source)
        with flow.on_its_own_budget(call.span):
            call.is_followed = flow.enter(source, call.span, walk)
        call.passive = not call.is_followed and flow.has_given_up  # one message stands for all

    flow.isolated(start, (Crossing(call.span, source.path, is_run=True),))


def _walk_script(shell: Shell) -> None:
    source = shell.script
    code = parse_sourced_file(source)
    shell.uncalled = Uncalled(shell.flow)
    with shell.reading(code, source):
        note_block(shell, code.statements)
        for index, statement in enumerate(code.statements):
            shell.position = code, index
            shell.run([statement])
            if shell.flow.has_ended:  # the rest is for its own analysis
                break
        for trap in list(shell.traps):
            trap()

"""What the functions of Python's standard library, and of click, do with values."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from patcher.languages.flow import Ending
from patcher.languages.python import (
    attributes,
    functions,
    methods,
    modules,
    options,
    processes,
    tables,
)
from patcher.languages.python.arguments import Arguments
from patcher.languages.python.objects import (
    Function,
    Instance,
    List,
    Named,
    Nothing,
    Probe,
    Table,
    is_text,
    items_in,
)
from patcher.languages.shell.code import StringCode, code_variants
from patcher.languages.shell.syntax import Command
from patcher.tree.cursor import spellings
from patcher.tree.values import (
    EMPTY,
    Literal,
    Origin,
    Unknown,
    Value,
    concat,
    either,
    known_text,
    leaves,
    text_of,
)
from patcher.tree.words import BLANKS

if TYPE_CHECKING:
    from patcher.languages.python.run import Interpreter

# Each gives the result, or None where the call is like any other after all.
Known = Callable[["Interpreter", Arguments], Value | None]


def _output(py: Interpreter, arguments: Arguments, command: Value) -> Value:
    processes.run_command(py, command, arguments.span, arguments.keywords.get("env"))
    processes.note_reader(
        py, [v for k, v in arguments.keywords.items() if k in ("cwd", "input")], arguments.span
    )
    inputs = py.heap.inside(command)
    return Unknown("the output of a command", Origin.OUTPUT, arguments.span, inputs, py.flow.guards)


def _run(py: Interpreter, arguments: Arguments) -> Value | None:
    command = (
        arguments.get(0, "args")
        or arguments.keywords.get("cmd")
        or arguments.keywords.get("command")
    )
    return command and _output(py, arguments, command)


def _run_words(start: int, py: Interpreter, arguments: Arguments) -> Value:
    return _output(py, arguments, py.heap.new_list(arguments.words(start), arguments.span))


def _run_list(position: int, py: Interpreter, arguments: Arguments) -> Value | None:
    command = arguments.get(position)
    return command and _output(py, arguments, command)


def _shell_split(py: Interpreter, arguments: Arguments) -> Value:
    text = py.heap.text(arguments.get(0, "s") or EMPTY)
    variants = []
    for pieces in code_variants(text):
        code = StringCode(pieces, arguments.span)
        match code.statements:
            # With no shell there to read it, `$` is plain text.
            case [Command(assignments=[], words=[_, *_], redirects=[]) as command] if (
                "$" not in code.source.text
            ):
                with py.shell.reading(code, py.source):
                    variants.append(py.shell.expand.words(command.words))
            case _:
                variants.append(methods.split_words(concat(pieces), BLANKS))
    return py.heap.new_list(either(variants), arguments.span)


def _shell_join(py: Interpreter, arguments: Arguments) -> Value:
    return methods.joined(py, py.heap.words(arguments.get(0) or EMPTY), " ", arguments, quoted=True)


def _shell_quote(py: Interpreter, arguments: Arguments) -> Value:
    quote = Literal("'", arguments.span)
    return concat([quote, py.heap.text(arguments.get(0) or EMPTY), quote])


def _same_text(py: Interpreter, arguments: Arguments) -> Value | None:
    return (first := arguments.get(0)) and py.heap.text(first)


def _expandvars(py: Interpreter, arguments: Arguments) -> Value | None:
    """A path keeps its last part, which names a program, unless that has a variable too."""
    text = _same_text(py, arguments)
    last_parts = (text_of(pieces).rpartition("/")[2] for pieces in spellings(text or EMPTY))
    return None if any("$" in part for part in last_parts) else text


def _same_number(py: Interpreter, arguments: Arguments) -> Value | None:
    first = arguments.get(0)
    is_whole = first and all(
        leaf.text.isdecimal() for leaf in leaves(first) if isinstance(leaf, Literal)
    )
    return first if is_whole else None


def _path(py: Interpreter, arguments: Arguments) -> Value | None:
    return (
        methods.joined_path(py, arguments.positional, arguments)
        if arguments.positional and not arguments.later
        else None
    )


def _copy(py: Interpreter, arguments: Arguments) -> Value:
    first = arguments.get(0)
    if isinstance(first, Table):
        return _dict(py, arguments)
    return _list(py, arguments) if isinstance(first, List) else first or EMPTY


def _list(py: Interpreter, arguments: Arguments) -> Value:
    first = arguments.get(0)
    return py.heap.new_list(py.heap.words(first) if first else EMPTY, arguments.span)


def _map(py: Interpreter, arguments: Arguments) -> Value | None:
    """`map(str, words)` and `filter(None, words)` give the same words."""
    how, items = arguments.get(0), arguments.get(1)
    keeps = isinstance(how, Nothing) or (isinstance(how, Named) and how.names[0] in KEEP_WORDS)
    return py.heap.new_list(py.heap.words(items), arguments.span) if keeps and items else None


def _enumerate(py: Interpreter, arguments: Arguments) -> Value | None:
    if not isinstance(first := arguments.get(0), List):
        return None
    number, span = Unknown("a count", Origin.OUTPUT, arguments.span), arguments.span
    items = items_in(py.heap.words(first))
    return py.heap.list_of([py.heap.list_of([number, item.value], span) for item in items], span)


def _dict(py: Interpreter, arguments: Arguments) -> Value:
    table = methods.fill_table(py, py.heap.new_table(arguments.span), arguments)
    table.inputs = tuple(py.heap.rows(table).values())
    return table


def _namespace(py: Interpreter, arguments: Arguments) -> Value:
    made = Instance("a namespace", Origin.TRANSFORMED, arguments.span)
    for name, value in arguments.keywords.items():
        py.heap.put(made, name, value, Literal(name, arguments.span))
    return made


def _vars(py: Interpreter, arguments: Arguments) -> Value | None:
    return _dict(py, arguments) if isinstance(arguments.get(0), Instance) else None


def _getenv(py: Interpreter, arguments: Arguments) -> Value:
    name, default = arguments.get(0, "key") or EMPTY, arguments.get(1, "default")
    return tables.fetch(py, py.environment, name, arguments.span, default)


def _probe(py: Interpreter, arguments: Arguments) -> Value | None:
    """Asking this file's own object says nothing of a library's release."""
    if isinstance(arguments.get(0), Instance):
        return None
    return Probe(
        "a probe for a feature", Origin.OUTPUT, arguments.span, py.heap.inside(*arguments.all)
    )


def _getattr(py: Interpreter, arguments: Arguments) -> Value | None:
    owner, default = arguments.get(0), arguments.get(2)
    name = known_text(py.flow.select_by(arguments.get(1) or EMPTY))
    if isinstance(owner, Instance) and name:
        return py.heap.get_or(owner, name, attributes.member(py, owner, name) or default)
    return _probe(py, arguments) if default else None


def _setattr(py: Interpreter, arguments: Arguments) -> Value | None:
    owner, name, value = arguments.get(0), arguments.get(1) or EMPTY, arguments.get(2)
    if not (isinstance(owner, Instance) and value):
        return None
    if key := known_text(name):
        py.heap.put(owner, key, value, name)
    else:
        unknown = Unknown("`setattr`", Origin.OUTPUT, arguments.span, py.heap.inside(value))
        for key, old in py.heap.rows(owner).items():
            py.heap.put(owner, key, either([old, unknown]), name)
    return Nothing("None", Origin.NEVER)


def _field(py: Interpreter, arguments: Arguments) -> Value | None:
    factory = arguments.keywords.get("default_factory")
    if isinstance(factory, Function):
        return functions.call(py, factory, Arguments(arguments.span))
    return arguments.keywords.get("default")


def _partial(py: Interpreter, arguments: Arguments) -> Value | None:
    if not isinstance(function := arguments.get(0), Function) or arguments.later:
        return None
    bound = (*function.bound, *arguments.positional[1:])
    made = function.but(bound=bound, bound_keywords=function.bound_keywords | arguments.keywords)
    assert isinstance(made, Function)
    py.uncalled.rebind(made)
    return made


def _execute(py: Interpreter, arguments: Arguments) -> None:
    py.flow.tree.astray.append((arguments.get(0) or EMPTY, "`exec` or `eval`"))


def _exit(py: Interpreter, arguments: Arguments) -> Value:
    processes.note_reader(py, arguments.all, arguments.span, passive=True)
    status = arguments.get(0)
    has_failed = status and is_text(status) and known_text(status) != "0"
    py.flow.jump("exit", Ending.FAILED if has_failed else Ending.DONE)
    return Nothing("None", Origin.NEVER)


def _each(prefix: str, names: str, known: Known) -> dict[str, Known]:
    return {f"{prefix}.{name}": known for name in names.split()}


KEEP_WORDS = ("builtins.str", "os.fspath")
_FUNCTIONS: dict[str, Known] = {
    **_each("subprocess", "run call check_call check_output Popen getoutput getstatusoutput", _run),
    **_each("os", "system popen", _run),
    **_each("os", "execl execlp", partial(_run_words, 1)),
    **_each("os", "spawnl spawnlp", partial(_run_words, 2)),
    **_each("os", "execv execve execvp execvpe posix_spawn posix_spawnp", partial(_run_list, 1)),
    **_each("os", "spawnv spawnve spawnvp spawnvpe", partial(_run_list, 2)),
    **_each("os.path", "abspath expanduser normpath realpath", _same_text),
    **_each("pathlib", "Path PosixPath PurePath", _path),
    **_each("builtins", "list tuple", _list),
    **_each("builtins", "map filter", _map),
    **_each("builtins", "exec eval", _execute),
    **_each("builtins", "exit quit", _exit),
    **_each("builtins", "hasattr dir", _probe),
    **_each("copy", "copy deepcopy", _copy),
    **_each("click", "option argument", options.declare),
    **_each("typer", "Option Argument", options.typed_option),
    **dict.fromkeys(
        (*KEEP_WORDS, "shutil.which", "string.Template", "textwrap.dedent"), _same_text
    ),
    **dict.fromkeys(("argparse.Namespace", "types.SimpleNamespace"), _namespace),
    **dict.fromkeys(("builtins.dict", "collections.OrderedDict"), _dict),
    **dict.fromkeys(("shlex.join", "subprocess.list2cmdline"), _shell_join),
    "asyncio.create_subprocess_exec": partial(_run_words, 0),
    "asyncio.create_subprocess_shell": _run,
    "builtins.enumerate": _enumerate,
    "builtins.getattr": _getattr,
    "builtins.int": _same_number,
    "builtins.setattr": _setattr,
    "builtins.vars": _vars,
    "dataclasses.field": _field,
    "functools.partial": _partial,
    "importlib.import_module": modules.import_by_name,
    "importlib.util.find_spec": _probe,
    "os.getenv": _getenv,
    "os.path.expandvars": _expandvars,
    "os.path.join": _path,
    "shlex.quote": _shell_quote,
    "shlex.split": _shell_split,
    "sys.exit": _exit,
}
# A parser is known by its methods, since it often comes from elsewhere.
_METHODS: dict[str, Known] = {
    "add_argument": options.add_argument,
    "parse_args": options.parse_args,
    "parse_known_args": options.parse_known_args,
    "set_defaults": options.set_defaults,
}


def find(name: str) -> Known | None:
    return _FUNCTIONS.get(name) or _METHODS.get(name.rpartition(".")[2])

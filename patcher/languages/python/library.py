"""What the functions of Python's standard library, and of click, do with values."""

from collections.abc import Callable
from functools import partial

from patcher.languages.flow.control import Ending
from patcher.languages.python import (
    api,
    functions,
    library_commands,
    methods,
    modules,
    options,
    overrides,
    processes,
    reflection,
    string_methods,
    tables,
)
from patcher.languages.python.arguments import Arguments
from patcher.languages.python.interpreter import Interpreter
from patcher.languages.python.items import items_in
from patcher.languages.python.keywords import keywords_of
from patcher.languages.python.objects import (
    Function,
    Instance,
    List,
    Named,
    Nothing,
    Table,
    is_text,
)
from patcher.tree.leaves import literals
from patcher.tree.spellings import spellings
from patcher.tree.values import EMPTY, Origin, Unknown, Value, known_text, text_of

# Each gives the result, or None where the call is like any other after all.
KnownFunction = Callable[[Interpreter, Arguments], Value | None]
_KEEP_WORDS = ("builtins.str", "os.fspath")


def _same_text(py: Interpreter, arguments: Arguments) -> Value | None:
    first = arguments.get(0)
    return py.heap.text(first) if first else None


def _expandvars(py: Interpreter, arguments: Arguments) -> Value | None:
    """A path keeps its last part, which names a program, unless that has a variable too."""
    path = _same_text(py, arguments)
    for pieces in spellings(path or EMPTY):
        if "$" in text_of(pieces).rpartition("/")[2]:
            return None
    return path


def _same_number(py: Interpreter, arguments: Arguments) -> Value | None:
    first = arguments.get(0)
    if first and all(literal.text.isdecimal() for literal in literals(first)):
        return py.heap.converted(first, "int")
    return None


def _path(py: Interpreter, arguments: Arguments) -> Value | None:
    if not arguments.positional or arguments.later:
        return None
    return string_methods.joined_path(py, arguments.positional, arguments.span)


def _copy(py: Interpreter, arguments: Arguments) -> Value:
    first = arguments.get(0)
    if isinstance(first, Table):
        return _dict(py, arguments)
    if isinstance(first, List):
        return _list(py, arguments)
    return first or EMPTY


def _list(py: Interpreter, arguments: Arguments) -> Value:
    first = arguments.get(0)
    words = py.heap.words(first) if first else EMPTY
    return py.heap.new_list(words, arguments.span)


def _map(py: Interpreter, arguments: Arguments) -> Value | None:
    """`map(str, words)` and `filter(None, words)` give the same words."""
    how, items = arguments.get(0), arguments.get(1)
    if items and isinstance(how, Named) and how.names[0] in library_commands.QUOTING:
        return library_commands.quote_each(py, items, arguments.span)
    keeps = isinstance(how, Nothing) or (isinstance(how, Named) and how.names[0] in _KEEP_WORDS)
    if not keeps or not items:
        return None
    return py.heap.new_list(py.heap.words(items), arguments.span)


def _enumerate(py: Interpreter, arguments: Arguments) -> Value | None:
    first, span = arguments.get(0), arguments.span
    if not isinstance(first, List):
        return None
    number = py.heap.converted(Unknown("a count", Origin.OUTPUT, span), "int")
    items = items_in(py.heap.words(first))
    pairs = [py.heap.list_of([number, item.value], span) for item in items]
    return py.heap.list_of(pairs, span)


def _dict(py: Interpreter, arguments: Arguments) -> Value:
    table = methods.fill_table(py, Table(arguments.span), arguments)
    if arguments.node and not arguments.positional:
        py.dicts.of(table, py.flow.guards).written = arguments.node
    py.heap.note_inputs(table)
    return table


def _namespace(py: Interpreter, arguments: Arguments) -> Value:
    made = Instance("a namespace", arguments.span)
    for name, value in arguments.keywords.items():
        py.heap.put_named(made, name, value, arguments.span)
    return made


def _vars(py: Interpreter, arguments: Arguments) -> Value | None:
    owner = arguments.get(0)
    if not isinstance(owner, Instance):
        return None
    if py.source.text.startswith(".update(", arguments.span.end):
        overrides.any_attribute(py, owner, overrides.may_set("`vars`", arguments.span))
    return _dict(py, arguments)


def _getenv(py: Interpreter, arguments: Arguments) -> Value:
    name = arguments.get(0, "key") or EMPTY
    return tables.fetch(py, py.environment, name, arguments.span, arguments.get(1, "default"))


def _field(py: Interpreter, arguments: Arguments) -> Value | None:
    factory = arguments.keywords.get("default_factory")
    if isinstance(factory, Function):
        return functions.call(py, factory, Arguments(arguments.span))
    return arguments.keywords.get("default")


def _partial(py: Interpreter, arguments: Arguments) -> Value | None:
    function = arguments.get(0)
    if isinstance(function, Named) and len(arguments.all) == 1 + len(arguments.keywords):
        api.note_handed_call(py, function, arguments)
        keywords = {**function.bound_keywords, **keywords_of(py, arguments)}
        return function.but(bound_keywords=keywords)
    if not isinstance(function, Function) or arguments.later:
        return None
    bound = (*function.bound, *arguments.positional[1:])
    made = function.but(bound=bound, bound_keywords=function.bound_keywords | arguments.keywords)
    py.uncalled.replace(made.node, made)
    return made


def _wraps(py: Interpreter, arguments: Arguments) -> Value:
    """It only copies a function's name, and never calls it."""
    return Unknown("a decorator", Origin.OUTPUT, arguments.span)


def _exit(py: Interpreter, arguments: Arguments) -> Value:
    processes.note_reader(py, arguments.all, arguments.span, passive=True)
    status = arguments.get(0)
    has_failed = status and is_text(status) and known_text(status) != "0"
    py.flow.jump("exit", Ending.FAILED if has_failed else Ending.DONE)
    return Nothing()


def _each(module: str, names: str, known: KnownFunction) -> dict[str, KnownFunction]:
    return {f"{module}.{name}": known for name in names.split()}


_FUNCTIONS: dict[str, KnownFunction] = {
    **_each("subprocess", "run call check_call check_output", library_commands.run),
    **_each("subprocess.Popen()", "communicate stdin.write", library_commands.send_input),
    **_each("subprocess", "getoutput getstatusoutput", library_commands.run),
    **_each("os", "system popen", library_commands.run),
    **_each("os", "execl execlp", partial(library_commands.run_words, 1)),
    **_each("os", "spawnl spawnlp", partial(library_commands.run_words, 2)),
    **_each("os", "execv execve execvp execvpe", partial(library_commands.run_list, 1)),
    **_each("os", "posix_spawn posix_spawnp", partial(library_commands.run_list, 1)),
    **_each("os", "spawnv spawnve spawnvp spawnvpe", partial(library_commands.run_list, 2)),
    **_each("os.path", "abspath expanduser normpath realpath", _same_text),
    **_each("pathlib", "Path PosixPath PurePath", _path),
    **_each("builtins", "list tuple", _list),
    **_each("builtins", "map filter", _map),
    **_each("builtins", "exit quit", _exit),
    **_each("builtins", "hasattr dir", reflection.probe),
    **_each("copy", "copy deepcopy", _copy),
    **_each("click", "option argument", options.declare),
    **_each("typer", "Option Argument", options.typed_option),
    **dict.fromkeys(_KEEP_WORDS, _same_text),
    **dict.fromkeys(("shutil.which", "string.Template", "textwrap.dedent"), _same_text),
    **dict.fromkeys(("argparse.Namespace", "types.SimpleNamespace"), _namespace),
    **dict.fromkeys(("builtins.dict", "collections.OrderedDict"), _dict),
    **dict.fromkeys(library_commands.QUOTING, library_commands.shell_quote),
    "asyncio.create_subprocess_exec": partial(library_commands.run_words, 0),
    "asyncio.create_subprocess_shell": library_commands.run,
    "builtins.enumerate": _enumerate,
    "builtins.eval": reflection.execute,
    "builtins.exec": reflection.execute_statements,
    "builtins.getattr": reflection.get_attribute,
    "builtins.int": _same_number,
    "builtins.len": reflection.length,
    "builtins.setattr": reflection.set_attribute,
    "builtins.vars": _vars,
    "dataclasses.field": _field,
    "functools.partial": _partial,
    "functools.wraps": _wraps,
    "importlib.import_module": modules.import_by_name,
    "importlib.util.find_spec": reflection.probe,
    "os.getenv": _getenv,
    "os.path.expandvars": _expandvars,
    "os.path.join": _path,
    "shlex.join": library_commands.shell_join,
    "shlex.split": library_commands.shell_split,
    "subprocess.Popen": library_commands.start,
    "subprocess.list2cmdline": library_commands.windows_join,
    "sys.exit": _exit,
}
# A parser is known by its methods, since it often comes from elsewhere.
_METHODS: dict[str, KnownFunction] = {
    "add_argument": options.add_argument,
    "add_parser": options.add_parser,
    "parse_args": options.parse_args,
    "parse_known_args": options.parse_known_args,
    "set_defaults": options.set_defaults,
}


def find(name: str) -> KnownFunction | None:
    return _FUNCTIONS.get(name) or _METHODS.get(name.rpartition(".")[2])

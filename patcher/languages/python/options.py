"""Command-line options, whose defaults are values like any other: argparse, click and typer."""

import libcst as cst

from patcher.languages.python.arguments import Arguments
from patcher.languages.python.interpreter import Interpreter
from patcher.languages.python.objects import Instance, Nothing, is_text
from patcher.languages.python.processes import note_reader
from patcher.tree.values import Origin, Unknown, Value, either, known_text


class Option(Unknown):
    def __init__(self, name: str, value: Value) -> None:
        super().__init__("an option", Origin.OUTSIDE)
        self.name = name
        self.value = value


def declare(py: Interpreter, arguments: Arguments) -> Option | None:
    """click's. It puts a name into lower case, unless that is given beside the option's flags."""
    option = _declared(py, arguments)
    texts = [known_text(each) for each in arguments.positional]
    if option and (len(texts) == 1 or option.name not in texts):
        option.name = option.name.lower()
    return option


def _declared(py: Interpreter, arguments: Arguments) -> Option | None:
    """`add_argument`, `click.option` and `click.argument` name an option alike."""
    texts = filter(None, map(known_text, arguments.positional))
    spellings = [text.partition("/")[0] for text in texts]  # click has --on/--off
    if not spellings:
        return None
    long_ones = [each for each in spellings if each.startswith("--")]
    plain_ones = [each for each in spellings if not each.startswith("-")]
    label = (long_ones or spellings)[0]
    name = known_text(arguments.keywords.get("dest")) or (plain_ones or [label])[0]

    value = _value(py, label, arguments.keywords.get("default"), arguments)
    if "const" in arguments.keywords:
        value = either([value, arguments.keywords["const"]])
    return Option(name.lstrip("-").replace("-", "_"), value)


def typed_option(py: Interpreter, arguments: Arguments) -> Value:
    """typer's, which is the default of a parameter."""
    default = arguments.get(0, "default")
    is_required = isinstance(default, Unknown) and default.reason == "`...`"
    return _value(py, "on the command line", None if is_required else default, arguments)


def _value(py: Interpreter, label: str, default: Value | None, arguments: Arguments) -> Value:
    given = Unknown(f"the option {label}", Origin.OUTSIDE, arguments.span)
    only_shown = [value for name, value in arguments.keywords.items() if name != "default"]
    note_reader(py, only_shown, arguments.span, passive=True)
    if not default:
        return given
    if arguments.node:
        _note_choices(py, arguments.node, default)
    return either([given, default])


def _note_choices(py: Interpreter, call: cst.Call, default: Value) -> None:
    """A list of choices may not have the new default."""
    for argument in call.args:
        keyword = argument.keyword.value if argument.keyword else ""
        span = py.span(argument.value)
        if keyword == "choices" or (keyword == "type" and "Choice" in span.text):
            note_reader(py, [default], span)


def add_argument(py: Interpreter, arguments: Arguments) -> Value | None:
    option = _declared(py, arguments)
    if option:
        _add(py, option.name, option.value, arguments)
    return option


def set_defaults(py: Interpreter, arguments: Arguments) -> Value:
    for name, value in arguments.keywords.items():
        _add(py, name, value, arguments)
    return Nothing()


def _add(py: Interpreter, name: str, value: Value, arguments: Arguments) -> None:
    """Subcommands may each have an option of one name."""
    earlier = py.heap.get(py.options, name)
    if earlier:
        value = either([earlier, value])
    py.heap.put_named(py.options, name, value, arguments.span)


def parse_args(py: Interpreter, arguments: Arguments) -> Value:
    parsed = Instance(py.options.reason, arguments.span, Origin.OUTSIDE)
    given = py.heap.inside(*arguments.all)
    for name, value in py.heap.rows(py.options).items():
        if any(map(is_text, given)):
            reason = "the list that is given to the parser"
            value = either([value, Unknown(reason, Origin.OUTSIDE, arguments.span, given)])
        py.heap.put(parsed, name, value, py.options.keys[name])
    return parsed


def parse_known_args(py: Interpreter, arguments: Arguments) -> Value:
    rest = Unknown("the program's other arguments", Origin.OUTSIDE, arguments.span)
    return py.heap.list_of([parse_args(py, arguments), rest], arguments.span)

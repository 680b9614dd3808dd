"""Command-line options, whose defaults are values like any other: argparse, click and typer."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from patcher.languages.python.arguments import Arguments
from patcher.languages.python.objects import Instance, Nothing
from patcher.languages.python.processes import note_reader
from patcher.tree.values import EMPTY, Literal, Origin, Unknown, Value, either, known_text

if TYPE_CHECKING:
    from patcher.languages.python.run import Interpreter


@dataclass(eq=False)
class Option(Unknown):
    name: str = ""
    value: Value = EMPTY


def _value(py: Interpreter, label: str, default: Value | None, arguments: Arguments) -> Value:
    given = Unknown(f"the option {label}", Origin.OUTSIDE, arguments.span)
    note_reader(
        py,
        [v for k, v in arguments.keywords.items() if k != "default"],
        arguments.span,
        passive=True,
    )
    if not default:
        return given
    # A list of choices may not have the new default.
    for argument in arguments.node.args if arguments.node else ():
        keyword, span = argument.keyword and argument.keyword.value, py.span(argument.value)
        if keyword == "choices" or (keyword == "type" and "Choice" in span.text):
            note_reader(py, [default], span)
    return either([given, default])


def declare(py: Interpreter, arguments: Arguments) -> Option | None:
    """`add_argument`, `click.option` and `click.argument` name an option alike."""
    spellings = [
        text.partition("/")[0] for each in arguments.positional if (text := known_text(each))
    ]
    if not spellings:
        return None
    label = next((each for each in spellings if each.startswith("--")), spellings[0])
    plain = (each for each in spellings if not each.startswith("-"))
    name = known_text(arguments.keywords.get("dest", EMPTY)) or next(plain, label)
    value = _value(py, label, arguments.keywords.get("default"), arguments)
    if constant := arguments.keywords.get("const"):
        value = either([value, constant])
    return Option("an option", Origin.OUTSIDE, name=name.lstrip("-").replace("-", "_"), value=value)


def add_argument(py: Interpreter, arguments: Arguments) -> Value | None:
    option = declare(py, arguments)
    if option:
        _add(py, option.name, option.value, arguments)
    return option


def set_defaults(py: Interpreter, arguments: Arguments) -> Value:
    for name, value in arguments.keywords.items():
        _add(py, name, value, arguments)
    return Nothing("None", Origin.NEVER)


def _add(py: Interpreter, name: str, value: Value, arguments: Arguments) -> None:
    """Subcommands may each have an option of one name."""
    earlier = py.heap.get(py.options, name)
    py.heap.put(
        py.options,
        name,
        either([earlier, value]) if earlier else value,
        Literal(name, arguments.span),
    )


def parse_args(py: Interpreter, arguments: Arguments) -> Value:
    parsed = Instance(py.options.reason, Origin.OUTSIDE, arguments.span)
    given = py.heap.inside(*arguments.all)
    for name, value in py.heap.rows(py.options).items():
        if any(not isinstance(each, Unknown) for each in given):
            passed = Unknown(
                "the list that is given to the parser", Origin.OUTSIDE, arguments.span, given
            )
            value = either([value, passed])
        py.heap.put(parsed, name, value, py.options.keys[name])
    return parsed


def parse_known_args(py: Interpreter, arguments: Arguments) -> Value:
    rest = Unknown("the program's other arguments", Origin.OUTSIDE, arguments.span)
    return py.heap.list_of([parse_args(py, arguments), rest], arguments.span)


def typed_option(py: Interpreter, arguments: Arguments) -> Value:
    """typer's, which is the default of a parameter."""
    default = arguments.get(0, "default")
    is_required = isinstance(default, Unknown) and default.reason == "`...`"
    return _value(py, "on the command line", None if is_required else default, arguments)

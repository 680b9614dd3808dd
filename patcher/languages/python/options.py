"""Command-line options: argparse, click and typer.

A default is a value like any other. Where another file runs the program, an option that this
caller gives has the caller's word for its value.
"""

from collections.abc import Sequence

import libcst as cst

from patcher.languages.python import tables
from patcher.languages.python.arguments import Arguments
from patcher.languages.python.command_line import ANY_NUMBER, Declared, sort_words
from patcher.languages.python.interpreter import Interpreter
from patcher.languages.python.objects import Function, Instance, List, Named, Nothing, is_text
from patcher.languages.python.processes import note_reader
from patcher.text.source import Span
from patcher.tree.argument_lists import argument_lists
from patcher.tree.leaves import leaves, literals, marked
from patcher.tree.values import Origin, Unknown, Value, either, known_text, options_of

_TAKE_NO_WORD = ("store_true", "store_false", "store_const", "append_const", "count", "help")
_WORD_COUNTS = {"?": (0, 1), "*": (0, ANY_NUMBER), "+": (1, ANY_NUMBER), "-1": (0, ANY_NUMBER)}


class Option(Unknown):
    def __init__(self, declared: Declared, value: Value) -> None:
        super().__init__("an option", Origin.OUTSIDE)
        self.declared = declared
        self.value = value


class _Given(Unknown):
    """What an option is given, while its caller is not known."""

    choices: Value | None = None
    is_required = False


class _Subcommand(Named):
    """What `add_parser` gives."""

    word = ""


def declare(py: Interpreter, arguments: Arguments) -> Option | None:
    """click's. It puts a name into lower case, unless that is given beside the option's flags."""
    option = _declared(py, arguments)
    texts = [known_text(each) for each in arguments.positional]
    if option and (len(texts) == 1 or option.declared.name not in texts):
        option.declared = option.declared._replace(name=option.declared.name.lower())
    return option


def _declared(py: Interpreter, arguments: Arguments) -> Option | None:
    """`add_argument`, `click.option` and `click.argument` name an option alike."""
    texts = list(filter(None, map(known_text, arguments.positional)))
    spellings = [text.partition("/")[0] for text in texts]  # click has --on/--off
    if not spellings:
        return None
    flags = [each for each in spellings if each.startswith("-")]
    long_ones = [each for each in flags if each.startswith("--")]
    plain_ones = [each for each in spellings if each not in flags]
    label = (long_ones or spellings)[0]
    name = known_text(arguments.keywords.get("dest")) or (plain_ones or [label])[0]

    value = _value(py, label, arguments.keywords.get("default"), arguments)
    if "const" in arguments.keywords:
        value = either([value, arguments.keywords["const"]])
    declared = Declared(name.lstrip("-").replace("-", "_"), tuple(flags))
    return Option(_with_word_count(declared, arguments, is_a_switch=texts != spellings), value)


def _with_word_count(declared: Declared, arguments: Arguments, *, is_a_switch: bool) -> Declared:
    keywords = arguments.keywords
    action, count = keywords.get("action"), known_text(keywords.get("nargs"))
    is_a_switch |= isinstance(action, Named) and "Boolean" in action.names[0]
    if is_a_switch or known_text(action) in _TAKE_NO_WORD or keywords.keys() & {"is_flag", "count"}:
        return declared._replace(least=0, most=0)
    is_a_list = known_text(action) in ("append", "extend") or "multiple" in keywords
    if "nargs" not in keywords:
        return declared._replace(is_a_list=is_a_list)
    if count and count.isdecimal() and len(count) < 4:
        return declared._replace(least=int(count), most=int(count), is_a_list=True)
    least, most = _WORD_COUNTS.get(count or "*", (0, ANY_NUMBER))
    return declared._replace(least=least, most=most, is_a_list=is_a_list or most > 1)


def typed_option(py: Interpreter, arguments: Arguments) -> Value:
    """typer's, which is the default of a parameter."""
    default = arguments.get(0, "default")
    is_required = isinstance(default, Unknown) and default.reason == "`...`"
    return _value(py, "on the command line", None if is_required else default, arguments)


def _value(py: Interpreter, label: str, default: Value | None, arguments: Arguments) -> Value:
    keywords = arguments.keywords
    given = _Given(f"the option {label}", Origin.OUTSIDE, arguments.span)
    given.choices = keywords.get("choices")
    is_positional = not label.startswith("-") and "nargs" not in keywords
    given.is_required = is_positional or known_text(keywords.get("required")) == "True"
    if given.choices:
        py.flow.tree.chip_lists.append(given.choices)
    only_shown = [value for name, value in keywords.items() if name != "default"]
    note_reader(py, only_shown, arguments.span, passive=True)
    if not default:
        return given
    if arguments.node and not _has_the_board(py, given.choices):
        _note_choices(py, arguments.node, default)
    return either([given, default])


def _has_the_board(py: Interpreter, choices: Value | None) -> bool:
    board = py.flow.context.board
    texts = [each.text for each in literals(py.heap.words(choices))] if choices else []
    return any(map(board.is_chip if board.is_being_ported else board.is_named, texts))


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
        _add(py, option.declared.name, option.value, arguments)
        subcommand = _subcommand_of(py, arguments.node)
        py.process.declared[option.declared._replace(subcommand=subcommand)] = None
    return option


def add_parser(py: Interpreter, arguments: Arguments) -> Value | None:
    word = known_text(arguments.get(0, "name"))
    if not word or py.process.arguments is None:
        return None
    py.process.subcommands.append(word)
    parser = Unknown("the parser of a subcommand", Origin.OUTPUT, arguments.span)
    return _Subcommand(("argparse.ArgumentParser()",), parser).but(word=word)


def _subcommand_of(py: Interpreter, call: cst.Call | None) -> str:
    """The parser may be reached through a group of its options."""
    if not py.process.subcommands or not call or not isinstance(call.func, cst.Attribute):
        return ""
    parsers = leaves(py.evaluate(call.func.value), deep=True)
    return next((each.word for each in parsers if isinstance(each, _Subcommand)), "")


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
    values = {name: value for name, value in py.heap.rows(py.options).items() if name}
    words = _words_to_parse(py, arguments)
    given = py.heap.inside(*arguments.all)
    if words is not None:
        values = _from_caller(py, list(py.process.declared), values, words, arguments.span)
    elif any(map(is_text, given)):
        reason = "the list that is given to the parser"
        unknown = Unknown(reason, Origin.OUTSIDE, arguments.span, given)
        values = {name: either([value, unknown]) for name, value in values.items()}
    for name, value in values.items():
        py.heap.put(parsed, name, value, py.options.keys[name])
    return parsed


def _words_to_parse(py: Interpreter, arguments: Arguments) -> Value | None:
    """None unless another file runs the program."""
    given = arguments.get(0, "args")
    if py.process.arguments is None or given is None or isinstance(given, Nothing):
        return py.process.arguments
    lists = [each for each in options_of(given) if isinstance(each, List)]
    return py.heap.words(either(lists)) if lists else None


def parse_known_args(py: Interpreter, arguments: Arguments) -> Value:
    rest = Unknown("the program's other arguments", Origin.OUTSIDE, arguments.span)
    if py.process.arguments:
        rest.inputs = (py.process.arguments,)
    return py.heap.list_of([parse_args(py, arguments), rest], arguments.span)


def values_of_decorators(
    py: Interpreter, options: Sequence[Option], function: Function
) -> dict[str, Value]:
    """By the parameters that click gives them to."""
    values = {option.declared.name: option.value for option in options}
    words = py.process.arguments
    if words is None or not options or not isinstance(function.node, cst.FunctionDef):
        return values
    py.process.subcommands.append(function.node.name.value.replace("_", "-"))
    declared = [option.declared for option in options]
    return _from_caller(py, declared, values, words, function.span or py.start)


def _from_caller(
    py: Interpreter,
    declared: Sequence[Declared],
    values: dict[str, Value],
    words: Value,
    span: Span,
) -> dict[str, Value]:
    """`values` are the options' own, by their names."""
    lists = argument_lists(words)
    if lists is None:
        unknown = Unknown("arguments that are too many to sort", Origin.CAPPED, span, (words,))
        return {name: either([value, unknown]) for name, value in values.items()}

    taking_words = {option.name: option for option in declared if option.most}
    found: dict[str, list[Value]] = {name: [] for name in values if name in taking_words}
    for arguments in lists:
        py.flow.spend(len(arguments))
        given = sort_words(declared, py.process.subcommands, arguments)
        for name, options in found.items():
            if name in given.words:
                options.append(_as_given(py, taking_words[name], given.words[name], values[name]))
            else:
                options.append(_not_given(values[name]))
            options += [hidden.but(many=False) for hidden in given.hidden]
    return values | {name: either(options) for name, options in found.items()}


def _as_given(py: Interpreter, option: Declared, words: Sequence[Value], own: Value) -> Value:
    words = [marked(word, pinned=True) for word in words]
    span = py.start
    for given in options_of(own):
        if isinstance(given, _Given) and given.span:
            span = given.span
            if given.choices:
                tables.note_lookup(py, span, given.choices, either(words))
    return py.heap.list_of(words, span) if option.is_a_list else words[-1]


def _not_given(own: Value) -> Value:
    """A caller that lacks a required option only asks for help, so it says nothing of that."""
    kept = [each for each in options_of(own) if not isinstance(each, _Given) or each.is_required]
    return either(kept) if kept else Nothing()

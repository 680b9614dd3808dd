"""The methods of strings and of paths."""

from collections.abc import Sequence
from functools import partial

from patcher.languages.python import formatting
from patcher.languages.python.arguments import Arguments
from patcher.languages.python.interpreter import Interpreter
from patcher.languages.python.objects import Table
from patcher.languages.shell import carried_words
from patcher.text.source import Edit, Span
from patcher.tree.leaves import literals
from patcher.tree.letter_case import recased
from patcher.tree.values import Break, Concat, Literal, Value, concat, known_text
from patcher.tree.word_edits import add_words
from patcher.tree.words import BLANKS, join, split
from patcher.tree.written_words import WrittenWord

# The last part of a path, which names the program, comes through these unchanged.
_KEEP_THE_TEXT = ("absolute", "as_posix", "expanduser", "resolve")


def call(py: Interpreter, text: Value, name: str, arguments: Arguments) -> Value | None:
    """None where the method is not followed."""
    first = arguments.get(0)
    if name in _KEEP_THE_TEXT:
        return text
    match name:
        case "encode" | "decode":
            return py.heap.converted(text, "bytes" if name == "encode" else "str")
        case "strip" | "lstrip" | "rstrip" if not first:
            return text
        case "lower" if all(each.text == each.text.lower() for each in literals(text)):
            return text
        case "lower" | "upper" if py.process.arguments is not None:
            return recased(text, str.lower if name == "lower" else str.upper)
        case "format" | "format_map" | "substitute" | "safe_substitute":
            syntax = formatting.BRACES if name.startswith("format") else formatting.DOLLARS
            return formatting.filled(text, syntax, partial(_field, py, arguments, name != "format"))
        case "joinpath":
            return joined_path(py, [text, *arguments.positional], arguments.span)
        case "join" if first:
            return _join(py, known_text(text), first, arguments.span)
        case "split" if len(arguments.all) < 2:
            return _split(py, text, arguments)
        case "replace":
            return _as_a_flags_name(text, arguments)
    return None


def _field(
    py: Interpreter, arguments: Arguments, takes_dict: bool, key: int | str, as_is: bool
) -> Value:
    assert arguments.node
    value = arguments.get(key) if isinstance(key, int) else arguments.keywords.get(key)
    table = arguments.get(0)
    if not value and takes_dict and isinstance(table, Table):
        value = py.heap.get(table, str(key))
    if not value:
        return py.made_from(arguments.node, *arguments.all)
    return py.heap.text(value) if as_is else py.made_from(arguments.node, value)


def _as_a_flags_name(text: Value, arguments: Arguments) -> Value | None:
    """`keyword.replace("_", "-")`. The result is known, but cannot be edited."""
    name = known_text(text) or ""
    if not name.isidentifier() or [known_text(each) for each in arguments.all] != ["_", "-"]:
        return None
    if "_" not in name:
        return text
    return Literal(name.replace("_", "-"), arguments.span)


def joined_path(py: Interpreter, parts: Sequence[Value], span: Span) -> Value:
    slash = Literal("/", span)
    pieces: list[Value] = []
    for part in parts:
        pieces += (slash, py.heap.text(part))
    return concat(pieces[1:])


def _join(py: Interpreter, separator: str | None, items: Value, span: Span) -> Value | None:
    if separator is None:
        return None
    words = py.heap.words(items)
    if separator == " ":
        return joined_command(py, words, span)
    return _joined(words, separator, span)


def joined_command(py: Interpreter, words: Value, span: Span) -> Value:
    """The words as a string, which may be for a shell."""
    carried = carried_words.as_joined(words)
    text = _joined(carried, " ", span)
    if carried_words.stay_words(words):
        py.joined[text] = carried
    return text


def _joined(words: Value, separator: str, span: Span) -> Value:
    """The separator stands between all the items, so no edit may go into it."""
    return Concat((join(words, Literal(separator, span)),))


def _split(py: Interpreter, text: Value, arguments: Arguments) -> Value | None:
    given = arguments.get(0)
    separators = known_text(given) if given else BLANKS
    if not separators or (separators != BLANKS and len(separators) > 1):
        return None
    return py.heap.new_list(split_words(text, separators), arguments.span)


class _LastWordOfString(WrittenWord):
    def __init__(self, last: Literal) -> None:
        self._last = last
        self.span = last.span

    def insert_after(self, words: Sequence[str]) -> Edit:
        return add_words(self._last, words)


def split_words(text: Value, separators: str) -> Value:
    words = split(text, separators)
    last = words
    while isinstance(last, Concat) and last.parts:
        last = last.parts[-1]
    if isinstance(last, Literal) and separators == BLANKS:
        return concat([words, Break(_LastWordOfString(last))])
    return concat([words, Break()])

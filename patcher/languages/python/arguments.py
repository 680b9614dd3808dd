"""The arguments of a call."""

from dataclasses import dataclass, field

import libcst as cst

from patcher.languages.python import literals
from patcher.languages.python.interpreter import Interpreter
from patcher.languages.python.items import items_in
from patcher.languages.python.objects import Record
from patcher.text.source import Span
from patcher.tree.values import BREAK, Value, concat, either, options_of


@dataclass(eq=False, repr=False)
class Arguments:
    span: Span
    positional: list[Value] = field(default_factory=list)  # as far as their positions are certain
    keywords: dict[str, Value] = field(default_factory=dict)
    ends: list[Value] = field(default_factory=list)  # the break after each positional one
    later: list[Value] = field(default_factory=list)  # as words: those of no certain position
    hidden: list[Value] = field(default_factory=list)  # **options that cannot be seen
    node: cst.Call | None = None

    def get(self, position: int, name: str = "") -> Value | None:
        if position < len(self.positional):
            return self.positional[position]
        return self.keywords.get(name)

    def words(self, start: int = 0) -> Value:
        """Those without a keyword, from this position on."""
        parts: list[Value] = []
        for value, end in zip(self.positional[start:], self.ends[start:], strict=True):
            parts += (value, end)
        return concat([*parts, *self.later])

    @property
    def all(self) -> list[Value]:
        return [*self.positional, *self.later, *self.keywords.values(), *self.hidden]

    def add(self, value: Value, end: Value = BREAK) -> None:
        if self.later:
            self.later += (value, end)
        else:
            self.positional.append(value)
            self.ends.append(end)


def evaluate_arguments(py: Interpreter, node: cst.Call, first_word: int | None) -> Arguments:
    """From the position `first_word` on, the arguments become the items of a list."""
    found = Arguments(py.span(node), node=node)
    for index, argument in enumerate(node.args):
        if argument.keyword:
            found.keywords[argument.keyword.value] = py.evaluate(argument.value)
        elif argument.star == "**":
            spread_keywords(py, found, py.evaluate(argument.value))
        elif argument.star:
            spread(found, py.heap.words(py.evaluate(argument.value)), first_word)
        elif first_word is not None and index >= first_word:
            found.add(*literals.word(py, argument.value, py.nodes.row(node)[index]))
        else:
            found.add(*literals.word(py, argument.value, None))
    return found


def spread(found: Arguments, words: Value, first_word: int | None) -> None:
    stay_words = first_word is not None and len(found.positional) >= first_word
    if found.later or stay_words:
        found.later.append(words)
        return
    items = items_in(words)
    if not all(item.has_one_position for item in items):
        found.later.append(words)
        return
    for item in items:
        found.add(item.picked())


def spread_keywords(py: Interpreter, found: Arguments, table: Value) -> None:
    rows: dict[str | None, list[Value]] = {}
    for option in options_of(table):
        known = py.heap.rows(option) if isinstance(option, Record) else {None: option}
        for name, value in known.items():
            rows.setdefault(name, []).append(value)
    for name, values in rows.items():
        if name is None:
            found.hidden += values
        elif name:
            found.keywords[name] = either(values)

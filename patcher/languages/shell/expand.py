"""Word expansion: from the pieces of a word to its value."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from patcher.languages.chip_tables import look_up
from patcher.languages.shell.syntax import (
    Arithmetic,
    Parameter,
    Part,
    Substitution,
    Text,
    Word,
    WordList,
)
from patcher.languages.shell.variables import ARGUMENTS, worked_out_path
from patcher.text.source import Span
from patcher.tree.cursor import known_texts
from patcher.tree.values import (
    BREAK,
    EMPTY,
    Break,
    Choice,
    Concat,
    Literal,
    Origin,
    Unknown,
    Value,
    concat,
    either,
    known_text,
    literals,
    options_of,
)
from patcher.tree.words import BLANKS, any_word, has_moved, join, split, trimmed, word_at

if TYPE_CHECKING:
    from patcher.languages.shell.run import Shell

_IDENTIFIER = re.compile(r"(\+\+|--)?\b([A-Za-z_]\w*)\s*(\+\+|--|(?:[-+*/%&|^]|<<|>>)?=(?!=))?")


@dataclass(eq=False)
class Associative(Unknown):
    rows: dict[str | None, Value] = field(default_factory=dict)  # None: keys that are not known

    def with_row(self, key: str | None, value: Value) -> Associative:
        if key is None and None in self.rows:
            value = either([self.rows[None], value])
        rows = {**self.rows, key: value}
        return Associative(self.reason, self.origin, self.span, (self, value), rows=rows)


class Expander:
    def __init__(self, shell: Shell) -> None:
        self._shell, self._variables, self._flow = shell, shell.variables, shell.flow
        self._split_memos: dict[str, dict[Value, Value]] = {}

    def text(self, word: Word, parts: Sequence[Part] | None = None) -> Value:
        """A word that is not split, as on the right of an assignment."""
        parts = word.parts if parts is None else parts
        return concat([self._unsplit(part, word) for part in parts])

    def fields(self, word: Word, *, in_operand: bool = False) -> Value:
        values = []
        for part in word.parts:
            if isinstance(part, Text):
                value = self._literal(part, word)
                values.append(self._split(value) if in_operand and not part.quoted else value)
            elif isinstance(part, Parameter):
                values.append(self._parameter(part, splits=not part.quoted))
            elif isinstance(part, Substitution) and not part.quoted:
                values.append(self._split(self._unsplit(part, word)))
            else:
                values.append(self._unsplit(part, word))
        return concat(values)

    def words(self, words: Sequence[Word]) -> Value:
        """Words in a row, each with the break that ends it."""
        values = []
        for word in words:
            only = word.parts[0] if len(word.parts) == 1 else None
            if (
                isinstance(only, Parameter)
                and only.name == "@"
                and only.quoted
                and not only.operator
            ):
                # The breaks inside are those of the caller, where its own words are written.
                values += [self._variables.read(ARGUMENTS), BREAK]
            else:
                values += [self.fields(word), Break(self._shell.code.word(word))]
        return concat(values)

    def joined(self, words: Value, span: Span, separator: str = " ") -> Value:
        return join(words, Literal(separator, span))

    def _separators(self) -> str:
        value = self._variables.peek("IFS")
        text = known_text(value) if value else None
        return BLANKS if text is None else text

    def _split(self, value: Value) -> Value:
        separators = self._separators()
        return split(value, separators, self._split_memos.setdefault(separators, {}))

    def _span(self, part: Part) -> Span:
        return self._shell.code.span(part.start, part.end)

    def _literal(self, part: Text, word: Word) -> Value:
        value = self._shell.code.literal(part, word, self._flow.guards)
        self._flow.tree.literals += [value] if isinstance(value, Literal) else literals(value)
        return value

    def _unsplit(self, part: Part, word: Word) -> Value:
        match part:
            case Text():
                return self._literal(part, word)
            case Parameter():
                value = self._parameter(part, splits=False)
                return self.joined(value, self._span(part)) if value.has_breaks else value
            case Substitution():
                return self._shell.substitute(part)
            case Arithmetic():
                return self.arithmetic(part.inside)
            case WordList():
                return self.words(part.words)

    def arithmetic(self, word: Word) -> Value:
        span = self._shell.code.span(word.span.start, word.span.end)
        names = [
            (found[2], found[1] or found[3])
            for part in word.parts
            if isinstance(part, Text)
            for found in _IDENTIFIER.finditer(part.text)
        ]
        inputs = (self.text(word), *(self._variables.read(name) for name, _ in names))
        result = Unknown("arithmetic", Origin.TRANSFORMED, span, inputs, self._flow.guards)
        for name, assigns in names:
            if assigns:
                self._variables.write(name, result)
        return result

    def _parameter(self, part: Parameter, *, splits: bool) -> Value:
        value = self._base(part)
        operator = part.operator.removeprefix(":") if len(part.operator) > 1 else part.operator
        is_indirect = part.prefix == "!" and not part.subscript
        if is_indirect and (name := known_text(self._flow.select_by(value))):
            value = self._variables.read(name)
        elif part.prefix or operator not in ("", "-", "=", "+", "?"):
            value, operator = self._transformed(part, value), ""
        if part.name.isidentifier() and self._flow.context.holders:
            value = self._flow.held(part.name, value, self._span(part))
        if operator:
            return self._with_default(part, operator, value, splits=splits)
        return self._split(value) if splits else value

    def _base(self, part: Parameter) -> Value:
        name, variables = part.name, self._variables
        if name == "0" or name == "BASH_SOURCE":
            source = self._shell.file if name != "0" else self._flow.tree.sources[0]
            return worked_out_path(os.path.abspath(source.path), self._span(part))
        if name.isdigit():
            return variables.argument(int(name), self._span(part))
        if name in ("@", "*"):
            return self._all(variables.read(ARGUMENTS), name, part)
        value = variables.read(name)
        if part.subscript:
            subscript = part.subscript.span.text
            if subscript in ("@", "*"):
                return self._all(value, subscript, part)
            key = self.text(part.subscript)
            return either([self._element(each, key, part) for each in options_of(value)])
        return word_at(value, 0, self._nothing(part)) if value.has_breaks else value

    def _nothing(self, part: Part) -> Value:
        return Literal("", self._span(part))

    def _all(self, words: Value, symbol: str, part: Parameter) -> Value:
        if isinstance(words, Associative):
            return concat(v for row in words.rows.values() for v in (row, BREAK))
        if isinstance(words, Unknown):
            return words.but(many=symbol == "@" or not part.quoted)
        if symbol == "*" and part.quoted:
            return self.joined(words, self._span(part), self._separators()[:1])
        return trimmed(words)

    def _element(self, array: Value, key: Value, part: Parameter) -> Value:
        if isinstance(array, Associative):
            return look_up(self._flow, array.rows, key, self._span(part)) or self._nothing(part)
        if isinstance(array, Unknown):
            return array
        indexes, nothing = known_texts(self._flow.select_by(key)), self._nothing(part)
        are_numbers = all(re.fullmatch("[0-9]{1,3}", index) for index in indexes)
        if indexes and are_numbers and not has_moved(array):
            return either(word_at(array, int(index), nothing) for index in indexes)
        return any_word(array) or nothing

    def _transformed(self, part: Parameter, value: Value) -> Value:
        span, operand = self._span(part), part.operand
        change = self.text(operand) if operand else EMPTY
        text, how = known_text(value), (part.prefix, part.operator, known_text(change))
        if text and how == ("", "%", "/*") and isinstance(value, Literal) and value.solid:
            return worked_out_path(os.path.dirname(text), span)
        if part.name == "@" and how[:2] == ("", ":") and re.fullmatch("[1-9]", how[2] or ""):
            return self._variables.arguments_after(int(how[2] or 1) - 1)
        inputs = () if part.prefix == "#" else (value, change)
        if isinstance(value, Associative) and part.prefix:
            inputs = ()
        reason = f"the expansion {self._shell.code.source.text[part.start : part.end][:60]}"
        many = value.has_breaks or (isinstance(value, Unknown) and value.many)
        return Unknown(reason, Origin.TRANSFORMED, span, inputs, self._flow.guards, many)

    def _with_default(self, part: Parameter, operator: str, value: Value, *, splits: bool) -> Value:
        assert part.operand
        counts_empty = part.operator.startswith(":")
        present = [o for o in options_of(value) if not _is_missing(o, counts_empty=counts_empty)]
        may_be_missing = len(present) < len(options_of(value)) or any(
            _may_be_empty(option, counts_empty=counts_empty) for option in present
        )
        if operator == "=" or not splits:
            operand = self.text(part.operand)
        else:
            operand = self.fields(part.operand, in_operand=True)
        if operator == "+":
            return either([operand] * bool(present) + [EMPTY] * may_be_missing)
        fallback = [operand] if may_be_missing and operator != "?" else []
        if operator == "=":
            present, fallback = [either(present + fallback)], []
            self._variables.assign(part.name, present[0], self._span(part))
        return either([self._split(option) if splits else option for option in present] + fallback)


def _is_missing(value: Value, *, counts_empty: bool) -> bool:
    """An empty literal that nobody wrote stands for a variable that is unset."""
    if isinstance(value, Literal) and not counts_empty:
        return not value.text and value.quote is None
    return counts_empty and known_text(value) == ""


def _may_be_empty(value: Value, *, counts_empty: bool) -> bool:
    if isinstance(value, Literal):
        return not value.text and (counts_empty or value.quote is None)
    if isinstance(value, Concat | Choice):
        each = [_may_be_empty(part, counts_empty=counts_empty) for part in value.parts]
        return all(each) if isinstance(value, Concat) else any(each)
    return isinstance(value, Unknown)

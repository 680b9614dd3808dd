"""Word expansion: from the pieces of a word to its value."""

import os
import re
from collections.abc import Sequence
from fnmatch import fnmatchcase

from patcher.languages.shell import arrays, braces
from patcher.languages.shell.arrays import Associative
from patcher.languages.shell.loadings import MAY_SET
from patcher.languages.shell.named_for_chips import note_rows
from patcher.languages.shell.process import Shell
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
from patcher.tree.argument_lists import NOT_GIVEN, Argument
from patcher.tree.leaves import literals, marked
from patcher.tree.letter_case import recased
from patcher.tree.reliance import PickedWord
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
    is_many,
    known_text,
    options_of,
)
from patcher.tree.words import BLANKS, as_words, join, split, trimmed

_IN_ARITHMETIC = r"(\+\+|--)?\b([A-Za-z_]\w*)\s*(\+\+|--|(?:[-+*/%&|^]|<<|>>)?=(?!=))?"
_DEFAULTS = ("-", "=", "+", "?")  # the operators that ask whether a variable is set


def text(shell: Shell, word: Word, parts: Sequence[Part] | None = None) -> Value:
    """A word, or these parts of it, without splitting: as on the right of an assignment."""
    if parts is None:
        parts = word.parts
    return concat([_unsplit(shell, part, word) for part in parts])


def words(shell: Shell, written: Sequence[Word], *, has_braces: bool = True) -> Value:
    """Words in a row, each with the break that ends it."""
    values: list[Value] = []
    for word in written:
        if _is_all_arguments(word):
            # The breaks inside are those of the caller, where its own words are written.
            values += (shell.variables.read(ARGUMENTS), BREAK)
        elif has_braces and _may_have_braces(word):
            values += (_with_braces(shell, word), Break(shell.code.written_word(word)))
        else:
            values += (_fields(shell, word), Break(shell.code.written_word(word)))
    return concat(values)


def joined(value: Value, span: Span, separator: str = " ") -> Value:
    return join(value, Literal(separator, span))


def _is_all_arguments(word: Word) -> bool:
    only = word.parts[0] if len(word.parts) == 1 else None
    return isinstance(only, Parameter) and only.name == "@" and only.quoted and not only.operator


def _may_have_braces(word: Word) -> bool:
    for part in word.parts:
        if isinstance(part, Text) and "{" in part.text:
            return True
    return False


def _with_braces(shell: Shell, word: Word) -> Value:
    """The words are written as one, so none of them can go on its own."""
    try:
        expanded = braces.expanded(word)
    except braces.NotExpandedError:
        reason = f"the words that {word.written[:60]} expands to"
        return Unknown(reason, Origin.TRANSFORMED, shell.word_span(word), (_fields(shell, word),))
    if not expanded:
        return _fields(shell, word)
    each = [_fields(shell, word, parts) for parts in expanded]
    return marked(trimmed(as_words(each)), pinned=True)


def _fields(
    shell: Shell, word: Word, parts: Sequence[Part] | None = None, *, is_operand: bool = False
) -> Value:
    """A word, with what is not quoted split. In `${A:-b c}`, plain text is split too."""
    values = []
    for part in word.parts if parts is None else parts:
        if isinstance(part, Parameter):
            values.append(_parameter(shell, part, splits=not part.quoted))
            continue
        value = _unsplit(shell, part, word)
        if isinstance(part, Substitution) and not part.quoted:
            value = _split(shell, value)
        elif is_operand and isinstance(part, Text) and not part.quoted:
            value = _split(shell, value)
        values.append(value)
    return concat(values)


def _separators(shell: Shell) -> str:
    separators = known_text(shell.variables.peek("IFS"))
    return BLANKS if separators is None else separators


def _split(shell: Shell, value: Value) -> Value:
    separators = _separators(shell)
    return split(value, separators, shell.split_values.setdefault(separators, {}))


def _span(shell: Shell, part: Part) -> Span:
    return shell.code.span(part.start, part.end)


def _unsplit(shell: Shell, part: Part, word: Word) -> Value:
    if isinstance(part, Text):  # by far the commonest, and `match` is slow
        return _literal(shell, part, word)
    match part:
        case Parameter():
            value = _parameter(shell, part, splits=False)
            return joined(value, _span(shell, part)) if value.has_breaks else value
        case Substitution():
            return shell.substitute(part)
        case Arithmetic():
            return _arithmetic(shell, part.inside)
        case WordList():
            note_rows(shell, part.words)
            return words(shell, part.words)


def _literal(shell: Shell, part: Text, word: Word) -> Value:
    guards = shell.flow.guards
    if word in shell.sibling_arms:
        guards += (shell.sibling_arms[word],)
    value = shell.code.literal(part, word, guards)
    if isinstance(value, Literal):
        shell.flow.tree.literals.append(value)
    else:
        shell.flow.tree.literals += literals(value)
    return value


def _arithmetic(shell: Shell, word: Word) -> Value:
    inputs = [text(shell, word)]
    assigned = []
    for part in word.parts:
        if not isinstance(part, Text):
            continue
        for before, name, after in re.findall(_IN_ARITHMETIC, part.text):
            inputs.append(shell.variables.read(name))
            if before or after:
                assigned.append(name)
    span = shell.word_span(word)
    result = Unknown("arithmetic", Origin.TRANSFORMED, span, tuple(inputs), shell.flow.guards)
    for name in assigned:
        shell.variables.write(name, result)
    return result


def _parameter(shell: Shell, part: Parameter, *, splits: bool) -> Value:
    value = _before_operator(shell, part)
    operator = part.operator
    if len(operator) > 1:
        operator = operator.removeprefix(":")
    other_name = None
    if part.prefix == "!" and not part.subscript:
        other_name = known_text(shell.flow.select_by(value))

    if other_name:
        value = shell.variables.read(other_name)
        part = part._replace(name=other_name)  # which `:=` assigns
    elif part.prefix or (operator and operator not in _DEFAULTS):
        if part.prefix == "!" and operator == "=":
            shell.variables.loadings.add(_span(shell, part), MAY_SET)
        value = _transformed(shell, part, value)
        operator = ""
    if part.name.upper() in shell.flow.context.holders:
        value = shell.flow.held(part.name, value, _span(shell, part))
    if operator:
        return _with_default(shell, part, operator, value, splits=splits)
    return _split(shell, value) if splits else value


def _before_operator(shell: Shell, part: Parameter) -> Value:
    name, variables = part.name, shell.variables
    if name in ("0", "BASH_SOURCE"):
        file = shell.script if name == "0" else shell.file
        return worked_out_path(os.path.abspath(file.path), _span(shell, part))
    if name.isdigit():
        return variables.argument(int(name), _span(shell, part))
    if name in ("@", "*"):
        return _all_elements(shell, variables.read(ARGUMENTS), name, part)

    value = variables.read(name)
    if not part.subscript:
        return arrays.first_element(value, _span(shell, part)) if arrays.is_array(value) else value
    if part.subscript.written in ("@", "*"):
        return _all_elements(shell, value, part.subscript.written, part)
    key, span = text(shell, part.subscript), _span(shell, part)
    asks_if_set = part.operator in ("-", "=", ":-", ":=")
    elements = []
    for array in options_of(value):
        elements.append(arrays.element(shell.flow, array, key, span, asks_if_set=asks_if_set))
    return either(elements)


def _all_elements(shell: Shell, array: Value, symbol: str, part: Parameter) -> Value:
    is_one_word = symbol == "*" and part.quoted
    if isinstance(array, Associative):
        return as_words(array.rows.values())
    if isinstance(array, Unknown):
        return array.but(many=not is_one_word)
    if is_one_word:
        return joined(array, _span(shell, part), _separators(shell)[:1])
    return trimmed(array)


def _transformed(shell: Shell, part: Parameter, value: Value) -> Value:
    """Only a few, like `${0%/*}`, are worked out. The rest is unknown, made from the value."""
    span = _span(shell, part)
    operand = text(shell, part.operand) if part.operand else EMPTY
    how = part.prefix + part.operator + (known_text(operand) or "")
    if part.name == "@" or part.subscript:
        _note_slice(shell, part, how, value)
    if how == "%/*" and isinstance(value, Literal) and value.solid:
        return worked_out_path(os.path.dirname(value.text), span)
    if part.name == "@" and re.fullmatch(":[1-9]", how):
        return shell.variables.arguments_after(int(how[1]) - 1)

    if shell.variables.is_run and how in (",,", "^^"):
        return recased(value, str.lower if how == ",," else str.upper)
    if shell.variables.is_run and part.operator == "#" and not part.prefix:
        rest = _without_flag(value, known_text(operand) or "")
        if rest:
            return rest

    is_length_or_keys = part.prefix == "#" or (part.prefix and isinstance(value, Associative))
    inputs = () if is_length_or_keys else (value, operand)
    reason = f"the expansion {shell.code.source.text[part.start : part.end][:60]}"
    many = value.has_breaks or is_many(value)
    return Unknown(reason, Origin.TRANSFORMED, span, inputs, shell.flow.guards, many)


def _without_flag(value: Value, pattern: str) -> Value | None:
    """`${1#*=}` and `${1#--name=}`, which take the value out of a caller's option."""
    argument = Argument(value, BREAK)
    flag, equals, _ = argument.text.partition("=")
    if not equals or "\0" in flag or not pattern.endswith("="):
        return None
    return argument.after(len(flag) + 1) if fnmatchcase(f"{flag}=", pattern) else None


def _note_slice(shell: Shell, part: Parameter, how: str, words: Value) -> None:
    """`${name[@]:2:3}` counts on the words before it, and on those in it."""
    bounds = re.fullmatch(r": ?(-?[0-9]{1,3})(?::([0-9]{1,3}))?", how)
    if not bounds:
        return
    start, length = int(bounds[1]), int(bounds[2] or 0)
    if part.name == "@" and start > 0:
        start -= 1
    if start < 0:
        shell.flow.tree.picked_words.append(PickedWord(_span(shell, part), words, start))
    elif start + length:
        shell.flow.tree.picked_words.append(
            PickedWord(_span(shell, part), words, start + length - 1)
        )


def _with_default(
    shell: Shell, part: Parameter, operator: str, value: Value, *, splits: bool
) -> Value:
    """`${A:-b}` and its like. With the colon, an empty value counts as missing."""
    assert part.operand
    counts_empty = part.operator.startswith(":")
    present = []
    may_be_missing = False
    for option in options_of(value):
        if _is_missing(option, counts_empty):
            may_be_missing = True
        else:
            present.append(option)
            may_be_missing |= _may_be_missing(option, counts_empty)

    if splits and operator != "=":
        operand = _fields(shell, part.operand, is_operand=True)
    else:
        operand = text(shell, part.operand)

    if operator == "+":
        results = [operand] if present else []
        if may_be_missing:
            results.append(EMPTY)
        return either(results)
    fallback = [operand] if may_be_missing and operator != "?" else []
    if operator == "=":
        assigned = either(present + fallback)
        shell.variables.assign(part.name, assigned, _span(shell, part))
        return _split(shell, assigned) if splits else assigned
    if splits:
        present = [_split(shell, option) for option in present]
    return either(present + fallback)


def _is_missing(value: Value, counts_empty: bool) -> bool:
    if value is NOT_GIVEN:
        return True
    if counts_empty:
        return known_text(value) == ""
    # An empty literal that nobody wrote stands for a variable that is unset.
    return isinstance(value, Literal) and not value.text and value.quote is None


def _may_be_missing(value: Value, counts_empty: bool) -> bool:
    if isinstance(value, Literal):
        return _is_missing(value, counts_empty)
    if isinstance(value, Concat):
        return all(_may_be_missing(part, counts_empty) for part in value.parts)
    if isinstance(value, Choice):
        return any(_may_be_missing(part, counts_empty) for part in value.parts)
    return isinstance(value, Unknown)

"""What a condition compares, so that a ladder of chips can be told from any other branch."""

import glob
import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from patcher.languages.shell.ladder_writing import Alternative, CasePattern, Equality, ReadWord
from patcher.languages.shell.syntax import (
    Block,
    CaseArm,
    Chain,
    Command,
    Parameter,
    Pipeline,
    Statement,
    Text,
    Word,
    WordList,
)
from patcher.tree.comparisons import AllOf, AnyOf, Is, Not, Test


class Subjects(NamedTuple):
    """What the walk can tell of the word that a test is about."""

    known: Callable[[Word], str | None]  # its text, if the arguments settle it for the call at hand
    read: ReadWord


Compare = Callable[[Word, str, Word], Test]  # two operands, and the operator between them


def test_words(statement: Statement) -> Sequence[Word] | None:
    """The operands of `[`, `[[` or `test`."""
    if not isinstance(statement, Command) or not statement.words:
        return None
    first = statement.words[0]
    if first.parts and isinstance(first.parts[0], WordList):
        return first.parts[0].words
    if first.written == "[":
        return statement.words[1:-1]
    if first.written == "test":
        return statement.words[1:]
    return None


def asks_if_set(operands: Sequence[Word]) -> bool:
    """Whether a test only tells an empty word from any other."""
    words = [word.written for word in operands]
    if words[:1] == ["!"]:
        words = words[1:]
    if len(words) == 3 and words[1] in ("=", "==", "!="):
        return any(word in ('""', "''") for word in words)
    return len(words) == 1 or (len(words) == 2 and words[0] in ("-z", "-n"))


def is_test(statement: Statement) -> bool:
    if isinstance(statement, Block):
        return len(statement.body) == 1 and is_test(statement.body[0])
    return test_words(statement) is not None


def condition_test(statement: Statement, subjects: Subjects) -> Test:
    return test_by(statement, partial(_comparison, subjects=subjects))


def test_by(statement: Statement, compare: Compare) -> Test:
    words = test_words(statement)
    if words is not None:
        return _expression(words, compare)
    match statement:
        case Block(body=[only]):
            test = test_by(only, compare)
            return Not(test) if statement.negated else test
        case Chain():
            return _chain_test(statement, compare)
        case Pipeline():
            return test_by(statement.stages[-1], compare)
        case Command(words=[first, *rest]) if first.written == "grep":
            patterns = [word for word in rest if not word.written.startswith("-")]
            if patterns:
                place = patterns[0].span
                return _regex("grep", patterns[0], Alternative(place, place, None, None))
    return None


def _chain_test(chain: Chain, compare: Compare) -> Test:
    test = test_by(chain.links[0].statement, compare)
    for operator, statement in chain.links[1:]:
        sides = [test, test_by(statement, compare)]
        test = AllOf(sides) if operator == "&&" else AnyOf(sides)
    return test


def case_test(subject: Word, arm: CaseArm, subjects: Subjects) -> Test:
    labels = [_label(pattern) for pattern in arm.patterns]
    if "*" in labels:
        return True
    text = subjects.known(subject)
    tests: list[Test] = []
    for label, pattern in zip(labels, arm.patterns, strict=True):
        written = CasePattern(pattern.span, pattern.span, subject, subjects.read)
        tests.append(None if label is None else Is("case", label, text, written))
    return AnyOf(tests)


def _expression(words: Sequence[Word], compare: Compare) -> Test:
    words = [word for word in words if word.written not in ("(", ")", "\\(", "\\)")]
    alternatives = _parted_at(words, "||", "-o")
    if len(alternatives) > 1:
        return AnyOf([_expression(each, compare) for each in alternatives])
    requirements = _parted_at(words, "&&", "-a")
    if len(requirements) > 1:
        return AllOf([_expression(each, compare) for each in requirements])
    if words and words[0].written == "!":
        return Not(_expression(words[1:], compare))
    if len(words) == 3:
        return compare(words[0], words[1].written, words[2])
    return None


def _parted_at(words: Sequence[Word], *operators: str) -> list[list[Word]]:
    groups: list[list[Word]] = [[]]
    for word in words:
        if word.written in operators:
            groups.append([])
        else:
            groups[-1].append(word)
    return groups


def _comparison(subject: Word, operator: str, other: Word, subjects: Subjects) -> Test:
    whole = subject.span.up_to(other.span.end)
    if operator == "=~":
        return _regex(_name(subject), other, Alternative(whole, other.span, subject, subjects.read))
    if subject.static is not None:
        subject, other = other, subject
    label = _label(other)
    if operator not in ("=", "==", "!=") or label is None:
        return None
    # The old idiom "x$CHIP" = "xNAME".
    if len(subject.parts) > 1 and isinstance(subject.parts[0], Text):
        label = label.removeprefix(subject.parts[0].text)
    written = Equality(whole, other.span, subject, subjects.read)
    test = Is(_name(subject), label, subjects.known(subject), written)
    return Not(test) if operator == "!=" else test


def _name(subject: Word) -> str:
    names = [part.name for part in subject.parts if isinstance(part, Parameter)]
    return " ".join(names) or subject.written.strip('"')


def _label(pattern: Word) -> str | None:
    """As a glob. None if anything in it is expanded."""
    label = ""
    for part in pattern.parts:
        if not isinstance(part, Text):
            return None
        label += glob.escape(part.text) if part.quoted else part.text
    return label


def _regex(subject: str, pattern: Word, written: Alternative) -> Test:
    """A regular expression that only lists names."""
    text = pattern.static
    if text is None:
        return None
    before = "" if text.startswith("^") else "*"
    after = "" if text.endswith("$") else "*"
    tests = []
    for alternative in re.split(r"\\?\|", text):
        name = alternative.strip("^$()").replace(".*", "*")
        tests.append(Is(subject, before + name + after, written=written))
    return AnyOf(tests)

"""What a condition compares, so that a ladder of chips can be told from any other branch."""

import glob
import re
from collections.abc import Callable, Sequence
from functools import partial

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

# The text of a word, if a function's argument settles it for the call at hand.
KnownText = Callable[[Word], str | None]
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


def is_test(statement: Statement) -> bool:
    if isinstance(statement, Block):
        return len(statement.body) == 1 and is_test(statement.body[0])
    return test_words(statement) is not None


def condition_test(statement: Statement, known: KnownText) -> Test:
    return test_by(statement, partial(_comparison, known=known))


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
            return _regex("grep", patterns[0]) if patterns else None
    return None


def _chain_test(chain: Chain, compare: Compare) -> Test:
    test = test_by(chain.links[0].statement, compare)
    for operator, statement in chain.links[1:]:
        sides = [test, test_by(statement, compare)]
        test = AllOf(sides) if operator == "&&" else AnyOf(sides)
    return test


def case_test(subject: Word, arm: CaseArm, known: KnownText) -> Test:
    labels = [_label(pattern) for pattern in arm.patterns]
    if "*" in labels:
        return True
    text = known(subject)
    return AnyOf([None if label is None else Is("case", label, text) for label in labels])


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


def _comparison(subject: Word, operator: str, other: Word, known: KnownText) -> Test:
    if operator == "=~":
        return _regex(_name(subject), other)
    if subject.static is not None:
        subject, other = other, subject
    label = _label(other)
    if operator not in ("=", "==", "!=") or label is None:
        return None
    # The old idiom "x$CHIP" = "xNAME".
    if len(subject.parts) > 1 and isinstance(subject.parts[0], Text):
        label = label.removeprefix(subject.parts[0].text)
    test = Is(_name(subject), label, known(subject))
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


def _regex(subject: str, pattern: Word) -> Test:
    """A regular expression that only lists names."""
    text = pattern.static
    if text is None:
        return None
    before = "" if text.startswith("^") else "*"
    after = "" if text.endswith("$") else "*"
    tests = []
    for alternative in re.split(r"\\?\|", text):
        name = alternative.strip("^$()").replace(".*", "*")
        tests.append(Is(subject, before + name + after))
    return AnyOf(tests)

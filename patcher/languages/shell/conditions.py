"""What a condition compares, so that a ladder of chips can be told from any other branch."""

import glob
import re
from collections.abc import Callable, Sequence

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
from patcher.tree.board import Is, Joined, Not, Test

# The text of a word, if a function's argument settles it for the call at hand.
Known = Callable[[Word], str | None]


def test_words(statement: Statement) -> list[Word] | None:
    """The operands of `[`, `[[` or `test`."""
    if not isinstance(statement, Command) or not statement.words:
        return None
    first, *rest = statement.words
    if first.parts and isinstance(first.parts[0], WordList):
        return first.parts[0].words
    return {"[": rest[:-1], "test": rest}.get(first.span.text)


def is_test(statement: Statement) -> bool:
    if isinstance(statement, Block):
        return len(statement.body) == 1 and is_test(statement.body[0])
    return test_words(statement) is not None


def condition_test(statement: Statement, known: Known) -> Test:
    if (words := test_words(statement)) is not None:
        return _expression(words, known)
    match statement:
        case Block(body=[only]):
            test = condition_test(only, known)
            return Not(test) if statement.negated else test
        case Chain():
            test = condition_test(statement.links[0][1], known)
            for operator, link in statement.links[1:]:
                test = Joined((test, condition_test(link, known)), operator == "&&")
            return test
        case Pipeline():
            return condition_test(statement.stages[-1], known)
        case Command(words=[first, *rest]) if first.span.text == "grep":
            patterns = [word for word in rest if not word.span.text.startswith("-")]
            return _regex("grep", patterns[0]) if patterns else None
    return None


def case_test(subject: Word, arm: CaseArm, known: Known) -> Test:
    labels = [_label(pattern) for pattern in arm.patterns]
    if "*" in labels:
        return True
    text = known(subject)
    return Joined(
        tuple(None if label is None else Is("case", label, text) for label in labels), False
    )


def _expression(words: Sequence[Word], known: Known) -> Test:
    words = [word for word in words if word.span.text not in ("(", ")", "\\(", "\\)")]
    for operators, need_all in ((("||", "-o"), False), (("&&", "-a"), True)):
        cuts = [index for index, word in enumerate(words) if word.span.text in operators]
        if cuts:
            ranges = zip([-1, *cuts], [*cuts, len(words)], strict=True)
            return Joined(tuple(_expression(words[a + 1 : b], known) for a, b in ranges), need_all)
    if words and words[0].span.text == "!":
        return Not(_expression(words[1:], known))
    if len(words) != 3:
        return None
    subject, operator, other = words[0], words[1].span.text, words[2]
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
    return " ".join(names) or subject.span.text.strip('"')


def _label(pattern: Word) -> str | None:
    texts = [part for part in pattern.parts if isinstance(part, Text)]
    if len(texts) < len(pattern.parts):
        return None
    return "".join(glob.escape(part.text) if part.quoted else part.text for part in texts)


def _regex(subject: str, pattern: Word) -> Test:
    """A regular expression that only lists names."""
    if pattern.static is None:
        return None
    text = pattern.static
    before, after = "*" * (not text.startswith("^")), "*" * (not text.endswith("$"))
    names = [name.strip("^$()").replace(".*", "*") for name in re.split(r"\\?\|", text)]
    return Joined(tuple(Is(subject, before + name + after) for name in names), False)

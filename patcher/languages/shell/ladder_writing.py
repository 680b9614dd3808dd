"""How Bash writes another label into a test, and another arm into a `case` or an `if`."""

import re
from collections.abc import Callable, Sequence

from patcher.errors import CannotEdit
from patcher.languages import arm_text
from patcher.languages.shell.code import Code
from patcher.languages.shell.syntax import Case, Chain, If, Word
from patcher.text.source import Edit, Span
from patcher.tree.comparisons import Test, WrittenComparison
from patcher.tree.ladders import ArmWriter, NewArm, bare_label, relabelled
from patcher.tree.values import Value

ReadWord = Callable[[Word], Value]
_TERMINATOR = re.compile(r";;\Z")
_CHAINED = (
    r"(?P<close>[ \t]+\]\]?)[ \t]*(?:\\\n[ \t]*)?{0}[ \t]*(?:\\?\n[ \t]*)?(?P<open>\[\[?[ \t]+)"
)


class _ShellComparison(WrittenComparison):
    def __init__(
        self, span: Span, label: Span, subject: Word | None, read: ReadWord | None
    ) -> None:
        self.span = span
        self.label = label
        self._subject = subject
        self._read = read

    def subject(self) -> Value | None:
        return self._read(self._subject) if self._subject and self._read else None

    def _with_label(self, text: str) -> str:
        source = self.span.source.text
        return (
            source[self.span.start : self.label.start]
            + text
            + source[self.label.end : self.span.end]
        )


class CasePattern(_ShellComparison):
    def alone(self, old: str, new: str) -> str:
        return relabelled(self.label.text, old, new)

    def join(self, old: str, new: str) -> Edit:
        before = self.label.source.text[max(self.label.start - 3, 0) : self.label.start]
        return Edit(self.label.at_end(), (" | " if before == " | " else "|") + self.alone(old, new))


class Equality(_ShellComparison):
    """With `=`, `==` or `!=`."""

    def alone(self, old: str, new: str) -> str:
        text = self._with_label(relabelled(self.label.text, old, new))
        return text.replace(" != ", " == " if self._is_in_double_brackets() else " = ", 1)

    def join(self, old: str, new: str) -> Edit:
        source = self.span.source
        if source.text[: self.span.start].rstrip().endswith("!"):
            raise CannotEdit("its test is negated")
        text = self._with_label(relabelled(self.label.text, old, new))
        operator, in_brackets = ("&&", "-a") if " != " in text else ("||", "-o")
        before = source.text[max(self.span.start - 200, 0) : self.span.start]
        chained = re.search(_CHAINED.format(re.escape(operator)) + r"\Z", before)
        if chained and re.match(r"[ \t]+\]", source.text[self.span.end :][:20]):
            return Edit(
                self.span.at_end(), f"{chained['close']} {operator} {chained['open']}{text}"
            )
        joint = operator if self._is_in_double_brackets() else in_brackets
        return Edit(self.span.at_end(), f" {joint} {text}")

    def _is_in_double_brackets(self) -> bool:
        text = self.span.source.text
        return text.rfind("[[ ", 0, self.span.start) > text.rfind(" ]]", 0, self.span.start)


class Alternative(_ShellComparison):
    """One name in a regular expression. `label` is the whole expression."""

    def _branches(self) -> tuple[re.Match[str], str]:
        listed = re.search(r"[^()\"']+(?=\)|[\"']?\Z)", self.label.text.removesuffix(")$") + ")")
        if not listed:
            raise CannotEdit(arm_text.NOT_WRITTEN_OUT)
        return listed, "\\|" if "\\|" in listed[0] else "|"

    def _one(self, old: str, new: str) -> str:
        listed, bar = self._branches()
        for branch in listed[0].split(bar):
            if bare_label(old) in branch:
                return relabelled(branch, old, new)
        raise CannotEdit(arm_text.NOT_WRITTEN_OUT)

    def alone(self, old: str, new: str) -> str:
        listed, _ = self._branches()
        text = self.label.text
        return self._with_label(text[: listed.start()] + self._one(old, new) + text[listed.end() :])

    def join(self, old: str, new: str) -> Edit:
        listed, bar = self._branches()
        if not self._subject and bar not in listed[0]:
            raise CannotEdit("it is not known which kind of expression grep reads there")
        end = self.label.start + listed.end()
        return Edit(Span(self.label.source, end, end), bar + self._one(old, new))


class CaseWriter(ArmWriter):
    takes_statements = True

    def __init__(self, code: Code, case: Case) -> None:
        self._code = code
        self._arms = case.arms

    def _whole(self, index: int) -> Span:
        return self._code.span(self._arms[index].start, self._arms[index].end)

    def body(self, index: int) -> Span:
        if index >= len(self._arms) or self._arms[index].falls_through:
            raise CannotEdit("that arm goes on into the next")
        return self._code.span(self._arms[index].body_start, self._arms[index].end)

    def insert(self, arm: NewArm) -> Edit:
        like = self._arms[arm.like]
        text = self._code.source.text
        label = arm_text.written(arm.model).alone(arm.model.label, arm.label)
        opening = text[like.start : like.patterns[0].span.start]
        closing = text[like.patterns[-1].span.end : like.body_start]
        new = opening + label + closing + arm_text.without_first_comment(arm.body)
        if not _TERMINATOR.search(new):
            new += self._terminator(new)

        # Only the last arm may lack its `;;`.
        position = min(arm.before, len(self._arms))
        if position and not _TERMINATOR.search(self._whole(position - 1).text):
            position -= 1
        if position and self._arms[position - 1].falls_through:
            raise CannotEdit("the arm before it would go on into the new one")
        return self._at(position, new)

    def _terminator(self, new: str) -> str:
        last_line = re.search(r"\r?\n[ \t]*(?=[^\n]*\Z)", new)
        return f"{last_line[0]};;" if last_line else " ;;"

    def _at(self, position: int, new: str) -> Edit:
        neighbour = self._whole(max(position - 1, 0))
        line_break = arm_text.line_break_before(neighbour)
        is_apart = arm_text.has_empty_line_before(self._whole(len(self._arms) - 1))
        empty_line = neighbour.source.newline if is_apart and len(self._arms) > 1 else ""
        gap = " " if line_break is None else empty_line + line_break
        if not position:
            return Edit(neighbour.at_start(), new + gap)
        line_end = arm_text.end_of_line(neighbour) if line_break else None
        return Edit(line_end or neighbour.at_end(), gap + new)


class IfWriter(ArmWriter):
    takes_statements = True

    def __init__(self, code: Code, statement: If, tests: Sequence[Test]) -> None:
        self._code = code
        self._statement = statement
        self._tests = tests
        closing = statement.end - len("fi")
        self._starts = [arm.start for arm in statement.arms]
        self._starts += [statement.otherwise_start or closing, closing]

    def body(self, index: int) -> Span:
        """With the blanks up to the next keyword."""
        arms = self._statement.arms
        if index < len(arms):
            return self._code.span(arms[index].body_start, self._starts[index + 1])
        if not self._statement.otherwise:
            raise CannotEdit("it has no `else`")
        return self._code.span(self._starts[index] + len("else"), self._starts[-1])

    def insert(self, arm: NewArm) -> Edit:
        statement, text = self._statement, self._code.source.text
        model = next(each for each in reversed(statement.arms) if each.start < _start_of(arm))
        condition = self._code.span(model.condition[0].start, model.condition[-1].end)
        test = self._tests[statement.arms.index(model)]
        new = arm_text.new_condition(condition, test, arm) + text[condition.end : model.body_start]
        new += arm_text.without_first_comment(arm.body)
        if len(statement.arms) == 1 and not statement.otherwise:
            whole = self._code.span(statement.start, statement.end)
            if arm_text.line_break_before(whole) is not None and arm_text.end_of_line(whole):
                is_apart = arm_text.has_empty_line_before(whole)
                return arm_text.after_statement(whole, f"if {new}fi", is_apart=is_apart)
        place = self._code.span(self._starts[arm.before], self._starts[arm.before])
        return Edit(place, f"elif {new}" if arm.before else f"if {new}el")


def _start_of(arm: NewArm) -> int:
    return arm_text.written(arm.model).span.start


class ChainWriter(ArmWriter):
    """`test && command`, as a statement of its own."""

    def __init__(self, code: Code, chain: Chain, condition: Span, test: Test) -> None:
        self._whole = code.span(chain.start, chain.end)
        self._condition = condition
        self._test = test

    def body(self, index: int) -> Span:
        body = self._condition.at_end().up_to(self._whole.end)
        if index or "||" in body.text:
            raise CannotEdit("it is written with `||`")
        return body

    def insert(self, arm: NewArm) -> Edit:
        condition = arm_text.new_condition(self._condition, self._test, arm)
        return arm_text.after_statement(self._whole, condition + arm.body)

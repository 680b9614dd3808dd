"""How Python writes another label into a test, and another arm into an `if` or a `match`."""

import re
from collections.abc import Sequence

import libcst as cst

from patcher.errors import CannotEdit
from patcher.languages import arm_text
from patcher.languages.python.interpreter import Interpreter
from patcher.text.source import Edit, Span
from patcher.tree.comparisons import Test, WrittenComparison
from patcher.tree.ladders import ArmWriter, NewArm, relabelled
from patcher.tree.values import Value

_COLON = re.compile(r"\s*:")


class PythonComparison(WrittenComparison):
    def __init__(
        self, py: Interpreter, whole: cst.CSTNode, subject: cst.BaseExpression, label: Span | None
    ) -> None:
        """`label` is its string, with the quotes. That may be in a constant's list, elsewhere."""
        self.span = py.span(whole)
        self.label = label or self.span
        self.is_written_out = label is not None
        self._py = py
        self._whole = whole
        self._subject = subject

    def subject(self) -> Value:
        return self._py.evaluate(self._subject)

    def _operator(self) -> cst.BaseCompOp | None:
        whole = self._whole
        return whole.comparisons[0].operator if isinstance(whole, cst.Comparison) else None

    def _is_among_others(self) -> bool:
        if isinstance(self._whole, cst.Call):
            return not isinstance(self._whole.args[0].value, cst.SimpleString)
        is_on_the_left = self.label.start == self.span.start
        return isinstance(self._operator(), cst.In | cst.NotIn) and not is_on_the_left

    def _with_label(self, old: str, new: str) -> str:
        text, label = self.span.source.text, self.label
        if not self.span.holds(label):
            raise CannotEdit(arm_text.NOT_WRITTEN_OUT)
        before, after = text[self.span.start : label.start], text[label.end : self.span.end]
        return before + relabelled(label.text, old, new) + after

    def alone(self, old: str, new: str) -> str:
        label = relabelled(self.label.text, old, new)
        if isinstance(self._whole, cst.Call):
            return f"{self._py.span(self._whole.func).text}({label})"
        if self._is_among_others() or isinstance(self._operator(), cst.NotEqual):
            return f"{self._py.parsed.outer_span(self._subject).text} == {label}"
        return self._with_label(old, new).replace(" not in ", " in ", 1)

    def join(self, old: str, new: str) -> Edit:
        label = relabelled(self.label.text, old, new)
        if self._is_among_others():
            return Edit(
                self.label.at_end(), f",{arm_text.line_break_before(self.label) or ' '}{label}"
            )
        if isinstance(self._whole, cst.MatchValue):
            return Edit(self.span.at_end(), f" | {self._with_label(old, new)}")
        if re.search(r"\bnot\s*\Z", self.span.source.text[: self.span.start][-20:]):
            raise CannotEdit("its test is negated")
        joint = "and" if isinstance(self._operator(), cst.NotEqual | cst.NotIn) else "or"
        return Edit(self.span.at_end(), f" {joint} {self._with_label(old, new)}")


def _block(py: Interpreter, head_end: int, block: cst.BaseSuite) -> Span:
    """From after its colon to the end of its last line."""
    colon = _COLON.match(py.source.text, head_end)
    if not colon:
        raise CannotEdit("a comment stands in its test")
    end = py.span(block.body[-1]).at_end()
    return Span(py.source, colon.end(), (arm_text.end_of_line(end) or end).end)


def _line_break(span: Span) -> str:
    line_break = arm_text.line_break_before(span)
    if line_break is None:
        raise CannotEdit("it does not begin its line")
    return line_break


def _index_of(conditions: Sequence[Span], arm: NewArm) -> int:
    start = arm_text.written(arm.model).span.start
    return max(index for index, each in enumerate(conditions) if each.start <= start)


class IfStatementWriter(ArmWriter):
    takes_statements = True

    def __init__(self, py: Interpreter, ladder: Sequence[cst.If], tests: Sequence[Test]) -> None:
        self._py = py
        self._ladder = ladder
        self._tests = tests

    def body(self, index: int) -> Span:
        py, otherwise = self._py, self._ladder[-1].orelse
        if index < len(self._ladder):
            arm = self._ladder[index]
            return _block(py, py.parsed.outer_span(arm.test).end, arm.body)
        if not otherwise:
            raise CannotEdit("it has no `else`")
        return _block(py, py.span(otherwise).start + len("else"), otherwise.body)

    def insert(self, arm: NewArm) -> Edit:
        conditions = [self._py.parsed.outer_span(each.test) for each in self._ladder]
        model = _index_of(conditions, arm)
        condition = arm_text.new_condition(conditions[model], self._tests[model], arm)
        new = f"{condition}:{arm_text.without_first_comment(arm.body)}"
        whole = self._py.span(self._ladder[0])
        line_break = _line_break(whole)
        if not arm.before:
            return Edit(whole.at_start(), f"if {new}{line_break}el")
        stands_alone = len(self._ladder) == 1 and not self._ladder[0].orelse
        above = (
            whole if stands_alone else self._py.span(self._ladder[-1].orelse or self._ladder[-1])
        )
        if arm_text.has_empty_line_before(above):
            line_break = whole.source.newline + line_break
        keyword = "if" if stands_alone else "elif"
        return Edit(self.body(arm.before - 1).at_end(), f"{line_break}{keyword} {new}")


class IfExpressionWriter(ArmWriter):
    def __init__(self, py: Interpreter, ladder: Sequence[cst.IfExp], tests: Sequence[Test]) -> None:
        self._py = py
        self._ladder = ladder
        self._tests = tests

    def body(self, index: int) -> Span:
        is_last = index == len(self._ladder)
        node = self._ladder[-1].orelse if is_last else self._ladder[index].body
        return self._py.parsed.outer_span(node)

    def insert(self, arm: NewArm) -> Edit:
        conditions = [self._py.parsed.outer_span(each.test) for each in self._ladder]
        model = _index_of(conditions, arm)
        condition = arm_text.new_condition(conditions[model], self._tests[model], arm)
        return Edit(self.body(arm.before).at_start(), f"{arm.body} if {condition} else ")


class MatchWriter(ArmWriter):
    takes_statements = True

    def __init__(self, py: Interpreter, node: cst.Match) -> None:
        self._py = py
        self._cases = node.cases

    def _case(self, index: int) -> cst.MatchCase:
        if index >= len(self._cases) or self._cases[index].guard:
            raise CannotEdit("that arm has a test of its own")
        return self._cases[index]

    def body(self, index: int) -> Span:
        case = self._case(index)
        if isinstance(case.pattern, cst.MatchAs) and case.pattern.name:
            raise CannotEdit("that arm gives the chip a name")
        return self._block(case)

    def _block(self, case: cst.MatchCase) -> Span:
        head = self._py.span(case.guard or case.pattern)
        closing = re.compile(r"[\s)]*").match(head.source.text, head.end)
        return _block(self._py, closing.end() if closing else head.end, case.body)

    def insert(self, arm: NewArm) -> Edit:
        label = arm_text.written(arm.model).alone(arm.model.label, arm.label)
        new = f"case {label}:{arm_text.without_first_comment(arm.body)}"
        first = self._py.span(self._cases[0])
        if not arm.before:
            return Edit(first.at_start(), new + _line_break(first))
        return Edit(self._block(self._cases[arm.before - 1]).at_end(), _line_break(first) + new)

"""A rule's new code for one match: placeholders filled in, and names as the file has them."""

import builtins
import re
from collections.abc import Iterator, Sequence

import libcst as cst

from patcher.errors import CannotEdit
from patcher.languages.python.patterns.argument_layout import NewArgument, joined, laid_out
from patcher.languages.python.patterns.finding import Match
from patcher.languages.python.patterns.nodes import (
    Display,
    ListItem,
    SyntaxTree,
    Template,
    children,
    descendants,
    many_of,
    placeholder_of,
)
from patcher.languages.python.patterns.pieces import Pieces
from patcher.languages.python.patterns.precedence import Tightness, needs_parentheses, tightness_of
from patcher.languages.python.patterns.spelling import Speller
from patcher.languages.python.syntax import dotted
from patcher.languages.python_ast import parsing
from patcher.languages.python_ast.code_patterns import STRING_OR_COMMENT
from patcher.text.source import Span

_LINE_START = re.compile(rf"{STRING_OR_COMMENT}|\n(?P<indent> *)", re.DOTALL)
_ONE_LEVEL = 4  # blanks, in a recipe
_CONSTANTS = ("True", "False", "None")


class Renderer:
    def __init__(self, match: Match, speller: Speller, templates: Sequence[Template]) -> None:
        """The templates are those of one rule, which share the names that they bind."""
        self._match = match
        self._captured = match.shape.captured
        self._source = match.program.syntax
        self._speller = speller
        self._fresh: dict[str, str] = {}
        for template in templates:
            for name in sorted(template.pattern.bound - match.pattern.bound):
                self._fresh.setdefault(name, self._fresh_name(name, templates))
        self._template = templates[0]
        self._indent = ""
        self._is_in_place = False
        self._old_calls: list[cst.Call] = []  # whose layout no new call has taken yet

    def in_place(self, template: Template, node: cst.CSTNode, indent: str = "") -> Pieces:
        """For the place of the match, whose layout it takes over."""
        self._template, self._indent, self._is_in_place = template, indent, True
        self._old_calls = list(self._match.shape.calls)
        return self._pieces(node)

    def elsewhere(self, template: Template, node: cst.CSTNode, indent: str) -> Pieces:
        self._template, self._indent, self._is_in_place = template, indent, False
        self._old_calls = []
        return self._pieces(node)

    def tightness(self, template: Template) -> Tightness:
        """Of an expression, once it is rendered."""
        placeholder = placeholder_of(template.root)
        if placeholder and not getattr(template.root, "lpar", ()):
            node = self._captured[placeholder][0]
            return Tightness.ATOM if self._is_wrapped(node, template.root) else tightness_of(node)
        return tightness_of(template.root)

    def _fresh_name(self, name: str, templates: Sequence[Template]) -> str:
        program = self._match.program
        taken = {each.local_name for each in program.names.imports} | set(self._fresh.values())
        for template in templates:
            taken.update(each.partition(".")[0] for each in template.pattern.dotted_names)
        spelled = program.names.spelled_around(self._match.node)
        candidate, number = name, 1
        while candidate in taken or candidate in spelled:
            number += 1
            candidate = f"{name}_{number}"
        return candidate

    def _pieces(self, node: cst.CSTNode) -> Pieces:
        template = self._template
        source, position, end = template.outer_span(node)
        pieces: Pieces = []
        for span, new in sorted(self._changes_in(node), key=lambda change: change[0].start):
            pieces += [self._indented(source.text[position : span.start]), *new]
            position = span.end
        return [*pieces, self._indented(source.text[position:end])]

    def _indented(self, code: str) -> str:
        newline = self._match.program.source.newline
        one_level = self._match.program.parsed.module.default_indent

        def line_start(found: re.Match[str]) -> str:
            if found["indent"] is None:
                return found[0]
            levels, rest = divmod(len(found["indent"]), _ONE_LEVEL)
            return newline + self._indent + one_level * levels + " " * rest

        return _LINE_START.sub(line_start, code)

    def _changes_in(self, node: cst.CSTNode) -> Iterator[tuple[Span, Pieces]]:
        """The parts of the template that are not written as they stand."""
        template = self._template
        library_name = template.library_name(node)
        if library_name:
            yield template.span(node), self._speller.library_name(library_name)
        elif isinstance(node, cst.Name):
            yield template.span(node), self._name(node)
        elif isinstance(node, cst.Call):
            opening = template.span(node.whitespace_after_func).end
            inside = Span(template.parsed.source, opening + 1, template.span(node).end - 1)
            yield inside, self._arguments(node)
            yield from self._changes_in(node.func)
        elif isinstance(node, Display) and any(map(many_of, node.elements)):
            yield self._elements(node)
        else:
            if isinstance(node, cst.Attribute):
                yield from self._old_dot(node)
            for child in children(node):
                yield from self._changes_in(child)

    def _name(self, node: cst.Name) -> Pieces:
        name = node.value
        if placeholder_of(node):
            return self._captured_text(self._captured[name][0], node)
        is_a_parameter = isinstance(self._template.parents[node], cst.Param)
        if not self._template.is_a_reference(node) and not is_a_parameter:
            return [name]
        if name in self._template.pattern.bound or name in self._fresh:
            return [self._fresh.get(name, name)]
        if name in _CONSTANTS:
            return [name]
        if hasattr(builtins, name):
            return [self._speller.builtin(name)]
        return [name if name in self._match.pattern.plain_names else self._speller.variable(name)]

    def _captured_text(self, node: cst.CSTNode, place: cst.CSTNode) -> Pieces:
        span = self._source.outer_span(node)
        return ["(", span, ")"] if self._is_wrapped(node, place) else [span]

    def _is_wrapped(self, node: cst.CSTNode, place: cst.CSTNode) -> bool:
        template = self._template
        is_the_whole = place is template.root
        if not is_the_whole and needs_parentheses(template, place, tightness_of(node)):
            return True
        if tightness_of(node) is Tightness.GENERATOR:
            return is_the_whole
        if self._is_in_place and not _is_in_brackets(self._source, node, self._match.node):
            return False  # the brackets that allow its line breaks are around the match
        is_broken = _breaks_a_line(self._source.outer_span(node).text)
        return is_broken and not _is_in_brackets(template, place, template.parsed.module)

    def _old_dot(self, node: cst.Attribute) -> Iterator[tuple[Span, Pieces]]:
        """In a chain of calls, each may have a line of its own."""
        placeholder = placeholder_of(node.value)
        receiver = self._captured[placeholder][0] if placeholder else None
        old = self._source.parents.get(receiver) if receiver else None
        if not isinstance(old, cst.Attribute) or old.value is not receiver:
            return
        template = self._template
        is_first = template.span(node).start == template.span(template.root).start
        if (
            is_first
            and self._is_in_place
            and self._source.span(old).start == self._match.span.start
        ):
            dot = (
                self._source.outer_span(old.value).at_end().up_to(self._source.span(old.attr).start)
            )
            yield (
                template.outer_span(node.value).at_end().up_to(template.span(node.attr).start),
                [dot],
            )

    def _elements(self, node: Display) -> tuple[Span, Pieces]:
        template = self._template
        items: list[Pieces] = []
        count = 0
        for element in node.elements:
            many = many_of(element)
            count += len(self._captured[many]) if many else 1
            if not many:
                items.append(self._item(element))
            elif self._captured[many]:
                items.append([self._run_of(self._captured[many])])
        last = node.elements[-1]
        end = (
            template.span(last.comma)
            if isinstance(last.comma, cst.Comma)
            else template.item_span(last)
        )
        comma = "," if count == 1 and isinstance(node, cst.Tuple) else ""
        return template.item_span(node.elements[0]).up_to(end.end), [*joined(items), comma]

    def _run_of(self, items: Sequence[cst.CSTNode]) -> Span:
        first, last = items[0], items[-1]
        assert isinstance(first, ListItem) and isinstance(last, ListItem)
        return self._source.item_span(first).up_to(self._source.item_span(last).end)

    def _item(self, item: ListItem) -> Pieces:
        """With its keyword or its star."""
        span = self._template.item_span(item)
        start = span.up_to(self._template.outer_span(item.value).start).text
        keyword = (
            placeholder_of(item.keyword) if isinstance(item, cst.Arg) and item.keyword else None
        )
        if keyword:
            start = f"{dotted(self._captured[keyword][0])}="
        return [start, *self._pieces(item.value)]

    def _arguments(self, node: cst.Call) -> Pieces:
        old = self._take_old_call(node)
        arguments: list[NewArgument] = []
        for argument in node.args:
            many = many_of(argument)
            if many:
                arguments += [self._passed_on(each, old, node) for each in self._captured[many]]
                continue
            used = [each.old_index for each in arguments]
            index = self._old_index(argument, old) if old else None
            is_a_keyword = bool(argument.keyword) or argument.star == "**"
            new = NewArgument(self._item(argument), is_a_keyword, None if index in used else index)
            arguments.append(new)
        self._check_keywords(node)
        if any(many_of(each) for each in node.args):
            arguments.sort(key=lambda each: each.is_a_keyword)
        if old:
            return laid_out(self._source, old, arguments)
        return joined([each.pieces for each in arguments])

    def _passed_on(self, item: cst.CSTNode, old: cst.Call | None, call: cst.Call) -> NewArgument:
        assert isinstance(item, ListItem)
        pieces: Pieces = [self._source.item_span(item)]
        if tightness_of(item.value) is Tightness.GENERATOR and len(call.args) > 1:
            pieces = ["(", *pieces, ")"]
        if not isinstance(item, cst.Arg):
            return NewArgument(pieces, is_a_keyword=False, old_index=None)
        index = old.args.index(item) if old and item in old.args else None
        return NewArgument(pieces, bool(item.keyword) or item.star == "**", index)

    def _check_keywords(self, call: cst.Call) -> None:
        new = {each.keyword.value for each in call.args if each.keyword}
        new -= set(self._match.pattern.keywords)
        for argument in call.args if new else ():
            for passed in self._captured.get(many_of(argument) or "", ()):
                if isinstance(passed, cst.Arg) and dotted(passed.keyword) in new:
                    raise CannotEdit(f"`{dotted(passed.keyword)}` would be given twice")
                if isinstance(passed, cst.Arg) and passed.star == "**":
                    raise CannotEdit(f"`{min(new)}` may be among what is passed with **")

    def _take_old_call(self, new: cst.Call) -> cst.Call | None:
        """The one that some of its arguments come from, or else the first."""
        if not self._old_calls:
            return None
        for old in self._old_calls:
            if any(self._old_index(each, old) is not None for each in new.args):
                self._old_calls.remove(old)
                return old
        is_the_outermost = new is self._template.root and self._old_calls[0] is self._match.node
        return self._old_calls.pop(0) if is_the_outermost else None

    def _old_index(self, argument: cst.Arg, old: cst.Call) -> int | None:
        for part in descendants(argument):
            for node in self._captured.get(dotted(part), ()):
                for child, parent in self._source.upward(node):
                    if parent is old and isinstance(child, cst.Arg):
                        return old.args.index(child)
        keywords = [dotted(each.keyword) for each in old.args]
        if argument.keyword and argument.keyword.value in keywords:
            return keywords.index(argument.keyword.value)
        return None


def _breaks_a_line(expression: str) -> bool:
    """Outside its own brackets."""
    return "\n" in expression and not parsing.is_valid(f"_ = {expression}")


def _is_in_brackets(syntax: SyntaxTree, node: cst.CSTNode, within: cst.CSTNode) -> bool:
    for child, parent in syntax.upward(node):
        if child is within:
            break
        if isinstance(parent, cst.Arg | cst.SubscriptElement | cst.List | cst.Dict | cst.Set):
            return True
        if parent is not within and isinstance(parent, cst.BaseExpression) and parent.lpar:
            return True
    return False

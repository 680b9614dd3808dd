"""The statements of a Makefile.

tree-sitter-make stumbles on much that make takes, and then loses the lines after it. So it is given
one line at a time, with references, comments and odd characters masked.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

import tree_sitter_make
from tree_sitter import Language, Node, Parser

from patcher import limits
from patcher.text.source import Source, Span
from patcher.text.spacing import after_blanks

_PARSER = Parser(Language(tree_sitter_make.language()))
_LINE = re.compile(r"(?:[^\\\n]++|\\.?)*+", re.DOTALL)
_REFERENCE_OR_BRACKET = re.compile(r"\$[^({]|\$?[({]|[)}]", re.DOTALL)
_COMMENT = re.compile(r"(?<!\\)(?:\\\\)*#")
_KEYWORD = re.compile(
    r"\s*(?P<modifiers>(?:(?:export|override|private)\s+(?![:+?!]*=|:))*)"
    r"(?P<word>(?:ifn?eq|ifn?def|else|endif|define|-?s?include|export|unexport|undefine|vpath)"
    r"(?=[\s(]|\Z)(?!\s*(?:[:+?!]*=|:)))?"
)
_MODIFIERS_FOR_A_TARGET = re.compile(r"(?<=:)\s*(?:(?:export|override|private)\s+)+(?=\w)")
_DEFINED = re.compile(r"\s*(?P<name>[^\s:+?!=]+)\s*(?P<operator>[:+?!]*=)?")
_NOT_SYNTAX = re.compile(r"[^:=; ](?<![+?!])|[+?!](?!=)")
_AFTER_THE_SIGN = re.compile(r"(?<=[=;]).+")


class MakeAssignment(NamedTuple):
    span: Span
    name: Span
    operator: str
    value: Span
    is_exported: bool = False
    targets: Span | None = None  # if it holds only for those
    is_define: bool = False


class RuleHead(NamedTuple):
    span: Span
    targets: Span
    prerequisites: Span


class RecipeLine(NamedTuple):
    span: Span


class Directive(NamedTuple):
    """`word` is empty if the line only expands something, and "?" if it did not parse."""

    span: Span
    word: str
    rest: Span


class Conditional(NamedTuple):
    span: Span
    arms: "list[tuple[Directive | None, list[MakeStatement]]]"  # the test of an `else` is None


MakeStatement = MakeAssignment | RuleHead | RecipeLine | Directive | Conditional


def references(span: Span) -> Iterator[Span]:
    """Each `$x`, `$(...)` and `${...}` that lies in no other. One that is left open runs on."""
    source = span.source
    start, opener, depth = 0, "", 0
    for found in _REFERENCE_OR_BRACKET.finditer(source.text, span.start, span.end):
        token = found[0]
        if depth:
            if token[-1] == opener:
                depth += 1
            elif token[-1] == {"(": ")", "{": "}"}[opener]:
                depth -= 1
                if not depth:
                    yield Span(source, start, found.end())
        elif token in ("$(", "${"):
            start, opener, depth = found.start(), token[1], 1
        elif token.startswith("$"):
            yield Span(source, *found.span())
    if depth:
        yield Span(source, start, span.end)


def masked(span: Span) -> str:
    """With filler for each reference, and blanks for each continuation."""
    parts: list[str] = []
    position = span.start
    for _, start, end in references(span):
        parts += (span.source.text[position:start], "x" * (end - start))
        position = end
    parts.append(span.source.text[position : span.end])
    return "".join(parts).replace("\\\n", "  ").replace("\t", " ")


def trimmed_span(span: Span) -> Span:
    mask = masked(span)
    start = span.start + len(mask) - len(mask.lstrip())
    return Span(span.source, start, max(span.start + len(mask.rstrip()), start))


def statements_of(source: Source) -> list[MakeStatement]:
    """With those of each conditional inside it."""
    top: list[MakeStatement] = []
    open_ones: list[Conditional] = []
    for statement in _MakeLines(source).statements():
        body = open_ones[-1].arms[-1][1] if open_ones else top
        word = statement.word if isinstance(statement, Directive) else ""
        if isinstance(statement, Directive) and word.startswith("if"):
            open_ones.append(Conditional(statement.span, [(statement, [])]))
            # Deeper ones are read as if they stood side by side.
            (body if len(open_ones) < limits.SHELL_NESTING else top).append(open_ones[-1])
        elif isinstance(statement, Directive) and word == "else" and open_ones:
            open_ones[-1].arms.append((_directive(statement.rest), []))
        elif word == "endif" and open_ones:
            open_ones.pop()
        else:
            body.append(statement)
    return top


def _directive(line: Span) -> Directive | None:
    found = _KEYWORD.match(masked(line))
    if not found or not found["word"]:
        return None
    return Directive(
        line, found["word"], trimmed_span(line._replace(start=line.start + found.end()))
    )


class _MakeLines:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._lines = self._logical_lines()
        self._recipe_prefix = "\t"
        self._is_in_a_rule = False

    def _logical_lines(self) -> Iterator[Span]:
        position = 0
        while position < len(self._source.text):
            line = _LINE.match(self._source.text, position)
            assert line
            yield Span(self._source, *line.span())
            position = line.end() + 1

    def statements(self) -> Iterator[MakeStatement]:
        for line in self._lines:
            if self._is_in_a_rule and line.text.startswith(self._recipe_prefix):
                yield RecipeLine(line._replace(start=line.start + 1))
                continue
            comment = _COMMENT.search(masked(line))
            code = trimmed_span(line.up_to(line.start + comment.end() - 1) if comment else line)
            if code.text:
                yield from self._statements_in(code, line)

    def _statements_in(self, code: Span, line: Span) -> Iterator[MakeStatement]:
        head = _KEYWORD.match(masked(code))
        assert head
        is_exported = "export" in head["modifiers"]
        directive = _directive(code)
        if not directive or not directive.word.startswith(("if", "else", "endif")):
            self._is_in_a_rule = False
        if directive and directive.word == "define":
            yield self._define(directive, line, is_exported=is_exported)
        elif directive:
            yield directive
        else:
            rest = code._replace(start=code.start + head.end())
            yield from self._parsed(rest, line, is_exported=is_exported)

    def _define(self, directive: Directive, line: Span, *, is_exported: bool) -> MakeStatement:
        start = end = min(line.end + 1, len(self._source.text))
        depth = 1
        for inner in self._lines:
            first_word = inner.text.split(maxsplit=1)[:1]
            depth += (first_word == ["define"]) - (first_word == ["endef"])
            if not depth:
                break
            end = inner.end
        head = _DEFINED.match(masked(directive.rest))
        if not head or depth:
            return directive._replace(word="?")
        name = directive.rest.up_to(directive.rest.start + head.end("name"))
        body = Span(self._source, start, end)
        return MakeAssignment(
            line, name, head["operator"] or "=", body, is_exported, is_define=True
        )

    def _parsed(self, code: Span, line: Span, *, is_exported: bool) -> Iterator[MakeStatement]:
        mask = masked(code)
        for_a_target = _MODIFIERS_FOR_A_TARGET.search(mask.partition("=")[0])
        if for_a_target:
            is_exported = "export" in for_a_target[0]
            mask = mask.replace(for_a_target[0], " " * len(for_a_target[0]), 1)
        shape = _AFTER_THE_SIGN.sub(lambda rest: "x" * len(rest[0]), _NOT_SYNTAX.sub("x", mask))
        root = _PARSER.parse(shape.encode() + b"\n").root_node
        if not re.search("[:=]", shape):
            yield Directive(code, "export" if is_exported else "", code)
        elif root.has_error or root.named_child_count != 1:
            yield Directive(code, "?", code)
        elif root.named_children[0].type == "rule":
            yield from self._rule(root.named_children[0], code, line)
        else:
            yield self._assignment(root.named_children[0], code, is_exported=is_exported)

    def _rule(self, node: Node, code: Span, line: Span) -> Iterator[MakeStatement]:
        self._is_in_a_rule = True
        colons = [child for child in node.children if child.type in (":", "::")]
        recipes = [child for child in node.children if child.type == "recipe"]
        end = code.start + recipes[0].start_byte if recipes else code.end
        prerequisites = Span(self._source, code.start + colons[-1].end_byte, end)
        yield RuleHead(code, _inside(code, node.children[0]), trimmed_span(prerequisites))
        if recipes:
            yield RecipeLine(Span(self._source, end + 1, line.end))

    def _assignment(self, node: Node, code: Span, *, is_exported: bool) -> MakeAssignment:
        name, sign = node.child_by_field_name("name"), node.child_by_field_name("operator")
        targets = node.child_by_field_name("target_or_pattern")
        assert name and sign
        value = trimmed_span(Span(self._source, code.start + sign.end_byte, code.end))
        if not value.text:
            start = after_blanks(self._source.text, value.start)
            value = Span(self._source, start, start)
        if _inside(code, name).text == ".RECIPEPREFIX":
            self._recipe_prefix = value.text[:1] or "\t"
        for_targets = _inside(code, targets) if targets else None
        return MakeAssignment(code, _inside(code, name), sign.type, value, is_exported, for_targets)


def _inside(line: Span, node: Node) -> Span:
    return trimmed_span(Span(line.source, line.start + node.start_byte, line.start + node.end_byte))

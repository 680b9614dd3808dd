"""Statements, from tree-sitter's outline of the mask."""

import re
from collections.abc import Callable, Sequence
from functools import partial

import tree_sitter_bash
from tree_sitter import Language, Node, Parser

from patcher import limits
from patcher.languages.exemptions import Exemptions
from patcher.languages.shell.scan import Scanner
from patcher.languages.shell.split import split_command
from patcher.languages.shell.syntax import (
    Block,
    Case,
    CaseArm,
    Chain,
    Command,
    CommandParts,
    For,
    Function,
    If,
    Pipeline,
    Redirect,
    Region,
    Statement,
    Unread,
    While,
    as_elements,
)

_PARSER = Parser(Language(tree_sitter_bash.language()))
ASSIGNMENT = re.compile(r"([A-Za-z_]\w*)(?:\[(.*?)\])?(\+?)=", re.ASCII)
_REDIRECTION = re.compile(r"[0-9]*(?:<<[<-]?|&>>?|[<>][>&|]?)")
_NOT_A_SIMPLE_COMMAND = re.compile(rb"[^x0-9<> \t]")
_PATTERN = re.compile(rb"[^\s|()]+")
_COMMAND_END = re.compile(rb"function\s+\S+|([x0-9][ \t]*+)\n(?!\s*+(?:in|;))")


class _Misread(Exception):
    """tree-sitter took something that Bash may not."""


def outline(
    scanner: Scanner, region: Region, exemptions: Exemptions, doubt: Callable[[int], None]
) -> list[Statement]:
    """The statements of a region. `doubt` is told of each place that could not be read."""
    if region.outline is None:
        region.outline = _Outliner(scanner, region, exemptions, doubt).program()
    return region.outline


class _Outliner:
    def __init__(
        self, scanner: Scanner, region: Region, exemptions: Exemptions, doubt: Callable[[int], None]
    ) -> None:
        self.scanner, self.region, self.base = scanner, region, region.start
        self.exemptions, self.doubt = exemptions, doubt
        self.depth = 0

    def program(self) -> list[Statement]:
        # tree-sitter sometimes joins two lines into one command, but never across a semicolon.
        mask = _COMMAND_END.sub(lambda end: end[1] + b";" if end[1] else end[0], self.region.mask)
        root = _PARSER.parse(mask + b"\n").root_node
        if root.is_error:
            return [self._unread(root)]
        statements: list[Statement] = []
        children = root.children
        for index, node in enumerate(children):
            self.depth = 0
            try:
                if node.has_error or node.type == ";;":
                    raise _Misread
                statements += self._statements(children[index : index + 2], first_only=True)
            except _Misread:
                statements.append(self._unread(node))
        if root.has_error and not any(isinstance(each, Unread) for each in statements):
            return [self._unread(root)]
        return statements

    def _unread(self, node: Node) -> Unread:
        start, end = self._range(node)
        self.doubt(start)
        return Unread(start, end)

    def _range(self, node: Node) -> tuple[int, int]:
        return self.base + node.start_byte, self.base + min(node.end_byte, len(self.region.mask))

    def _statements(self, nodes: Sequence[Node], *, first_only: bool = False) -> list[Statement]:
        statements: list[Statement] = []
        for index, node in enumerate(nodes):
            if node.type == "&" and statements:
                last = statements[-1]
                statements[-1] = Block(last.start, last.end, [last], subshell=True)
            elif node.is_named and not (first_only and index):
                statements.append(self._statement(node))
        return statements

    def _body(self, nodes: Sequence[Node]) -> list[Statement]:
        statements = self._statements(nodes)
        if not statements or any(node.type == ";;" for node in nodes):
            raise _Misread
        return statements

    def _statement(self, node: Node) -> Statement:
        self.depth += 1
        if self.depth > limits.SHELL_NESTING:
            raise self.scanner.too_deep(self.base + node.start_byte)
        links: list[tuple[str, list[Statement]]] = []
        for operator, element, end in self._elements(node):
            statement = self._element(element, end)
            if operator == "|":
                links[-1][1].append(statement)
            else:
                links.append((operator, [statement]))
        chain = [(operator, self._pipeline(stages)) for operator, stages in links]
        whole = chain[0][1] if len(chain) == 1 else Chain(*self._range(node), chain)
        self.depth -= 1
        if self._is_exempt(whole):
            return Block(whole.start, whole.end, [whole], ignored=True)
        return whole

    def _is_exempt(self, statement: Statement) -> bool:
        is_simple = isinstance(statement, Command)
        return self.exemptions.cover(statement.start, statement.end, from_inside=is_simple)

    def _elements(self, node: Node) -> list[tuple[str, Node, int]]:
        """Commands in order, each with the operator before it and the end of its redirections.

        tree-sitter hangs a redirection on a whole list, where Bash gives it to the last command.
        """
        elements = []
        operator = ""
        stack = [(node, node.end_byte)]
        while stack:
            node, end = stack.pop()
            kind = node.type
            if kind in ("list", "pipeline"):
                *earlier, last = node.children
                stack += [(last, end), *((child, child.end_byte) for child in reversed(earlier))]
            elif kind == "redirected_statement" and (body := node.child_by_field_name("body")):
                stack.append((body, end))
            elif node.is_named:
                elements.append((operator, node, end))
            else:
                operator = kind
        return elements

    def _pipeline(self, stages: list[Statement]) -> Statement:
        start, end = stages[0].start, stages[-1].end
        whole = stages[0] if len(stages) == 1 else Pipeline(start, end, stages)
        if start in self.scanner.negations:
            whole = Block(start, end, [whole], negated=True)
        return Block(start, end, [whole], ignored=True) if self._is_exempt(whole) else whole

    def _element(self, node: Node, last: int) -> Statement:
        start, end = self._range(node)
        if node.type in ("command", "redirected_statement"):
            return self._command(start, self.base + last)
        statement = self._compound(node, start, end)
        if last == node.end_byte:
            return statement
        tail = self._command(end, self.base + last)
        if not tail.redirects:
            raise _Misread
        return Block(start, tail.end, [statement], tail.redirects)

    def _command(self, start: int, end: int) -> Command:
        mask = self.region.mask[start - self.base : end - self.base].rstrip()
        if _NOT_A_SIMPLE_COMMAND.search(mask):
            raise _Misread
        return Command(start, start + len(mask), partial(self._parts, start, mask))

    def _parts(self, start: int, mask: bytes) -> CommandParts:
        """No parts at all if the command cannot be read."""
        scanner, text = self.scanner, self.scanner.text
        split = split_command(mask)
        operators = (
            [_REDIRECTION.match(text, start + at) for at, _ in split.redirects] if split else []
        )
        if split is None or None in operators:
            self.doubt(start)
            return CommandParts()
        words = [scanner.word(self.region, start + low, start + high) for low, high in split.words]
        redirects = []
        for operator, (_, (low, high)) in zip(
            filter(None, operators), split.redirects, strict=True
        ):
            body = scanner.heredocs.get(operator.end() - len(operator[0].lstrip("0123456789")))
            target = body or scanner.word(self.region, start + low, start + high)
            redirects.append(Redirect(operator[0], target))
        count = 0
        while count < len(words) and ASSIGNMENT.match(text, *words[count].span[1:]):
            count += 1
        return CommandParts(words[:count], as_elements(words[count:]), redirects)

    def _compound(self, node: Node, start: int, end: int) -> Statement:
        children = node.children
        match node.type:
            case "compound_statement" | "subshell":
                return Block(start, end, self._body(children), subshell=node.type == "subshell")
            case "if_statement":
                return self._if(node)
            case "case_statement":
                subject = self.scanner.word(self.region, *self._range(children[1]))
                items = [self._case_arm(child) for child in children if child.type == "case_item"]
                return Case(start, end, subject, items)
            case "while_statement":
                return While(
                    start, end, self._body(children[:-1]), self._body(children[-1].children)
                )
            case "for_statement":
                return self._for(node)
            case "function_definition":
                name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
                if name and body:
                    low, high = self._range(name)
                    return Function(start, end, self.scanner.text[low:high], self._statement(body))
        raise _Misread

    def _if(self, node: Node) -> If:
        clauses = [child for child in node.children if child.type.endswith("_clause")]
        first = [child for child in node.children if not child.type.endswith("_clause")]
        statement = If(*self._range(node), [], [])
        for children in [first, *(clause.children for clause in clauses)]:
            kinds = [child.type for child in children]
            if kinds[0] == "else":
                statement.otherwise = self._body(children)
            else:
                then = kinds.index("then")
                statement.arms.append((self._body(children[:then]), self._body(children[then:])))
        return statement

    def _case_arm(self, node: Node) -> CaseArm:
        children = node.children
        close = [child.type for child in children].index(")")
        start, end = self._range(node)[0], self._range(children[close])[0]
        patterns = self.scanner.words(self.region, start, end, _PATTERN)
        last = self._range(children[-1])[0]
        falls_through = self.scanner.text.startswith((";&", ";;&"), last)
        return CaseArm(patterns, self._statements(children[close:]), falls_through)

    def _for(self, node: Node) -> For:
        children = node.children
        variable = self.scanner.word(self.region, *self._range(children[1]))
        words = None
        if children[2].type == "in":
            last = max(child.end_byte for child in children[2:-1] if child.type != ";")
            words = self.scanner.words(self.region, self._range(children[2])[1], self.base + last)
            as_elements(words)
        return For(*self._range(node), variable, words, self._body(children[-1].children))

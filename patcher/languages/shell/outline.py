"""Statements, from tree-sitter's outline of the mask."""

import re
from collections.abc import Callable, Sequence

import tree_sitter_bash
from tree_sitter import Language, Node, Parser

from patcher import limits
from patcher.languages.exemptions import Exemptions
from patcher.languages.shell.scan import Scanner
from patcher.languages.shell.split import split_command
from patcher.languages.shell.syntax import (
    ASSIGNMENT,
    Block,
    Case,
    CaseArm,
    Chain,
    Command,
    CommandParts,
    For,
    FunctionDefinition,
    If,
    IfArm,
    Link,
    Pipeline,
    Redirect,
    Region,
    Statement,
    Unread,
    While,
    Word,
)
from patcher.text.ranges import Range
from patcher.tree.written_words import as_siblings

_PARSER = Parser(Language(tree_sitter_bash.language()))
_REDIRECTION = re.compile(r"[0-9]*(?P<operator><<[<-]?|&>>?|[<>][>&|]?)")
_IN_A_SIMPLE_COMMAND = b"x0123456789<> \t"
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


def _parse(mask: bytes) -> Node:
    """tree-sitter is slow over blanks, and a shortened script may be little else."""
    root = _PARSER.parse(_with_semicolons(mask.rstrip()) + b"\n").root_node
    if root.has_error:  # how far that reaches may depend on them
        return _PARSER.parse(_with_semicolons(mask) + b"\n").root_node
    return root


def _with_semicolons(mask: bytes) -> bytes:
    """tree-sitter sometimes joins two lines into one command, but never across a semicolon."""
    return _COMMAND_END.sub(lambda end: end[1] + b";" if end[1] else end[0], mask)


def _in_background(statement: Statement) -> Block:
    return Block(statement.start, statement.end, [statement], subshell=True)


class _Outliner:
    def __init__(
        self, scanner: Scanner, region: Region, exemptions: Exemptions, doubt: Callable[[int], None]
    ) -> None:
        self._scanner = scanner
        self._region = region
        self._base = region.start
        self._exemptions = exemptions
        self._doubt = doubt
        self._depth = 0

    def program(self) -> list[Statement]:
        root = _parse(self._region.mask)
        if root.is_error:
            return [self._unread(root)]
        statements: list[Statement] = []
        for node in root.children:
            if node.is_named or node.has_error or node.type == ";;":
                statements.append(self._top_level(node))
            elif node.type == "&" and statements and not isinstance(statements[-1], Unread):
                statements[-1] = _in_background(statements[-1])
        if root.has_error and not any(isinstance(each, Unread) for each in statements):
            return [self._unread(root)]
        return statements

    def _top_level(self, node: Node) -> Statement:
        """One that cannot be read does not cost the others."""
        if node.has_error or not node.is_named:
            return self._unread(node)
        self._depth = 0
        try:
            return self._statement(node)
        except _Misread:
            return self._unread(node)

    def _unread(self, node: Node) -> Unread:
        start, end = self._range(node)
        self._doubt(start)
        return Unread(start, end)

    def _range(self, node: Node) -> Range:
        end = min(node.end_byte, len(self._region.mask))
        return self._base + node.start_byte, self._base + end

    def _word(self, start: int, end: int) -> Word:
        return self._scanner.word(self._region, start, end)

    def _statements(self, nodes: Sequence[Node]) -> list[Statement]:
        statements: list[Statement] = []
        for node in nodes:
            if node.is_named:
                statements.append(self._statement(node))
            elif node.type == "&" and statements:
                statements[-1] = _in_background(statements[-1])
        return statements

    def _body(self, nodes: Sequence[Node]) -> list[Statement]:
        statements = self._statements(nodes)
        if not statements or ";;" in [node.type for node in nodes]:
            raise _Misread
        return statements

    def _statement(self, node: Node) -> Statement:
        self._depth += 1
        if self._depth > limits.SHELL_NESTING:
            raise self._scanner.too_deep(self._base + node.start_byte)
        if node.type in ("list", "pipeline", "redirected_statement"):
            statement = self._list(node)
        else:
            statement = self._pipeline([self._element(node, node.end_byte)])
        self._depth -= 1
        return statement

    def _list(self, node: Node) -> Statement:
        pipelines: list[tuple[str, list[Statement]]] = []
        for operator, element, end in _elements(node):
            statement = self._element(element, end)
            if operator == "|":
                pipelines[-1][1].append(statement)
            else:
                pipelines.append((operator, [statement]))
        links = [Link(operator, self._pipeline(stages)) for operator, stages in pipelines]
        if len(links) == 1:
            return links[0].statement
        return self._marked_if_exempt(Chain(*self._range(node), links))

    def _pipeline(self, stages: list[Statement]) -> Statement:
        whole = stages[0]
        if len(stages) > 1:
            whole = Pipeline(whole.start, stages[-1].end, stages)
        if whole.start in self._scanner.negations:
            whole = Block(whole.start, whole.end, [whole], negated=True)
        return self._marked_if_exempt(whole)

    def _marked_if_exempt(self, statement: Statement) -> Statement:
        if not self._exemptions.exist:
            return statement
        is_simple = isinstance(statement, Command)
        if not self._exemptions.cover(statement.start, statement.end, from_inside=is_simple):
            return statement
        return Block(statement.start, statement.end, [statement], ignored=True)

    def _element(self, node: Node, last: int) -> Statement:
        """`last` is where its redirections end."""
        if node.type in ("command", "redirected_statement"):
            return self._command(node.start_byte, last)
        statement = self._compound(node)
        if last == node.end_byte:
            return statement
        tail = self._command(node.end_byte, last)
        if not tail.redirects:
            raise _Misread
        return Block(statement.start, tail.end, [statement], tail.redirects)

    def _command(self, start: int, end: int) -> Command:
        """The offsets are those of the region's mask."""
        mask = self._region.mask[start:end].rstrip()
        if mask.translate(None, _IN_A_SIMPLE_COMMAND):
            raise _Misread
        start += self._base
        return Command(start, start + len(mask), self._parts)

    def _parts(self, start: int, end: int) -> CommandParts:
        """No parts at all if the command cannot be read."""
        text = self._scanner.text
        split = split_command(self._region.mask[start - self._base : end - self._base])
        if split is None:
            self._doubt(start)
            return CommandParts()

        redirects = []
        for offset, (low, high) in split.redirects:
            redirection = _REDIRECTION.match(text, start + offset)
            if not redirection:
                self._doubt(start)
                return CommandParts()
            here_document = self._scanner.heredocs.get(redirection.start("operator"))
            target = here_document or self._word(start + low, start + high)
            redirects.append(Redirect(redirection[0], target))

        words = [self._word(start + low, start + high) for low, high in split.words]
        assignments = []
        for word in words:
            if not ASSIGNMENT.match(text, word.span.start, word.span.end):
                break
            assignments.append(word)
        return CommandParts(assignments, as_siblings(words[len(assignments) :]), redirects)

    def _compound(self, node: Node) -> Statement:
        start, end = self._range(node)
        children = node.children
        match node.type:
            case "compound_statement" | "subshell":
                return Block(start, end, self._body(children), subshell=node.type == "subshell")
            case "if_statement":
                return self._if(node)
            case "case_statement":
                arms = [self._case_arm(child) for child in children if child.type == "case_item"]
                return Case(start, end, self._word(*self._range(children[1])), arms)
            case "while_statement":
                condition = self._body(children[:-1])
                return While(start, end, condition, self._body(children[-1].children))
            case "for_statement":
                return self._for(node)
            case "function_definition":
                return self._function(node)
        raise _Misread

    def _if(self, node: Node) -> If:
        clauses: list[list[Node]] = [[]]  # the nodes of the `if`, and of each `elif` and `else`
        for child in node.children:
            if child.type.endswith("_clause"):
                clauses.append(child.children)
            else:
                clauses[0].append(child)

        statement = If(*self._range(node), [], [])
        for nodes in clauses:
            kinds = [each.type for each in nodes]
            if kinds[0] == "else":
                statement.otherwise = self._body(nodes)
                statement.otherwise_start = self._range(nodes[0])[0]
            else:
                then = kinds.index("then")
                condition, body = self._body(nodes[:then]), self._body(nodes[then:])
                start, body_start = self._range(nodes[0])[0], self._range(nodes[then])[1]
                statement.arms.append(IfArm(condition, body, start, body_start))
        return statement

    def _case_arm(self, node: Node) -> CaseArm:
        children = node.children
        close = [child.type for child in children].index(")")
        start = self._base + node.start_byte
        end = self._base + children[close].start_byte
        patterns = self._scanner.words(self._region, start, end, _PATTERN)
        terminator = self._base + children[-1].start_byte
        falls_through = self._scanner.text.startswith((";&", ";;&"), terminator)
        body = self._statements(children[close:])
        if children[-1].type == ";;":
            arm_end = self._range(children[-1])[1]
        else:
            arm_end = body[-1].end if body else end + 1
        return CaseArm(patterns, body, falls_through, start, end + 1, arm_end)

    def _for(self, node: Node) -> For:
        children = node.children
        variable = self._word(*self._range(children[1]))
        words = None
        if children[2].type == "in":
            start = self._base + children[2].end_byte
            end = self._base + max(each.end_byte for each in children[2:-1] if each.type != ";")
            words = as_siblings(self._scanner.words(self._region, start, end))
        return For(*self._range(node), variable, words, self._body(children[-1].children))

    def _function(self, node: Node) -> FunctionDefinition:
        name = node.child_by_field_name("name")
        body = node.child_by_field_name("body")
        if not name or not body:
            raise _Misread
        start, end = self._range(name)
        written = self._scanner.text[start:end]
        return FunctionDefinition(*self._range(node), written, self._statement(body))


def _elements(node: Node) -> list[tuple[str, Node, int]]:
    """Commands in order, each with the operator before it and the end of its redirections.

    tree-sitter hangs a redirection on a whole list, where Bash gives it to the last command.
    """
    elements = []
    operator = ""
    stack = [(node, node.end_byte)]
    while stack:
        node, end = stack.pop()
        body = node.child_by_field_name("body") if node.type == "redirected_statement" else None
        if body:
            stack.append((body, end))
        elif node.type in ("list", "pipeline"):
            *earlier, last = node.children
            stack.append((last, end))
            for child in reversed(earlier):
                stack.append((child, child.end_byte))
        elif node.is_named:
            elements.append((operator, node, end))
        else:
            operator = node.type
    return elements

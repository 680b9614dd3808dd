"""One program that was walked, with all that its patterns share."""

import ast
import os
from functools import cached_property

import libcst as cst

from patcher.languages.python.patterns.names import Names
from patcher.languages.python.patterns.nodes import SyntaxTree, children
from patcher.languages.python.patterns.type_clues import TypeClues
from patcher.languages.python.syntax import dotted
from patcher.languages.python.visits import Visits
from patcher.languages.python_ast.descent import all_nodes
from patcher.languages.python_ast.scopes import definitions_in
from patcher.text.source import Span
from patcher.tree.guards import Guards
from patcher.tree.values import Unknown

_KEEP_A_WHOLE_NUMBER = ("Add", "Subtract", "Multiply", "FloorDivide", "Modulo", "Minus")


class WalkedProgram:
    def __init__(self, visits: Visits) -> None:
        self.visits = visits
        self.parsed = visits.parsed
        self.source = visits.parsed.source
        self.syntax = SyntaxTree(visits.parsed)
        self.names = Names(self.syntax, visits)
        # The names that new imports have been given, each with what it stands for.
        self.claimed_names: dict[str, str] = {}

    @cached_property
    def clues(self) -> TypeClues:
        return TypeClues(self.syntax, self.names, self.visits)

    @cached_property
    def defined_names(self) -> set[str]:
        """Of functions, methods and classes, and of the attributes that are set on `self`."""
        whole = self.parsed.whole
        names = {each.name for each in definitions_in(whole.body)}
        for node in all_nodes(whole):
            match node:
                case ast.Attribute(value=ast.Name("self"), ctx=ast.Store()):
                    names.add(node.attr)
        return names

    @cached_property
    def spelled(self) -> dict[str, list[cst.CSTNode]]:
        """Each variable and attribute, by its last name."""
        nodes: dict[str, list[cst.CSTNode]] = {}
        for node in self.syntax.of_kind(cst.Name, cst.Attribute):
            if self.syntax.is_a_reference(node):
                name = node.attr.value if isinstance(node, cst.Attribute) else dotted(node)
                nodes.setdefault(name, []).append(node)
        return nodes

    @cached_property
    def _arithmetic(self) -> set[Span]:
        spans = set()
        for node in self.syntax.of_kind(cst.BinaryOperation, cst.AugAssign, cst.UnaryOperation):
            operator = type(getattr(node, "operator", None)).__name__.removesuffix("Assign")
            if operator in _KEEP_A_WHOLE_NUMBER:
                spans.add(self.syntax.span(node))
        return spans

    def is_arithmetic(self, value: Unknown) -> bool:
        """Such that whole numbers give a whole number."""
        return type(value) is Unknown and value.span in self._arithmetic

    def is_own_module(self, name: str) -> bool:
        """Whether a dotted name leads into the project."""
        project, importer = self.visits.project, os.path.abspath(self.source.path)
        imported = name.partition("(")[0]
        return name.startswith(".") or bool(project and project.locate(importer, imported))

    def guards_at(self, node: cst.CSTNode) -> list[Guards]:
        """Of each visit. What is only assigned to has those of its parts, or of its statement."""
        around = [parent for _, parent in self.syntax.upward(node)]
        for each in (node, *children(node), *around):
            guards = self.visits.guards(each)
            if guards:
                return guards
        return [()]


def program_of(visits: Visits) -> WalkedProgram:
    if not isinstance(visits.program, WalkedProgram):
        visits.program = WalkedProgram(visits)
    return visits.program

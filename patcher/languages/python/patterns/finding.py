"""The matches of a pattern in one program, and the code that comes near to one."""

import builtins
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import libcst as cst

from patcher.languages.python.objects import plain_type
from patcher.languages.python.patterns.names import ImportedAlias
from patcher.languages.python.patterns.nodes import many_of, placeholder_of, template_of
from patcher.languages.python.patterns.object_types import Fit, ObjectTypes
from patcher.languages.python.patterns.program import WalkedProgram
from patcher.languages.python.patterns.shapes import Doubt, Shape, ShapeMatcher, constant_of
from patcher.languages.python.syntax import dotted
from patcher.languages.python_ast.code_patterns import ONE, CodePattern, is_a_librarys
from patcher.text.source import Span
from patcher.tree.values import Value, known_text


@dataclass(eq=False, repr=False)
class Search:
    """A pattern, with the rest of its rule."""

    pattern: CodePattern
    where: Mapping[str, Sequence[str]]
    libraries: Sequence[str]  # that `where` names, with their usual aliases
    aliases: Sequence[str]
    library_only: bool | None
    renamed_to: str = ""  # if the rule only gives a dotted name another


@dataclass(eq=False, repr=False)
class Match:
    program: WalkedProgram
    pattern: CodePattern
    node: cst.CSTNode
    shape: Shape
    unsure_part: str = ""  # the code whose type is in doubt

    @cached_property
    def span(self) -> Span:
        return self.program.syntax.span(self.node)

    @property
    def doubt(self) -> Doubt | None:
        return self.shape.doubt


class Finder:
    def __init__(self, program: WalkedProgram, search: Search) -> None:
        self._program = program
        self._search = search
        self._pattern = search.pattern
        self._template = template_of(search.pattern)
        self._shapes = ShapeMatcher(self._template, program.names, search.aliases)
        libraries = search.libraries or [""]
        self._names_the_library = any(each in program.source.text for each in libraries)

    def matches(self) -> Iterator[Match]:
        """Also the doubtful ones."""
        wanted = self._template.root
        for node in self._candidates(wanted):
            shape = self._shapes.match(wanted, node)
            if shape and not self._is_left_to_its_import(node):
                yield from self._sifted(node, shape)

    def near_matches(self) -> Iterator[Match]:
        """Other uses of the function, or of the table, that the pattern calls or looks into."""
        wanted = self._template.root
        if not isinstance(wanted, cst.Call | cst.Subscript):
            return
        head = wanted.func if isinstance(wanted, cst.Call) else wanted.value
        is_a_member = isinstance(head, cst.Attribute) and not self._template.library_name(head)
        if not isinstance(head, cst.Attribute) or (is_a_member and not self._search.where):
            return
        for node in self._candidates(head):
            shape = self._shapes.match(head, node)
            use = self._program.syntax.parents[node]
            if not shape or self._shapes.match(wanted, use) or self._program.syntax.is_stored(node):
                continue
            doubt = self._how_it_differs(wanted, node, use)
            for match in self._sifted(node, shape) if doubt else ():
                if not match.doubt:
                    is_called = isinstance(use, cst.Call) and use.func is node
                    doubted = shape._replace(doubt=doubt)
                    yield Match(self._program, self._pattern, use if is_called else node, doubted)

    def _candidates(self, wanted: cst.CSTNode) -> Sequence[cst.CSTNode]:
        """Most patterns lead to one name, from whose uses the way up is short."""
        syntax = self._program.syntax
        if isinstance(wanted, cst.Call | cst.Subscript):
            head = wanted.func if isinstance(wanted, cst.Call) else wanted.value
            if isinstance(head, cst.Attribute | cst.Call | cst.Subscript):
                return list(dict.fromkeys(syntax.parents[each] for each in self._candidates(head)))
        name = self._template.library_name(wanted)
        if name:
            return self._spellings_of(name)
        last = wanted.attr if isinstance(wanted, cst.Attribute) else wanted
        if isinstance(last, cst.Name) and not placeholder_of(last):
            return self._program.spelled.get(last.value, ())
        kinds = [type(wanted)]
        if constant_of(wanted) is not None:
            kinds = list({type(wanted), cst.ConcatenatedString})
        nodes = list(syntax.of_kind(*kinds))
        if isinstance(wanted, cst.Attribute):
            return list(filter(syntax.is_a_reference, nodes))
        return nodes

    def _spellings_of(self, name: str) -> list[cst.CSTNode]:
        local_names = {name.rpartition(".")[2]}
        for imported in self._program.names.imports:
            if imported.stands_for == name:
                local_names.add(imported.local_name)
        nodes: list[cst.CSTNode] = []
        for local_name in sorted(local_names):
            nodes += self._program.spelled.get(local_name, ())
        return nodes

    def goes_with_its_uses(self, statement: Span, name: str) -> bool:
        """Whether the import of this name there needs no edit of its own."""
        for imported in self._program.names.imports:
            is_there = self._program.syntax.span(imported.statement).holds(statement)
            if is_there and imported.imports == name == self._pattern.dotted_names[0]:
                return not self._stays(imported)
        return False

    def _is_left_to_its_import(self, node: cst.CSTNode) -> bool:
        if not self._pattern.is_a_dotted_name or not isinstance(node, cst.Name):
            return False
        return any(map(self._stays, self._program.names.imports_of(node.value, node)))

    def _stays(self, imported: ImportedAlias) -> bool:
        """Whether the file keeps this name, so that only what it stands for changes."""
        if not self._program.names.is_only_for_its_uses(imported):
            return True
        new_name = self._search.renamed_to
        if not new_name or imported.binds_only_a_root:
            return False
        return bool(imported.alias.asname) or new_name.endswith(f".{imported.local_name}")

    def _how_it_differs(
        self, wanted: cst.Call | cst.Subscript, head: cst.CSTNode, use: cst.CSTNode
    ) -> Doubt | None:
        """None if it is plainly another call."""
        if isinstance(wanted, cst.Subscript):
            is_another_item = isinstance(use, cst.Subscript) and use.value is head
            return None if is_another_item else Doubt.OTHER_FORM
        if not isinstance(use, cst.Call) or use.func is not head:
            return Doubt.OTHER_FORM
        if any(each.star for each in use.args):
            return Doubt.ARGUMENTS
        single = [each for each in wanted.args if not many_of(each)]
        takes_more = len(single) < len(wanted.args)
        if len(use.args) < len(single) or (len(use.args) > len(single) and not takes_more):
            return None
        by_keyword = {dotted(each.keyword): each for each in use.args if each.keyword}
        doubt = None
        for one, at_its_place in zip(single, use.args, strict=False):
            other = by_keyword.get(dotted(one.keyword), at_its_place)
            if one.keyword and other.keyword and dotted(one.keyword) != dotted(other.keyword):
                return None
            if self._may_hold(other.value, one.value):
                doubt = doubt or Doubt.ARGUMENTS
            elif not self._shapes.match(one.value, other.value):
                return None
            elif bool(one.keyword) != bool(other.keyword):
                doubt = Doubt.OTHER_FORM
        return doubt

    def _may_hold(self, node: cst.CSTNode, wanted: cst.CSTNode) -> bool:
        """Whether it is a variable that may have the value which the pattern spells."""
        constant = constant_of(wanted)
        if constant is None or constant_of(node) is not None:
            return False
        return str(constant) in map(known_text, self._program.visits.values(node))

    # `where`.

    def _sifted(self, node: cst.CSTNode, shape: Shape) -> Iterator[Match]:
        """Nothing if a placeholder is something else, or if a doubt is not worth a message."""
        is_worth_a_message = bool(self._search.library_only or shape.named)
        doubt, unsure_part = shape.doubt, ""
        held = self._values_held(shape)
        types = ObjectTypes(
            self._program,
            self._search.where,
            held,
            self._pattern.members,
            names_the_library=self._names_the_library,
        )
        for key in held:
            wanted = self._search.where[key]
            fits = types.fits_of_placeholder(key)
            if not self._search.library_only and Fit.FOREIGN in fits:
                fits = fits - {Fit.FOREIGN} | {Fit.NO}
            if fits == {Fit.NO}:
                return
            if Fit.YES in fits and is_a_librarys(wanted):
                is_worth_a_message = True
            if fits >= {Fit.YES, Fit.NO}:
                doubt = Doubt.OTHER_OBJECTS
            elif fits - {Fit.YES}:
                doubt = doubt or Doubt.TYPE
                unsure_part = unsure_part or self._code_of(key, shape)
        if self._search.library_only is None:
            is_worth_a_message |= self._names_the_library
        if not doubt or is_worth_a_message:
            yield Match(
                self._program, self._pattern, node, shape._replace(doubt=doubt), unsure_part
            )

    def _code_of(self, key: str, shape: Shape) -> str:
        return self._program.syntax.in_short(shape.captured[ONE + key.removesuffix("[]")][0])

    def _values_held(self, shape: Shape) -> dict[str, list[Value]]:
        """By the keys of `where` that this pattern has a placeholder for."""
        held = {}
        for key in self._search.where:
            for node in shape.captured.get(ONE + key.removesuffix("[]"), ()):
                held[key] = self._without_plain_data(node)
        return held

    def _without_plain_data(self, node: cst.CSTNode) -> list[Value]:
        """A program that works does not ask a string or a list for an attribute that it lacks."""
        values = self._program.visits.values(node)
        use = self._program.syntax.parents[node]
        if not isinstance(use, cst.Attribute):
            return values
        possible = []
        for value in values:
            kind = plain_type(value)
            if not kind or hasattr(getattr(builtins, kind), use.attr.value):
                possible.append(value)
        return possible or values

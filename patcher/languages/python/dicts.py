"""A program's dicts as configs: the sections and entries that the rules on keys select."""

import ast
from collections.abc import Sequence
from contextlib import suppress

import libcst as cst

from patcher.errors import CannotEdit
from patcher.languages.python.dict_log import LoggedDict, Store
from patcher.languages.python.elements import Element, as_code, usual_quote
from patcher.languages.python.interpreter import Interpreter
from patcher.languages.python.items import items_in
from patcher.languages.python.keywords import NamedValue
from patcher.languages.python.objects import List, Scalar, Table, may_be
from patcher.recipe.constants import Constant
from patcher.text.source import Edit, Span
from patcher.tree.entries import Config, Entry, Section, typed_like
from patcher.tree.values import Literal, Pieces, Value, known_text, options_of


def note_configs(py: Interpreter) -> None:
    """At the end of the walk. Each dict that no other holds may be the root of a config."""
    sections = _Sections(py)
    for section in sections.of_dicts.values():
        section.read(sections)
    for section in sections.of_dicts.values():
        if section not in sections.held:
            py.flow.tree.configs.append(Config(section, file=""))


class _Sections:
    def __init__(self, py: Interpreter) -> None:
        self.py = py
        self.of_dicts = {cell: DictSection(py, each) for cell, each in py.dicts.by_cell.items()}
        self.held: set[Section] = set()
        self._of_lists: dict[object, ListSection] = {}

    def in_value(self, value: Value) -> list[Section]:
        found: list[Section] = []
        for option in options_of(value):
            if isinstance(option, Table) and option.cell in self.of_dicts:
                found.append(self.of_dicts[option.cell])
            elif isinstance(option, List) and option.span:
                found.append(self._of_list(option, option.span))
        self.held.update(found)
        return found

    def _of_list(self, items: List, span: Span) -> Section:
        if items.cell not in self._of_lists:
            section = self._of_lists[items.cell] = ListSection(span)
            for index, item in enumerate(items_in(self.py.heap.words(items))):
                place = getattr(item.value, "span", None) or span
                store = Store(Literal(str(index), place), item.value, place, items.guards)
                section.items.append(DictEntry(self, store))
        return self._of_lists[items.cell]


class ListSection(Section):
    is_list = True

    def __init__(self, span: Span) -> None:
        self.span = span
        self.items: list[Entry] = []

    def entries(self) -> Sequence[Entry]:
        return self.items

    def add(self, name: str, constant: Constant) -> list[Edit]:
        raise CannotEdit("a list has no keys")


class DictSection(Section):
    def __init__(self, py: Interpreter, logged: LoggedDict) -> None:
        self.span = logged.span
        self.guards = logged.guards
        self.is_partial = logged.is_loaded
        self._py = py
        self._logged = logged
        self._own: list[Entry] = []
        self._copied: list[DictSection] = []

    def read(self, sections: _Sections) -> None:
        for store in self._logged.stores:
            if known_text(store.key) is None:
                self.hidden += (store.key,)
            else:
                self._own.append(DictEntry(sections, store))
        for other in self._logged.copied:
            found = [each for each in sections.in_value(other) if isinstance(each, DictSection)]
            self._copied += found
            if len(found) < len(options_of(other)):
                self.hidden += (other,)

    def entries(self) -> Sequence[Entry]:
        sections = [self]
        seen = {self}
        entries: list[Entry] = []
        for section in sections:
            entries += section._own
            sections += [each for each in section._copied if each not in seen]
            seen.update(section._copied)
        return entries

    def add(self, name: str, constant: Constant) -> list[Edit]:
        written = self._logged.written
        if not written:
            raise CannotEdit("the dict is not written out here")
        row = self._py.nodes.row(written)
        quote = usual_quote([each.span for each in row])
        if isinstance(written, cst.Dict):
            code = f"{as_code(name, quote)}: {as_code(constant, quote)}"
        else:
            code = f"{_as_keyword(name)}={as_code(constant, quote)}"
        if row:
            return [row[-1].insert_code(code)]
        source, _, end = self._py.span(written)
        return [Edit(Span(source, end - 1, end - 1), code)]


class DictEntry(NamedValue, Entry):
    def __init__(self, sections: _Sections, store: Store) -> None:
        super().__init__(sections.py, store.value)
        self.name = known_text(store.key) or ""
        self.span = store.span
        self.guards = store.guards
        self.is_list = may_be(store.value, List)
        self.takes_items = not may_be(store.value, Scalar, Table)
        self.way = self
        self._truths: dict[Value, Value] = {}  # as a recipe spells them
        self._store = store
        self._sections = sections.in_value(store.value)

    def sections(self) -> Sequence[Section]:
        return self._sections

    def equals(self, option: Value, constant: Constant) -> bool:
        wanted = _like(option, constant)
        return super().equals(option, float(wanted) if isinstance(wanted, float) else wanted)

    def spellings(self, option: Value) -> tuple[list[Pieces], bool]:
        if isinstance(option, Scalar) and option.text in ("True", "False"):
            return [(self._truths.setdefault(option, option.but(text=option.text.lower())),)], True
        return super().spellings(option)

    def assign(self, option: Value, constant: Constant) -> list[Edit]:
        return super().assign(option, _like(option, constant))

    def rename(self, name: str) -> Edit:
        key, row = self._store.key, self._store.row
        if row and isinstance(row[0], cst.Call):
            span = self._element().span
            return Edit(span.up_to(span.start + len(self.name)), _as_keyword(name))
        if not isinstance(key, Literal) or not self.span.holds(key.span):
            raise CannotEdit("its name is not written out here")
        return key.rewrite(name)

    def remove(self) -> Edit:
        return self._element().remove_elements(self._element())

    def _element(self) -> Element:
        if not self._store.row:
            raise CannotEdit("it is not written inside its dict")
        owner, index = self._store.row
        return self._py.nodes.row(owner)[index]


def _like(option: Value, constant: Constant) -> Constant:
    old: object = known_text(option)
    if isinstance(option, Scalar):
        with suppress(SyntaxError, ValueError):
            old = ast.literal_eval(option.text)
    return typed_like(old, constant)


def _as_keyword(name: str) -> str:
    if not name.isidentifier():
        raise CannotEdit(f"{name!r} cannot be a keyword")
    return name

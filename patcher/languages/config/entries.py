"""A config's nodes as the tree's sections and entries, with the edits that rules make to them."""

import re
from collections.abc import Hashable, Sequence, Set
from functools import cached_property

from patcher.errors import CannotEdit
from patcher.languages.config import layout
from patcher.languages.config.items import ConfigWord, value_of, words_of_list
from patcher.languages.config.nodes import UNTYPED, ConfigNode, Group, Member, Notation, Setting
from patcher.languages.embedded import is_put_together
from patcher.languages.exemptions import exemption
from patcher.recipe.constants import Constant, as_text, words_of
from patcher.text.source import Edit, Span
from patcher.tree.cursor import Cursor
from patcher.tree.entries import Entry, Section, typed_like
from patcher.tree.guards import Guards
from patcher.tree.spellings import spell
from patcher.tree.values import Literal, Pieces, Value, known_text
from patcher.tree.words import spell_all_words

_SIGN = re.compile(r"[ \t]*[:=][ \t]*")
_SCATTERED = "it is written in several places"


class ConfigReading:
    """One parsed text. Each node has one section, however many aliases lead to it."""

    def __init__(self, notation: Notation, *, has_exemptions: bool) -> None:
        self.notation = notation
        self.has_exemptions = has_exemptions
        self._sections: dict[Group, ConfigSection] = {}
        self._entries: dict[Member, ConfigEntry] = {}
        self._aliases: dict[ConfigNode, frozenset[Member]] = {}

    def section(self, group: Group) -> "ConfigSection":
        if group not in self._sections:
            self._sections[group] = ConfigSection(group, self)
        return self._sections[group]

    def entry(self, member: Member) -> "ConfigEntry":
        if member not in self._entries:
            self._entries[member] = ConfigEntry(member, self)
        return self._entries[member]

    def aliases_to(self, node: ConfigNode) -> frozenset[Member]:
        """Also those of all that holds it, and of all that holds one of those."""
        while not node.aliases and node.holder:
            node = node.holder.group
        if node not in self._aliases:
            aliases: set[Member] = set()
            waiting, seen = [node], {node}
            for each in waiting:
                aliases.update(each.aliases)
                around = {member.group for member in (each.holder, *each.aliases) if member}
                waiting += around - seen
                seen |= around
            self._aliases[node] = frozenset(aliases)
        return self._aliases[node]


class ConfigSection(Section):
    def __init__(self, group: Group, reading: ConfigReading) -> None:
        self.span = group.holder.span if group.holder else group.span
        self.is_list = group.is_list
        self.ignores_case = group.ignores_case
        self.is_partial = group.takes_no_keys
        self._group = group
        self._reading = reading

    def entries(self) -> Sequence[Entry]:
        return [self._reading.entry(member) for member in self._group.all_members()]

    def merges(self) -> Sequence[Hashable]:
        members: list[Member] = []
        for group in self._group.with_merged():
            members += group.merge_members()
        return members

    def add(self, name: str, constant: Constant) -> list[Edit]:
        """It is written like the last single value there."""
        group, notation = self._group, self._reading.notation
        key_quotes, sign, quotes = "", notation.sign, ""
        for member in group.members:
            key, node = member.key, member.node
            if not key or not isinstance(node, Setting) or not node.span.text:
                continue
            key_quotes = key.quotes
            written_sign = key.span.at_end().up_to(node.span.start).text
            if _SIGN.fullmatch(written_sign):
                sign = written_sign
            if isinstance(node.data, str):
                quotes = node.quotes
        code = notation.key(name, key_quotes, in_brackets=group.in_brackets) + sign
        code += notation.constant(constant, quotes, in_brackets=group.in_brackets)
        return [layout.insert(group, None, code)]


class ConfigEntry(Entry):
    def __init__(self, member: Member, reading: ConfigReading) -> None:
        self.name = member.name
        self.span = member.span
        self.way = self._member = member
        self.is_list = isinstance(member.node, Group) and member.node.is_list
        self.is_null = isinstance(member.node, Setting) and member.node.data is None
        self._node = member.node
        self._reading = reading
        self._notation = reading.notation

    @cached_property
    def value(self) -> Value:  # type: ignore[override]
        return value_of(self._node, ConfigWord(self._node.holder or self._member, self._notation))

    @cached_property
    def guards(self) -> Guards:  # type: ignore[override]
        return exemption(self.span) if self._reading.has_exemptions else ()

    @cached_property
    def takes_items(self) -> bool:  # type: ignore[override]
        node = self._node
        if isinstance(node, Setting):
            return isinstance(node.data, str) and "\n" not in node.text
        assert isinstance(node, Group)
        return node.is_list and all(isinstance(each.node, Setting) for each in node.members)

    def sections(self) -> Sequence[Section]:
        node, group = self._node, self._member.group
        if self.is_null and not node.span.text and not group.in_brackets and self._member.key:
            # A key with nothing under it yet.
            node = Group(node.span, False, False, tail=node.span, margin=group.margin + "  ")
            node.holder = self._member
        return [self._reading.section(node)] if isinstance(node, Group) else []

    def other_ways(self, *, to_its_value: bool) -> Set[Hashable]:
        return self._reading.aliases_to(self._node if to_its_value else self._member.group)

    def is_text(self, option: Value) -> bool:
        """What is written in one piece is rewritten whole, so that it can get quotes."""
        return isinstance(self._node, Setting) and is_put_together(self._node.span)

    def spellings(self, option: Value) -> tuple[list[Pieces], bool]:
        return self._of_list if self.is_list else _of_one_word(option)

    @cached_property
    def _of_list(self) -> tuple[list[Pieces], bool]:
        assert isinstance(self._node, Group)
        return spell_all_words(words_of_list(self._node, self._notation))

    def equals(self, option: Value, constant: Constant) -> bool:
        if self.is_text(option):
            return known_text(option) == as_text(constant)
        return _equals(self._node, constant)

    def assign(self, option: Value, constant: Constant) -> list[Edit]:
        node = self._node
        if isinstance(node, Group):
            return [self._replace_list(node, constant)]
        assert isinstance(node, Setting) and node.holder
        if self.is_text(option):
            if not isinstance(option, Literal):
                raise CannotEdit("it is put together from several parts")
            return [option.rewrite(as_text(constant))]
        if "\n" in node.span.text and "#" in node.span.text.partition("\n")[0]:
            raise CannotEdit("a comment would go with it")
        value = _like(node, constant)
        code = self._notation.constant(
            value, node.quotes, in_brackets=node.holder.group.in_brackets
        )
        if not node.span.text and node.span.source.text[node.span.start - 1] not in " \t=":
            code = " " + code
        return [Edit(node.span, code)]

    def _replace_list(self, group: Group, constant: Constant) -> Edit:
        if not group.is_list or not group.holder:
            raise CannotEdit("it holds other keys")
        if group.holder.is_scattered:
            raise CannotEdit(_SCATTERED)
        if re.search(r"(?:^|\s)(?:#|//)", group.span.text):
            raise CannotEdit("a comment would go with it")
        first = group.members[0].node if group.members else None
        quotes = first.quotes if isinstance(first, Setting) else ""
        notation = self._notation
        if group.in_brackets:
            around = group.holder.group
            return Edit(
                group.span, notation.constant(constant, quotes, in_brackets=around.in_brackets)
            )
        if isinstance(constant, tuple) and constant:
            items = [notation.constant(item, quotes, in_brackets=False) for item in constant]
            return Edit(group.span, group.margin.lstrip() + f"\n{group.margin}".join(items))
        key = group.holder.key
        if not key or group.aliases:
            raise CannotEdit("it is a list")
        code = notation.sign + notation.constant(constant, quotes, in_brackets=False)
        return Edit(Span(key.span.source, key.span.end, group.span.end), code)

    def rename(self, name: str) -> Edit:
        member = self._member
        if not member.key:
            raise CannotEdit("an item of a list has no name")
        if member.is_scattered:
            raise CannotEdit(_SCATTERED)
        for merged in list(member.group.with_merged())[1:]:
            if any(each.name == self.name for each in merged.members):
                raise CannotEdit("the key that it overrides would take its place")
        in_brackets = member.group.in_brackets
        return Edit(
            member.key.span, self._notation.key(name, member.key.quotes, in_brackets=in_brackets)
        )

    def remove(self) -> Edit:
        if self._member.is_scattered:
            raise CannotEdit(_SCATTERED)
        return layout.remove(self._member, self._member)


def _of_one_word(value: Value) -> tuple[list[Pieces], bool]:
    spelled = spell(Cursor(value))
    return spelled.distinct(), spelled.complete


def _like(old: Setting, new: Constant) -> Constant:
    if old.data is not UNTYPED:
        return typed_like(old.meaning, new)
    separator = re.search(r"[,;] ?", old.text)
    return (separator[0] if separator else " ").join(words_of(new))


def _equals(node: ConfigNode, constant: Constant) -> bool:
    if isinstance(node, Setting):
        wanted = _like(node, constant)
        return node.meaning == wanted and isinstance(node.meaning, bool) == isinstance(wanted, bool)
    if not isinstance(node, Group) or not node.is_list or not isinstance(constant, tuple):
        return False
    items = [member.node for member in node.members]
    return len(items) == len(constant) and all(map(_equals, items, constant))

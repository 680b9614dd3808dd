"""A config's mappings, lists and single values, each with its place."""

from __future__ import annotations

import math
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from patcher import limits
from patcher.errors import CannotEdit, PatcherError
from patcher.languages.embedded import STAND_IN, is_put_together
from patcher.recipe.constants import Constant, as_text
from patcher.text.mapped import Run
from patcher.text.source import Quoter, Source, Span
from patcher.tree.entries import typed_like

UNTYPED = "text in a format that has no types"


class Notation(ABC):
    """How a format spells things. `quotes` are those to keep, where they can hold the text."""

    sign: str  # between a key and its value

    @abstractmethod
    def string(self, text: str, quotes: str, *, in_brackets: bool) -> str: ...

    def key(self, name: str, quotes: str, *, in_brackets: bool) -> str:
        return self.string(name, quotes, in_brackets=in_brackets)

    def constant(self, value: Constant, quotes: str, *, in_brackets: bool) -> str:
        if isinstance(value, str):
            return self.string(value, quotes, in_brackets=in_brackets)
        if isinstance(value, tuple):
            items = [self.constant(item, quotes, in_brackets=True) for item in value]
            return f"[{', '.join(items)}]"
        # YAML takes 1e-05 for text.
        return re.sub(r"\A(-?\d+)e", r"\1.0e", as_text(value))


@dataclass(eq=False, repr=False)
class ConfigNode:
    span: Span
    holder: Member | None = field(default=None, kw_only=True)  # where it is written
    aliases: list[Member] = field(default_factory=list, kw_only=True)  # which stand for it


@dataclass(eq=False, repr=False)
class Setting(ConfigNode):
    """A single value, or a key. Its span has its quotes."""

    runs: list[Run]
    quotes: str = ""
    data: object = ""  # as the format reads it; for a string, any string
    unseen: str = ""  # why its text is not its value

    @property
    def text(self) -> str:
        return "".join(run.text for run in self.runs)

    @property
    def meaning(self) -> object:
        return self.text if isinstance(self.data, str) else self.data


@dataclass(eq=False, repr=False)
class Group(ConfigNode):
    """A mapping or a list."""

    is_list: bool
    in_brackets: bool  # its members are parted by commas, and not by lines
    # Appends its members when they are first asked for. Most of a large file never is.
    fill: Callable[[Group], None] | None = None
    # Without brackets: the end of the line after which a new member goes, and what it starts with.
    tail: Span | None = None
    margin: str = ""
    empty: str = ""  # what has to take the place of its last member
    is_open_ended: bool = False  # its last value would take in a line end that came after it
    takes_no_keys: bool = False  # as the top of an INI file, where all keys are in sections
    takes_last_comma: bool = False
    ignores_case: bool = False

    _members: list[Member] = field(default_factory=list)

    @property
    def members(self) -> list[Member]:
        fill, self.fill = self.fill, None
        if fill:
            fill(self)
        return self._members

    def append(self, span: Span, key: Setting | None, node: ConfigNode) -> Member:
        member = Member(self, len(self.members), span, key, node)
        self.members.append(member)
        if node.holder:
            node.aliases.append(member)
        else:
            node.holder = member
        return member

    def get(self, name: str) -> ConfigNode | None:
        found = [member.node for member in self.all_members() if member.name == name]
        return found[-1] if found else None

    def all_members(self) -> list[Member]:
        """Its own, and those that YAML's merge keys bring and that it does not override."""
        members: list[Member] = []
        names: set[str] = set()
        for group in self.with_merged():
            own = [each for each in group.members if not each.is_merge and each.name not in names]
            names.update(each.name for each in own)
            members += own
        return members

    def with_merged(self) -> Iterator[Group]:
        """The nearest first, and each only once."""
        waiting: list[ConfigNode] = [self]
        seen = set()
        while waiting:
            group = waiting.pop()
            if group in seen or not isinstance(group, Group):
                continue
            seen.add(group)
            yield group
            for member in reversed(group.merge_members()):
                waiting.append(member.node)

    def merge_members(self) -> list[Member]:
        """Each that stands for a mapping to merge in."""
        merges = []
        for member in self.members:
            if member.is_merge and isinstance(member.node, Group):
                merges += member.node.members if member.node.is_list else [member]
        return merges


@dataclass(eq=False, repr=False)
class Member:
    """A key with its value, or an item of a list."""

    group: Group
    index: int
    span: Span
    key: Setting | None
    node: ConfigNode
    is_merge: bool = False
    block_above: str = ""  # the header of a YAML block that ends right before it
    is_scattered: bool = False  # its key is written in several places, as a TOML table's may be

    @property
    def name(self) -> str:
        return self.key.text if self.key else str(self.index)


def bare_quoter(notation: Notation, value: Span, data: object, *, in_brackets: bool) -> Quoter:
    """For a value without quotes. It gets some where the new text needs them."""

    def quote(text: str, span: Span) -> str:
        before = value.source.text[value.start : span.start]
        after = value.source.text[span.end : value.end]
        is_whole = span == value or value.text == STAND_IN
        new = text if is_whole else before + text + after
        spelled = notation.constant(typed_like(data, new), "", in_brackets=in_brackets)
        # Quotes would go into the variable that is filled in, and so to all its other uses.
        if is_whole and (spelled == text or not is_put_together(value)):
            return spelled
        if "\n" in text:
            raise CannotEdit("a value that has no quotes has no room for more lines")
        if spelled != new and (text or is_whole):
            raise CannotEdit(f"{text!r} cannot be written into a value that has no quotes")
        return text

    return quote


def number_in(text: str) -> float:
    """NaN, which equals nothing, for one that is filled in or is spelled in a rare way."""
    try:
        return int(text) if text.lstrip("-").isdecimal() else float(text)
    except ValueError:
        return math.nan


def ascii_mask(source: Source) -> str:
    """For a parser that counts bytes, or takes only Unicode. A value that is filled in is a 0."""
    text = source.text
    return text if text.isascii() else re.sub(r"[^\0-\x7f]", "x", text.replace(STAND_IN, "0"))


def unparsed(source: Source, offset: int, format_name: str, problem: str = "") -> PatcherError:
    text = f"this is not valid {format_name}{f' ({problem})' if problem else ''}."
    return PatcherError(text, source.path, source.line(offset))


def check_depth(depth: int, place: Span) -> None:
    if depth > limits.CONFIG_NESTING:
        text = f"this is nested more than {limits.CONFIG_NESTING} levels deep."
        raise PatcherError(text, place.source.path, place.line)

"""The items of a config's list, as words."""

from collections.abc import Sequence

from patcher.errors import CannotEdit
from patcher.languages.config import layout
from patcher.languages.config.nodes import ConfigNode, Group, Member, Notation, Setting
from patcher.languages.embedded import filled_in
from patcher.languages.shell.words_in_strings import ShellString
from patcher.text.mapped import Run
from patcher.text.source import Edit, Span
from patcher.tree.entries import typed_like
from patcher.tree.values import Break, Literal, Origin, Unknown, Value, concat
from patcher.tree.written_words import NO_PLACE, WrittenWord, as_siblings


class ConfigWord(ShellString):
    """A member's value. In a list it is an element."""

    def __init__(self, member: Member, notation: Notation) -> None:
        self.span = member.node.span if member.node.holder is member else member.span
        self._member = member
        self._notation = notation

    def runs(self) -> list[Run]:
        node = self._member.node
        return node.runs if isinstance(node, Setting) else super().runs()

    def joined_inner(self, spelled: Sequence[str]) -> str:
        node = self._member.node
        if len(spelled) > 1 and not (isinstance(node, Setting) and isinstance(node.data, str)):
            raise CannotEdit(NO_PLACE)
        return " ".join(spelled)

    def element(self, words: Sequence[str]) -> str:
        group, like = self._member.group, self._member.node
        quotes, old = (like.quotes, like.meaning) if isinstance(like, Setting) else ("", "")
        codes = []
        for word in words:
            value = typed_like(old, word)
            codes.append(self._notation.constant(value, quotes, in_brackets=group.in_brackets))
        return (", " if group.in_brackets else f"\n{group.margin}").join(codes)

    def remove_elements(self, last: WrittenWord) -> Edit:
        return layout.remove(self._member, self._member.group.members[last.index])

    def remove_leading(self) -> Edit:
        return layout.remove(self._member, self._member, is_leading=True)

    def insert_after(self, words: Sequence[str]) -> Edit:
        return layout.insert(self._member.group, self._member, self.element(words))

    def join_next(self) -> Edit:
        following = self._member.group.members[self.sibling(1).index]
        source, start, end = layout.gap_between(self._member, following)
        if source.text[start - 1] != '"' or source.text[end] != '"':
            raise CannotEdit("its value is not a string like it")
        return Edit(Span(source, start - 1, end + 1), "")


def value_of(node: ConfigNode, word: WrittenWord) -> Value:
    """A mapping or a list counts as text that cannot be edited."""
    if not isinstance(node, Setting):
        return Literal("[...]" if isinstance(node, Group) and node.is_list else "{...}", node.span)
    if node.unseen:
        written = Literal(node.text, node.span, node.runs[0].quote)
        return Unknown(node.unseen, Origin.OUTSIDE, node.span, (written,))
    if isinstance(node.data, bool) and node.text.lower() in ("true", "false"):
        return Literal(node.text.lower(), node.span, node.runs[0].quote, word)
    return concat(filled_in(Literal(run.text, run.span, run.quote, word)) for run in node.runs)


def words_of_list(group: Group, notation: Notation) -> Value:
    words = as_siblings([ConfigWord(member, notation) for member in group.members])
    parts: list[Value] = []
    for member, word in zip(group.members, words, strict=True):
        parts += (value_of(member.node, word), Break(word))
    return concat(parts)

"""Taking a member out of a mapping or a list, and putting one in, so that the rest stays."""

import re
from itertools import pairwise

from patcher.errors import CannotEdit
from patcher.languages.config.nodes import Group, Member
from patcher.text.source import Edit, Span
from patcher.text.spacing import after_blanks, before_blanks, indentation

_COMMA = re.compile(r"\s*,")
_PLAIN_GAP = re.compile(r"\s*,\s*")
_BLANK_LINES = re.compile(r"(?:(?:[ \t]*\n)+(?=(?P<indent>[ ]*)))?")
_REST_OF_LINE = re.compile(r"[ \t]*(?P<comma>,)?[ \t]*(?P<comment>(?:#|//).*)?$", re.MULTILINE)


def remove(first: Member, last: Member, *, is_leading: bool = False) -> Edit:
    """These members and those between. `is_leading`: all before them go too."""
    if first.group.in_brackets:
        return _remove_with_comma(first, last, is_leading=is_leading or first.index == 0)
    return _remove_lines(first, last)


def insert(group: Group, after: Member | None, code: str) -> Edit:
    """Without a member, at the end."""
    if not group.in_brackets:
        return _insert_line(group, after, code)
    if not group.members:
        inside = Span(group.span.source, group.span.start + 1, group.span.start + 1)
        return Edit(inside, code)
    return _insert_with_comma(after or group.members[-1], code)


def gap_between(one: Member, other: Member) -> Span:
    gap = one.span.at_end().up_to(other.span.start)
    if not _PLAIN_GAP.fullmatch(gap.text):
        raise CannotEdit("a comment stands between its words")
    return gap


def _remove_with_comma(first: Member, last: Member, *, is_leading: bool) -> Edit:
    """JSON takes no comma after the last member, so the one before goes, wherever it can."""
    members = first.group.members
    for one, other in pairwise(members[first.index : last.index + 1]):
        gap_between(one, other)
    span = first.span.up_to(last.span.end)
    text = span.source.text
    comma = _COMMA.match(text, span.end)
    rest = _REST_OF_LINE.match(text, span.end)
    if first.index and not is_leading:
        gap = members[first.index - 1].span.at_end().up_to(span.start)
        if _PLAIN_GAP.fullmatch(gap.text) and not (rest and rest["comment"]):
            return Edit(gap.up_to(span.end), "")
        if not comma and not first.group.takes_last_comma:
            return _remove_last_beside_comment(gap, span)
    return Edit(_with_its_line(span.up_to(comma.end()) if comma else span), "")


def _remove_last_beside_comment(gap: Span, member: Span) -> Edit:
    comma = _COMMA.match(gap.text)
    if not comma:
        raise CannotEdit("a comment stands before its comma")
    gone = _with_its_line(member)
    return Edit(gap.up_to(gone.end), gap.source.text[gap.start + comma.end() : gone.start])


def _with_its_line(span: Span) -> Span:
    """If nothing else is on it. Otherwise with the blanks after it."""
    source, start, end = span
    right = after_blanks(source.text, end)
    if indentation(span) is None or source.text[right : right + 1] not in ("\n", ""):
        return Span(source, start, right)
    return Span(source, before_blanks(source.text, start), min(right + 1, len(source.text)))


def _remove_lines(first: Member, last: Member) -> Edit:
    group = first.group
    span = first.span.up_to(last.span.end)
    if group.empty and last.index - first.index + 1 == len(group.members):
        return Edit(span, group.empty)
    if first.block_above and _would_join_the_block(span, first.block_above):
        raise CannotEdit("the lines after it would become a part of the text above")
    if indentation(span) is not None:
        return Edit(_with_its_line(span), "")
    # It shares its line with the dash of a list, so the next one takes its place.
    for following in group.members[last.index + 1 : last.index + 2]:
        if not span.at_end().up_to(following.span.start).text.strip():
            return Edit(span.up_to(following.span.start), "")
    return Edit(span, "")


def _would_join_the_block(span: Span, header: str) -> bool:
    following = _BLANK_LINES.match(span.source.text, span.end)
    assert following
    is_further_in = len(following["indent"] or "") > len(indentation(span) or "")
    return is_further_in or ("+" in header and following[0].count("\n") > 1)


def _insert_with_comma(after: Member, code: str) -> Edit:
    end = after.span.at_end()
    indent = indentation(after.span)
    rest = _REST_OF_LINE.match(end.source.text, end.start)
    if indent is None or not rest:
        members = after.group.members
        gap = members[0].span.at_end().up_to(members[1].span.start) if members[1:] else None
        return Edit(end, ("," if gap and gap.text == "," else ", ") + code)
    if rest["comma"]:
        return Edit(Span(end.source, rest.end(), rest.end()), f"\n{indent}{code},")
    if rest["comment"]:
        return Edit(end.up_to(rest.end()), f",{rest[0]}\n{indent}{code}")
    return Edit(end, f",\n{indent}{code}")


def _insert_line(group: Group, after: Member | None, code: str) -> Edit:
    if group.is_open_ended and after in (None, group.members[-1]):
        before = group.members[-1].span.at_start()
        marker = group.margin.lstrip()
        return Edit(before, f"{marker}{code}\n{group.margin.removesuffix(marker)}")
    tail = after.span.at_end() if after else group.tail
    if not tail:
        raise CannotEdit("its parent has no lines of its own")
    source = tail.source
    if tail.start == 0:
        return Edit(tail, f"{code}\n")
    line_end = source.text.find("\n", tail.start)
    if line_end < 0:
        line_end = len(source.text)
    return Edit(Span(source, line_end, line_end), f"\n{group.margin}{code}")

"""TOML. tree-sitter says where things are, and tomllib whether they are valid."""

import re
import tomllib

import tree_sitter_toml
from tree_sitter import Language, Node, Parser

from patcher.errors import CannotEdit, PatcherError
from patcher.languages.config.nodes import (
    ConfigNode,
    Group,
    Member,
    Notation,
    Setting,
    ascii_mask,
    bare_quoter,
    check_depth,
)
from patcher.languages.config.syntax_trees import parse, parts_of, span_of
from patcher.languages.embedded import STAND_IN
from patcher.text.json_strings import json_escaped
from patcher.text.mapped import plain_run, unescaped
from patcher.text.source import Source, Span

_PARSER = Parser(Language(tree_sitter_toml.language()))
_BARE_KEY = re.compile(r"[A-Za-z0-9_-]+")
_ESCAPE = re.compile(r'(?<=""")\n|\\(?:[ \t]*\n\s*|u\w{4}|U\w{8}|.)')
_FIRST_LINE_BREAK = re.compile(r"(?<=\'\'\')\n")
_NOT_LITERAL = re.compile(r"['\0-\x1f\x7f]")


class _TomlNotation(Notation):
    sign = " = "

    def string(self, text: str, quotes: str, *, in_brackets: bool) -> str:
        if quotes.startswith("'") and not _NOT_LITERAL.search(text):
            return quotes + text + quotes
        quotes = '"' * max(len(quotes), 1)
        return quotes + _escaped(text) + quotes

    def key(self, name: str, quotes: str, *, in_brackets: bool) -> str:
        if not quotes and _BARE_KEY.fullmatch(name):
            return name
        return self.string(name, quotes, in_brackets=in_brackets)


NOTATION = _TomlNotation()


def _escaped(text: str, span: Span | None = None) -> str:
    return json_escaped(text).replace("\x7f", "\\u007f")


def _literally(text: str, span: Span) -> str:
    if _NOT_LITERAL.search(text):
        raise CannotEdit(f"{text!r} cannot be written inside single quotes")
    return text


def _meaning(escape: str) -> str:
    return "" if "\n" in escape else str(tomllib.loads(f'a = "{escape}"')["a"])


def read(source: Source) -> list[ConfigNode]:
    mask = ascii_mask(source)
    document = parse(_PARSER, source, mask + "\n", "TOML")
    try:
        tomllib.loads(source.text.replace(STAND_IN, "0"))
    except (RecursionError, ValueError) as error:
        raise PatcherError(f"this is not valid TOML ({error}).", source.path) from None
    return [_TomlReader(source, mask).document(document)]


class _TomlReader:
    def __init__(self, source: Source, mask: str) -> None:
        self._source = source
        self._mask = mask
        self._members: dict[tuple[Group, str], Member] = {}

    def document(self, node: Node) -> Group:
        top = Span(self._source, 0, 0)
        root = Group(top, is_list=False, in_brackets=False, tail=top)
        for child in parts_of(node):
            if child.type == "pair":
                self._pair(root, child, 0)
            else:
                self._table(root, child)
        return root

    def _table(self, root: Group, node: Node) -> None:
        name, *pairs = parts_of(node)
        keys = self._keys(name)
        header_end = next(each for each in node.children if each.type in ("]", "]]")).end_byte
        end = parts_of(pairs[-1])[-1].end_byte if pairs else header_end
        span = Span(self._source, node.start_byte, end)
        parent = root
        for key in keys[:-1]:
            parent = self._inner(parent, key, span, is_list=False)
        is_item = node.type == "table_array_element"
        table = self._inner(parent, keys[-1], span, is_list=is_item)
        if is_item:
            items, table = table, Group(span, is_list=False, in_brackets=False)
            items.append(span, None, table)
        table.tail = Span(self._source, header_end, header_end)
        for pair in pairs:
            self._pair(table, pair, len(keys))

    def _inner(self, parent: Group, key: Setting, span: Span, *, is_list: bool) -> Group:
        """The table that a step of a header or of a dotted key leads to."""
        member = self._members.get((parent, key.text))
        if member:
            member.is_scattered = True
        else:
            member = parent.append(span, key, Group(span, is_list, in_brackets=False))
            self._members[parent, key.text] = member
        inner = member.node
        if isinstance(inner, Group) and inner.is_list and not is_list:
            inner.members[-1].is_scattered = True
            inner = inner.members[-1].node
        assert isinstance(inner, Group)
        return inner

    def _pair(self, table: Group, node: Node, depth: int) -> None:
        name, value = parts_of(node)
        keys = self._keys(name)
        span = Span(self._source, node.start_byte, value.end_byte)
        line_start = self._source.line_start(span.start)
        is_inline = table.in_brackets
        for key in keys:
            if not is_inline:
                table.tail = span.at_end()
                table.margin = self._source.text[line_start : key.span.start]
            if key is not keys[-1]:
                table = self._inner(table, key, span, is_list=False)
        member = table.append(span, keys[-1], self._value(value, depth + len(keys)))
        member.is_scattered = is_inline and len(keys) > 1

    def _keys(self, node: Node) -> list[Setting]:
        keys = []
        while node.type == "dotted_key":
            node, last = parts_of(node)
            keys.append(self._setting(last))
            check_depth(len(keys), keys[-1].span)
        return [self._setting(node), *reversed(keys)]

    def _value(self, node: Node, depth: int) -> ConfigNode:
        span = span_of(self._source, node)
        check_depth(depth, span)
        if node.type not in ("array", "inline_table"):
            return self._setting(node)
        group = Group(span, is_list=node.type == "array", in_brackets=True)
        group.takes_last_comma = group.is_list
        for child in parts_of(node):
            if group.is_list:
                group.append(span_of(self._source, child), None, self._value(child, depth + 1))
            else:
                self._pair(group, child, depth)
        return group

    def _setting(self, node: Node) -> Setting:
        source, start, end = span = span_of(self._source, node)
        if node.type == "bare_key":
            return Setting(span, [plain_run(span)])
        if node.type not in ("string", "quoted_key"):
            data = tomllib.loads(f"a = {self._mask[start:end]}")["a"]
            quote = bare_quoter(NOTATION, span, data, in_brackets=True)
            return Setting(span, [plain_run(span, quote)], "", data)
        quotes = source.text[start]
        if end - start >= 6 and source.text.startswith(3 * quotes, start):
            quotes *= 3
        body = Span(source, start + len(quotes), end - len(quotes))
        if quotes.startswith("'"):
            return Setting(span, unescaped(body, _FIRST_LINE_BREAK, _meaning, _literally), quotes)
        return Setting(span, unescaped(body, _ESCAPE, _meaning, _escaped), quotes)

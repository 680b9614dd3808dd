"""JSON, also with comments and with a comma after the last member."""

import re
from functools import partial

import tree_sitter_json
from tree_sitter import Language, Node, Parser

from patcher.languages.config.nodes import (
    ConfigNode,
    Group,
    Notation,
    Setting,
    ascii_mask,
    bare_quoter,
    number_in,
)
from patcher.languages.config.syntax_trees import parse, parts_of, span_of
from patcher.text.json_strings import json_escaped, json_runs
from patcher.text.mapped import plain_run
from patcher.text.source import Source

_PARSER = Parser(Language(tree_sitter_json.language()))
_COMMENT = r"//[^\n]*+|/\*(?:[^*]++|\*(?!/))*+(?:\*/)?"
# The grammar lacks these, which Python writes and reads.
_BEYOND_THE_GRAMMAR = re.compile(
    rf'"(?:[^"\\\n]++|\\.)*+"?|{_COMMENT}'
    rf"|(?P<comma>,(?=(?:\s|{_COMMENT})*+[\]}}]))|(?P<number>NaN|Infinity)|(?P<plus>(?<=\d[eE])\+)"
)
_WORDS = {"true": True, "false": False, "null": None}


class _JsonNotation(Notation):
    sign = ": "

    def string(self, text: str, quotes: str, *, in_brackets: bool) -> str:
        return f'"{json_escaped(text)}"'


NOTATION = _JsonNotation()


def read(source: Source) -> list[ConfigNode]:
    mask = _BEYOND_THE_GRAMMAR.sub(_within_the_grammar, ascii_mask(source))
    return [_node(source, each) for each in parts_of(parse(_PARSER, source, mask, "JSON"))]


def _within_the_grammar(found: re.Match[str]) -> str:
    if found["comma"]:
        return " "
    return "1" * len(found[0]) if found.lastgroup else found[0]


def _node(source: Source, node: Node) -> ConfigNode:
    if node.type not in ("object", "array"):
        return _setting(source, node)
    fill = partial(_fill, source, node)
    return Group(span_of(source, node), node.type == "array", in_brackets=True, fill=fill)


def _fill(source: Source, node: Node, group: Group) -> None:
    for child in parts_of(node):
        key, value = (None, child) if group.is_list else parts_of(child)
        written_key = _setting(source, key) if key else None
        assert value
        group.append(span_of(source, child), written_key, _node(source, value))


def _setting(source: Source, node: Node) -> Setting:
    span = span_of(source, node)
    if node.type == "string":
        return Setting(span, json_runs(span), '"')
    data = _WORDS[node.type] if node.type in _WORDS else number_in(span.text)
    return Setting(
        span, [plain_run(span, bare_quoter(NOTATION, span, data, in_brackets=True))], "", data
    )

"""What the formats that tree-sitter reads have in common."""

from tree_sitter import Node, Parser

from patcher.languages.config.nodes import unparsed
from patcher.text.source import Source, Span


def parse(parser: Parser, source: Source, mask: str, format_name: str) -> Node:
    """Raises PatcherError at the first place that does not parse. The mask is ASCII."""
    root = node = parser.parse(mask.encode()).root_node
    if not root.has_error:
        return root
    while broken := [child for child in node.children if child.has_error]:
        node = broken[0]
    raise unparsed(source, node.start_byte, format_name)


def span_of(source: Source, node: Node) -> Span:
    return Span(source, node.start_byte, min(node.end_byte, len(source.text)))


def parts_of(node: Node) -> list[Node]:
    return [child for child in node.named_children if child.type != "comment"]

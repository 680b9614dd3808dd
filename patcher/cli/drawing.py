"""An argument tree as lines of text, for `patcher inspect`."""

import sys
from collections import deque
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from patcher import limits
from patcher.cli.output import visible
from patcher.text.notebooks import cell_number
from patcher.text.source import Span
from patcher.tree.crossings import crossings
from patcher.tree.cursor import END, Cursor
from patcher.tree.entries import Section
from patcher.tree.guards import IGNORED, Guards
from patcher.tree.leaves import LeafFinder
from patcher.tree.nodes import ApiUse, Call, Program, Tree, keyword_spellings
from patcher.tree.spellings import spell
from patcher.tree.values import (
    BREAK,
    EMPTY,
    Choice,
    Concat,
    Literal,
    Pieces,
    Unknown,
    Value,
    concat,
    text_of,
)

_MOST_SPELLINGS = 12
_UNKNOWN = "<?>"


class _Node(NamedTuple):
    label: str
    children: Sequence["_Node"] = ()


def drawings(tree: Tree) -> list[str]:
    """One for each distinct command, library call, config and gap, in the order of the files."""
    roots: list[tuple[Span, _Node]] = []
    crossed = {source.path for source in tree.crossed}
    from_here = LeafFinder(partial(_is_written_outside, crossed))
    for call in tree.calls:
        is_here = call.span.source.path not in crossed
        if any(program.arguments is not END for program in call.programs):
            if is_here or (not call.passive and from_here.find(call.words)):
                roots.append((call.span, _command(call)))
    for use in filter(_is_worth_showing, tree.api_calls):
        values = concat(keyword.value for keyword in use.keywords.values())
        if use.span.source.path not in crossed or from_here.find(values):
            roots.append((use.span, _api_call(use)))
    for span, reason in tree.gaps:
        roots.append((span, _Node(f"{span.place}: not followed: {reason}")))
    for config in tree.configs:
        if config.file:
            keys = _keys(config.root, config.root.span.source.path, set())
            roots.append((config.root.span, _Node(f"{config.file}, as {config.format}", keys)))
    if tree.failure:
        roots.append((Span(tree.sources[0], 0, 0), _Node(f"not read: {tree.failure.text}")))
    placed = [(span.in_file(), node) for span, node in roots]
    placed.sort(key=lambda root: (tree.sources.index(root[0].source), root[0].start))
    return list(dict.fromkeys("\n".join(_lines(node)) for _, node in placed))


def _is_written_outside(paths: set[str], leaf: Value) -> bool:
    return isinstance(leaf, Literal) and bool(leaf.quote) and leaf.span.source.path not in paths


def _way(guards: Guards) -> str:
    places = [_place(crossing.span) for crossing in crossings(guards)]
    return f", by way of {' > '.join(places)}" if places else ""


def _place(span: Span) -> str:
    cell = cell_number(span)
    return f"{span.place} (cell {cell})" if cell else span.place


def _keys(section: Section, here: str, drawn: set[Section], depth: int = 0) -> list[_Node]:
    """What an alias repeats is drawn once."""
    if section in drawn:
        return [_Node(f"as at line {section.span.line}")]
    if depth > limits.CONFIG_NESTING:
        return [_Node("and more")]
    drawn.add(section)
    nodes = []
    for entry in section.entries():
        inner = entry.sections()
        if inner and not entry.is_null:
            nodes.append(_Node(entry.name, _keys(inner[0], here, drawn, depth + 1)))
        else:
            word = _word(*keyword_spellings(entry), here)
            nodes.append(_Node(f"{entry.name}: {word.label}", word.children))
    return nodes


def _lines(node: _Node, first_indent: str = "", indent: str = "") -> Iterator[str]:
    yield first_indent + visible(node.label)
    for child in node.children[:-1]:
        yield from _lines(child, indent + "├─ ", indent + "│  ")
    for child in node.children[-1:]:
        yield from _lines(child, indent + "└─ ", indent + "   ")


def _command(call: Call) -> _Node:
    names = dict.fromkeys(_name(program) for program in call.programs if not program.guess)
    label = f"{_place(call.span)}: {' > '.join(names)}{_way(call.guards)}"
    if IGNORED in call.guards:
        label += " (patcher: ignore)"
    if call.cut_short:
        label += f" (cut short: {call.cut_short[1]})"
    return _Node(label, _words(call.words, call.span.source.path))


def _name(program: Program) -> str:
    if program.name:
        return program.name
    return f"${program.holder}" if program.holder else _UNKNOWN


def _flat(value: Value) -> list[Value]:
    """The parts in a row, opened as far as they hold breaks."""
    if not isinstance(value, Concat) or not value.has_breaks:
        return [value]
    parts = []
    for part in value.parts:
        parts += _flat(part)
    return parts


def _words(words: Value, here: str) -> list[_Node]:
    """In their order. A choice between several words holds each option's own."""
    nodes: list[_Node] = []
    word: list[Value] = []

    def end_word() -> None:
        if concat(word) is not EMPTY:
            spelled = spell(Cursor(concat(word)))
            nodes.append(_word(spelled.distinct(), spelled.complete, here))
        word.clear()

    parts = deque([*_flat(words), BREAK])
    while parts:
        part = parts.popleft()
        if not part.has_breaks:
            word.append(part)
            continue
        if not isinstance(part, Choice):
            end_word()
            continue
        # An option that does not begin or end with a break is joined to its neighbour.
        options = [_flat(option) for option in part.parts if option is not EMPTY]
        if all(option[0].has_breaks for option in options):
            end_word()
        rest = []
        if not all(option[-1].has_breaks for option in options):
            while not parts[0].has_breaks:
                rest.append(parts.popleft())
        drawn = [_words(concat([*word, option, *rest]), here) for option in part.parts]
        nodes.append(_Node("one of", [_sequence(each) for each in drawn]))
        word.clear()
    return nodes


def _sequence(words: list[_Node]) -> _Node:
    if len(words) == 1:
        return words[0]
    return _Node("these words" if words else "nothing", words)


def _is_worth_showing(use: ApiUse) -> bool:
    library = use.names[0].partition(".")[0]
    return bool(use.keywords) and library != "?" and library not in sys.stdlib_module_names


def _api_call(use: ApiUse) -> _Node:
    keywords = []
    for name, keyword in use.keywords.items():
        word = _word(*keyword_spellings(keyword), use.span.source.path)
        keywords.append(_Node(f"{name}={word.label}", word.children))
    return _Node(f"{_place(use.span)}: {use.names[0]}(){_way(use.guards)}", keywords)


def _word(spellings: Sequence[Pieces], complete: bool, here: str) -> _Node:
    options = list(dict.fromkeys(_spelling(pieces, here) for pieces in spellings))
    if len(options) == 1:
        return options[0]
    if len(options) > _MOST_SPELLINGS or not complete:
        options[_MOST_SPELLINGS:] = [_Node("and more")]
    return _Node("one of", options)


def _spelling(pieces: Pieces, here: str) -> _Node:
    """On one line if all its parts come from one place, and otherwise with a line for each."""
    text = text_of(pieces, _UNKNOWN) or '""'
    parts = [piece for piece in pieces if not piece.has_breaks and text_of([piece])]
    origins = [_origin(part, here) for part in parts or pieces[-1:]]
    if len(set(origins)) < 2:
        return _Node("  ".join([text, *origins[:1]]))
    children = []
    for part, origin in zip(parts, origins, strict=True):
        children.append(_Node(f"{text_of([part], _UNKNOWN)}  {origin}"))
    return _Node(text, tuple(children))


def _origin(piece: Value, here: str) -> str:
    notes = []
    if isinstance(piece, Unknown):
        notes.append(piece.reason)
    elif not isinstance(piece, Literal) or not piece.quote:
        notes.append("worked out")
    if isinstance(piece, Literal | Unknown) and piece.span:
        is_here = piece.span.source.path == here
        notes.append(f"line {piece.span.line}" if is_here else piece.span.place)
    return f"({', '.join(notes)})"

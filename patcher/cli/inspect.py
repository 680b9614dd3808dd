"""`patcher inspect`."""

import sys
from collections import deque
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import click

from patcher.batch import files
from patcher.cli import output
from patcher.cli.arguments import ANY_PATH
from patcher.engine.job import analyse
from patcher.engine.workspace import Workspace
from patcher.errors import PatcherError
from patcher.recipe.catalogue import described_tools
from patcher.text.source import Source, Span
from patcher.tree.cursor import END, Cursor, spell
from patcher.tree.guards import IGNORED
from patcher.tree.nodes import ApiUse, Call, Context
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
    options_of,
    text_of,
)

_MOST_SPELLINGS = 12


class _Node(NamedTuple):
    label: str
    children: Sequence["_Node"] = ()


@click.command(short_help="Draw each command's arguments, and where their values are written.")
@click.argument("path", metavar="FILE", type=ANY_PATH)
def inspect(path: str) -> None:
    """Draw each command's argument tree: every word's possible values, and where each was written.

    It shows why a rule did or did not apply. A part that cannot be known is drawn as <?>.
    """
    workspace = Workspace(files.read, ())
    source = workspace.load(path)
    if source is None:
        raise PatcherError("there is no such file. Name one script.", path)
    language = workspace.documents[source.path].language
    if language == "text":
        raise PatcherError("this is not a shell or Python script by its name or #! line.", path)
    holders = frozenset(v.upper() for tool in described_tools().values() for v in tool.variables)
    tree = analyse(source, language, Context(workspace.load, holders=holders))
    roots = [(call.span, _call(call)) for call in tree.calls if _is_command(call)]
    roots += [(use.span, _api_call(use)) for use in tree.api_calls if _is_worth_showing(use)]
    roots += [(span, _Node(f"{span.place}: not followed: {why}")) for span, why in tree.gaps]
    roots.sort(key=lambda root: (tree.sources.index(root[0].source), root[0].start))
    for drawing in dict.fromkeys("\n".join(_drawn(node)) for _, node in roots):
        output.show(drawing)
    if not roots:
        output.say(f"{output.visible(source.path)}: no commands.")


def _drawn(node: _Node, first: str = "", rest: str = "") -> Iterator[str]:
    yield first + output.visible(node.label)
    for number, child in enumerate(node.children, 1):
        branch, stem = ("└─ ", "   ") if number == len(node.children) else ("├─ ", "│  ")
        yield from _drawn(child, rest + branch, rest + stem)


def _call(call: Call) -> _Node:
    names = [
        p.name or (f"${p.holder}" if p.holder else "<?>") for p in call.programs if not p.guess
    ]
    label = f"{call.span.place}: {' > '.join(dict.fromkeys(names))}"
    label += " (patcher: ignore)" * (IGNORED in call.guards)
    label += f" (cut short: {call.cut_short[1]})" if call.cut_short else ""
    return _Node(label, _words(call.words, call.span))


def _flat(value: Value) -> Iterator[Value]:
    if isinstance(value, Concat) and value.has_breaks:
        yield from (inner for part in value.parts for inner in _flat(part))
    else:
        yield value


def _words(words: Value, at: Span) -> list[_Node]:
    """In their order. A choice between several words holds each option's own."""
    nodes: list[_Node] = []
    word: list[Value] = []

    def end_word() -> None:
        if (value := concat(word)) is not EMPTY:
            found, complete = spell(Cursor(value))
            nodes.append(_word([each.pieces for each in found], complete, at))
        word.clear()

    parts = deque([*_flat(words), BREAK])
    while parts:
        part = parts.popleft()
        if not part.has_breaks:
            word.append(part)
        elif not isinstance(part, Choice):
            end_word()
        else:
            # An option that does not begin or end with a break is joined to its neighbour.
            options = [list(_flat(option)) for option in part.parts if option is not EMPTY]
            if all(option[0].has_breaks for option in options):
                end_word()
            rest = []
            while not (parts[0].has_breaks or all(option[-1].has_breaks for option in options)):
                rest.append(parts.popleft())
            drawn = [_words(concat([*word, option, *rest]), at) for option in part.parts]
            nodes.append(_Node("one of", [_sequence(each) for each in drawn]))
            word.clear()
    return nodes


def _sequence(words: list[_Node]) -> _Node:
    return words[0] if len(words) == 1 else _Node("these words" if words else "nothing", words)


def _is_command(call: Call) -> bool:
    return any(program.arguments is not END for program in call.programs)


def _is_worth_showing(use: ApiUse) -> bool:
    library = use.names[0].partition(".")[0]
    return bool(use.keywords) and library != "?" and library not in sys.stdlib_module_names


def _api_call(use: ApiUse) -> _Node:
    keywords = []
    for name, keyword in use.keywords.items():
        found = [keyword.spellings(option) for option in options_of(keyword.value)]
        spellings = [pieces for each, _ in found for pieces in each]
        word = _word(spellings, all(complete for _, complete in found), use.span)
        keywords.append(word._replace(label=f"{name}={word.label}"))
    return _Node(f"{use.span.place}: {use.names[0]}()", keywords)


def _word(spellings: Sequence[Pieces], complete: bool, at: Span) -> _Node:
    options = list(dict.fromkeys(_spelling(pieces, at) for pieces in spellings))
    if len(options) == 1:
        return options[0]
    shown = options[:_MOST_SPELLINGS]
    return _Node("one of", shown + [_Node("and more")] * (shown != options or not complete))


def _spelling(pieces: Pieces, at: Span) -> _Node:
    text = text_of(pieces, "<?>") or '""'
    parts = [p for p in pieces if isinstance(p, Unknown) or (isinstance(p, Literal) and p.text)]
    origins = [_origin(part, at.source) for part in parts or pieces[-1:]]
    if len(set(origins)) < 2:
        return _Node("  ".join([text, *origins[:1]]))
    labels = [
        f"{text_of([part], '<?>')}  {origin}" for part, origin in zip(parts, origins, strict=True)
    ]
    return _Node(text, tuple(map(_Node, labels)))


def _origin(piece: Value, here: Source) -> str:
    span = piece.span if isinstance(piece, Literal | Unknown) else None
    place = (f"line {span.line}" if span.source is here else span.place) if span else ""
    if isinstance(piece, Unknown):
        return f"({', '.join(filter(None, [piece.reason, place]))})"
    return f"({place})" if getattr(piece, "quote", None) else f"(worked out, {place})"

"""Lists of the chips that a script takes: `choices=`, a variable, a loop, or its usage text."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from patcher.engine.ledger.accounts import Accounts, SpanSet
from patcher.text.source import Edit, Source, Span
from patcher.tree.board import Board
from patcher.tree.leaves import literals
from patcher.tree.nodes import Tree
from patcher.tree.values import Literal

_NAME = re.compile(r"(?<![\w$.-])[A-Za-z][\w-]*")
_SEPARATOR = re.compile(r"""["'`]?(?:[ \t]*[,|/、]\s*|\s+(?:- )?)["'`]?""")
_OPENS_CHOICES = re.compile(r"""(?:choices\s*=|Choice\()\s*[\[({]\s*["']\Z""")
_OPENS_A_VALUE = re.compile(r"""=\s*(?:\w*[\[({]+\s*["']?|["'] ?)\Z""")
_CLOSES = re.compile(r"""["'`]?,?\s*[\])}>]|["'`]?\.?[ \t]*(?:["']|\\n|\r?\n|\Z)""")
_OFFERS = re.compile(
    r"(?i)support|usage|valid|choose|choice|one of|available|expected|allowed|must be|支持|可选"
    r"|(?:platform|chip|soc|target|board|平台)s?\W*\Z"
)


class _Run(NamedTuple):
    """Chips that are written one after another, with the same separator."""

    names: list[Span]
    separator: str


def _runs(source: Source, board: Board) -> Iterator[_Run]:
    run = _Run([], "")
    for found in _NAME.finditer(source.text):
        if not board.is_chip(found[0]):
            continue
        name = Span(source, *found.span())
        gap = source.text[run.names[-1].end : name.start] if run.names else ""
        if len(gap) < 100 and _SEPARATOR.fullmatch(gap):
            run.names.append(name)
            run = _Run(run.names, gap)
            continue
        if run.names:
            yield run
        run = _Run([name], "")
    if run.names:
        yield run


def joined_lists(
    tree: Tree, board: Board, chips: Collection[str], built: Collection[Literal], *, is_new: bool
) -> Iterator[Edit]:
    """`chips` have arms, and `built` are picked in turn. `is_new`: the board had no arm before."""
    accounts = Accounts(tree)
    in_choices = SpanSet(each.span for each in literals(*tree.chip_lists, deep=True))
    in_loops = SpanSet(each.span for each in built)
    for source in tree.sources:
        for run in _runs(source, board):
            names = [name.text for name in run.names]
            if any(map(board.is_named, names)):
                continue
            first, last = run.names[0], run.names[-1]
            before = source.text[max(first.start - 200, 0) : first.start]
            has_all = len(names) > 1 and {name.lower() for name in names}.issuperset(chips)
            place = source, first.start
            if _OPENS_CHOICES.search(before) or in_choices.hold(*place):
                joins = True
            elif in_loops.hold(*place):
                joins = len(names) > 1
            elif not (is_new and chips and has_all and _CLOSES.match(source.text, last.end)):
                joins = False
            elif _OPENS_A_VALUE.search(before) and not accounts.inert.hold(*place):
                joins = True
            else:
                joins = bool(_OFFERS.search(before.rpartition("\n")[2])) and _is_text(run, accounts)
            if joins:
                yield _appended(run, board.label_like(last.text))


def _is_text(run: _Run, accounts: Accounts) -> bool:
    """It is one string or comment, and not several words of code."""
    first = run.names[0]
    if accounts.inert.hold(first.source, first.start):
        return "\n" not in run.separator
    return accounts.printed.hold(first.source, first.start) and "\n" not in run.separator


def _appended(run: _Run, label: str) -> Edit:
    last = run.names[-1]
    quote = last.source.text[last.start - 1]
    return Edit(last.at_end(), (run.separator or f"{quote}, {quote}") + label)

"""Three states of a file side by side: before, as a recipe leaves it, and as it is wanted."""

import ast
import re
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from patcher import limits
from patcher.errors import PatcherError
from patcher.languages.python_ast import parsing
from patcher.learn.pairing import ChangedRun, differing_blocks, overlap, paired_places
from patcher.text.source import Source

_LINE = re.compile(r"[^\n]*\n|[^\n]+")
_COMMAND = re.compile(r"(?s)(?:\\.|&&(?!\s)|;(?!\s)|&(?!&)|[^\n;&])*+(?:&&|;\n?|\n)?")
_COMMENT = re.compile(r"(?<!\S)#[^\n\"']*(?=\n|\Z)|(?m:^[ \t]*#.*)")
_TOKEN = re.compile(r"(?:(?<![\w-])--?)?\w+(?:\.\d+)*|\\\n|[^\s\w'\"\\]")
_ALIAS = re.compile(r"(?m)^([ \t]*import [\w.]+) as \w+")
_MOST_TOKENS_IN_ORDER = 5000  # as in a config on one line. difflib is quadratic.
_NEAR = 8  # lines
_SAME_LINE = 0.5  # the overlap from which a line is another's new form


class Progress(NamedTuple):
    """Both count half tokens."""

    gain: int  # how much nearer to the wanted text an edit comes
    detour: int  # how much of the edit leads elsewhere


class ComparedText(NamedTuple):
    old: str
    replayed: str
    wanted: str
    old_start: int  # an offset
    line: int  # where it begins in the wanted text

    @property
    def progress(self) -> Progress:
        """An edit may also be right but for its place, like a keyword that is added last."""
        in_order = self._progress(_tokens_to_edit)
        in_any_order = self._progress(_tokens_to_find)
        if in_order.detour and in_any_order.gain and not in_any_order.detour:
            return Progress(in_any_order.gain, 1)
        if not in_order.gain and self.replayed == self.wanted:  # only the layout was to change
            return Progress(1, 0)
        return in_order

    def _progress(self, distance: Callable[[list[str], list[str]], int]) -> Progress:
        old, replayed, wanted = tokens(self.old), tokens(self.replayed), tokens(self.wanted)
        gain = distance(old, wanted) - distance(replayed, wanted)
        return Progress(2 * gain, max(0, distance(old, replayed) - gain))


def regions(old: str, replayed: str, wanted: str, *, is_python: bool) -> list[ComparedText]:
    """Those in which the three are not all the same. Each is made of whole statements."""
    units = _units(old, is_python)
    replayed_units, wanted_units = _units(replayed, is_python), _units(wanted, is_python)
    to_replayed, to_wanted = _blocks(units, replayed_units), _blocks(units, wanted_units)
    runs = _joined([block.old for block in (*to_replayed, *to_wanted)])
    as_replayed, as_wanted = _moved(runs, to_replayed), _moved(runs, to_wanted)

    found = []
    offset, line = 0, 1
    old_done = wanted_done = 0
    for run, in_replayed, in_wanted in zip(runs, as_replayed, as_wanted, strict=True):
        offset += sum(map(len, units[old_done : run.start]))
        line += "".join(wanted_units[wanted_done : in_wanted.start]).count("\n")
        old_done, wanted_done = run.start, in_wanted.start
        texts = _text(units, run), _text(replayed_units, in_replayed)
        found.append(ComparedText(*texts, _text(wanted_units, in_wanted), offset, line))
    return found


def tokens(text: str) -> list[str]:
    """Without comments, blanks and quotes, and the names under which things are imported."""
    return _TOKEN.findall(_COMMENT.sub("", _ALIAS.sub(r"\1", text)))


def _tokens_to_edit(one: list[str], other: list[str]) -> int:
    if len(one) > _MOST_TOKENS_IN_ORDER:
        return _tokens_to_find(one, other)
    return sum(len(block.old) + len(block.new) for block in differing_blocks(one, other))


def _tokens_to_find(one: list[str], other: list[str]) -> int:
    counts = Counter(one)
    counts.subtract(other)
    return sum(map(abs, counts.values()))


def _text(units: Sequence[str], run: range) -> str:
    return "".join(units[run.start : run.stop])


@lru_cache(maxsize=64)
def _units(text: str, is_python: bool) -> tuple[str, ...]:
    """Each command, simple statement or run of imports, and each other line."""
    if not is_python:
        return tuple(filter(None, _COMMAND.findall(text)))
    continued: set[int] = set()
    imports: set[tuple[int, int]] = set()  # lines, with their indentation
    with suppress(PatcherError):
        for node in ast.walk(parsing.parse(Source("", text))):
            if isinstance(node, ast.stmt) and not hasattr(node, "body") and node.end_lineno:
                continued.update(range(node.lineno + 1, node.end_lineno + 1))
                if isinstance(node, ast.Import | ast.ImportFrom):
                    imports.update(
                        [(node.lineno, node.col_offset), (node.end_lineno, node.col_offset)]
                    )
    # A recipe may put an import before or after its neighbours.
    continued.update(line for line, column in imports if (line - 1, column) in imports)
    units: list[list[str]] = []
    for number, line in enumerate(_LINE.findall(text), 1):
        if number not in continued:
            units.append([])
        units[-1].append(line)
    return tuple(map("".join, units))


@lru_cache(maxsize=64)
def _blocks(old: tuple[str, ...], new: tuple[str, ...]) -> list[ChangedRun]:
    """Neighbouring changes are told apart, as a rule may make one and not the next."""
    found = []
    for block in _near_ones_joined(differing_blocks(old, new)):
        old_tokens = [tokens(old[index]) for index in block.old]
        new_tokens = [tokens(new[index]) for index in block.new]
        old_start, new_start = block.old.start, block.new.start
        for left, right in paired_places(old_tokens, new_tokens, _likeness):
            left, right = block.old[left], block.new[right]
            found.append(ChangedRun(range(old_start, left), range(new_start, right)))
            if old[left] != new[right]:
                found.append(ChangedRun(range(left, left + 1), range(right, right + 1)))
            old_start, new_start = left + 1, right + 1
        found.append(ChangedRun(range(old_start, block.old.stop), range(new_start, block.new.stop)))
    return [block for block in found if block.old or block.new]


def _near_ones_joined(blocks: list[ChangedRun]) -> list[ChangedRun]:
    """difflib may have taken a changed line's twin for it, and shifted the lines between."""
    joined: list[ChangedRun] = []
    for block in blocks:
        if joined and block.old.start - joined[-1].old.stop <= _NEAR:
            last = joined[-1]
            both = ChangedRun(
                range(last.old.start, block.old.stop), range(last.new.start, block.new.stop)
            )
            if len(both.old) * len(both.new) <= limits.LEARNT_PAIRS:
                joined[-1] = both
                continue
        joined.append(block)
    return joined


def _likeness(old: list[str], new: list[str]) -> float:
    shared = overlap(old, new)
    # One line that stays must outweigh two that are merely alike.
    return shared**3 if shared >= _SAME_LINE else 0


def _joined(runs: list[range]) -> list[range]:
    """Runs that overlap become one. An insertion goes with the run that follows it."""
    joined: list[range] = []
    for run in sorted(runs, key=lambda run: (run.start, run.stop)):
        last = joined[-1] if joined else None
        if last is not None and (run.start < last.stop or run.start == last.start):
            joined[-1] = range(last.start, max(last.stop, run.stop))
        else:
            joined.append(run)
    return joined


def _moved(runs: Sequence[range], blocks: Sequence[ChangedRun]) -> list[range]:
    """Where each run of old units lies after the blocks' changes."""
    moved = []
    waiting = list(reversed(blocks))
    shift = 0
    for run in runs:
        start = run.start + shift
        while waiting and waiting[-1].old.start in range(run.start, max(run.stop, run.start + 1)):
            block = waiting.pop()
            shift += len(block.new) - len(block.old)
        moved.append(range(start, run.stop + shift))
    return moved

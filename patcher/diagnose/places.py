"""Where the user's files have what a log complains of, the likeliest place first."""

import os
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from patcher.batch import files
from patcher.batch.plain_text import text_in
from patcher.batch.selection import Selection
from patcher.diagnose.complaints import Complaint, TracebackFrame
from patcher.diagnose.uses import needed_word, uses
from patcher.errors import PatcherError
from patcher.text.file_kinds import host_language, is_a_record
from patcher.text.notebooks import cell_number, without_outputs
from patcher.text.source import Source, Span

_MOST_PLACES = 10  # for one complaint
_SHOWN = 100  # characters on each side of a use
_NEARBY = 400  # characters before a use, which may belong to the same call
_COMMENT = re.compile(r"(?:\A|\s)(?:#|//\s|<!--)")
_INSTALLED = {"site-packages", "dist-packages"}


class Likelihood(NamedTuple):
    """The lowest is the likeliest."""

    is_a_comment: bool
    file_in_traceback: int  # minus the steps in which its path agrees with a frame's
    is_no_frame: bool  # the traceback names another line, or none
    is_no_code: bool
    distance: int  # to the owner's name. 0: on the line; 1: just above; 2: in the file; 3: absent


class WrittenPlace(NamedTuple):
    likelihood: Likelihood
    path: str
    line: int
    cell: int  # of a notebook
    text: str


class Whereabouts:
    def __init__(self, complaint: Complaint) -> None:
        self.complaint = complaint
        self.places: list[WrittenPlace] = []  # the likeliest
        self.count = 0  # of all

    def add(self, place: WrittenPlace) -> None:
        self.count += 1
        self.places = sorted([*self.places, place])[:_MOST_PLACES]


def locate(
    complaints: Sequence[Complaint], paths: Sequence[str], log: str
) -> tuple[list[Whereabouts], list[PatcherError]]:
    selection = Selection((), (), honours_gitignore=True)
    for path in paths:
        selection.add(path)
    scripts = selection.named | selection.found
    others = {path for path in selection.others if not is_a_record(path)}
    everything = [Whereabouts(complaint) for complaint in complaints]
    for path in sorted((scripts | others) - {files.real_path(log)}):
        try:
            text = _text_of(path, is_a_script=path in scripts)
        except PatcherError as error:
            selection.errors.append(error)
            continue
        is_code = path in scripts or host_language(path) not in (None, "markdown")
        wanted = [each for each in everything if needed_word(each.complaint) in text]
        if wanted:
            source = without_outputs(Source(path, text))
            for each in wanted:
                for place in _places(each.complaint, source, is_code=is_code):
                    each.add(place)
    return everything, selection.errors


def _text_of(path: str, *, is_a_script: bool) -> str:
    """As for `apply`, only a script that cannot be read is an error."""
    data = text_in(path)
    if data is None and is_a_script:
        data = files.read_bytes(path)
    return (data or b"").decode("utf-8-sig", "replace")


def _places(complaint: Complaint, source: Source, *, is_code: bool) -> Iterator[WrittenPlace]:
    """One for each line."""
    text = source.text
    offsets = uses(complaint, text)
    if not offsets:
        return
    owner = _owner_pattern(complaint, text)
    has_owner = bool(owner.search(text))
    steps, frame_lines = _in_traceback(source.path, complaint.frames)
    last_start = -1
    for offset in offsets:
        line_start = source.line_start(offset)
        if line_start == last_start:
            continue
        last_start = line_start
        start = max(line_start, offset - _SHOWN)
        rest = text[offset : offset + len(complaint.name) + _SHOWN].partition("\n")[0]
        shown = (text[start:offset] + rest).strip()
        line = source.line(offset)

        distance = 2 if has_owner else 3
        if owner.search(shown):
            distance = 0
        elif owner.search(text, max(offset - _NEARBY, 0), offset):
            distance = 1
        is_a_comment = bool(_COMMENT.search(text[line_start:offset]))
        likelihood = Likelihood(
            is_a_comment, -steps, line not in frame_lines, not is_code, distance
        )
        cell = cell_number(Span(source, offset, offset))
        yield WrittenPlace(likelihood, source.path, line, cell, shown)


def _owner_pattern(complaint: Complaint, text: str) -> re.Pattern[str]:
    """The flag, function, module, type or program that the name belongs to, or an alias."""
    owner = complaint.owner.rpartition(".")[2] or complaint.program.partition(" ")[0]
    if not owner:
        return re.compile("(?!)")
    escaped = re.escape(owner)
    aliases = set(re.findall(rf"{escaped} as (\w+)", text))
    return re.compile(rf"(?<!\w)(?:{'|'.join([escaped, *aliases])})(?!\w)")


def _in_traceback(path: str, frames: Sequence[TracebackFrame]) -> tuple[int, set[int]]:
    """In how many steps the path agrees with a frame's at best, and the lines of those frames.

    The log may be from another machine, so the paths are compared from their ends.
    """
    own = os.path.abspath(path).split(os.sep)
    lines_by_steps: dict[int, set[int]] = {0: set()}
    for frame in frames:
        logged = re.split(r"[/\\]", frame.path)
        steps = 0
        while steps < min(len(own), len(logged)) and own[-1 - steps] == logged[-1 - steps]:
            steps += 1
        is_a_common_name = logged[-1].startswith("__") or not _INSTALLED.isdisjoint(logged)
        if steps >= (2 if is_a_common_name else 1):
            lines_by_steps.setdefault(steps, set()).add(frame.line)
    best = max(lines_by_steps)
    return best, lines_by_steps[best]

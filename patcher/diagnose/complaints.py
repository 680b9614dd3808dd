"""What a log complains of: a flag, a keyword, a module or an attribute that was not known."""

import re
from typing import NamedTuple

from ahocorasick_rs import AhoCorasick, MatchKind

from patcher.diagnose.log_reading import LogBlock
from patcher.diagnose.logs import LogHit, groups_of, hit_at
from patcher.diagnose.wordings import FLAG, WORDINGS, Subject, Wording

_KEPT = 50  # the latest ones, since a run ends with the error that stopped it
_CONTEXT = 200  # characters before a cue
_TRACEBACK = 20_000  # characters before a complaint
_FRAME = re.compile(r'File "([^"\n]+)", line (\d{1,9})')
_FRAME_LINES = 12  # of code and of carets, below a frame
_EXCEPTION = re.compile(r"(?:Error|Exception): ")
# At the start of the line, or after a logger's prefix.
_PROGRAM = re.compile(
    r"(?:\A|[:\]] |\dZ )(?:\S*/)?(?!\w*(?:[Ee]rror|ERROR|[Ww]arning|WARNING|[Ff]atal|FATAL)\b)"
    r"([A-Za-z_][\w.+-]*(?: [a-z][\w-]*)*): (?:error: (?:argument \S+: )?)?\Z"
)


class TracebackFrame(NamedTuple):
    path: str
    line: int


class Complaint(NamedTuple):
    subject: Subject
    name: str
    owner: str  # the flag of a value, the function of a keyword, or a module or a type; if said
    hit: LogHit
    alone: str  # the line, without the other flags that it complains of
    program: str = ""
    words: tuple[str, ...] = ()  # those of a command line that are at fault
    frames: tuple[TracebackFrame, ...] = ()  # the innermost first


class ComplaintSearch:
    def __init__(self) -> None:
        self._cues = list(WORDINGS)
        self._automaton = AhoCorasick(self._cues, MatchKind.LeftmostLongest)
        self._earlier_text = ""  # a traceback may begin in the block before
        self._by_name: dict[tuple[Subject, str, str], Complaint] = {}

    @property
    def complaints(self) -> list[Complaint]:
        """Each at its first line, in the log's order."""
        return list(self._by_name.values())

    def read(self, block: LogBlock) -> None:
        for wording, start, after in self._candidates(block.text)[-_KEPT:]:
            earlier = self._earlier_text + block.text[max(start - _TRACEBACK, 0) : start]
            frames = _frames(earlier[-_TRACEBACK:])
            for complaint in _complaints(wording, block, start, after):
                key = complaint.subject, complaint.name, complaint.owner
                self._by_name.setdefault(key, complaint._replace(frames=frames))
        for key in list(self._by_name)[:-_KEPT]:
            del self._by_name[key]
        self._earlier_text = block.text[-_TRACEBACK:]

    def _candidates(self, text: str) -> list[tuple[Wording, int, re.Match[str]]]:
        """Without repeats, which have to cost little: a log may consist of them."""
        if not self._automaton.find_matches_as_strings(text):  # three times as fast as indexes
            return []
        distinct: dict[tuple[int, str, str], tuple[Wording, int, re.Match[str]]] = {}
        for index, start, end in self._automaton.find_matches_as_indexes(text):
            for wording in WORDINGS[self._cues[index]]:
                after = wording.after.match(text, end)
                if after:
                    word_before = ""
                    if wording.before:
                        before = text[max(start - _CONTEXT, 0) : start]
                        word_before = before.rstrip().rpartition(" ")[2]
                    distinct.setdefault((index, word_before, after[0]), (wording, start, after))
                    break
        return list(distinct.values())


def _complaints(
    wording: Wording, block: LogBlock, start: int, after: re.Match[str]
) -> list[Complaint]:
    before = re.split(r"[\r\n]", block.text[max(start - _CONTEXT, 0) : start])[-1]
    groups = groups_of(after)
    if wording.before:
        groups |= groups_of(wording.before.search(before))
    hit = hit_at(block, start, after.end(), {})
    program = _PROGRAM.search(before)
    owner = groups.get("maker") or groups.get("owner", "")
    name = groups.get("name", "")
    complaint = Complaint(wording.subject, name, owner, hit, hit.text)
    if wording.subject in ("flag", "value") and program:
        complaint = complaint._replace(program=program[1])

    if "words" in groups:
        head = before + block.text[start : after.start()]
        return _one_for_each_flag(complaint, head, groups["words"].split())
    if not name or owner == "NoneType":  # that name is right, and an earlier step failed
        return []
    if wording.subject == "flag":
        flag = _with_dashes(name)
        return [complaint._replace(name=flag, words=(flag,))]
    if wording.subject == "value":
        return [complaint._replace(words=(owner, name) if owner else (name,))]
    return [complaint]


def _with_dashes(name: str) -> str:
    if name.startswith("-"):
        return name
    return f"-{name}" if len(name) == 1 else f"--{name}"


def _one_for_each_flag(complaint: Complaint, head: str, words: list[str]) -> list[Complaint]:
    """argparse lists all that it has left over: flags, and the words that follow them."""
    by_flag: dict[str, list[str]] = {}
    current: list[str] = []
    for word in words:
        flag = word.partition("=")[0]
        if re.fullmatch(FLAG, flag):
            current = by_flag[flag] = []
        current.append(word)
    if words and not by_flag:
        return [complaint._replace(subject="value", name=words[0], words=(words[0],))]
    complaints = []
    for flag, own in by_flag.items():
        alone = head + " ".join(own)
        complaints.append(complaint._replace(name=flag, alone=alone, words=tuple(own)))
    return complaints


def _frames(text: str) -> tuple[TracebackFrame, ...]:
    """Those of the traceback that the text's last line ends."""
    last_traceback = text.rpartition("Traceback (most recent call last)")[2]
    found = list(_FRAME.finditer(last_traceback))
    if not found:
        return ()
    between = last_traceback[found[-1].end() :].rpartition("\n")[0]
    if between.count("\n") > _FRAME_LINES or _EXCEPTION.search(between):
        return ()  # it ended earlier
    return tuple(TracebackFrame(frame[1], int(frame[2])) for frame in reversed(found))

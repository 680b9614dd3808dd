"""From a log to the recipes that may cure it, best first."""

import re
import shlex
from collections import Counter
from collections.abc import Sequence
from typing import IO, NamedTuple

from patcher.diagnose import logs
from patcher.recipe.catalogue import Entry
from patcher.recipe.model import Signature
from patcher.recipe.resolve import resolve, valid_spelling

_STRENGTHS = ("specific", "general", "hint")


class Match(NamedTuple):
    entry: Entry
    signature: Signature
    hit: logs.Hit
    settings: dict[str, str]  # the parameters that the log reveals
    missing: list[str]  # those that are required, and that it does not

    def command(self, paths: Sequence[str]) -> str:
        settings = {**self.settings, **dict.fromkeys(self.missing, "VALUE")}
        options = [
            word for name, value in settings.items() for word in ("--set", f"{name}={value}")
        ]
        recipe, *paths = (f"./{p}" if p.startswith("-") else p for p in (self.entry.name, *paths))
        return shlex.join(["patcher", "apply", recipe, *options, *(paths or ["PATH"])])

    def ties_with(self, other: "Match") -> bool:
        return pattern_of(self.signature) == pattern_of(other.signature)


class Diagnosis(NamedTuple):
    matches: list[Match]  # one for each recipe
    red_herrings: list[tuple[Signature, logs.Hit]]


def pattern_of(signature: Signature) -> str:
    return signature.pattern or re.escape(signature.line)


def diagnose(log: IO[bytes], entries: Sequence[Entry]) -> Diagnosis:
    users = Counter(pattern_of(s) for entry in entries for s in entry.file.signature)
    labels = _telling_labels(
        [e for e in entries if any(users[pattern_of(s)] > 1 for s in e.file.signature)]
    )
    hits, named = logs.search(log, users, labels)
    matches = []
    red_herrings: dict[int, tuple[Signature, logs.Hit]] = {}
    for entry in entries:
        found = [(s, hits[pattern_of(s)]) for s in entry.file.signature if pattern_of(s) in hits]
        red_herrings |= {hit.line: (s, hit) for s, hit in found if s.strength == "red-herring"}
        if real := [(s, hit) for s, hit in found if s.strength != "red-herring"]:
            best = min(real, key=lambda each: (_STRENGTHS.index(each[0].strength), each[1].line))
            matches.append(_match(entry, *best))
    # Where recipes share a line, a board that the log names settles it.
    boards = [match for match in matches if match.entry.name in map(labels.get, named)]
    matches = [m for m in matches if m in boards or not any(map(m.ties_with, boards))]
    matches.sort(key=lambda match: (_STRENGTHS.index(match.signature.strength), match.hit.line))
    return Diagnosis(matches, [red_herrings[line] for line in sorted(red_herrings)])


def _telling_labels(entries: Sequence[Entry]) -> dict[str, str]:
    """The chip labels that only one of these recipes has, and that recipe's name."""
    pairs = [
        (label.lower(), e.name) for e in entries if e.file.chips for label in e.file.chips.labels
    ]
    counts = Counter(label for label, _ in pairs)
    return {label: name for label, name in pairs if counts[label] == 1}


def _match(entry: Entry, signature: Signature, hit: logs.Hit) -> Match:
    params = resolve(entry, None).params
    spelled = {n: valid_spelling(params[n], text) for n, text in hit.groups.items() if n in params}
    settings = {name: value for name, value in spelled.items() if value}
    missing = [n for n, param in params.items() if param.default is None and n not in settings]
    return Match(entry, signature, hit, settings, missing)

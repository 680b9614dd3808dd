"""The patterns of one ignore file, as gitignore(5) has them. dulwich translates their globs."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

# Spaces at the end count only if escaped. A line that ends with a lone backslash does not match.
_TRIMMED = re.compile(rb"((?:\\.|[^\\])*?) *", re.DOTALL)
_MANY_STARS = re.compile(rb"(?<![^/])\*{3,}(?![^/])")


class _PatternKind(NamedTuple):
    ignores: bool  # False after a `!`
    is_on_path: bool  # and not on the name alone
    needs_folder: bool


class IgnoreFile:
    def __init__(self, data: bytes, *, ignores_case: bool) -> None:
        flags = re.DOTALL | (re.IGNORECASE if ignores_case else 0)
        self._latest_first: list[tuple[_PatternKind, re.Pattern[bytes]]] = []
        # Among neighbours with one verdict the order is free, so those of a kind share a search.
        for _, neighbours in groupby(_patterns(data), key=lambda pattern: pattern[0].ignores):
            by_kind: dict[_PatternKind, list[bytes]] = {}
            for kind, regex in neighbours:
                by_kind.setdefault(kind, []).append(regex)
            for kind, regexes in by_kind.items():
                self._latest_first.append((kind, re.compile(b"|".join(regexes), flags)))
        self._latest_first.reverse()

    def verdict(self, path: bytes, is_folder: bool) -> bool | None:
        """Whether it ignores a path, given from its own folder. None if it has no say."""
        name = path.rpartition(b"/")[2]
        for kind, regex in self._latest_first:
            if is_folder or not kind.needs_folder:
                if regex.fullmatch(path if kind.is_on_path else name):
                    return kind.ignores
        return None


def _patterns(data: bytes) -> Iterator[tuple[_PatternKind, bytes]]:
    from dulwich.wildmatch import MalformedPattern, translate

    for line in data.removeprefix(BOM_UTF8).split(b"\n"):
        trimmed = _TRIMMED.fullmatch(line.removesuffix(b"\r"))
        if not trimmed or not trimmed[1] or line.startswith(b"#"):
            continue
        pattern = trimmed[1]
        glob = pattern.removeprefix(b"!").removesuffix(b"/")
        kind = _PatternKind(not pattern.startswith(b"!"), b"/" in glob, pattern.endswith(b"/"))
        try:
            yield kind, translate(_MANY_STARS.sub(b"**", glob.removeprefix(b"/")))
        except MalformedPattern:  # to git, one that never matches
            continue

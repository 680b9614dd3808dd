"""The patterns of one ignore file, as gitignore(5) has them. dulwich translates their globs."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from patcher.batch.git.sieve import sieve_for

# Spaces at the end count only if escaped. A line that ends with a lone backslash does not match.
_TRIMMED = re.compile(rb"((?:\\.|[^\\])*?) *", re.DOTALL)
_MANY_STARS = re.compile(rb"(?<![^/])\*{3,}(?![^/])")
_WILDCARD = re.compile(rb"[*?\[\\]")


class _PatternKind(NamedTuple):
    ignores: bool  # False after a `!`
    is_on_path: bool  # and not on the name alone
    needs_folder: bool


class _Globs:
    """Most are a plain name or like `*.o`, and are not worth compiling a regex."""

    def __init__(self, globs: Sequence[bytes], *, is_on_path: bool, ignores_case: bool) -> None:
        self._ignores_case = ignores_case
        self._names = set()
        self._others = []
        endings = []
        for glob in globs:
            if not _WILDCARD.search(glob):
                self._names.add(self._folded(glob))
            elif glob.startswith(b"*") and not is_on_path and not _WILDCARD.search(glob, 1):
                endings.append(self._folded(glob[1:]))
            else:
                self._others.append(glob)
        self._endings = tuple(endings)
        self._other_starts = tuple(self._folded(_fixed_start(glob)) for glob in self._others)

    def _folded(self, text: bytes) -> bytes:
        return text.lower() if self._ignores_case else text

    @cached_property
    def _any_other(self) -> re.Pattern[bytes]:
        from dulwich.wildmatch import MalformedPattern, translate

        regexes = []
        for glob in self._others:
            with suppress(MalformedPattern):  # to git, one that never matches
                regexes.append(translate(_MANY_STARS.sub(b"**", glob)))
        flags = re.DOTALL | (re.IGNORECASE if self._ignores_case else 0)
        return re.compile(b"|".join(regexes) or b"(?!)", flags)

    def match(self, text: bytes) -> bool:
        folded = text.lower() if self._ignores_case else text
        if folded in self._names or folded.endswith(self._endings):
            return True
        return folded.startswith(self._other_starts) and bool(self._any_other.fullmatch(text))


class IgnoreFile:
    def __init__(self, data: bytes, *, ignores_case: bool) -> None:
        self._ignores_case = ignores_case
        self._patterns = list(_patterns(data))
        self.sieve = sieve_for(glob for _, glob in self._patterns)

    @cached_property
    def _latest_first(self) -> list[tuple[_PatternKind, _Globs]]:
        searches = []
        # Among neighbours with one verdict the order is free, so those of a kind share a search.
        for _, neighbours in groupby(self._patterns, key=lambda pattern: pattern[0].ignores):
            by_kind: dict[_PatternKind, list[bytes]] = {}
            for kind, glob in neighbours:
                by_kind.setdefault(kind, []).append(glob)
            for kind, globs in by_kind.items():
                search = _Globs(globs, is_on_path=kind.is_on_path, ignores_case=self._ignores_case)
                searches.append((kind, search))
        return searches[::-1]

    def verdict(self, path: bytes, is_folder: bool) -> bool | None:
        """Whether it ignores a path, given from its own folder. None if it has no say."""
        name = path.rpartition(b"/")[2]
        for kind, globs in self._latest_first:
            if is_folder or not kind.needs_folder:
                if globs.match(path if kind.is_on_path else name):
                    return kind.ignores
        return None


def _patterns(data: bytes) -> Iterator[tuple[_PatternKind, bytes]]:
    for line in data.removeprefix(BOM_UTF8).split(b"\n"):
        if line.startswith(b"#"):
            continue
        pattern = _trimmed(line.removesuffix(b"\r"))
        if not pattern:
            continue
        glob = pattern.removeprefix(b"!").removesuffix(b"/")
        kind = _PatternKind(not pattern.startswith(b"!"), b"/" in glob, pattern.endswith(b"/"))
        yield kind, glob.removeprefix(b"/")


def _trimmed(line: bytes) -> bytes:
    if b"\\" not in line:
        return line.rstrip(b" ")
    trimmed = _TRIMMED.fullmatch(line)
    return trimmed[1] if trimmed else b""


def _fixed_start(glob: bytes) -> bytes:
    return _WILDCARD.split(glob, maxsplit=1)[0]

"""A quick test for all the patterns that hold in a folder, as most paths match none of them."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import NamedTuple

_PLAIN_BRACKETS = re.compile(rb"\[[\w.-]+\]")
_WILDCARD = re.compile(rb"[*?]")
_WILDCARD_OR_SLASH = re.compile(rb"[*?/]")


class Sieve(NamedTuple):
    """For each glob, something that all its matches have, in lower case."""

    names: frozenset[bytes] = frozenset()
    starts: tuple[bytes, ...] = ()  # of names
    ends: tuple[bytes, ...] = ()
    parts: tuple[bytes, ...] = ()  # of paths

    def may_match(self, path: bytes) -> bool:
        """A yes may be false. A no never is."""
        path = path.lower()
        name = path.rpartition(b"/")[2]
        if name in self.names or name.startswith(self.starts) or name.endswith(self.ends):
            return True
        for part in self.parts:
            if part in path:
                return True
        return False

    def joined_with(self, other: Sieve) -> Sieve:
        return Sieve(
            self.names | other.names,
            tuple({*self.starts, *other.starts}),
            tuple({*self.ends, *other.ends}),
            tuple({*self.parts, *other.parts}),
        )


def sieve_for(globs: Iterable[bytes]) -> Sieve:
    names, starts, ends, parts = set(), set(), set(), set()
    for written in globs:
        glob = _PLAIN_BRACKETS.sub(b"?", written.lower())
        fixed = _WILDCARD.split(glob.rpartition(b"/")[2])
        if b"[" in glob or b"\\" in glob:
            parts.add(b"")  # every path has this
        elif len(fixed) == 1:
            names.add(fixed[0])
        elif len(fixed[0]) > len(fixed[-1]):
            starts.add(fixed[0])
        elif fixed[-1]:
            ends.add(fixed[-1])
        else:
            parts.add(max(_WILDCARD_OR_SLASH.split(glob), key=len))
    return Sieve(frozenset(names), tuple(starts), tuple(ends), tuple(parts))

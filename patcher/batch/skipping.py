"""Which scripts of a folder need not be parsed, going by their bytes and by what they source."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from patcher.batch import files
from patcher.errors import PatcherError
from patcher.languages.shell.sourced_files import Guess, sourced_files
from patcher.rules.index import Needles
from patcher.text.documents import is_utf_16

# Below this many, scripts that call the tool with plain values are parsed, to be called right.
PLAIN_SCRIPTS = 100
_FOLDERS_UP = 3


class Glance(NamedTuple):
    """What a script's own bytes say."""

    path: str
    bits: int
    sourced: list[Guess]
    is_wanted: bool
    is_plain: bool  # it calls the tool, with no fault and only values that are written out


class Sieve:
    """A script is skipped only if it and all that it may source lack what the rules need."""

    def __init__(self, needles: Needles, *, strict: bool) -> None:
        self._needles, self._strict = needles, strict
        self._wanted: set[str] = set()
        self._plain: list[str] = []
        # Sourced files are known by base name, since their folders are often worked out.
        self._bits: dict[str, int] = {}
        self._sourced_by_name: dict[str, set[str]] = {}
        self._sourcing: dict[str, tuple[int, set[str]]] = {}
        self._looked_up: set[str] = set()

    def glance_at(self, paths: Sequence[str]) -> list[Glance]:
        """At the scripts that have anything to note. It changes nothing, so a worker can do it."""
        needles, glances = self._needles, []
        for path in paths:
            try:
                data = files.read_bytes(path) or b""
            except PatcherError:  # it is reported when the file is read again
                glances.append(Glance(path, 0, [], True, False))
                continue
            bits = needles.bits_of(data)
            sourced = [] if path.endswith(".py") else list(sourced_files(data))
            is_wanted = (bits and needles.suffice(bits)) or is_utf_16(data)
            calls = not is_wanted and needles.names_tool(bits)
            is_plain = calls and not self._strict and needles.values_are_plain(data)
            if bits or sourced or is_wanted:
                glances.append(
                    Glance(path, bits, sourced, is_wanted or calls != is_plain, is_plain)
                )
        return glances

    def add(self, glance: Glance) -> None:
        bits, names = self._note(glance, glance.path)
        if glance.is_wanted or (bits != glance.bits and self._needles.suffice(bits)):
            self._wanted.add(glance.path)
        elif glance.is_plain:
            self._plain.append(glance.path)
        if names:
            self._sourcing[glance.path] = bits, names

    def wanted(self) -> set[str]:
        self._spread_bits()
        for path, (bits, names) in self._sourcing.items():
            for name in names:
                bits |= self._bits.get(name, 0)
            if self._needles.suffice(bits):
                self._wanted.add(path)
        return self._wanted.union(self._plain if len(self._plain) < PLAIN_SCRIPTS else ())

    def _spread_bits(self) -> None:
        """Give each file the bits of all that it sources, however indirectly."""
        users: dict[str, list[str]] = {}
        for name, sourced in self._sourced_by_name.items():
            for each in sourced:
                users.setdefault(each, []).append(name)
        waiting = [name for name in users if name in self._bits]
        while waiting:
            bits = self._bits[name := waiting.pop()]
            for user in users.get(name, ()):
                if bits & ~self._bits.get(user, 0):
                    self._bits[user] = self._bits.get(user, 0) | bits
                    waiting.append(user)

    def _note(self, glance: Glance, script: str) -> tuple[int, set[str]]:
        path, bits, names = glance.path, glance.bits, set()
        for guess in glance.sourced:
            if guess.path:
                names.add(os.path.basename(guess.path))
                self._look_up(guess, path, script)
            else:
                bits = -1
        if bits or names:
            name = os.path.basename(path)
            self._bits[name] = self._bits.get(name, 0) | bits
            if names:
                self._sourced_by_name.setdefault(name, set()).update(names)
        return bits, names

    def _look_up(self, guess: Guess, path: str, script: str) -> None:
        """Note the files that a guess may name, which need not be in the folder."""
        here = os.path.dirname(path)
        above = [os.path.join(here, "../" * up) for up in range(1, _FOLDERS_UP)]
        for folder in {here, os.path.dirname(script), "", *(above if guess.is_computed else ())}:
            candidate = os.path.normpath(os.path.join(folder, guess.path))
            if candidate not in self._looked_up:
                self._looked_up.add(candidate)
                for glance in self.glance_at([candidate]):
                    self._note(glance, script)

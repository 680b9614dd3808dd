"""Which scripts of a folder need not be parsed, going by their bytes and by what they source."""

import os
import re
from collections.abc import Iterator

from patcher import files
from patcher.documents import is_utf_16
from patcher.errors import PatcherError
from patcher.needles import Needles

# Below this many, scripts that call the tool with plain values are parsed, to be called right.
PLAIN_SCRIPTS = 100
_WORD = rb"""[ \t]+((?:\$\((?:[^()\n]|\([^()\n]*\))*+\)|`[^`\n]*`|"|[^\s;&|()"`])+)"""
# Two patterns, as one that begins with fixed text is found many times faster.
_SOURCES = (
    re.compile(rb"source(?<![\w./$-]source)" + _WORD),
    re.compile(rb"""\.(?<![^\s;&|({"'\xbf]\.)(?=[ \t])""" + _WORD),
)
_EXPANSION = re.compile(r"(?s).*(?:\$\w+|[})`])")
_VARIABLE = re.compile(r"\$\{?(\w+)")
_FOLDERS_UP = 3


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
        self._looked_up: dict[str, bool] = {}

    def add(self, path: str, data: bytes) -> None:
        bits, names = self._note(path, data, path)
        if self._needles.suffice(bits) or is_utf_16(data):
            self._wanted.add(path)
        elif self._needles.names_tool(bits):
            if not self._strict and self._needles.values_are_plain(data):
                self._plain.append(path)
            else:
                self._wanted.add(path)
        if names:
            self._sourcing[path] = bits, names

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

    def _note(self, path: str, data: bytes, script: str) -> tuple[int, set[str]]:
        bits, names = self._needles.bits_of(data), set()
        for word in () if path.endswith(".py") else _sourced_words(data):
            tail = _EXPANSION.sub("", word, count=1) if "$" in word or "`" in word else word
            names.add(os.path.basename(tail))
            if not self._look_up(tail, tail != word, path, script) and _is_assigned(word, data):
                bits = -1  # only the analysis can tell which file this is
        if bits or names:
            name = os.path.basename(path)
            self._bits[name] = self._bits.get(name, 0) | bits
            if names:
                self._sourced_by_name.setdefault(name, set()).update(names)
        return bits, names

    def _look_up(self, tail: str, is_computed: bool, path: str, script: str) -> bool:
        """Note the files that a word may name, which need not be in the folder. False if none."""
        if is_computed and not tail.startswith("/"):
            return False
        tail = tail.lstrip("/") if is_computed else tail
        folders = {os.path.dirname(path), os.path.dirname(script), ""}
        above = (os.path.join(os.path.dirname(path), "../" * up) for up in range(1, _FOLDERS_UP))
        found = False
        for folder in (*folders, *(above if is_computed else ())):
            candidate = os.path.normpath(os.path.join(folder, tail))
            if candidate not in self._looked_up:
                self._looked_up[candidate] = True
                try:
                    data = files.read_bytes(candidate)
                except PatcherError:
                    data = None
                self._looked_up[candidate] = data is not None
                self._note(candidate, data or b"", script)
            found |= self._looked_up[candidate]
        return found


def _sourced_words(data: bytes) -> Iterator[str]:
    for pattern in _SOURCES:
        for found in pattern.finditer(data):
            line = data[max(found.start() - 200, 0) : found.start()].rpartition(b"\n")[2]
            if not line.lstrip().startswith(b"#") and b"\0" not in found[1]:
                yield os.fsdecode(found[1].translate(None, b"\"'"))


def _is_assigned(word: str, data: bytes) -> bool:
    """Whether the script itself gives a value to a variable in the word."""
    return any(
        name.isdigit() or os.fsencode(name + sign) in data
        for name in _VARIABLE.findall(word)
        for sign in ("=", ":=", ":-", " in ")
    )

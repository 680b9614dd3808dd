"""The scripts and modules that a file's text names. An answer may be a false yes."""

import os
import re
from typing import NamedTuple

from patcher.languages.python_ast.scopes import dotted_name

# Each pattern begins with fixed text, as such a one is found many times faster.
_EXTENSION = re.compile(rb"\.(?:[sS][hH]|[pP][yY]|bash)(?![\w-])")
_NAME_BEFORE = re.compile(rb"[\w.+\x80-\xff-]*\Z")
_WITHOUT_EXTENSION = re.compile(rb"""/([\w-]+)\\?["']?(?:[ \t,]|\r?\n|\Z)""")
_AFTER_INTERPRETER = rb"(?:sh|python[0-9.]*) +([\w-]+)[ \t]"
_RUN_AS_MODULE = re.compile(rb"""-m(?<![\w-]-m)["', ]+([\w.]+)""")
_IMPORTED = re.compile(rb"import[ \t]*(\([^()]*\)|[ \t](?:[\w.,* \t]|\\\r?\n)*)")
_FROM = re.compile(rb"\bfrom[ \t]+([\w.]+)[ \t]+\Z")
_ADDED_TO_PATH = re.compile(rb"path\.(?:append|insert)\((.*)")
_PUNCTUATION = rb"""!"#$%&'()*,/:;<=>?@[\]^`{|}~"""
_ONLY_NAMES = bytes.maketrans(_PUNCTUATION, b" " * len(_PUNCTUATION))
_LONGEST_NAME = 120
_ENDS_AN_EXPANSION = (b"$", b"}", b")", b'"', b"'", b"%")


class ScriptNames(NamedTuple):
    whole: set[str]
    endings: set[str]  # of names that are put together, as in `convert_$model.py`
    modules: set[str]  # after `-m`


def script_names(data: bytes) -> ScriptNames:
    names = ScriptNames(set(), set(), set())
    for found in _EXTENSION.finditer(data):
        before = data[max(found.start() - _LONGEST_NAME, 0) : found.start()]
        stem = _stem_in(before)
        names.whole.add(os.fsdecode(stem + found[0]))
        sign = before[: len(before) - len(stem)][-1:]
        is_only_quoted = bool(stem) and sign in (b'"', b"'")
        if sign in _ENDS_AN_EXPANSION and not is_only_quoted:
            names.endings.add(os.fsdecode(found[0]))
    names.whole.update(map(os.fsdecode, _WITHOUT_EXTENSION.findall(data)))
    if b"sh " in data or b"python" in data:
        names.whole.update(map(os.fsdecode, re.findall(_AFTER_INTERPRETER, data)))
    names.modules.update(map(os.fsdecode, _RUN_AS_MODULE.findall(data)))
    return names


def _stem_in(before: bytes) -> bytes:
    last_word = before.rpartition(b" ")[2].rpartition(b"/")[2]
    stem = _NAME_BEFORE.search(last_word)
    return stem[0] if stem else b""


def words_in(data: bytes) -> set[str]:
    """Those that may be the names of folders."""
    return set(os.fsdecode(data.translate(_ONLY_NAMES)).split())


def pieces_of(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]+|\d+", text)


def imported_names(data: bytes) -> set[str]:
    """In full, as `.kit.part` for `from .kit import part`."""
    names = set()
    for found in _IMPORTED.finditer(data):
        line = data[max(found.start() - 2 * _LONGEST_NAME, 0) : found.start()].rpartition(b"\n")[2]
        source = _FROM.search(line)
        module = os.fsdecode(source[1]) if source else ""
        for item in re.sub(rb"#.*|\\n", b"", found[1]).split(b","):
            name = re.search(rb"[\w.*]+", item)
            if name:
                names.add(dotted_name(module, os.fsdecode(name[0])))
    return names


def added_to_path(data: bytes) -> list[str]:
    """The folders that `sys.path` is given, as far as they are written out."""
    folders = []
    for arguments in _ADDED_TO_PATH.findall(data):
        steps = re.findall(rb"""["']([^"']+)["']""", arguments)
        if steps:
            folders.append("/".join(os.fsdecode(step).strip("/") for step in steps))
    return folders

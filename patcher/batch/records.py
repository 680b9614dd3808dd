"""The file that records one run for undo. docs/command-line.md gives the format."""

import hashlib
import json
import os
import re
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from patcher.batch.results import FileResult
from patcher.errors import PatcherError

# Releases from before `checksum` pass over that key, so it did not need a new version.
FORMAT = 1
_HEAD_TYPES = {"version": int, "folder": str, "recipe": str, "time": float, "files": list}
_ENTRY_TYPES = {"path": str, "size": int, "written": str}
_FOLDER = re.compile(rb'"folder": *("(?:[^"\\]|\\.)*")')
_YEAR_10000 = 253_402_300_800


class RecordedFile(NamedTuple):
    path: str  # from the run's folder
    old: bytes
    written: str  # the SHA-256 of the new contents


class RecordedRun(NamedTuple):
    record: Path
    recipe: str
    time: float
    entries: list[RecordedFile]


def digest(*parts: bytes) -> str:
    hashed = hashlib.sha256()
    for part in parts:
        hashed.update(part)
    return hashed.hexdigest()


def encoded(results: Sequence[FileResult], recipe: str) -> list[bytes]:
    """The record of a run from the current folder, in parts."""
    contents = [result.old for result in results]
    entries = []
    for result, old in zip(results, contents, strict=True):
        entries.append({"path": result.path, "size": len(old), "written": digest(result.new)})
    head = {"version": FORMAT, "folder": os.getcwd(), "recipe": recipe, "time": time.time()}
    head |= {"files": entries, "checksum": _checksum(entries, *contents)}
    return [json.dumps(head).encode() + b"\n", *contents]


def _checksum(entries: object, *contents: bytes) -> str:
    return digest(json.dumps(entries).encode(), *contents)


def folder_of(record: Path) -> str | None:
    """Where the run was made, which even a damaged record mostly tells. None if it does not."""
    try:
        with record.open("rb") as file:
            found = _FOLDER.search(file.readline())
        return str(json.loads(found[1])) if found else None
    except (OSError, ValueError):
        return None


def load(record: Path) -> RecordedRun:
    """All of it is checked, so that nothing is restored from one that is damaged anywhere."""
    try:
        line, _, contents = record.read_bytes().partition(b"\n")
        head = json.loads(line)
        if head["version"] > FORMAT:
            raise PatcherError("a newer patcher wrote this run. Undo it with that.", str(record))
        if "checksum" in head and head.pop("checksum") != _checksum(head["files"], contents):
            raise ValueError("its checksum does not fit")
        _check_fields(head, _HEAD_TYPES)
        if head["version"] != FORMAT or not 0 <= head["time"] < _YEAR_10000:
            raise ValueError("its version or time is impossible")
        entries = list(_entries(head["files"], contents))
    except (OSError, ValueError, LookupError, TypeError, RecursionError) as error:
        text = f"this record of a run is damaged ({error}), so nothing is restored from it."
        raise PatcherError(f"{text} Move it away to reach older ones.", str(record)) from None
    return RecordedRun(record, head["recipe"], head["time"], entries)


def _entries(listed: list[Any], contents: bytes) -> Iterator[RecordedFile]:
    start = 0
    for entry in listed:
        _check_fields(entry, _ENTRY_TYPES)
        if entry["size"] < 0 or not entry["path"]:
            raise ValueError("a size or a path is impossible")
        end = start + entry["size"]
        yield RecordedFile(entry["path"], contents[start:end], entry["written"])
        start = end
    if start != len(contents):
        raise ValueError("its length is wrong")


def _check_fields(table: Any, types: dict[str, type]) -> None:
    if not isinstance(table, dict) or table.keys() != types.keys():
        raise ValueError("a field is missing or unknown")
    for name, value in table.items():
        allowed = (int, float) if types[name] is float else (types[name],)
        if type(value) not in allowed or (isinstance(value, str) and b"\0" in os.fsencode(value)):
            raise ValueError(f"{name!r} has a wrong value")

"""Where things are, as SARIF says it: files as URIs, and edits as regions and replacements."""

import os
import re
from base64 import b64encode
from bisect import bisect_left
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

from patcher.batch.results import FileResult
from patcher.text.changes import Change
from patcher.text.file_kinds import STDIN
from patcher.text.source import BOM, Source

Json = dict[str, Any]

COLUMN_KIND = "utf16CodeUnits"  # as editors count, so it also suits those that do not ask
_BASE = "%SRCROOT%"
_TWO_UNITS = re.compile("[\U00010000-\U0010ffff]")
_RAW_BYTE = re.compile("[\ud800-\udfff]")


def base_uris() -> Json:
    return {_BASE: {"uri": Path.cwd().as_uri().removesuffix("/") + "/"}}


def artifact_location(path: str) -> Json:
    if path == STDIN:
        return {"index": 0}  # it has no URI, and is the run's only listed artifact
    relative = os.path.relpath(path)
    if relative.split(os.sep)[0] == os.pardir:  # consumers are told to reject `..`
        return {"uri": Path(os.path.abspath(path)).as_uri()}
    return {"uri": quote(os.fsencode(relative)), "uriBaseId": _BASE}


def location(path: str, region: Json | None) -> Json:
    physical = {"artifactLocation": artifact_location(path)}
    if region:
        physical["region"] = region
    return {"physicalLocation": physical}


class PlacedEdit(NamedTuple):
    edit: Change
    region: Json  # to show
    replacement: Json  # to apply


def placed_edits(result: FileResult) -> Iterator[PlacedEdit]:
    if _is_plain_utf_8(result):
        return _by_columns(result)
    return _by_bytes(result)


def _is_plain_utf_8(result: FileResult) -> bool:
    """Whether a consumer that counts characters comes to the same bytes as we do."""
    if result.encoding != "utf-8" or _RAW_BYTE.search(result.text):
        return False
    for change in result.changes:
        takes_in_the_mark = change.start == 0 and result.text.startswith(BOM)
        if takes_in_the_mark or _RAW_BYTE.search(change.text):
            return False
    return True


def _by_columns(result: FileResult) -> Iterator[PlacedEdit]:
    source = Source(result.path, result.text)
    wide = [found.start() for found in _TWO_UNITS.finditer(result.text)]
    for edit in result.edits:
        start_line, start_column = _position(source, wide, edit.start)
        end_line, end_column = _position(source, wide, edit.end)
        region = {
            "startLine": start_line,
            "startColumn": start_column,
            "endLine": end_line,
            "endColumn": end_column,
        }
        replacement = {"deletedRegion": region, "insertedContent": {"text": edit.text}}
        yield PlacedEdit(edit, region, replacement)


def _position(source: Source, wide: list[int], offset: int) -> tuple[int, int]:
    """A line and a column. `wide` has the offsets of the characters that take two columns."""
    on_its_line = offset
    if offset == len(source.text) and source.text.endswith("\n"):
        on_its_line -= 1  # SARIF knows no empty line after the last
    start = source.line_start(on_its_line)
    extra = bisect_left(wide, offset) - bisect_left(wide, start)
    return source.line(on_its_line), offset - start + extra + 1


def _by_bytes(result: FileResult) -> Iterator[PlacedEdit]:
    """Columns would depend on the encoding that a consumer guesses, so there are none."""
    source = Source(result.path, result.text)
    position = 0
    byte_offset = 0
    for edit in result.edits:
        byte_offset += len(result.encode(result.text[position : edit.start]))
        position = edit.start
        old = result.encode(result.text[edit.start : edit.end])
        replacement = {
            "deletedRegion": {"byteOffset": byte_offset, "byteLength": len(old)},
            "insertedContent": {"binary": b64encode(result.encode(edit.text)).decode()},
        }
        first = min(edit.start, max(len(result.text) - 1, 0))
        last = max(first, edit.end - 1)
        region = {"startLine": source.line(first), "endLine": source.line(last)}
        yield PlacedEdit(edit, region, replacement)

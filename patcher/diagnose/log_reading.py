"""Reading a log of any size as text, a block at a time."""

import gzip
import io
import re
import zlib
from collections.abc import Iterator
from typing import IO, NamedTuple

from patcher.errors import PatcherError

BLOCK = 1 << 20
_OVERLAP = 4096  # of a line too long for a block, what the next block sees again
_COLOUR = re.compile(r"\x1b\[[0-9;?]*[ -/]*[@-~]")
_GZIP = b"\x1f\x8b"
_OTHER_PACKERS = {
    "xz": rb"\xfd7zXZ\0",
    "bzip2": rb"BZh\d1AY&SY",
    "zstd": rb"\x28\xb5\x2f\xfd",
    "zip": rb"PK\x03\x04",
}


class LogBlock(NamedTuple):
    first_line: int
    text: str  # whole lines, without colour codes

    def line(self, offset: int) -> int:
        return self.first_line + self.text.count("\n", 0, offset)


def blocks(stream: IO[bytes], path: str) -> Iterator[LogBlock]:
    try:
        yield from _blocks(_as_text(_unpacked(stream, path)))
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        problem = "is cut off" if isinstance(error, EOFError) else "is damaged"
        cure = "Copy it again, or try what is left: gzip -dc LOG | patcher diagnose -"
        raise PatcherError(f"this gzipped log {problem}. {cure}", path) from None


def _unpacked(stream: IO[bytes], path: str) -> io.BufferedReader:
    reader = io.BufferedReader(stream)  # type: ignore[type-var]
    head = reader.peek()
    if head.startswith(_GZIP):
        return io.BufferedReader(gzip.GzipFile(fileobj=reader))
    for packer, mark in _OTHER_PACKERS.items():
        if re.match(mark, head):
            text = f"this log is packed with {packer}, and only gzip is read. Unpack it first."
            raise PatcherError(text, path)
    return reader  # type: ignore[return-value]


def _as_text(reader: io.BufferedReader) -> IO[str]:
    # PowerShell's `>` writes UTF-16. In any other encoding, the ASCII that patterns match is ASCII.
    encoding = "utf-16" if reader.peek(2)[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"
    return io.TextIOWrapper(reader, encoding, errors="replace", newline="\n")


def _blocks(text: IO[str]) -> Iterator[LogBlock]:
    first_line = 1
    rest = ""
    while read := text.read(BLOCK):
        block = rest + read
        is_the_last = len(read) < BLOCK
        lines_end = len(block) if is_the_last else block.rfind("\n") + 1
        rest = block[lines_end:][-_OVERLAP:]
        if len(block) - lines_end <= _OVERLAP:
            block = block[:lines_end]
        yield LogBlock(first_line, _without_colour(block))
        first_line += block.count("\n")
    yield LogBlock(first_line, _without_colour(rest))


def _without_colour(text: str) -> str:
    return _COLOUR.sub("", text) if "\x1b" in text else text

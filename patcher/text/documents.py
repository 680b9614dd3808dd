"""The way between a file's bytes and its text.

Bytes that are not UTF-8 are carried through as surrogates, so no encoding is ever guessed, and a
comment in GBK is written back as it was read.
"""

from collections.abc import Callable, Sequence
from io import BytesIO
from tokenize import detect_encoding
from typing import NamedTuple

from patcher.errors import PatcherError
from patcher.text.file_kinds import Language, has_lone_returns, is_utf_16, language_of
from patcher.text.source import Source

# Gives a file's real path from the current folder, and its bytes; None if it is not there.
Reader = Callable[[str], tuple[str, bytes] | None]


class Document(NamedTuple):
    source: Source
    data: bytes
    language: Language
    encoding: str = "utf-8"

    def encode(self, text: str) -> bytes:
        return text.encode(self.encoding, "surrogateescape")


def decode(path: str, data: bytes, text_globs: Sequence[str] = ()) -> Document:
    _check_is_text(path, data)
    language = language_of(path, data, text_globs)
    encoding = "utf-8"
    if language == "python":
        encoding = _declared_encoding(path, data)
    elif has_lone_returns(data):
        raise PatcherError("its lines end in a lone CR, so it is one line. Save it with LF.", path)

    source = Source(path, data.decode(encoding, "surrogateescape"))
    document = Document(source, data, language, encoding)
    if encoding != "utf-8" and document.encode(source.text) != data:
        problem = f"{encoding} would not keep this file's bytes. Save it as UTF-8."
        raise PatcherError(problem, path, 1)
    return document


def _check_is_text(path: str, data: bytes) -> None:
    if is_utf_16(data):
        problem = "this file is UTF-16, which its tools cannot read. Save it as UTF-8."
        raise PatcherError(problem, path)
    if b"\0" in data:
        line = data.count(b"\n", 0, data.index(b"\0")) + 1
        raise PatcherError("this is a binary file (it has NUL bytes). Name a script.", path, line)


def _declared_encoding(path: str, data: bytes) -> str:
    try:
        encoding = detect_encoding(BytesIO(data).readline)[0]
        data.decode(encoding)
    except (SyntaxError, LookupError, UnicodeError) as error:
        start = error.start if isinstance(error, UnicodeDecodeError) else 0
        raise PatcherError(
            f"Python cannot decode this file ({error}). Save it as UTF-8, or declare its encoding.",
            path,
            data.count(b"\n", 0, start) + 1,
        ) from None
    # The byte-order mark stays in the text, so that it is written back.
    return "utf-8" if encoding == "utf-8-sig" else encoding

"""What kind of file a name and its bytes make, and the way between those bytes and text."""

import os
import re
from collections.abc import Iterable, Sequence
from fnmatch import translate
from functools import cache
from typing import Literal, NamedTuple

from patcher.errors import PatcherError
from patcher.text.source import Source

Language = Literal["shell", "python", "text"]
STDIN = "-"
_EXTENSIONS: dict[str, Language] = {".sh": "shell", ".bash": "shell", ".py": "python"}
# Shell code often has these too, but too often not to be picked from a folder by them.
_SHELL_IF_NAMED = ("", ".env", ".conf", ".cfg", ".rc", ".inc", ".in", ".ksh", ".sbatch", ".slurm")
_SHEBANG = re.compile(rb"(?:\xef\xbb\xbf)?#![^\n]*?\b(?:(python)[0-9.]*|(?:ba|da|k|a)?sh)(?!\S)")
_PYTHON_START = re.compile(
    rb"(?:\xef\xbb\xbf)?(?:\s|#.*)*+(?:import \w|from [\w.]+ import |r?\"\"\"|r?''')"
)
_UTF_16 = re.compile(rb"\xff\xfe|\xfe\xff|(?:[^\0]\0){4}|(?:\0[^\0]){4}")


def extension(path: str) -> str:
    return os.path.splitext(path)[1].lower()


def script_language(path: str, head: bytes = b"") -> Language | None:
    """By the extension, or else by the #! line."""
    if language := _EXTENSIONS.get(extension(path)):
        return language
    found = _SHEBANG.match(head)
    return ("python" if found[1] else "shell") if found else None


def is_utf_16(data: bytes) -> bool:
    return bool(_UTF_16.match(data))


def matches_glob(path: str, globs: Sequence[str]) -> bool:
    names, paths = _glob_patterns(tuple(globs))
    return bool(names.match(path.rpartition(os.sep)[2]) or paths.match("/" + path))


@cache
def _glob_patterns(globs: tuple[str, ...]) -> tuple[re.Pattern[str], re.Pattern[str]]:
    """One for the globs of a name, and one for those that have a folder."""

    def any_of(chosen: Iterable[str]) -> re.Pattern[str]:
        return re.compile("|".join(map(translate, chosen)) or "(?!)", re.IGNORECASE)

    return any_of(g for g in globs if "/" not in g), any_of(f"*/{g}" for g in globs if "/" in g)


class Document(NamedTuple):
    source: Source
    data: bytes
    language: Language
    encoding: str = "utf-8"

    def encode(self, text: str) -> bytes:
        return text.encode(self.encoding, "surrogateescape")


def decode(path: str, data: bytes, text_globs: Sequence[str] = ()) -> Document:
    """Bytes that are not UTF-8 are carried through unchanged, so no encoding is ever guessed."""
    if is_utf_16(data):
        raise PatcherError(
            "this file is UTF-16, which its tools cannot read. Save it as UTF-8.", path
        )
    if b"\0" in data:
        line = data.count(b"\n", 0, data.index(b"\0")) + 1
        raise PatcherError("this is a binary file (it has NUL bytes). Name a script.", path, line)
    language = script_language(path, data)
    if not language and path == STDIN and _looks_like_python(data):
        language = "python"
    if not language:
        is_shell = extension(path) in _SHELL_IF_NAMED and not matches_glob(path, text_globs)
        language = "shell" if is_shell else "text"
    if language != "python" and b"\n" not in data and b"\r" in data.rstrip():
        raise PatcherError("its lines end in a lone CR, so it is one line. Save it with LF.", path)
    encoding = _declared_encoding(path, data) if language == "python" else "utf-8"
    document = Document(
        Source(path, data.decode(encoding, "surrogateescape")), data, language, encoding
    )
    if encoding != "utf-8" and document.encode(document.source.text) != data:
        raise PatcherError(
            f"{encoding} would not keep this file's bytes. Save it as UTF-8.", path, 1
        )
    return document


def _looks_like_python(data: bytes) -> bool:
    """A piped script has no name. It is Python if it begins with an import or a docstring."""
    return bool(_PYTHON_START.match(data))


def _declared_encoding(path: str, data: bytes) -> str:
    from io import BytesIO
    from tokenize import detect_encoding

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

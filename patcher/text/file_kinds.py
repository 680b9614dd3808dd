"""What kind of file a name and its first bytes make."""

import os
import re
from collections.abc import Iterable, Sequence
from fnmatch import translate
from functools import cache
from typing import Literal

Language = Literal[
    "shell",
    "python",
    "notebook",
    "markdown",
    "dockerfile",
    "makefile",
    "yaml",
    "requirements",
    "text",
]
STDIN = "-"
_EXTENSIONS: dict[str, Language] = {".sh": "shell", ".bash": "shell", ".py": "python"}
_HOST_EXTENSIONS: dict[str, Language] = {
    ".ipynb": "notebook",
    ".md": "markdown",
    ".markdown": "markdown",
    ".mdx": "markdown",
    ".dockerfile": "dockerfile",
    ".containerfile": "dockerfile",
    ".mk": "makefile",
    ".mak": "makefile",
    ".make": "makefile",
    ".yaml": "yaml",
    ".yml": "yaml",
}
_HOST_NAME = re.compile(
    r"(?:(?P<dockerfile>dockerfile|containerfile)|(?:gnu)?makefile)(?:[-_.].*)?", re.IGNORECASE
)
_REQUIREMENTS = re.compile(r"(?i)(?:requirements[^/]*|(?:\A|/)requirements/[^/]+)\.(?:txt|in)\Z")
_LISTS = (".txt", ".in")
REQUIREMENTS_COMMAND = "pip install"  # whose arguments such a file holds, without naming it
# After such a name, these say that the file is about it.
_NO_HOST = (".dockerignore", ".html", ".json", ".rst", ".toml", ".txt")
_RECORDS = (".diff", ".patch", ".rej", ".orig", ".log")
_CHANGELOG = re.compile(r"(?i)(?:change_?log|changes|history|news|release[-_ ]?notes?)(?:[-_.]|\Z)")
ConfigFormat = Literal["yaml", "json", "toml", "ini"]
CONFIG_EXTENSIONS: dict[str, ConfigFormat] = {
    ".yaml": "yaml",
    ".yml": "yaml",
    ".json": "json",
    ".jsonc": "json",
    ".toml": "toml",
    ".ini": "ini",
    ".cfg": "ini",
}
# Shell code often has these too, but too often not to be picked from a folder by them.
_SHELL_IF_NAMED = ("", ".env", ".conf", ".cfg", ".rc", ".inc", ".in", ".ksh", ".sbatch", ".slurm")
_SHEBANG = rb"(?:\xef\xbb\xbf)?#![^\n]*?\b(?:(python)[0-9.]*|(?:ba|da|k|a)?sh)(?!\S)"
_MAKE_SHEBANG = rb"#!.*\bg?make\s"
# A piped script has no name. It is Python if it begins with an import or a docstring.
_PYTHON_START = rb"(?:\xef\xbb\xbf)?(?:\s|#.*)*+(?:import \w|from [\w.]+ import |r?\"\"\"|r?''')"
_UTF_16 = re.compile(rb"\xff\xfe|\xfe\xff|(?:[^\0]\0){4}|(?:\0[^\0]){4}")


def extension(path: str) -> str:
    """As `os.path.splitext` has it, which is too slow to ask several times of each file."""
    stem, dot, ending = path.rpartition(os.sep)[2].lstrip(".").rpartition(".")
    return dot + ending.lower() if stem else ""


def script_language(path: str, head: bytes = b"") -> Language | None:
    """By the extension, or else by the #! line."""
    language = _EXTENSIONS.get(extension(path))
    if language or not head:
        return language
    shebang = re.match(_SHEBANG, head)
    if not shebang:
        return None
    return "python" if shebang[1] else "shell"


def host_language(path: str) -> Language | None:
    """For a file that has code inside it, by its name."""
    ending = extension(path)
    language = _HOST_EXTENSIONS.get(ending)
    if ending in _LISTS and _lists_requirements(path):
        return "requirements"
    if not language:
        name = _HOST_NAME.fullmatch(path.rpartition(os.sep)[2])
        if not name or ending in _NO_HOST:
            return None
        language = "dockerfile" if name["dockerfile"] else "makefile"
    return None if is_a_record(path) else language


def _lists_requirements(path: str) -> bool:
    return extension(path) in _LISTS and bool(_REQUIREMENTS.search(path))


def with_implied_text(path: str, data: bytes) -> bytes:
    """For a search: a requirements file is about a command that it does not spell."""
    if _lists_requirements(path):
        return REQUIREMENTS_COMMAND.encode() + b"\n" + data
    return data


def is_a_record(path: str) -> bool:
    """A diff, a log or a changelog, which says what was, and is right to."""
    if extension(path) in _RECORDS:
        return True
    return not is_notebook(path) and bool(_CHANGELOG.match(os.path.basename(path)))


def is_notebook(path: str) -> bool:
    return path[-6:].lower() == ".ipynb"


def language_of(path: str, data: bytes, text_globs: Sequence[str]) -> Language:
    """How to read a file that the user named, or that a script sources."""
    language = script_language(path, data) or host_language(path)
    if language:
        return language
    if data.startswith(b"#!") and re.match(_MAKE_SHEBANG, data):
        return "makefile"
    if path == STDIN and re.match(_PYTHON_START, data):
        return "python"
    if extension(path) in _SHELL_IF_NAMED and not matches_glob(path, text_globs):
        return "shell"
    return "text"


def language_by_name(path: str) -> Language:
    """A guess, before the file is read."""
    return script_language(path) or host_language(path) or "shell"


def has_lone_returns(data: bytes) -> bool:
    return b"\n" not in data and b"\r" in data.rstrip()


def is_utf_16(data: bytes) -> bool:
    return bool(_UTF_16.match(data))


def matches_glob(path: str, globs: Sequence[str]) -> bool:
    """A glob with a slash is about the end of the path, and any other about the file's name."""
    if not globs:
        return False
    for_names, for_paths = _glob_patterns(tuple(globs))
    name = path.rpartition(os.sep)[2]
    return bool(for_names.match(name) or for_paths.match("/" + path))


@cache
def _glob_patterns(globs: tuple[str, ...]) -> tuple[re.Pattern[str], re.Pattern[str]]:
    for_names = [glob for glob in globs if "/" not in glob]
    for_paths = [f"*/{glob}" for glob in globs if "/" in glob]
    return any_glob(for_names, re.IGNORECASE), any_glob(for_paths, re.IGNORECASE)


def any_glob(globs: Iterable[str], flags: int = 0) -> re.Pattern[str]:
    """One pattern for several globs. With none, it matches nothing."""
    return re.compile("|".join(map(translate, globs)) or "(?!)", flags)

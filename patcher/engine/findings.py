"""What a run has to say about a file, and the changes that it makes."""

from typing import Literal, NamedTuple

from patcher.errors import PatcherError

Level = Literal["warning", "unresolved", "error"]


class Finding(NamedTuple):
    path: str
    line: int | None
    level: Level
    text: str

    @classmethod
    def of(cls, error: PatcherError, path: str = "") -> "Finding":
        return cls(error.path or path, error.line, "error", error.text)


class Change(NamedTuple):
    """An edit to the text of a file as it was read."""

    start: int
    end: int
    text: str
    rules: tuple[str, ...]

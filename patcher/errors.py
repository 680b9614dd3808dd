"""The ways in which a run fails on purpose."""

from collections.abc import Iterable


class PatcherError(Exception):
    """Bad input. The text gives the cause and what to do."""

    def __init__(self, text: str, path: str = "", line: int | None = None) -> None:
        super().__init__(text)
        self.text = text
        self.path = path
        self.line = line


class NotPython(PatcherError):
    """A syntax error."""


class CannotEdit(Exception):
    """No safe edit exists at this place. The text says why."""


def suggestion(word: str, known: Iterable[str], cutoff: float = 0.6) -> str:
    """A sentence that names the known word nearest to a mistyped one, if any is near."""
    from difflib import get_close_matches

    nearest = get_close_matches(word, list(known), n=1, cutoff=cutoff)
    return f" Did you mean '{nearest[0]}'?" if nearest else ""

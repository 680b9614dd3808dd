"""The few of git's settings that bear on what it skips."""

import os
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from patcher.batch import files
from patcher.errors import PatcherError

# Most files have none of these words, and the parser takes long to import.
_WORDS = (b"excludesfile", b"ignorecase", b"objectformat", b"[include]")


class GitSettings(NamedTuple):
    excludes_file: str
    ignores_case: bool = False
    hash_bytes: int = 20


def read_settings(own_file: str) -> GitSettings:
    """The system's, overridden by the user's, and those by the repository's own."""
    settings = GitSettings(_user_file("ignore"))
    for path in [*_outer_files(), own_file]:
        if os.access(path, os.R_OK):
            text = (files.read_bytes(path) or b"").lower()
            if any(word in text for word in _WORDS):
                settings = _overridden(settings, path)
    return settings


def _user_file(name: str) -> str:
    folder = os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")
    return os.path.join(folder, "git", name)


def _outer_files() -> Iterator[str]:
    if os.environ.get("GIT_CONFIG_NOSYSTEM", "").lower() in ("", "0", "false", "no", "off"):
        yield os.environ.get("GIT_CONFIG_SYSTEM", "/etc/gitconfig")
    if "GIT_CONFIG_GLOBAL" in os.environ:
        yield os.environ["GIT_CONFIG_GLOBAL"]
    else:
        yield _user_file("config")
        yield os.path.expanduser("~/.gitconfig")


def _overridden(settings: GitSettings, path: str) -> GitSettings:
    from dulwich.config import ConfigFile

    try:
        config = ConfigFile.from_path(path)
    except ValueError as error:
        text = f"cannot read git's settings here ({error}). Mend them, or use --no-ignore."
        raise PatcherError(text, path) from None
    with suppress(KeyError):
        named = os.fsdecode(config.get("core", "excludesFile"))
        settings = settings._replace(excludes_file=os.path.expanduser(named))
    with suppress(KeyError):
        is_off = config.get("core", "ignoreCase").lower() in (b"", b"0", b"false", b"no", b"off")
        settings = settings._replace(ignores_case=not is_off)
    with suppress(KeyError):
        if config.get("extensions", "objectFormat") == b"sha256":
            settings = settings._replace(hash_bytes=32)
    return settings

"""The packages that `pip freeze` lists, and their releases."""

import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import InvalidWheelFilename, canonicalize_name, parse_wheel_filename
from packaging.version import InvalidVersion, Version

from patcher.errors import PatcherError

_LONGEST_QUOTE = 60
_COMMENT = re.compile(r"(?:^|\s)#.*")
# The comment that pip writes above `-e FOLDER`.
_EDITABLE_HEAD = re.compile(r"# Editable .*\(([\w.-]+)===?(\S+)\)")
_EDITABLE = re.compile(r"(?:-e|--editable)[ =]")
_EGG = re.compile(r"[#&]egg=([\w.-]+)")
_OTHER_OPTION = re.compile(
    r"-[fi] |--(?:extra-index-url|index-url|find-links|trusted-host|no-index|pre|hash)\b"
)
# Debian's packages have versions like 0.23ubuntu1, which `packaging` refuses.
_ODD_VERSION = re.compile(r"([\w.-]+) *== *([0-9]+\.[\w.+~-]+)")


class Installed(NamedTuple):
    name: str  # in lower case, with dashes
    version: Version | None  # None if the line does not tell
    line: int


def read_freeze(data: bytes, path: str) -> list[Installed]:
    """Raises PatcherError at the first line that `pip freeze` would not print."""
    packages = []
    for number, line in enumerate(_decoded(data).split("\n"), 1):
        try:
            for name, version in _listed_in(line.strip()):
                packages.append(Installed(canonicalize_name(name), _release(version), number))
        except InvalidRequirement:
            quoted = line.strip()[:_LONGEST_QUOTE]
            raise PatcherError(
                f"expected NAME==VERSION, found {quoted!r}. Make this file with `pip freeze`, "
                "where the project runs.",
                path,
                number,
            ) from None
    # An editable package is named twice, and only the comment has its version.
    with_version = {each.name for each in packages if each.version}
    return [each for each in packages if each.version or each.name not in with_version]


def _decoded(data: bytes) -> str:
    """Windows PowerShell's `>` writes UTF-16."""
    is_utf_16 = data.startswith((BOM_UTF16_LE, BOM_UTF16_BE))
    return data.decode("utf-16" if is_utf_16 else "utf-8-sig", "replace")


def _listed_in(line: str) -> Iterator[tuple[str, str]]:
    """A name and a version, which may be empty. Raises InvalidRequirement."""
    head = _EDITABLE_HEAD.match(line)
    if head:
        yield head[1], head[2]
    line = _COMMENT.sub("", line).partition(" --hash")[0].removesuffix("\\").strip()
    if not line or _OTHER_OPTION.match(line):
        return
    if not _EDITABLE.match(line):
        yield _pinned(line)
    elif egg := _EGG.search(line):
        yield egg[1], ""


def _pinned(line: str) -> tuple[str, str]:
    odd = _ODD_VERSION.fullmatch(line)
    if odd:
        return odd[1], odd[2]
    requirement = Requirement(line)
    if requirement.url:
        return requirement.name, _version_of_wheel(requirement.url)
    specifiers = list(requirement.specifier)
    if len(specifiers) != 1 or specifiers[0].operator not in ("==", "===") or "*" in line:
        raise InvalidRequirement(line)
    return requirement.name, specifiers[0].version


def _version_of_wheel(url: str) -> str:
    file_name = unquote(re.split("[#?]", url)[0].rpartition("/")[2])
    try:
        return str(parse_wheel_filename(file_name)[1])
    except (InvalidWheelFilename, InvalidVersion):
        return ""


def _release(version: str) -> Version | None:
    """A preview or a vendor's build, like 2.6.0a0+nv24, counts as the release that it leads to."""
    try:
        return Version(Version(version).base_version)
    except ValueError:
        return None

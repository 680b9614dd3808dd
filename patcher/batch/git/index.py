"""The paths in git's index, as gitformat-index(5) has it.

dulwich's reader is slow to import, refuses a split index, and misreads long paths in version 4.
"""

import os
import struct

from patcher.batch import files
from patcher.errors import PatcherError

_HEAD = struct.Struct(">4sLL")
_EXTENSION_HEAD = struct.Struct(">4sL")
_STATUS_BYTES = 40
_HAS_MORE_FLAGS = 0x40


def tracked_paths(index: str, hash_bytes: int) -> list[bytes]:
    """In sorted order."""
    if not os.path.isfile(index):  # nothing was added yet
        return []
    try:
        paths, shared = _read(index, hash_bytes)
        # A split index keeps most paths in a second file, which may have some that were removed.
        if any(shared):
            base = os.path.join(os.path.dirname(index), f"sharedindex.{shared.hex()}")
            paths += _read(base, hash_bytes)[0]
    except OSError as error:
        raise files.failed("read", error, index) from None
    except (ValueError, IndexError, struct.error):
        text = "cannot tell from this which files git tracks. Try `git status`, or --no-ignore."
        raise PatcherError(text, index) from None
    return sorted(paths)


def _read(index: str, hash_bytes: int) -> tuple[list[bytes], bytes]:
    """Its paths, and the hash of the shared index if it has one."""
    with open(index, "rb") as file:
        data = file.read()
    signature, version, count = _HEAD.unpack_from(data)
    if signature != b"DIRC" or version not in (2, 3, 4):
        raise ValueError
    paths = []
    path = b""
    position = _HEAD.size
    for _ in range(count):
        flags = position + _STATUS_BYTES + hash_bytes
        start = flags + (4 if data[flags] & _HAS_MORE_FLAGS else 2)
        if version == 4:  # a path is told by how it differs from the one before
            dropped, start = _number(data, start)
            end = data.index(0, start)
            path = path[: len(path) - dropped] + data[start:end]
            position = end + 1
        else:
            end = data.index(0, start)
            path = data[start:end]
            position = end + 8 - (end - position) % 8
        paths.append(path)

    while position < len(data) - hash_bytes:
        name, size = _EXTENSION_HEAD.unpack_from(data, position)
        position += _EXTENSION_HEAD.size
        if name == b"link":
            return paths, data[position : position + hash_bytes]
        position += size
    return paths, b""


def _number(data: bytes, position: int) -> tuple[int, int]:
    """One in the "offset encoding" of gitformat-pack(5), and where it ends."""
    number = data[position] & 0x7F
    while data[position] & 0x80:
        position += 1
        number = (number + 1) << 7 | data[position] & 0x7F
    return number, position + 1

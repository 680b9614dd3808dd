"""Reading files, and writing them: where it can be, so that a crash leaves the old or the new."""

import errno
import os
import stat
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress

from patcher import limits
from patcher.errors import PatcherError
from patcher.languages.project.folders import Listing
from patcher.text.file_kinds import is_notebook

# How the system refuses a new file in an old one's place: the folder is not ours to write, the
# owner is not ours to give (EINVAL in a container), or the file is mounted on its own.
_NOT_REPLACEABLE = (errno.EACCES, errno.EPERM, errno.EINVAL, errno.EROFS, errno.EBUSY)
_unwritten: dict[str, bytes] = {}  # by real path. Workers are forked, so they have it too.


@contextmanager
def as_if_written(contents: Mapping[str, bytes]) -> Iterator[None]:
    """Meanwhile, whoever reads the files at these real paths gets these contents."""
    _unwritten.update(contents)
    try:
        yield
    finally:
        _unwritten.clear()


def real_path(path: str) -> str:
    """From the current folder, with symlinks resolved."""
    return os.path.relpath(os.path.realpath(path))


def read_bytes(path: str, head: int = 0) -> bytes | None:
    """A file's contents, or only its head. None if there is no regular file."""
    try:
        # Opening a named pipe would otherwise wait for a writer.
        descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
        try:
            status = os.fstat(descriptor)
            if not stat.S_ISREG(status.st_mode):
                return None
            unwritten = _unwritten.get(real_path(path)) if _unwritten else None
            if unwritten is not None:
                return unwritten[: head or None]
            return os.read(descriptor, head or within_limit(status.st_size, path))
        finally:
            os.close(descriptor)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise failed("read", error, path) from None


def read(path: str) -> tuple[str, bytes] | None:
    data = read_bytes(path)
    if data is None:
        return None
    return real_path(path), data


def list_folder(path: str) -> Listing:
    """One that cannot be listed is empty."""
    names, folders = set(), set()
    with suppress(OSError, ValueError), os.scandir(path) as entries:
        for entry in entries:
            with suppress(OSError):
                if entry.is_file():
                    names.add(entry.name)
                elif entry.is_dir(follow_symlinks=False):
                    folders.add(entry.name)
    return Listing(frozenset(names), frozenset(folders))


def within_limit(size: int, path: str) -> int:
    if size <= limits.FILE_BYTES:
        return size
    most = limits.NOTEBOOK_BYTES if is_notebook(path) else limits.FILE_BYTES
    if size > most:
        limit = f"{most // 1_000_000} MB"
        raise PatcherError(f"this is over the limit of {limit}. Split it, or --exclude it.", path)
    return size


def failed(verb: str, error: OSError, path: str) -> PatcherError:
    cure = "Check its path" if verb == "read" else "Check the free space"
    return PatcherError(f"cannot {verb} this: {error.strerror}. {cure} and permissions.", path)


def check_writable(path: str) -> None:
    with suppress(OSError):  # the write itself says what else is wrong
        if not os.stat(path).st_mode & 0o222:
            raise PatcherError("this file is read-only. Run `chmod u+w` on it first.", path)


def temporary_path(path: str) -> str:
    """Always the same for one file, so that what a killed run left behind can be found."""
    folder, name = os.path.split(path)
    return os.path.join(folder, f".patcher-{zlib.crc32(os.fsencode(name)):08x}.tmp")


def write(path: str, old: bytes, new: bytes) -> None:
    """Replace `old`, which the file must still hold. The path is a real one."""
    check_writable(path)
    current = read_bytes(path)
    if current == new:  # by another hard link, or by another run
        return
    if current != old:
        raise PatcherError("this file changed while patcher ran, so it was left. Run again.", path)
    try:
        status = os.stat(path)
        # A rename asks only for the folder's permission, so ask for the file's too.
        os.close(os.open(path, os.O_WRONLY))
        if status.st_nlink > 1 or not _try_to_replace(path, status, new):
            _write_in_place(path, old, new)
    except OSError as error:
        raise failed("write", error, path) from None


def _write_in_place(path: str, old: bytes, new: bytes) -> None:
    def overwrite(data: bytes) -> None:
        with open(path, "r+b") as file:
            file.write(data)
            file.truncate()
            os.fsync(file.fileno())

    try:
        overwrite(new)
    except BaseException:
        overwrite(old)  # its blocks are still the file's, so this works on a full disk
        raise


def _try_to_replace(path: str, status: os.stat_result, new: bytes) -> bool:
    """False, with nothing changed, if a new file with the same owner cannot take its place."""
    from shutil import copystat

    temporary = temporary_path(path)
    discard(temporary)
    try:
        with open(temporary, "xb", opener=private) as file:
            os.chown(temporary, status.st_uid, status.st_gid)
            file.write(new)
            file.flush()
            copystat(path, temporary)
            os.utime(temporary)
            os.fsync(file.fileno())
        os.replace(temporary, path)
    except OSError as error:
        if error.errno not in _NOT_REPLACEABLE:
            raise
        return False
    finally:
        discard(temporary)
    return True


def private(path: str, flags: int) -> int:
    """An opener for files that only the user can read."""
    return os.open(path, flags, 0o600)


def discard(path: str) -> None:
    with suppress(OSError):
        os.unlink(path)

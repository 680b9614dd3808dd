"""A fix as what `git diff REV` would show: the tracked files now, against a commit."""

import hashlib
import os
import re
import stat
import zlib
from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from dulwich import errors as git_errors
from dulwich.object_store import iter_tree_contents
from dulwich.objects import ObjectID
from dulwich.objectspec import AmbiguousShortId, parse_commit, parse_object
from dulwich.repo import Repo, UnsupportedExtension, UnsupportedVersion

from patcher.batch.git.index import tracked_paths
from patcher.batch.git.repository import git_folder
from patcher.errors import PatcherError
from patcher.learn.hand_fix import HandFix
from patcher.learn.sources.paths import ONLY_ON_ONE_SIDE

_REVISION = re.compile(rb"(?P<name>[^~^:]+)(?P<steps>[~^0-9]*)")
_SHA1_DIGITS = 40
_LARGE_FILE_POINTER = b"version https://git-lfs."
_UNREADABLE = (
    KeyError,
    ValueError,
    zlib.error,
    git_errors.NotGitRepository,
    git_errors.FileFormatException,
    git_errors.ChecksumMismatch,
    UnsupportedExtension,
    UnsupportedVersion,
)


def since(revision: str, paths: Sequence[str]) -> HandFix:
    paths = paths or [os.curdir]
    tops = {_top_above(path) for path in paths}
    if len(tops) > 1:
        raise PatcherError("these paths are in several repositories. Name those of one.")
    top = tops.pop()
    try:
        with Repo(top) as repository:
            fix = _compare(repository, revision, [_from_top(path, top) for path in paths])
    except _UNREADABLE:
        text = "cannot read this repository's history. Try `git fsck`, or give two files."
        raise PatcherError(text, os.path.relpath(top)) from None
    if fix.is_empty:
        raise PatcherError(
            f"no tracked file in {', '.join(paths)} has changed since {revision}. Make the fix "
            "first. If it is committed already, name an earlier revision, such as HEAD~1."
        )
    return fix


def _top_above(path: str) -> str:
    if not os.path.exists(path):
        raise PatcherError("there is no such file. Check the path.", path)
    folder = os.path.realpath(path)
    while not git_folder(folder):
        if folder == os.path.dirname(folder):
            text = "this is in no git repository. Give two files or folders: patcher learn OLD NEW"
            raise PatcherError(text, path if path != os.curdir else os.getcwd())
        folder = os.path.dirname(folder)
    return folder


def _from_top(path: str, top: str) -> str:
    """It ends with a slash, or is empty."""
    return f"{os.path.relpath(os.path.realpath(path), top)}/".removeprefix("./")


def _compare(repository: Repo, revision: str, wanted: Sequence[str]) -> HandFix:
    tree = _tree_at(repository, revision)
    tracked = set(tracked_paths(repository.index_path(), len(tree) // 2))
    blobs: dict[bytes, ObjectID] = {}
    for entry in iter_tree_contents(repository.object_store, tree):
        assert entry.path and entry.mode and entry.sha
        tracked.discard(entry.path)
        if stat.S_ISREG(entry.mode):
            blobs[entry.path] = entry.sha

    fix = HandFix()
    for name in sorted(tracked.union(blobs)):
        path = os.path.relpath(os.path.join(repository.path, os.fsdecode(name)))
        if not f"{os.fsdecode(name)}/".startswith(tuple(wanted)):
            fix.neighbours.append(path)
        elif name not in blobs or not os.path.isfile(path):
            fix.cannot_learn(path, ONLY_ON_ONE_SIDE)
        elif _has_hash(path, blobs[name]):
            fix.neighbours.append(path)
        else:
            old = repository[blobs[name]].as_raw_string()
            if not old.startswith(_LARGE_FILE_POINTER):  # which is never what the disk holds
                fix.add_from_disk(path, partial(bytes, old))
    return fix


def _tree_at(repository: Repo, revision: str) -> ObjectID:
    found = _REVISION.fullmatch(os.fsencode(revision))
    with suppress(*_UNREADABLE, AssertionError, AmbiguousShortId, git_errors.RefFormatError):
        if found:
            # Of dulwich's two readers, one knows short hashes, and the other `~1` and `@{1}`.
            name = b"HEAD" if found["name"] == b"@" else found["name"]
            if b"@{" not in name:
                name = parse_commit(repository, name).id
            commit = parse_object(repository, name + found["steps"])
            return ObjectID(parse_commit(repository, commit.id).tree)
    raise PatcherError(f"git has no revision '{revision}' here. Name one from `git log`, or HEAD.")


def _has_hash(path: str, blob: bytes) -> bool:
    """As `git hash-object` makes it. So an unchanged file is never unpacked."""
    algorithm = "sha1" if len(blob) == _SHA1_DIGITS else "sha256"
    digest = hashlib.new(algorithm, b"blob %d\0" % os.path.getsize(path))
    with open(path, "rb") as file:
        return hashlib.file_digest(file, digest.copy).hexdigest() == blob.decode()

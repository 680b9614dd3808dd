"""A fix as two files, or as two folders."""

import filecmp
import os
import re
from functools import partial

from patcher import limits
from patcher.batch import files
from patcher.batch.selection import Selection
from patcher.errors import PatcherError
from patcher.learn.hand_fix import HandFix, as_if_clean
from patcher.text.documents import decode
from patcher.text.file_kinds import CONFIG_EXTENSIONS, extension, language_of

_COPY_SUFFIX = re.compile(r"(?i)(?:\.(?:orig|bak|backup|old|new|fixed|before|after)|~)\Z")
ONLY_ON_ONE_SIDE = "a recipe does not add, delete or rename files."


def between(old: str, new: str) -> HandFix:
    for path in (old, new):
        if not os.path.exists(path):
            raise PatcherError("there is no such file. Check the path.", path)
    if os.path.isdir(old) != os.path.isdir(new):
        raise PatcherError(f"of {old} and {new}, only one is a folder. Give two of a kind.")
    fix = _of_folders(old, new) if os.path.isdir(old) else _of_files(old, new)
    if fix.is_empty:
        raise PatcherError(f"{old} and {new} do not differ. Make the fix in {new} first.")
    return fix


def _of_files(old_path: str, new_path: str) -> HandFix:
    old, new = _read(old_path), _read(new_path)
    old_name, new_name = _telling_name(old_path, new_path), _telling_name(new_path, old_path)
    old_kind, new_kind = _kind(old_name, old), _kind(new_name, new)
    if old_kind != new_kind:
        raise PatcherError(
            f"{old_path} is {old_kind} and {new_path} is {new_kind}. "
            "Give one file, as it was and as it is."
        )
    for path, name, data in ((old_path, old_name, old), (new_path, new_name, new)):
        try:
            decode(name, data)
        except PatcherError as error:
            raise PatcherError(error.text, path, error.line) from None
    path = files.real_path(new_name)
    fix = HandFix()
    fix.add(path, old, new)
    fix.shown_as[path], fix.old_paths[path] = new_path, old_path
    folder = os.path.dirname(path)
    for name in sorted(files.list_folder(folder or os.curdir).files):
        if os.path.join(folder, name) != files.real_path(old_path):
            fix.neighbours.append(os.path.join(folder, name))
    return fix


def _read(path: str) -> bytes:
    """It may be a pipe, as from `<(git show HEAD:a.sh)`."""
    try:
        with open(path, "rb") as file:
            data = file.read(limits.NOTEBOOK_BYTES + 1)
    except OSError as error:
        raise files.failed("read", error, path) from None
    files.within_limit(len(data), _COPY_SUFFIX.sub("", path))
    return data


def _telling_name(path: str, other: str) -> str:
    """`a.sh.orig` is of the kind of `a.sh`, and a pipe of the other file's."""
    return _COPY_SUFFIX.sub("", path if os.path.isfile(path) else other)


def _kind(name: str, data: bytes) -> str:
    language = language_of(name, as_if_clean(data), ())
    return CONFIG_EXTENSIONS.get(extension(name), language)


def _of_folders(old_root: str, new_root: str) -> HandFix:
    fix = HandFix()
    for name in sorted(_files_in(old_root) | _files_in(new_root)):
        old_path = os.path.join(old_root, name)
        path = files.real_path(os.path.join(new_root, name))
        if not os.path.isfile(old_path) or not os.path.isfile(path):
            fix.cannot_learn(path if os.path.isfile(path) else old_path, ONLY_ON_ONE_SIDE)
        elif filecmp.cmp(old_path, path, shallow=False):
            fix.neighbours.append(path)
        else:
            fix.old_paths[path] = old_path
            fix.add_from_disk(path, partial(files.read_bytes, old_path))
    return fix


def _files_in(root: str) -> set[str]:
    selection = Selection((), (), honours_gitignore=True)
    selection.add(root)
    if selection.errors:
        raise selection.errors[0]
    top = files.real_path(root)
    return {os.path.relpath(path, top) for path in selection.found | selection.others}

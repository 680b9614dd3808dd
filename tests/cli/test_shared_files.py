"""Files that the user may write, but not replace."""

import errno
import os
import tempfile
from pathlib import Path

import pytest
from helpers import FAULTY, FIXED, patcher, spawn, tree, write

USER, COLLEAGUE, TEAM = 1201, 1202, 1200
# The user may not be able to read Python's own files, so root does all up to the first write.
AS_USER = f"""if True:
    import os
    from patcher.batch import undo
    locked = undo.locked
    def become_user():
        os.setgroups([{TEAM}]); os.setgid({USER}); os.setuid({USER})
        return locked()
    undo.locked = become_user
"""


@pytest.fixture
def team_folder(monkeypatch):
    if os.getuid():
        pytest.skip("only root can act as two users")
    with tempfile.TemporaryDirectory() as top:  # pytest's own folder is closed to others
        os.chown(top, USER, USER)
        monkeypatch.setenv("XDG_STATE_HOME", f"{top}/state")
        write({f"{top}/kit/a.sh": FAULTY})
        monkeypatch.chdir(f"{top}/kit")
        os.chown(".", COLLEAGUE, TEAM)
        yield


def as_user(*arguments):
    process = spawn(*arguments, prelude=AS_USER)
    said = process.communicate()[1].decode()
    return process.returncode, said


@pytest.mark.parametrize(
    ("owner", "folder_mode"),
    [(COLLEAGUE, 0o775), (COLLEAGUE, 0o755), (COLLEAGUE, 0o1775), (USER, 0o755)],
)
def test_a_file_of_the_team_is_mended_and_restored(team_folder, owner, folder_mode):
    os.chown("a.sh", owner, TEAM)
    os.chmod("a.sh", 0o774)
    os.chmod(".", folder_mode)
    for command, text in [(["apply", "g520", "a.sh"], FIXED), (["undo"], FAULTY)]:
        code, said = as_user(*command)
        assert (code, tree()) == (0, {"a.sh": text.encode()}), said
        status = os.stat("a.sh")
        assert (status.st_uid, status.st_gid, status.st_mode & 0o7777) == (owner, TEAM, 0o774)


def test_a_file_that_only_the_colleague_may_write_is_refused(team_folder):
    os.chown("a.sh", COLLEAGUE, TEAM)
    os.chmod("a.sh", 0o644)
    os.chmod(".", 0o775)
    code, said = as_user("apply", "g520", "a.sh")
    assert (code, tree()) == (2, {"a.sh": FAULTY.encode()})
    assert "Permission denied" in said


@pytest.mark.parametrize(
    ("number", "code", "text"),
    [(errno.EPERM, 0, FIXED), (errno.EINVAL, 0, FIXED), (errno.EDQUOT, 2, FAULTY)],
)
def test_only_a_refusal_leads_to_a_write_in_place(monkeypatch, number, code, text):
    def chown(*arguments):
        raise OSError(number, os.strerror(number))

    write({"a.sh": FAULTY})
    before = Path("a.sh").stat().st_ino
    monkeypatch.setattr(os, "chown", chown)
    assert patcher("apply", "g520", "a.sh").exit_code == code
    assert (tree(), Path("a.sh").stat().st_ino) == ({"a.sh": text.encode()}, before)

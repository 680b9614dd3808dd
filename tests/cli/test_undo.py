"""Taking runs back, also those that went wrong."""

import hashlib
import json
import os
from pathlib import Path

import pytest
from helpers import FAULTY, FIXED, patcher, spawn, tree, write
from platformdirs import user_state_path

from patcher.batch import undo
from patcher.batch.results import FileResult
from patcher.text.changes import Change


def history():
    return user_state_path("patcher") / "undo"


def test_runs_are_taken_back_one_by_one():
    write({"a.sh": b"ncc-tflite --arch=mdla5.5,mvpu2.5 # \xb1\xe0\r\n"})
    states = []
    for recipe in ("genio-no-mvpu", "g520"):
        states.append(tree())
        patcher("apply", recipe, "a.sh")
    latest = tree()
    assert [line.split()[2] for line in patcher("undo", "--list").stdout.splitlines()] == [
        "g520",
        "genio-no-mvpu",
    ]
    assert patcher("undo", "--dry-run").stdout == "would restore a.sh\n"
    assert tree() == latest
    for state in reversed(states):
        assert patcher("undo").exit_code == 0
        assert tree() == state
    assert "Nothing to undo" in patcher("undo").stderr


def test_only_runs_from_this_folder_count(monkeypatch):
    write({"kit/a.sh": FAULTY})
    patcher("apply", "g520", "kit")
    monkeypatch.chdir("kit")
    assert "Nothing to undo" in patcher("undo").stderr
    assert tree() == {"a.sh": FIXED.encode()}


def test_a_file_that_was_edited_since_is_left_alone():
    write({"a.sh": FAULTY, "b.sh": FAULTY})
    patcher("apply", "g520", ".")
    write({"a.sh": "mine"})
    result = patcher("undo")
    assert (result.exit_code, tree()) == (1, {"a.sh": b"mine", "b.sh": FAULTY.encode()})
    message = result.stderr.splitlines()[0]
    assert message.startswith("a.sh: unresolved")
    assert Path(message.partition("Its old text is in ")[2]).read_text() == FAULTY


def test_the_history_is_private_and_bounded():
    for _ in range(undo.KEPT_RUNS + 2):
        write({"a.sh": FAULTY})
        patcher("apply", "genio-no-mvpu", "a.sh")
    assert len(patcher("undo", "--list").stdout.splitlines()) == 50
    assert not any(path.stat().st_mode & 0o077 for path in [history(), *history().iterdir()])


@pytest.mark.parametrize(("version", "code", "after"), [(1, 0, b"old"), (2, 2, b"new")])
def test_the_stored_format(version, code, after):
    entry = {"path": "a.sh", "size": 3, "written": hashlib.sha256(b"new").hexdigest()}
    head = {"version": version, "folder": os.getcwd(), "recipe": "r", "time": 0, "files": [entry]}
    write({"a.sh": "new", history() / "0000000001.run": json.dumps(head) + "\nold"})
    assert (patcher("undo").exit_code, tree()) == (code, {"a.sh": after})


@pytest.mark.parametrize("renames", range(4))
def test_a_run_that_is_killed_halfway(renames):
    before = dict.fromkeys(("a.sh", "b.sh", "c.sh"), FAULTY.encode())
    write(before)
    prelude = f"""if True:
        import itertools, os
        count, rename = itertools.count(), os.replace
        os.replace = lambda *a: os.kill(os.getpid(), 9) if next(count) == {renames} else rename(*a)
    """
    process = spawn("apply", "g520", ".", prelude=prelude)
    process.communicate()
    assert process.returncode == -9
    texts = [Path(name).read_text() for name in before]
    assert texts == [FIXED if index < renames - 1 else FAULTY for index in range(3)]
    assert patcher("undo").exit_code == 0
    assert tree() == before


def with_room_for(size):
    """A limit on the size of files makes a write fail midway, as a full disk does."""
    return f"import resource as r; r.setrlimit(r.RLIMIT_FSIZE, ({size}, {size}))"


def test_no_room_for_the_history():
    write({"a.sh": FAULTY})
    process = spawn("apply", "g520", "a.sh", prelude=with_room_for(50))
    assert b"Nothing was changed" in process.communicate()[1]
    assert (process.returncode, tree()) == (2, {"a.sh": FAULTY.encode()})


@pytest.mark.parametrize("is_linked", [False, True])
def test_no_room_for_a_file(is_linked):
    large = FAULTY.encode() * 300
    write({"a.sh": large, "b.sh": FAULTY})
    if is_linked:
        os.link("a.sh", "../twin")
    process = spawn("apply", "g520", ".", prelude=with_room_for(len(large) + 600))
    assert b"a.sh: error: cannot write" in process.communicate()[1]
    assert tree() == {"a.sh": large, "b.sh": FIXED.encode()}
    patcher("undo")
    assert tree() == {"a.sh": large, "b.sh": FAULTY.encode()}


def test_a_file_that_another_run_changed_first_is_not_recorded():
    write({"a.sh": "theirs", "b.sh": "old"})
    change = Change(0, 3, "new", ("r",))
    undo.write_all([FileResult(name, [], [change], "old") for name in ("a.sh", "b.sh")], "r")
    assert (patcher("undo").exit_code, tree()) == (0, {"a.sh": b"theirs", "b.sh": b"old"})


def test_two_runs_at_once():
    before = {f"{n}.sh": b"ncc-tflite --arch=mvpu2.5; trtexec --buildOnly\n" for n in range(20)}
    write(before)
    runs = [spawn("apply", recipe, "--format", "json", ".") for recipe in ("g520", "trt10")]
    said = [run.communicate()[0] for run in runs]
    for run, text, new in zip(runs, said, (b"tflite_cpu", b"--skipInference"), strict=True):
        lost = sum(new not in data for data in tree().values())
        assert lost == text.count(b"changed while patcher ran")
        assert run.returncode == (2 if lost else 0)
    assert [patcher("undo").exit_code for _ in runs] == [0, 0]
    assert tree() == before

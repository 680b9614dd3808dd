"""Undo records that are damaged, or are another folder's."""

import json
import os
from contextlib import chdir

import pytest
from helpers import FAULTY, FIXED, ROOT, patcher, tree, write
from platformdirs import user_state_path

from patcher.batch import records
from patcher.errors import PatcherError

MENDED = {"a.sh": FIXED.encode(), "b.sh": FIXED.encode()}


def recorded_run():
    write(dict.fromkeys(MENDED, FAULTY))
    assert patcher("apply", "genio-no-mvpu", *MENDED).exit_code == 0
    return max((user_state_path("patcher") / "undo").glob("*.run"))


def test_a_stored_record_with_a_checksum():
    stored = (ROOT / "fixtures/formats/undo-1-checksum.run").read_bytes()
    record = user_state_path("patcher") / "undo/0000000001.run"
    write({record: stored.replace(b'"/kit"', json.dumps(os.getcwd()).encode()), **MENDED})
    assert patcher("undo").exit_code == 0
    assert tree() == dict.fromkeys(MENDED, FAULTY.encode())


def test_new_records_have_the_fields_that_earlier_releases_read():
    released, new = (
        json.loads(path.read_bytes().partition(b"\n")[0])
        for path in (ROOT / "fixtures/formats/undo-1.run", recorded_run())
    )
    assert new["version"] == released["version"]
    assert new.keys() >= released.keys()
    assert new["files"][0].keys() == released["files"][0].keys()


def test_no_cut_or_flipped_bit_changes_what_is_restored():
    record = recorded_run()
    whole, entries = record.read_bytes(), records.load(record).entries
    for place, byte in enumerate(whole):
        flips = [whole[:place] + bytes([byte ^ bit]) + whole[place + 1 :] for bit in (1, 32, 128)]
        for damaged in (whole[:place], *flips):
            record.write_bytes(damaged)
            try:
                run = records.load(record)
            except PatcherError:
                continue
            assert run.entries == entries


DAMAGE = {
    "empty": lambda data: b"",
    "zeros": lambda data: bytes(len(data)),
    "cut in the head": lambda data: data[: data.index(b"written")],
    "cut in the contents": lambda data: data[:-1],
    "other contents": lambda data: data[:-2] + b"x\n",
    "newer": lambda data: data.replace(b'"version": 1', b'"version": 9'),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_record_is_refused_and_kept(damage):
    record = recorded_run()
    record.write_bytes(DAMAGE[damage](record.read_bytes()))
    for options in ([], ["--dry-run"], ["--list"]):
        result = patcher("undo", *options)
        assert (result.exit_code, result.stdout, tree()) == (2, "", MENDED)
        assert result.stderr.startswith(f"{record}: error: ")


@pytest.mark.parametrize("value", [None, True, -1, 1e300, [1], {}, "\0", "\ud800"])
@pytest.mark.parametrize("field", ["version", "recipe", "time", "files", "path", "size", "written"])
def test_a_wrong_value_in_a_record_without_a_checksum(field, value):
    record = user_state_path("patcher") / "undo/0000000001.run"
    entry = {"path": "a.sh", "size": 1, "written": records.digest(b"new")}
    head = {"version": 1, "folder": os.getcwd(), "recipe": "r", "time": 0, "files": [entry]}
    (head if field in head else entry)[field] = value
    write({record: json.dumps(head) + "\no", "a.sh": "new"})
    assert (patcher("undo").exit_code, tree()) == (2, {"a.sh": b"new"})


@pytest.mark.parametrize("damage", DAMAGE)
def test_another_folders_record_is_not_in_the_way(damage):
    recorded_run()
    os.mkdir("../other")
    with chdir("../other"):
        theirs = recorded_run()
    theirs.write_bytes(DAMAGE[damage](theirs.read_bytes()))
    result = patcher("undo")
    assert (result.exit_code, tree()) == (0, dict.fromkeys(MENDED, FAULTY.encode()))
    assert (f"{theirs}: warning" in result.stderr) == (damage in ("empty", "zeros"))
    recorded_run()
    assert "warning" not in patcher("undo").stderr


def test_an_older_run_waits_behind_a_damaged_one():
    recorded_run()
    record = recorded_run()
    record.write_bytes(DAMAGE["cut in the head"](record.read_bytes()))
    assert (patcher("undo").exit_code, tree()) == (2, MENDED)
    assert len(patcher("undo", "--list").stdout.splitlines()) == 1
    record.unlink()
    assert (patcher("undo").exit_code, tree()["a.sh"]) == (0, FAULTY.encode())

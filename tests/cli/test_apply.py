"""`patcher apply` on named files: exit codes, output, bad input and safe writes."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import FAULTY, FIXED, patcher, spawn, tree, write

from patcher import __version__, limits
from patcher.batch import files
from patcher.errors import PatcherError

DIFF = f"--- a/a.sh\n+++ b/a.sh\n@@ -1 +1 @@\n-{FAULTY}+{FIXED}"


@pytest.mark.parametrize(
    ("options", "code", "after"),
    [([], 0, FIXED), (["--dry-run"], 0, FAULTY), (["--check"], 1, FAULTY)],
)
def test_stdout_is_the_diff_alone(options, code, after):
    write({"a.sh": FAULTY})
    result = patcher("apply", "g520", *options, "./a.sh", "a.sh")
    assert (result.exit_code, result.stdout) == (code, DIFF)
    assert tree() == {"a.sh": after.encode()}


@pytest.mark.parametrize(
    ("script", "options", "code", "says"),
    [
        (FIXED, ["--check"], 0, "g520: 1 file already right."),
        ("ls\n", [], 0, "It looked for calls of ncc-tflite"),
        ("ncc-tflite --arch=$1\n", [], 0, "a.sh:1: warning: --arch comes from $1"),
        ("ncc-tflite --arch=$1\n", ["--strict", "-q"], 1, "tflite_cpu in place of mvpu2.5"),
        ("A=mvpu2.5\nncc-tflite --arch=${A%x}\n", [], 1, "a.sh:1: unresolved:"),
    ],
)
def test_exit_codes_and_summaries(script, options, code, says):
    write({"a.sh": script})
    result = patcher("apply", "g520", *options, "a.sh")
    assert (result.exit_code, result.stdout) == (code, "")
    assert says in result.stderr


@pytest.mark.parametrize(
    ("data", "says"),
    [
        (None, "bad.sh: error: there is no such file"),
        (b"ls\n\x7fELF\0\0", "bad.sh:2: error: this is a binary file"),
        (FAULTY.encode("utf-16"), "UTF-16"),
        (FAULTY.encode("utf-16-le"), "UTF-16"),
        (f"{FAULTY}if x; then\n".encode(), "bad.sh:2: error: bash cannot parse"),
        (f"{FAULTY}echo 'open\n".encode(), "bad.sh:2: error: bash cannot parse"),
        (f"{FAULTY}F=(a | b)\n".encode(), "bad.sh:2: error: bash cannot parse"),
        (f"#!/bin/sh\n{FAULTY}".replace("\n", "\r").encode(), "lone CR"),
        (f"{FAULTY}A[=1\n".encode(), "bad.sh:2: error: bash cannot parse"),
        (f"{FAULTY}A-B+=(a)\n".encode(), "bad.sh:2: error: bash cannot parse"),
        (f"{FAULTY}for a in b & do c; done\n".encode(), "bad.sh:2: error: bash cannot parse"),
        (f"{FAULTY}cat <<E${{".encode(), "bad.sh:2: error: bash cannot parse"),
        (b"#" * (limits.FILE_BYTES + 1), "over the limit of 10 MB"),
        (b"$(" * 5000 + b"ls" + b")" * 5000, "levels deep"),
        (b"if x; then " * 5000 + b"ls" + b"; fi" * 5000, "levels deep"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_bad_file_is_refused_and_the_others_go_on(data, says):
    bad = {"bad.sh": data} if data else {}
    write({"a.sh": FAULTY, **bad})
    result = patcher("apply", "g520", "bad.sh", "a.sh")
    assert (result.exit_code, result.stdout) == (2, DIFF)
    assert says in result.stderr
    assert tree() == {"a.sh": FIXED.encode(), **bad}


@pytest.mark.parametrize(("opener", "closer"), [("if x; then\n", "fi\n"), ("x=$(\n", ")\n")])
def test_a_hundred_levels_are_followed(opener, closer):
    write({"a.sh": opener * 100 + FAULTY + closer * 100})
    assert patcher("apply", "g520", "a.sh").exit_code == 0
    assert FIXED in Path("a.sh").read_text()


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        (["g52", "a.sh"], "Did you mean 'g520'"),
        (["a.sh", "g520"], "The recipe comes first"),
        (["own.toml", "a.sh"], "own.toml: error: cannot read the recipe"),
        (["ncs2", "--set", "openvino-dir=x", "a.sh"], "Did you mean 'openvino_dir'"),
        (["ncs2", "--set", "openvino_dir", "a.sh"], "NAME=VALUE"),
        (["g520", "-", "a.sh"], "without other paths"),
    ],
)
def test_bad_usage(arguments, says):
    write({"a.sh": FAULTY})
    result = patcher("apply", *arguments)
    assert result.exit_code == 2
    assert says in result.stderr
    assert tree() == {"a.sh": FAULTY.encode()}


def test_mode_and_links_stay():
    write({"real/a.sh": FAULTY, "b.sh": FAULTY})
    os.chmod("real/a.sh", 0o750)
    os.symlink("real/a.sh", "link.sh")
    os.link("b.sh", "twin.sh")
    assert "--- a/real/a.sh" in patcher("apply", "g520", "link.sh", "b.sh").stdout
    assert tree() == dict.fromkeys(["real/a.sh", "link.sh", "b.sh", "twin.sh"], FIXED.encode())
    assert os.path.islink("link.sh")
    assert os.stat("real/a.sh").st_mode & 0o777 == 0o750


def test_a_read_only_file_is_refused():
    write({"a.sh": FAULTY})
    os.chmod("a.sh", 0o444)
    result = patcher("apply", "g520", "a.sh")
    assert (result.exit_code, result.stdout, tree()) == (2, "", {"a.sh": FAULTY.encode()})
    assert "chmod u+w" in result.stderr


def test_a_file_that_changed_since_it_was_read_is_refused():
    write({"a.sh": "edited"})
    with pytest.raises(PatcherError, match="changed while"):
        files.write("a.sh", b"old", b"new")
    assert tree() == {"a.sh": b"edited"}


def test_a_script_is_never_run():
    write({"a.sh": f"touch ran; A=$(touch ran)\n. b.sh\n{FAULTY}", "b.sh": "touch ran; if"})
    patcher("apply", "g520", ".")
    assert set(tree()) == {"a.sh", "b.sh"}


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (FAULTY.encode() + b"# \xb1\xe0\r\n", FIXED.encode() + b"# \xb1\xe0\r\n"),
        (b"ls", b"ls"),
        tuple(f"import os\nos.system({text!r})".encode() for text in (FAULTY, FIXED)),
    ],
)
def test_stdin_gives_the_script(before, after):
    result = patcher("apply", "g520", "-", stdin=before)
    assert (result.exit_code, result.stdout_bytes, tree()) == (0, after, {})


def test_json():
    odd = os.fsdecode(b"d\xb1.sh")
    write(
        {
            "a.sh": f"\n{FAULTY}",
            "b.sh": "ncc-tflite --platform-config=mt6991",
            "c.sh": "fi",
            odd: "",
        }
    )
    result = patcher("apply", "g520", "--format", "json", odd, "c.sh", "b.sh", "a.sh")
    document = json.loads(result.stdout_bytes.decode())
    assert (document["version"], document["recipe"], result.exit_code) == (1, "g520", 2)
    assert [(each["path"], each["status"]) for each in document["files"]] == [
        ("a.sh", "changed"),
        ("b.sh", "unresolved"),
        ("c.sh", "error"),
        ("d\ufffd.sh", "unchanged"),
    ]
    edit = {"rule": "no-mvpu", "line": 2, "old": "mvpu2.5", "new": "tflite_cpu"}
    assert document["files"][0]["edits"] == [edit]
    [message] = document["files"][1]["messages"]
    assert (message["level"], message["line"]) == ("unresolved", 1)
    assert document["summary"]["changed"] == 1


def test_a_closed_pipe_ends_the_run_quietly():
    write({"a.sh": FAULTY})
    read_end, write_end = os.pipe()
    os.close(read_end)
    process = spawn("apply", "g520", "--dry-run", "a.sh", stdout=write_end)
    os.close(write_end)
    assert (process.communicate()[1], process.returncode) == (b"", 141)


def test_python_dash_m():
    done = subprocess.run([sys.executable, "-m", "patcher", "--version"], capture_output=True)
    assert done.stdout == f"patcher {__version__}\n".encode()


def test_the_shell_completes_recipe_names():
    words = {
        "_PATCHER_COMPLETE": "bash_complete",
        "COMP_WORDS": "patcher apply g5",
        "COMP_CWORD": "2",
    }
    assert spawn(env=os.environ | words).communicate()[0].split() == [b"plain,g510", b"plain,g520"]


@pytest.mark.parametrize(
    ("script", "parsers"), [("ls\n", "[]"), (FAULTY, "['tree_sitter']")], ids=["skipped", "bash"]
)
def test_a_parser_is_imported_only_when_a_file_needs_it(script, parsers):
    write({"a.sh": script, "b.py": "print(1)\n"})
    loaded = "[name for name in ('tree_sitter', 'libcst') if name in sys.modules]"
    prelude = f"import atexit, sys; atexit.register(lambda: print({loaded}))"
    output = spawn("apply", "g520", ".", prelude=prelude).communicate()[0]
    assert output.decode().splitlines()[-1] == parsers


def test_a_folder_that_another_process_lists_gives_the_same():
    write({"a/one.sh": FAULTY, "a/.gitignore": "two.sh\n", "a/two.sh": FAULTY, "a/b.bat": FAULTY})
    command = ["apply", "genio-no-mvpu", "--dry-run", "--exclude", "x", "a", "missing.sh", "--jobs"]
    here, beside = patcher(*command, 1), patcher(*command, 2)
    assert (beside.exit_code, beside.output) == (here.exit_code, here.output)
    assert "missing.sh: error" in beside.stderr
    assert "+++ b/a/one.sh" in beside.stdout


def test_an_error_in_that_process_is_shown():
    result = patcher("apply", "genio-no-mvpu", "--exclude", "!", "--jobs", 2, ".")
    assert result.exit_code == 2
    assert "is not a pattern" in result.stderr

"""Standard streams that are closed or full."""

import os
import subprocess
import sys

import pytest
from helpers import FAULTY, FIXED, patcher, spawn, tree, write

FULL = pytest.mark.skipif(not os.path.exists("/dev/full"), reason="there is no /dev/full")
WITH_WARNING = f"{FAULTY}ncc-tflite --arch=$(pick)\n"


def run(command, redirection, **environment):
    script = ["bash", "-c", f'"$0" -m patcher {command} {redirection}', sys.executable]
    env = os.environ | {"PYTHONUNBUFFERED": ""} | environment
    return subprocess.run(script, capture_output=True, text=True, input=FAULTY, env=env)


@pytest.mark.parametrize("redirection", [">&-", pytest.param(">/dev/full", marks=FULL)])
@pytest.mark.parametrize(
    "command", ["--help", "--version", "undo -h", "list", "inspect a.sh", "apply g520 -"]
)
def test_lost_output_is_an_error(command, redirection):
    write({"a.sh": FAULTY})
    result = run(command, redirection)
    assert result.returncode == 2
    assert result.stderr.splitlines()[-1].startswith("patcher: error: cannot write to stdout")


@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_the_messages_and_the_undo_outlive_stdout(unbuffered):
    write({"a.sh": WITH_WARNING})
    result = run("apply g520 a.sh", ">&-", PYTHONUNBUFFERED=unbuffered)
    assert (result.returncode, "a.sh:2: warning" in result.stderr) == (2, True)
    assert tree()["a.sh"].startswith(FIXED.encode())
    assert run("undo", "<&- >&- 2>&-").returncode == 2
    assert tree() == {"a.sh": WITH_WARNING.encode()}


def test_a_closed_stream_that_is_not_needed_is_no_error():
    write({"a.sh": FIXED, "b.sh": FIXED})
    assert run("apply g520 --check --jobs 2 .", "<&- >&- 2>&-").returncode == 0


@pytest.mark.parametrize("redirection", ["2>&-", pytest.param("2>/dev/full", marks=FULL)])
@pytest.mark.parametrize(
    "command", ["apply", "apply nope a.sh", "apply g520 --check a.sh", "apply g520 -"]
)
def test_stdout_and_the_exit_code_outlive_stderr(command, redirection):
    write({"a.sh": WITH_WARNING})
    usual, result = patcher(*command.split(), stdin=FAULTY), run(command, redirection)
    assert (result.returncode, result.stdout) == (usual.exit_code, usual.stdout)


@pytest.mark.parametrize("command", ["apply g520 -", "apply g520 -i a.sh", "diagnose -"])
def test_a_closed_stdin_is_an_error_where_it_is_read(command):
    write({"a.sh": FAULTY})
    result = run(command, "<&-")
    assert (result.returncode, tree()) == (2, {"a.sh": FAULTY.encode()})
    assert ": error: cannot " in result.stderr.splitlines()[-1]


def test_no_answer_counts_for_a_question_that_was_not_shown():
    write({"a.sh": FAULTY})
    assert run("apply g520 -i a.sh", "2>&- <<<y").returncode == 2
    assert tree() == {"a.sh": FAULTY.encode()}


def into_closed_pipe(stream, *arguments):
    read_end, write_end = os.pipe()
    os.close(read_end)
    process = spawn(*arguments, **{stream: write_end})
    os.close(write_end)
    stdout, stderr = process.communicate()
    return process.returncode, stderr if stream == "stdout" else stdout


def test_a_closed_pipe_costs_only_its_own_stream():
    write({"a.sh": WITH_WARNING})
    assert into_closed_pipe("stdout", "--help") == (141, b"")
    code, diff = into_closed_pipe("stderr", "apply", "g520", "--dry-run", "a.sh")
    assert (code, f"+{FIXED}".encode() in diff) == (141, True)
    code, said = into_closed_pipe("stdout", "apply", "g520", "a.sh")
    assert (code, said.startswith(b"a.sh:2: warning")) == (141, True)


def test_output_that_is_cut_short_is_an_error():
    write({"a.sh": FAULTY})
    prelude = "import resource as r; r.setrlimit(r.RLIMIT_FSIZE, (10, 10))"
    env = os.environ | {"PYTHONUNBUFFERED": "1", "PYTHONDONTWRITEBYTECODE": "1"}
    with open("a.sh") as stdin, open("out", "w") as stdout:
        process = spawn("apply", "g520", "-", prelude=prelude, stdin=stdin, stdout=stdout, env=env)
    assert b"cannot write to stdout" in process.communicate()[1]
    assert process.returncode == 2

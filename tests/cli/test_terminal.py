"""Colour, progress and `-i`, through a real pseudo-terminal."""

import os
import pty
import re
import select
import signal

import pytest
from helpers import FAULTY, FIXED, patcher, spawn, tree, write


class Terminal:
    def __init__(self, *arguments, prelude="", **environment):
        self._end, other = pty.openpty()
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), other)
        env = os.environ | {"TERM": "xterm"} | environment
        self.process = spawn(*arguments, prelude=prelude, env=env, **streams)
        os.close(other)

    def read(self, until=None):
        """What appears up to a text or, without one, up to the end of the run."""
        seen = b""
        while not (until and until.encode() in seen):
            assert select.select([self._end], [], [], 60)[0], seen
            try:
                chunk = os.read(self._end, 4096)
            except OSError:  # Linux's way to say that the other side has closed
                chunk = b""
            if not chunk:
                assert not until, seen
                os.close(self._end)
                self.process.wait()
                break
            seen += chunk
        return seen.decode()

    def type(self, text):
        os.write(self._end, text.encode())


@pytest.mark.parametrize(
    ("answers", "accepted"), [("yny", "101"), ("na", "011"), ("yq", "100"), ("?nnn", "000")]
)
def test_review(answers, accepted):
    write({"a.sh": f"{FAULTY}ls\n{FAULTY}", "b.sh": FAULTY})
    terminal = Terminal("apply", "g520", "-i", ".")
    shown = ""
    for answer in answers:
        shown += terminal.read("[y,n,a,q,?]? ")
        terminal.type(answer + "\n")
    terminal.read()
    first, second, third = (FIXED if bit == "1" else FAULTY for bit in accepted)
    assert tree() == {"a.sh": f"{first}ls\n{second}".encode(), "b.sh": third.encode()}
    assert "why: The board has no MVPU" in shown
    assert terminal.process.returncode == 0


def test_ctrl_c_writes_nothing():
    write({"a.sh": FAULTY * 2})
    prelude = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"
    terminal = Terminal("apply", "g520", "-i", "a.sh", prelude=prelude)
    terminal.read("?]? ")
    terminal.type("y\n")
    terminal.read("?]? ")
    terminal.process.send_signal(signal.SIGINT)
    assert "Traceback" not in terminal.read()
    assert (terminal.process.returncode, tree()) == (130, {"a.sh": FAULTY.encode() * 2})


def test_the_changed_words_are_highlighted():
    write({"a.sh": FAULTY})
    command, marked = ("apply", "g520", "--dry-run", "a.sh"), "mdla5.3,\x1b[7mtflite_cpu\x1b[27m"
    assert marked in Terminal(*command).read()
    assert marked in patcher(*command, "--color", "always").stdout
    # A slow machine also draws progress, whose escape code is no colour.
    colour = re.compile(r"\x1b\[[\d;]*m")
    assert not colour.search(Terminal(*command, NO_COLOR="1").read())
    assert not colour.search(Terminal(*command, "--color", "never").read())


def test_a_long_run_shows_progress():
    write({"a.sh": FAULTY, "b.sh": FAULTY})
    prelude = "import patcher.cli.output as output; output._QUIET_SECONDS = 0"
    assert "searching 0 of 2 files" in Terminal("apply", "g520", ".", prelude=prelude).read()

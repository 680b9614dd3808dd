"""bashlex parts commands, and is asked only about their shapes."""

import subprocess
import sys
from unittest.mock import patch

import bashlex
from helpers import FAULTY, FIXED, mend
from hypothesis import given
from hypothesis import strategies as st

from patcher.languages.shell import split

PIECE = st.sampled_from(["x", "1", " ", " x", " >", " 2>", ">> ", " < x", "  "])


def by_bashlex(mask):
    try:
        command = bashlex.parsesingle(mask)
    except bashlex.errors.ParsingError:
        return None
    words = [part.pos for part in command.parts if part.kind != "redirect"]
    redirects = [(p.pos[0], p.output.pos) for p in command.parts if p.kind == "redirect"]
    return words, redirects


@given(st.lists(PIECE))
def test_a_shape_is_split_as_its_command_would_be(pieces):
    mask = "".join(["x", *pieces]).rstrip()
    assert split.split_command(mask.encode()) == by_bashlex(mask)


def test_bashlex_reads_each_shape_of_command_once():
    split._split_shape.cache_clear()
    with patch("bashlex.parsesingle", wraps=bashlex.parsesingle) as parse:
        assert mend({"a.sh": FAULTY * 3}).files["a.sh"] == FIXED * 3
    assert [call.args[0] for call in parse.call_args_list] == ["x x x"]


SPLIT_ALL_SHORT_COMMANDS = """
from itertools import product
from patcher.languages.shell.bashlex_loading import load_bashlex
from patcher.languages.shell.split import split_command

print(len(load_bashlex().parser.yaccparser.action))
for length in range(1, 7):
    for mask in product(b"x2<> ", repeat=length):
        try:
            print(split_command(bytes(mask)))
        except Exception as error:
            print(repr(error))
"""


def states_and_splits(prelude):
    """In a new process, as bashlex builds its tables only once."""
    words = [sys.executable, "-c", prelude + SPLIT_ALL_SHORT_COMMANDS]
    states, *splits = subprocess.check_output(words, text=True).splitlines()
    return int(states), splits


def test_fewer_tables_split_commands_as_all_of_them_do():
    all_states, expected = states_and_splits("import bashlex")
    states, splits = states_and_splits("")
    assert splits == expected
    assert states < all_states / 2

"""bashlex parts commands, and is asked only about their shapes."""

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

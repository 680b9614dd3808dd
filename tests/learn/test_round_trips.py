"""A recipe that `learn` vouches for does, when applied, what the fix did."""

from pathlib import Path

import pytest
from helpers import patcher, write
from hypothesis import strategies as st
from properties import mostly_mended

from patcher.recipe.catalogue import built_in_names, find

EXAMPLES = [
    pytest.param(example, id=f"{name}-{number}")
    for name in built_in_names()
    for number, example in enumerate(find(name).file.example, 1)
    if example.after is not None
]


def round_trip(name, old, new):
    """What `learn` said, and the old file after its recipe."""
    write({f"old/{name}": old, f"new/{name}": new})
    learnt = patcher("learn", f"old/{name}", f"new/{name}")
    if learnt.stdout:
        write({"learnt.toml": learnt.stdout})
        assert patcher("apply", "learnt.toml", f"old/{name}").exit_code < 2
    return learnt, Path(f"old/{name}").read_text()


@pytest.mark.parametrize("example", EXAMPLES)
def test_each_built_in_example_is_learnt(example):
    learnt, result = round_trip(example.file, example.before, example.after)
    assert (learnt.exit_code, result) == (0, example.after), learnt.output
    assert patcher("test", "learnt.toml").exit_code == 0


VALUES = st.sampled_from([None, "1", "16", "a", "a,b", "b,c,a", "x.bin", "'[1]'", "'{v}'", "'*'"])
FLAGS = st.fixed_dictionaries(
    {"--aa": VALUES, "-b": st.sampled_from([None, ""]), "--cc": VALUES, "-DEE": VALUES}
)


def command(flags, sign):
    words = ["npuc"]
    for name, value in sorted(flags.items()):
        if value:
            words.append(f"{name}{'=' if name == '-DEE' else sign}{value}")
        elif value is not None:
            words.append(name)
    return " ".join([*words, "m.onnx"]) + "\n"


@mostly_mended(FLAGS, FLAGS, st.sampled_from("= "))
def test_any_change_of_flags_is_made_or_named(old, new, sign):
    before, after = command(old, sign), command(new, sign)
    if before == after:
        return None
    learnt, result = round_trip("a.sh", before, after)
    if learnt.exit_code == 1:
        assert result != after
        assert "new/a.sh:1: unresolved: not learnt" in learnt.stderr
        return False
    assert learnt.exit_code == 0
    assert result == after or "in another layout" in learnt.stderr
    assert result.replace("=", " ").replace("'", "") == after.replace("=", " ").replace("'", "")
    return True

"""Generated scripts that count on words, keys and objects, run for real before and after."""

import sys
from pathlib import Path

from helpers import mend, shapes, write
from hypothesis import assume
from hypothesis import strategies as st
from properties import mostly_mended
from standins import calls_of, install

FLAGS = st.lists(
    st.sampled_from(["--explicitBatch", "--buildOnly", "--fp16", "--onnx=a"]),
    min_size=3,
    max_size=5,
)
INDEX = st.sampled_from(["0", "1", "2", "3", "-1", "-2"])
IN_BASH = shapes(
    *['"${c[@]}"', "c+=(--int8)"] * 3,
    '[ -n "$UNSET" ] && c+=(--int8)',
    "c[<<i>>]=--best",
    "unset 'c[<<i>>]'",
    'other "${c[<<i>>]}"',
    'other "${c[@]: <<i>>}"',
    'f() { other "$3"; "$@"; }; f "${c[@]}"',
    i=INDEX,
)
IN_PYTHON = shapes(
    *["run(c)", "c.append('--int8')"] * 3,
    "if __doc__: c.append('--int8')",
    "c[<<i>>] = '--best'",
    "run(['other', c[<<i>>]])",
    "run(['other', *c[<<i>>:]])",
    "c.insert(<<i>>, '--best')",
    "c.pop(<<i>>)",
    "if '--buildOnly' in c: run(['other'])",
    "c.remove('--explicitBatch')",
    i=INDEX,
)


def as_mended(call):
    """What trt10 may make of a call. Another program gets the same words, and a warning."""
    words = [word.replace("--buildOnly", "--skipInference") for word in call]
    return [word for word in words if word != "--explicitBatch"]


def compare(name, script, command):
    def calls(text):
        Path(name).write_text(text)
        return calls_of([*command, name])

    install("trtexec", "other")
    before, done = calls(script)
    assume(not done.returncode)
    result = mend({name: script}, "trt10")
    after, done = calls(result.files[name])
    assert not done.returncode, done.stderr
    assert list(map(as_mended, after)) == list(map(as_mended, before)), result

    def has_fault(made):
        return any(call[0] == "trtexec" and as_mended(call) != call for call in made)

    if has_fault(after):
        assert result.findings
        return False
    return True if has_fault(before) else None


@mostly_mended(FLAGS, st.lists(IN_BASH, max_size=3))
def test_words_by_position_in_bash(flags, uses):
    script = "\n".join([f"c=(trtexec {' '.join(flags)})", '"${c[@]}"', *uses, ""])
    return compare("a.sh", script, ["bash"])


@mostly_mended(FLAGS, st.lists(IN_PYTHON, max_size=3))
def test_words_by_position_in_python(flags, uses):
    head = ["from subprocess import run", f"c = {['trtexec', *flags]}", "run(c)"]
    return compare("a.py", "\n".join([*head, *uses, ""]), [sys.executable, "-S"])


# A stand-in with both spellings, which logs what each of its objects is told.
LIBRARY = """import subprocess
class MemoryPoolType: WORKSPACE = 'pool'
class IBuilderConfig:
    def set_memory_pool_limit(self, pool, size): subprocess.run(['other', 'new', str(size)])
    def __setattr__(self, name, size): subprocess.run(['other', 'old', str(size)])
class Builder:
    def create_builder_config(self): return IBuilderConfig()
"""
OBJECT = st.sampled_from(
    ["ours"] * 6 + ["x", "x", "Own()", "types.SimpleNamespace()", "held.config"]
)
STEP = shapes(
    *["(<<o>>).max_workspace_size = 1", "limit(<<o>>)"] * 2,
    "x = <<o>>",
    "x = <<o>> if sys.argv[1:] else <<o>>",
    "held.config = <<o>>",
    "for each in (<<o>>, <<o>>): each.max_workspace_size = 3",
    "list(map(limit, [<<o>>]))",
    "sorted([<<o>>], key=limit)",
    o=OBJECT,
)
PROGRAM = """import sys, types, tensorrt as trt
class Own: pass
def limit(config): config.max_workspace_size = 2
x = ours = trt.Builder().create_builder_config()
held = Own()
held.config = ours
limit(ours)
"""


@mostly_mended(st.lists(STEP, max_size=3))
def test_objects_of_a_library_and_others(steps):
    def calls(text):
        write({"a.py": text, "tensorrt.py": LIBRARY})
        made, done = calls_of([sys.executable, "-S", "-B", "a.py"])
        assert not done.returncode, done.stderr
        return made

    install("other")
    program = PROGRAM + "\n".join(steps) + "\n"
    result = mend({"a.py": program}, "trt10")
    before, after = calls(program), calls(result.files["a.py"])
    assert [call[2] for call in after] == [call[2] for call in before]
    is_mended = all(call[1] == "new" for call in after)
    assert is_mended or result.findings
    return is_mended

"""Damaged scripts, users' own text, diffs, and input that is built to blow up."""

import ast
import subprocess
from pathlib import Path

import pytest
from helpers import FAULTY, ROOT, check, check_python, mend, patcher, rule, tree, write
from hypothesis import given
from hypothesis import strategies as st
from properties import has_edits, mostly_mended
from standins import calls_of, install

from patcher.errors import PatcherError

FIXTURES = sorted(p for p in (ROOT / "fixtures").rglob("*") if p.suffix in (".sh", ".py"))
DAMAGE = st.sampled_from(
    [
        b"",
        *b"' \" ` \\ $( ${ ) } ( { << <<E # ; & | = [ ]] if fi do case \xff \0".split(),
        b"\n",
        b"\r",
    ]
)


def parses(name, data):
    if name.endswith(".sh"):
        command, text = ["bash", "-O", "extglob", "-n"], data.replace(b"\r\n", b"\n")
        return not subprocess.run(command, input=text, capture_output=True).returncode
    try:
        return bool(ast.parse(data))
    except (SyntaxError, ValueError):
        return False


@pytest.mark.filterwarnings("ignore:.*invalid escape sequence")
@mostly_mended(st.sampled_from(FIXTURES), st.data())
def test_a_damaged_script_is_refused_or_stays_whole(fixture, draws):
    data = fixture.read_bytes()
    for _ in range(draws.draw(st.integers(1, 3))):
        start = draws.draw(st.integers(0, len(data)))
        length = draws.draw(st.sampled_from([0, 0, 0, 1, 1, 8, len(data)]))
        data = data[:start] + draws.draw(DAMAGE) + data[start + length :]
    recipe = "ncs2" if fixture.parent.name == "ncs2" else "g520"
    try:
        result = mend({fixture.name: data}, recipe)
    except PatcherError as refusal:
        assert refusal.path == fixture.name
        assert b"\0" in data or b"\xff" in data or not parses(fixture.name, data)
        return None
    after = result.files
    assert after[fixture.name] == data or parses(fixture.name, after[fixture.name])
    assert mend(after, recipe).files == after
    return has_edits({fixture.name: data}, result)


PLACES = [
    "cc --f old",
    "cc --f 'old'",
    'V="old"; cc --f "$V"',
    "cc --f $'old'",
    'cc --f "${U:-old}"',
    "bash -c \"cc --f 'old'\"",
    "eval 'cc --f old'",
    "x=`cc --f old`",
    "bash <<EOF\ncc --f old\nEOF",
]


ACTIONS = ['set = "{v}"', 'map = { old = "{v}" }']


@mostly_mended(
    st.sampled_from(PLACES),
    st.sampled_from(ACTIONS),
    st.text("a $`'\"\\;&|<>(){}*?!#~\n模", min_size=1),
)
def test_a_parameter_stays_text(script, action, value):
    install("cc")
    recipe = rule(f'command = "cc" & flag = "--f" & {action}', '[params.v]\nhelp = "h"')
    result = mend({"a.sh": script}, recipe, v=value)
    is_refused = any(finding.level == "unresolved" for finding in result.findings)
    calls, _ = calls_of(["bash", "-c", result.files["a.sh"]])
    assert calls == [["cc", "--f", "old" if is_refused else value]]
    return not is_refused


@pytest.mark.parametrize("value", ["a\\\\b", "a`b`"])
@pytest.mark.parametrize(
    "script", ["x=`cc --f old`", "x=`echo $(cc --f old)`", '`V=; cc --f "$V"`']
)
def test_what_backticks_would_change_is_not_written_inside_them(script, value):
    recipe = rule('command = "cc" & flag = "--f" & set = "{v}"', '[params.v]\nhelp = "h"')
    check(script, "1 unresolved: inside backticks", recipe=recipe, v=value)


def test_a_process_substitution_s_start_is_not_written_in_a_quoted_default():
    recipe = rule('command = "cc" & flag = "--f" & set = "a>(b"')
    check('unset U; cc --f "${U:-old}"', "1 unresolved: a quoted default", recipe=recipe)


LINES = ["trtexec --buildOnly", "trtexec \\\n --explicitBatch \\\n m", "ls", "", "# \f\u2028 -- a"]


@given(st.lists(st.tuples(st.sampled_from(LINES), st.sampled_from(["\n", "\r\n"]))), st.booleans())
def test_git_applies_the_diff_to_the_same_bytes(lines, is_open):
    text = "".join((line + "\n").replace("\n", end) for line, end in lines) + LINES[0]
    text += "" if is_open else "\n"
    write({"a.sh": text})
    diff = patcher("apply", "trt10", "a.sh").stdout_bytes
    after = tree()
    write({"a.sh": text})
    subprocess.run(["git", "apply", "--whitespace=nowarn"], input=diff, check=True)
    assert tree() == after
    assert b"--buildOnly" not in Path("a.sh").read_bytes()


def test_forty_optional_flags():
    optional = "".join(f'[ "$O{n}" ] && F="$F -o{n}"\n' for n in range(40))
    check(f'F="--arch=FIX"\n{optional}ncc-tflite $F\n')
    optional = "".join(f"if o{n}: c.append('-o{n}')\n" for n in range(40))
    check_python(f"c = ['ncc-tflite', '--arch=FIX']\n{optional}run(c)\n")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.sh", "A=mvpu2.5\n" + "A=$A,$A\n" * 60 + "ncc-tflite --arch=$A"),
        ("a.sh", "F=(--arch mvpu2.5)\n" + 'F+=("${F[@]}")\n' * 60 + 'ncc-tflite "${F[@]}"'),
        ("a.py", "a = 'mvpu2.5'\n" + "a += ',' + a\n" * 60 + "run(['ncc-tflite', '--arch', a])"),
        (
            "a.sh",
            "".join(f"f{n}() {{ f{n + 1}; }}\n" for n in range(200)) + f"f200() {{ {FAULTY} }}\nf0",
        ),
        (
            "a.sh",
            "A=mvpu2.5 B=b\n"
            + "while x; do for B in $A,$B $B,$A; do y && A=$B,$A; done; done\n" * 3
            + "ncc-tflite --arch=$A",
        ),
    ],
    ids=["value", "array", "python", "depth", "loops"],
)
def test_reaching_a_cap_is_unresolved(name, text):
    assert "unresolved" in {finding.level for finding in mend({name: text}).findings}


def test_each_fault_in_a_value_that_is_not_followed_is_reported():
    script = "A=mvpu2.5\nB=mvpu2.5\nncc-tflite --arch=$(sort <<<$A$B)\n"
    assert {finding.line for finding in mend({"a.sh": script}).findings} == {1, 2}

"""Generated ladders run in real Bash and Python, for each chip, before and after `--port`."""

import re
import sys
from pathlib import Path

from helpers import mend, write
from hypothesis import strategies as st
from properties import mostly_mended
from standins import calls_of, install

CHIPS = ["MT6991", "MT6989", "MT8371", "MT6899"]
STRANGER = "MT1111"
VALUES = {
    "A": ["mdla5.5,mvpu2.5", "mdla5.3", "mdla3.0", "mdla5.1,tflite_cpu"],
    "N": ["1", "2", "4"],
    "M": ["--a", "--b", "--c"],
}


@st.composite
def ladder(draw, chips, name):
    """Each arm's chips and value, and what happens to other chips."""
    order = draw(st.permutations(chips))
    arms = []
    while order:
        count = draw(st.sampled_from([1, 1, 1, 2]))
        arms.append((order[:count], draw(st.sampled_from(VALUES[name]))))
        order = order[count:]
    return name, arms, draw(st.sampled_from(["fails", None, *VALUES[name][:2]]))


def shell_case(name, arms, rest, gap):
    lines = [f"{'|'.join(chips)}) {name}={value} ;;" for chips, value in arms]
    if rest:
        lines.append("*) exit 1 ;;" if rest == "fails" else f"*) {name}={rest}")
    return gap.join(["case $SOC in", *lines]) + "\nesac"


def shell_if(name, arms, rest, gap):
    tests = [" || ".join(f'[ "$SOC" = {chip} ]' for chip in chips) for chips, _ in arms]
    parts = [f"if {test}; then{gap}{name}={arm[1]}" for test, arm in zip(tests, arms, strict=True)]
    ending = {"fails": "\nelse exit 1", None: ""}.get(rest, f"\nelse {name}={rest}")
    return "\nel".join(parts) + ending + "\nfi"


def shell_chains(name, arms, rest, gap):
    lines = [f"{name}={rest}"] if rest not in (None, "fails") else []
    for chips, value in arms:
        lines.append(f"[[ $SOC =~ ^({'|'.join(chips)})$ ]] && {name}={value}")
    return "\n".join(lines)


def shell_table(name, arms, rest, gap):
    rows = gap.join(f"[{chip}]={value}" for chips, value in arms for chip in chips)
    fallback = f":-{rest}" if rest not in (None, "fails") else ""
    return f"declare -A {name}S=({gap}{rows}{gap})\n{name}=${{{name}S[$SOC]{fallback}}}"


def python_if(name, arms, rest, gap):
    parts = []
    for chips, value in arms:
        test = f"SOC in {chips}" if len(chips) > 1 else f"SOC == {chips[0]!r}"
        parts.append(f"if {test}:{gap}{name} = {value!r}")
    ending = {"fails": "\nelse: sys.exit(1)", None: ""}.get(rest, f"\nelse: {name} = {rest!r}")
    return "\nel".join(parts) + ending


def python_match(name, arms, rest, gap):
    lines = [f" case {' | '.join(map(repr, chips))}:{gap}{name} = {v!r}" for chips, v in arms]
    if rest:
        lines.append(" case _: " + ("sys.exit(1)" if rest == "fails" else f"{name} = {rest!r}"))
    return "\n".join(["match SOC:", *lines])


def python_table(name, arms, rest, gap):
    rows = f",{gap}".join(f"{chip!r}: {value!r}" for chips, value in arms for chip in chips)
    lookup = "[SOC]" if rest in (None, "fails") else f".get(SOC, {rest!r})"
    return f"{name}S = {{{gap}{rows}}}\n{name} = {name}S{lookup}"


def python_expression(name, arms, rest, gap):
    parts = [f"{value!r} if SOC in {tuple(chips)} else " for chips, value in arms]
    return f"{name} = {''.join(parts)}{rest if rest in VALUES[name] else VALUES[name][0]!r}"


SHELL = {
    "forms": [shell_case, shell_if, shell_chains, shell_table],
    "head": "SOC=${{1:-{default}}}",
    "check": 'case "$SOC" in {bars}) ;; *) exit 2 ;; esac',
    "call": "ncc-tflite --arch=$A --num-mdla=$N $M",
}
PYTHON = {
    "forms": [python_if, python_match, python_table, python_expression],
    "head": "import subprocess, sys\nSOC = sys.argv[1] if len(sys.argv) > 1 else {default!r}",
    "check": "if SOC not in {chips}:\n    sys.exit(2)",
    "call": "subprocess.run(['ncc-tflite', f'--arch={A}', f'--num-mdla={N}', M])",
}


@st.composite
def scripts(draw, language):
    chips = draw(st.lists(st.sampled_from(CHIPS), min_size=1, max_size=3, unique=True))
    lines = [language["head"].format(default=chips[0])]
    if draw(st.booleans()):
        lines.append(language["check"].format(chips=chips, bars="|".join(chips)))
    for name in VALUES:
        form = draw(st.sampled_from(language["forms"]))
        lines.append(form(*draw(ladder(chips, name)), draw(st.sampled_from([" ", "\n    "]))))
    return "\n".join([*lines, language["call"], ""]), chips


def fixed(calls):
    text = " ".join(word for call in calls for word in call)
    text = re.sub(r"mdla\d\.\d", "mdla3.0", text).replace("mvpu2.5", "tflite_cpu")
    return re.sub(r"--num-mdla=\d", "--num-mdla=1", text)


def check_runs(name, interpreter, script, chips):
    def run(*chip):
        calls, done = calls_of([*interpreter, name, *chip])
        return calls, done.returncode

    install("ncc-tflite")
    write({name: script})
    before = {chip: run(chip) for chip in (*chips, STRANGER)}
    result = mend({name: script}, "g700", port=True)
    write(result.files)
    ported = Path(name).read_text()
    assert {chip: run(chip) for chip in before} == before, ported
    assert mend(result.files, "g700", port=True).files == result.files, ported
    if any(finding.level == "unresolved" for finding in result.findings):
        return False

    calls, status = run("MT8390")
    like_some_chip = [fixed(calls) for calls, _ in before.values() if calls]
    assert status == 0, ported
    assert " ".join(calls[0]) in like_some_chip, ported
    assert run() == (calls, status), ported
    return True


@mostly_mended(scripts(SHELL))
def test_a_port_in_bash(drawn):
    return check_runs("compile.sh", ["bash"], *drawn)


@mostly_mended(scripts(PYTHON))
def test_a_port_in_python(drawn):
    return check_runs("compile.py", [sys.executable, "-S"], *drawn)

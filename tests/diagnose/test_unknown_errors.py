"""Errors that no recipe knows: what the log complains of, and where that is written."""

import json
import re
import shlex
import subprocess
import sys

import pytest
from helpers import FAULTY, FIXED, patcher, rule, tree, write

from patcher import limits
from patcher.diagnose.log_reading import BLOCK

MVPU = "W neuron : Cannot create device for MVPU_2_5"
FLAG = "conv: error: unrecognized arguments: --old 3"


def complaints(log, *arguments):
    result = patcher("diagnose", "--format", "json", "-", *arguments, stdin=log)
    document = json.loads(result.stdout)
    assert result.exit_code == (0 if document["matches"] else 1)
    return document["complaints"]


def names(log, *arguments):
    return [f"{each['kind']} {each['name']}" for each in complaints(log, *arguments)]


def places(log, path="."):
    [complaint] = complaints(log, path)
    return [f"{place['path']}:{place['line']}" for place in complaint["places"]]


ARGPARSE = "import argparse; p = argparse.ArgumentParser(); p.add_argument('--q', choices='ab')\n"
CLICK = """import click
@click.group()
@click.option('-q', '--quant', type=click.Choice(['a', 'b']))
def g(quant): pass
g.command('run')(lambda: None)
"""


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        (ARGPARSE + "p.parse_args(['--old', '-3', '--k=v', '-x'])", "flag --old,flag --k,flag -x"),
        (ARGPARSE + "p.parse_args(['stray'])", "value stray"),
        (ARGPARSE + "p.parse_args(['--q', 'int4'])", "value int4"),
        (CLICK + "g(['--old=1'])", "flag --old"),
        (CLICK + "g(['go'])", "command go"),
        (CLICK + "g(['-q', 'int4', 'run'])", "value int4"),
        ("import getopt; getopt.getopt(['--old'], '')", "flag --old"),
        ("(lambda: 0)(old=1)", "keyword old"),
        ("open('x', old=1)", "keyword old"),
        ("import json.old", "module json.old"),
        ("from json import old", "import old"),
        ("import json; json.old", "attribute old"),
        ("int.old", "attribute old"),
        ("[].old", "attribute old"),
    ],
)
def test_the_words_of_real_programs(code, expected):
    ran = subprocess.run([sys.executable, "-c", code], capture_output=True)
    assert names(ran.stderr) == expected.split(",")


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("Error: no such option: --old  Did you mean --gold?", "flag --old"),
        ("Error: No such option: --old Did you mean --mode?", "flag --old"),
        ("Error: No such option '--old'. Did you mean '--mode'?", "flag --old"),
        ('Error: No such command "go".', "command go"),
        ("Error: Invalid value for '-m' / '--mode': invalid choice: z. (choose from a)", "value z"),
        ("Error: Invalid value for '-m' / '--mode': 'z' is not 'a'.", "value z"),
        ("conv: error: argument -n/--num: invalid choice: 5 (choose from 1, 2)", "value 5"),
        ("conv: error: argument cmd: invalid choice: 'go' (choose from 'run')", "value go"),
        ("FATAL Flags parsing error: Unknown command line flag 'old_flag'", "flag --old_flag"),
        ("opt: Unknown command line argument '-mem2reg'.  Try: 'opt --help'", "flag -mem2reg"),
        ("ls: unrecognized option '--old'", "flag --old"),
        ("ls: invalid option -- 'y'", "flag -y"),
        ("bash: illegal option -- z", "flag -z"),
        ("CMake Error: Unknown argument --old", "flag --old"),
        ("gcc: error: unrecognized command-line option \u2018-fold\u2019;", "flag -fold"),
        ("error: unexpected argument '--old' found", "flag --old"),
        ("unknown flag: --old", "flag --old"),
        ("TypeError: sort() got an unexpected keyword argument 'old'", "keyword old"),
        ("TypeError: 'old' is an invalid keyword argument for this function", "keyword old"),
        ("ImportError: cannot import name 'old'", "import old"),
        ("/usr/bin/python: No module named old.tool\r", "module old.tool"),
    ],
)
def test_the_words_of_other_releases_and_programs(line, expected):
    assert names(f"start\n03-02 10:15 E run : \x1b[31m{line}\n") == [expected]


@pytest.mark.parametrize(
    "line",
    [
        "ignoring unknown option values",
        "no module named in the list was loaded",
        "raise ImportError('No module named %s' % name)",
        "AttributeError: 'NoneType' object has no attribute 'shape'",
        "error: unrecognized arguments:  ",
    ],
)
def test_what_is_no_complaint(line):
    assert names(line) == []


@pytest.mark.parametrize(
    ("log", "found", "not_found"),
    [
        (FLAG, ["conv --old=3", "F=${F:---old}", '["--old"]'], ["x --older --old-a --no-old old"]),
        (
            "invalid option -- 'x'",
            ["t -x 1", "A=(-x)", "['-x']"],
            ["exp(-x)", "1 + -x[0]", "t --x"],
        ),
        ("Unknown command line flag 'old'", ["t -old", "t --old"], ["t old"]),
        ("invalid choice: 'q4' (choose from a)", ["Q=${1:-q4}", "t a,q4"], ["q4.x q4_0 a-q4 x.q4"]),
        (
            "f() got an unexpected keyword argument 'old'",
            ["f(old=1)", "{'old': 1}", "old: 1"],
            ["f(old)", "f(bold=1)", "x.old = 1", "if old == 1"],
        ),
        (
            "No module named 'a.b'",
            ["import a.b.c", "from a import x, b as y", "from a import (b,", "python -m a.b"],
            ["import a.bc, x.a.b", "from c import b", "from a import x as b"],
        ),
        (
            "No module named 'old'",
            ["import os, old.x", "from old import y", "python3 -m old", "import_module('old')"],
            [
                "old = 1",
                "from x import old",
                "import older",
                "import " + "a, " * 45 + "older",
                "print('data from old runs')",
            ],
        ),
        (
            "cannot import name 'old' from 'a.b' (/a/b.py)",
            ["from a.b import old", "from .b import old", "a.b.old()"],
            ["from c import old", "from a.b import older", "c.old"],
        ),
        (
            "module 'lib' has no attribute 'old'",
            ["x.old()", "getattr(lib, 'old')", "from lib import old"],
            ["old = lib.older"],
        ),
    ],
)
def test_only_whole_uses_are_places(log, found, not_found):
    write({f"{number}.txt": text for number, text in enumerate(found + not_found)})
    assert sorted(places(log)) == [f"{number}.txt:1" for number in range(len(found))]


def test_a_name_in_an_import_of_several_lines():
    write({"a.py": "from a import (\n  x,\n  b,\n)\nb()\nfrom a import x, \\\n  b\n"})
    assert places("No module named 'a.b'") == ["a.py:3", "a.py:7"]


TRACEBACK = """Traceback (most recent call last):
  File "/home/ci/kit/z.py", line 2, in <module>
    x.old
  File "/usr/lib/python3/site-packages/lib/b.py", line 1, in __getattr__
AttributeError: module 'lib' has no attribute 'old'
"""


@pytest.mark.parametrize("padding", [0, BLOCK - 100], ids=["one block", "across blocks"])
def test_the_likeliest_place_comes_first(padding):
    files = {"a.py": "# lib.old\n", "a.md": "lib.old\n", "b.py": "x.old\n", "z.py": "x.old\n" * 2}
    write(files | {"c.py": "import lib as l\n" + "\n" * 500 + "x.old\nl.old\n"})
    expected = ["z.py:2", "z.py:1", "c.py:503", "c.py:502", "b.py:1", "a.md:1", "a.py:1"]
    assert places("." * padding + "\n" + TRACEBACK) == expected


def test_of_files_with_one_name_the_tracebacks_own_comes_first():
    write({"a/z.py": "\nx.old\nx.aged", "kit/z.py": "x.old\nx.aged"})
    later = "AttributeError: module 'lib' has no attribute 'aged'"
    first, second = complaints(TRACEBACK + later, ".")
    assert (first["places"][0]["path"], second["places"][0]["path"]) == ("kit/z.py", "a/z.py")


def test_a_folder_is_walked_as_by_apply():
    use = "conv --old\n"
    left_out = ["build/a.sh", "env/a.sh", "CHANGELOG.md", "a.patch"]
    write(dict.fromkeys(left_out, use) | {".gitignore": "build\n", "env/pyvenv.cfg": ""})
    write({"a.bin": f"\0{use}", "run.ps1": use.encode("utf-16"), "err.txt": FLAG})
    result = patcher("diagnose", "err.txt", ".")
    assert re.findall(r"(?m)^    (\S+):1: ", result.stdout) == ["run.ps1"]
    assert places(FLAG, "build/a.sh") == ["build/a.sh:1"]


def test_a_notebook_gives_its_cell_and_not_its_outputs():
    cell = {"cell_type": "code", "outputs": ["conv --old"], "source": ["x\n", '!conv --old "a"']}
    write({"a.ipynb": json.dumps({"cells": [cell]}, indent=1)})
    [complaint] = complaints(FLAG, ".")
    place = {"path": "a.ipynb", "line": 10, "text": '!conv --old "a"', "cell": 1}
    assert complaint["places"] == [place]


def test_it_shows_the_places_and_the_way_on():
    write({"my kit/a.sh": "conv --old 3\n" * 12})
    before = tree()
    result = patcher("diagnose", "-", "my kit", stdin=f"start\n{FLAG}\n{FLAG}\n")
    assert (result.exit_code, tree()) == (1, before)
    assert result.stdout.count(f"-:2: {FLAG}\n") == result.stdout.count(FLAG) == 1
    assert "    my kit/a.sh:10: conv --old 3\n    and 2 more\n" in result.stdout
    assert re.findall(r"    (patcher .*)", result.stdout) == [
        "patcher learn --since HEAD > fix.toml",
        "patcher learn --before 'conv --old 3' --after 'conv --NEW 3' > fix.toml",
        "patcher apply fix.toml 'my kit'",
    ]


def test_without_paths_it_asks_for_them():
    result = patcher("diagnose", "-", stdin=FLAG)
    assert "It complains of the flag --old." in result.stdout
    assert result.stdout.endswith("patcher diagnose - PATH\n")
    assert result.exit_code == 1


def test_a_name_that_is_written_nowhere():
    write({"a.sh": "conv --new\n"})
    said = patcher("diagnose", "-", ".", stdin=FLAG).stdout
    assert "--old is not written in these paths" in said and "learn" not in said


def test_the_logs_text_stays_text():
    write({"a\x1b]0.sh": "conv --old \x1b[2J\n"})
    words = ["$(reboot)", "`x`", "a'b;"]
    said = patcher("diagnose", "-", ".", stdin=f"{FLAG} {' '.join(words)}").stdout
    before = shlex.split(re.findall(r"patcher learn --before .*", said)[0])[3]
    assert shlex.split(before) == ["conv", "--old", "3", *words]
    said = patcher("diagnose", "-", ".", stdin=f"{FLAG} \x1b]0;title\x07").stdout
    assert "--before TEXT --after TEXT" in said
    assert "\x1b" not in said and "\x07" not in said


def test_a_path_that_is_not_there_is_an_error_and_is_said_once():
    for log in (FLAG, f"{MVPU}\n{FLAG}"):
        result = patcher("diagnose", "-", "kit", stdin=log)
        assert (result.exit_code, result.stderr.count("kit: error: there is no such")) == (2, 1)


def test_a_script_that_cannot_be_read_is_an_error(monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 10_000)
    write({"a.sh": "conv --old\n", "big.sh": "#" * 10_001, "big.txt": "#" * 10_001})
    result = patcher("diagnose", "-", ".", stdin=FLAG)
    assert re.findall(r"(\S+): error", result.stderr) == ["big.sh"]
    assert result.exit_code == 2 and "a.sh:1: conv --old" in result.stdout


def test_a_known_error_does_not_hide_an_unknown_one():
    write({"a.sh": f"{FAULTY}conv --old 3\n"})
    result = patcher("diagnose", "-", ".", stdin=f"{MVPU}\n{FLAG}")
    assert f"+{FIXED}" in result.stdout and "a.sh:2: conv --old 3" in result.stdout
    assert result.exit_code == 0


def own_recipe(pattern):
    signature = f"[[signature]]\nline = 'x'\ncause = 'c'\npattern = '{pattern}'\n"
    write({"own.toml": rule('command = "conv" & flag = "--old" & remove = true') + signature})
    return "--recipe", "own.toml"


def test_a_signature_explains_only_its_own_flags_but_on_every_line():
    own = own_recipe("arguments: (.* )?--(old|aged)")
    log = "unrecognized arguments: --a --old 3 --b\nunrecognized arguments: --aged"
    assert names(log, *own) == ["flag --a", "flag --b"]
    assert names(f"step 1\n{FLAG}", *own_recipe(r"step 1\nconv")) == []


def test_a_known_error_whose_recipe_changes_nothing():
    own = own_recipe("arguments: --old")
    write({"a/a.sh": "conv --old\n", "b/b.sh": "./wrapper --old\n"})
    assert "is written at" not in patcher("diagnose", "-", "a", *own, stdin=FLAG).stdout
    result = patcher("diagnose", "-", "b", *own, stdin=FLAG)
    assert "own.toml changes nothing in these paths" in result.stdout
    assert "b/b.sh:1: ./wrapper --old" in result.stdout
    assert result.exit_code == 0


def test_of_many_complaints_the_last_are_shown():
    log = "".join(f"No module named 'm{number}'\n" for number in range(300))
    said = patcher("diagnose", "-", stdin=log + "No module named 'm290'\n" * 300).stdout
    assert re.findall(r"the module m(\d+)", said) == [str(number) for number in range(290, 300)]
    assert "The log has more complaints" in said

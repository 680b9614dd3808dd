"""`patcher apply A,B`: the result of one run after the other, with one diff and one undo."""

import json
import os
import subprocess
from pathlib import Path

import pytest
from helpers import FAULTY, FIXED, patcher, rule, spawn, tree, write
from hypothesis import given, settings
from hypothesis import strategies as st


def on_flag(action, flag="--mode", head="", command="kit"):
    return rule(f'command = "{command}" & flag = "{flag}" & {action}', head)


RECIPES = {
    "ab.toml": on_flag('map = { a = "b" }').replace("Because.", "No a."),
    "bc.toml": on_flag('map = { b = "c" }').replace("Because.", "No b."),
    "ba.toml": on_flag('map = { b = "a" }'),
    "size.toml": on_flag('set = "{size}"', "--size", 'params.size.help = "The size"'),
    "top.toml": rule('command = "kit" & before = "one\\ntwo"'),
    "drop.toml": on_flag("remove = true", "--old"),
    "no-old.toml": on_flag('unresolved = "It is gone."', "--old"),
    "add.toml": on_flag('add = "1" & caution = "Mind the new flag."', "--new"),
    "name.toml": rule('command = "oldkit" & rename = "kit"'),
}


@pytest.fixture(autouse=True)
def recipes(folder):
    write({f"../{name}": text for name, text in RECIPES.items()})


def listed(names):
    return ",".join(f"../{name}.toml" for name in names.split(","))


def apply(names, *arguments, **options):
    return patcher("apply", listed(names), *arguments, **options)


def messages(names, *arguments):
    report = json.loads(apply(names, "--format", "json", *arguments).stdout)
    found = []
    for file in report["files"]:
        found += [(each["line"], each["level"], each["text"]) for each in file["messages"]]
    return found


def test_one_diff_and_one_undo():
    before = {"a.sh": b"kit --mode a\n", "b.sh": b"kit --mode b\n"}
    write(before)
    result = apply("ab,bc", ".")
    assert result.exit_code == 0
    assert result.stdout.startswith(
        "--- a/a.sh\n+++ b/a.sh\n@@ -1 +1 @@\n-kit --mode a\n+kit --mode c"
    )
    assert tree() == {"a.sh": b"kit --mode c\n", "b.sh": b"kit --mode c\n"}
    assert result.stderr.splitlines() == [
        "why: No a.",
        "why: No b.",
        "../ab.toml: 1 file changed (1 edit), 1 file already right.",
        "../bc.toml: 2 files changed (2 edits).",
        "In all: 2 files changed (2 edits). Looked at 2 files.",
    ]
    assert listed("ab,bc") in patcher("undo", "--list").stdout
    assert patcher("undo").exit_code == 0
    assert tree() == before


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_later_recipe_finds_text_that_only_an_earlier_one_wrote(jobs):
    """Nothing on disk names `kit`, so a search of the real files would skip them all."""
    texts = {"lib.sh": "TOOL=oldkit\n", "go.sh": "source lib.sh\n$TOOL --mode a\n"}
    write({name: text.replace("oldkit", "prior") for name, text in texts.items()})
    write({"README.md": "```sh\nprior --mode a\n```\n"})
    write({"../name.toml": rule('command = "prior" & rename = "kit"')})
    assert apply("name,ab", "--jobs", jobs, ".").exit_code == 0
    assert tree() == {
        "lib.sh": b"TOOL=kit\n",
        "go.sh": b"source lib.sh\n$TOOL --mode b\n",
        "README.md": b"```sh\nkit --mode b\n```\n",
    }


LINES = [
    "kit --mode a\n",
    "kit --old --mode b\r\n",
    "oldkit \\\n  --old \\\n  --mode a\n",
    "M=a\nkit --mode $M  # \udcff\n",
    "kit --mode $1",
    "ls\n" * 8,
]
NAMES = ["ab", "bc", "top", "drop", "add", "name", "no-old"]


@settings(max_examples=25)
@given(
    st.lists(st.sampled_from(LINES), min_size=1, max_size=4),
    st.lists(st.sampled_from(NAMES), min_size=2, max_size=4, unique=True),
)
def test_it_is_one_run_after_the_other_and_the_diff_is_the_change(lines, names):
    before = {"a.sh": "\n".join(lines).encode(errors="surrogateescape")}
    write(before)
    for name in names:
        apply(name, ".")
    expected = tree()

    write(before)
    diff = apply(",".join(names), "--dry-run", ".").stdout_bytes
    assert tree() == before
    if diff:
        subprocess.run(["git", "apply", "--whitespace=nowarn"], input=diff, check=True)
    assert tree() == expected

    write(before)
    result = apply(",".join(names), ".")
    assert (result.stdout_bytes, tree()) == (diff, expected)
    if "new work" not in result.stderr:
        assert apply(",".join(names), ".").stdout == ""


def test_lines_are_those_of_the_file_as_it_was_read():
    write({"a.sh": "M=a\nkit --mode $M --old\necho x > $M.txt\ncp $M there\n"})
    alone = messages("no-old", "--dry-run", ".") + messages("ab", "--dry-run", ".")
    assert any("a.sh:1" in text for _, _, text in alone)
    write({"../top.toml": rule('command = "first" & before = "one\\ntwo"')})
    write({"a.sh": "first; " + Path("a.sh").read_text()})
    assert messages("top,no-old,ab", ".") == sorted(alone)
    assert Path("a.sh").read_text().startswith("one\ntwo\n")


def test_a_message_goes_if_a_later_recipe_mends_its_line():
    write({"a.sh": "kit --old\n", "b.bat": "kit --old\n"})
    assert "a.sh:1: unresolved" in apply("no-old", ".").stderr
    result = apply("no-old,drop", ".")
    assert (result.exit_code, "a.sh:1" in result.stderr) == (0, False)
    assert "b.bat:1: warning" in result.stderr


def test_messages_stay_if_a_later_recipe_changes_something_else_on_their_line():
    write({"a.sh": "kit --old --mode a\n"})
    said = messages("add,no-old,ab", ".")
    assert said == [(1, "unresolved", "--old: It is gone."), (1, "warning", "Mind the new flag.")]


def test_a_fault_that_a_later_recipe_brings_is_reported():
    write({"a.sh": "ls\noldkit --old\nkit --mode a\n"})
    assert messages("no-old,name", "--dry-run", ".") == [(2, "unresolved", "--old: It is gone.")]
    result = apply("bc,ab", ".")
    assert result.exit_code == 1
    assert "a.sh:3: unresolved: a later recipe left new work for ../bc.toml" in result.stderr


def test_recipes_that_undo_each_other():
    write({"a.sh": "kit --mode a\n"})
    result = apply("ab,ba", "--check", ".")
    assert (result.exit_code, result.stdout) == (0, "")
    assert "a.sh:1: warning: ../ab.toml and a later recipe disagree" in result.stderr
    assert apply("ab,ba", "--check", "--strict", ".").exit_code == 1


def test_a_shared_include_speaks_once():
    write({"a.sh": FAULTY + "ncc-tflite --arch=$1\n"})
    result = patcher("apply", "genio-no-mvpu,g700", "a.sh")
    lines = result.stderr.splitlines()
    assert len(lines) == len(set(lines))
    assert Path("a.sh").read_text().startswith("ncc-tflite --arch=mdla3.0,tflite_cpu m")


def test_json_names_the_recipe_of_each_entry():
    write({"a.sh": "kit --mode a --old\n", "notes.txt": "nothing\n"})
    report = json.loads(apply("top,ab,bc,no-old", "--format", "json", ".").stdout)
    assert report["recipe"] == listed("top,ab,bc,no-old")
    assert report["recipes"] == report["recipe"].split(",")
    [file] = report["files"]
    assert file["edits"] == [
        {"rule": "r", "line": 1, "old": "", "new": "one\ntwo\n", "recipe": "../top.toml"},
        {"rule": "r", "line": 1, "old": "a", "new": "c", "recipe": "../ab.toml"},
    ]
    assert [each["recipe"] for each in file["messages"]] == ["../no-old.toml"]
    assert (report["summary"]["changed"], report["summary"]["passed_over"]) == (1, 1)


def test_sarif_fixes_are_on_the_file_as_it_was_read():
    script = "ls\nkit --mode a x --old; kit --mode a\n"
    write({"a.sh": script})
    [run] = json.loads(apply("top,ab,bc,drop", "--format", "sarif", ".").stdout)["runs"]
    lines = script.splitlines(keepends=True)
    replacements = []
    for result in run["results"]:
        replacements += result["fixes"][0]["artifactChanges"][0]["replacements"]
    replacements.sort(key=lambda each: -each["deletedRegion"]["startColumn"])
    for each in replacements:
        region, new = each["deletedRegion"], each.get("insertedContent", {}).get("text", "")
        line = lines[region["startLine"] - 1]
        start, end = region["startColumn"] - 1, region["endColumn"] - 1
        lines[region["startLine"] - 1] = line[:start] + new + line[end:]
    assert "".join(lines) == Path("a.sh").read_text() != script
    assert {result["ruleId"] for result in run["results"]} >= {"../ab.toml/r", "../drop.toml/r"}


def test_sarif_of_one_recipe():
    write({"a.sh": FAULTY})
    result = patcher("apply", "g520", "--check", "--format", "sarif", ".")
    [found] = json.loads(result.stdout)["runs"][0]["results"]
    assert (result.exit_code, found["ruleId"]) == (1, "g520/no-mvpu")


def test_stdin():
    assert apply("ab,bc", "-", stdin="kit --mode a\n").stdout == "kit --mode c\n"
    assert apply("ab,bc", "-", stdin="ls\n").stdout == "ls\n"
    assert "+kit --mode c" in apply("ab,bc", "--dry-run", "-", stdin="kit --mode a\n").stdout


@pytest.mark.parametrize(
    ("answers", "mode", "questions"),
    [("y\ny\n", "c", 2), ("y\nn\n", "b", 2), ("n\n", "a", 1), ("a\n", "c", 1), ("q\n", "a", 1)],
)
def test_a_later_recipe_sees_only_what_was_accepted(answers, mode, questions):
    write({"a.sh": "kit --mode a\n"})
    result = apply("ab,bc", "-i", ".", stdin=answers)
    assert (result.exit_code, result.stderr.count("Make this change")) == (0, questions)
    assert tree() == {"a.sh": f"kit --mode {mode}\n".encode()}


def test_a_declined_change_is_no_new_work():
    write({"a.sh": "kit --mode a\nkit --old\n"})
    result = apply("ab,drop", "-i", ".", stdin="n\ny\n")
    assert (result.exit_code, tree()) == (0, {"a.sh": b"kit --mode a\nkit\n"})


def test_a_setting_goes_to_each_recipe_that_has_it():
    write({"../cores.toml": RECIPES["size.toml"].replace("--size", "--cores")})
    write({"a.sh": "kit --mode a --size 1 --cores 1\n"})
    assert apply("size,ab,cores", "--set", "size=4", ".").exit_code == 0
    assert tree() == {"a.sh": b"kit --mode b --size 4 --cores 4\n"}


LADDER = """\
case "$CHIP" in
  mt6989) ncc-tflite --arch=mdla5.3,mvpu2.5 m; kit --mode a ;;
  mt6991) ncc-tflite --arch=mdla5.5,mvpu2.5 m; kit --mode a ;;
esac
"""


@pytest.mark.parametrize(
    "options", [["--port"], ["--branch", "mt6989"], ["--port", "--branch", "mt6991"]]
)
def test_the_options_about_chips_go_to_the_board_alone(options):
    write({"a.sh": LADDER})
    patcher("apply", "g700", *options, ".")
    apply("ab", ".")
    expected = tree()
    write({"a.sh": LADDER})
    patcher("apply", "g700,../ab.toml", *options, ".")
    assert tree() == expected
    assert b"mdla3.0" in expected["a.sh"]
    assert b"--mode a" not in expected["a.sh"]


def test_each_recipe_has_its_own_release():
    program = "import numpy as np\nif np.__version__ < '2':\n    A = np.float_\nB = np.int\n"
    write({"a.py": program})
    patcher("apply", "numpy-2", ".")
    patcher("apply", "numpy-aliases", ".")
    expected = tree()
    write({"a.py": program})
    patcher("apply", "numpy-2,numpy-aliases", ".")
    assert tree() == expected == {"a.py": program.replace("np.int", "int").encode()}


def test_a_file_that_fails_is_said_once_and_costs_only_itself():
    write({"bad.sh": "kit --mode a\nif\n", "fixed.sh": "kit --mode a\n", "a.sh": "kit --mode a\n"})
    os.chmod("fixed.sh", 0o444)
    result = apply("ab,bc", ".")
    assert (result.exit_code, result.stderr.count(": error: ")) == (2, 2)
    assert (tree()["a.sh"], tree()["fixed.sh"]) == (b"kit --mode c\n", b"kit --mode a\n")


@pytest.mark.parametrize(
    "names", ["../a,b.toml", "../a,b.toml,../bc.toml", "../bc.toml, g520,../a,b.toml"]
)
def test_a_comma_in_a_recipes_path(names):
    write({"../a,b.toml": on_flag('map = { x = "y" }'), "a.sh": "kit --mode x\n"})
    assert patcher("apply", names, ".").exit_code == 0
    assert tree() == {"a.sh": b"kit --mode y\n"}


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        (["g520,"], "a name is missing in 'g520,'"),
        (["g520,,trt10"], "a name is missing"),
        (["g520,G520"], "has g520 twice"),
        (["../ab.toml,./../ab.toml"], "twice"),
        (["g520,trt01"], "there is no recipe 'trt01'"),
        (["g520,../none.toml"], "none.toml: error: cannot read the recipe"),
        (["g520,../size.toml"], "needs --set size=VALUE"),
        (["g520,../size.toml", "--set", "sise=1"], "none of these recipes has a parameter 'sise'"),
        (["trt10,numpy-2", "--port"], "--port needs the recipe of one board"),
    ],
)
def test_bad_lists_change_nothing(arguments, says):
    write({"a.sh": FAULTY})
    result = patcher("apply", *arguments, "a.sh")
    assert (result.exit_code, tree()) == (2, {"a.sh": FAULTY.encode()})
    assert says in result.stderr


def test_completion_of_the_last_name():
    words = {"COMP_WORDS": "patcher apply numpy-2,num", "COMP_CWORD": "2"}
    process = spawn(env=os.environ | words | {"_PATCHER_COMPLETE": "bash_complete"})
    assert process.communicate()[0] == b"plain,numpy-2,numpy-aliases\n"


def test_one_recipe_on_one_script_loads_none_of_this():
    write({"a.sh": FAULTY})
    prelude = "import atexit, sys; atexit.register(lambda: print(*sys.modules))"
    loaded = spawn("apply", "g520", "a.sh", prelude=prelude).communicate()[0].decode().split()
    assert tree() == {"a.sh": FIXED.encode()}
    assert "patcher.batch.plan" in loaded
    unwanted = ("chain", "recipe_lists", "sarif", "survey", "shared_analysis", "packaging")
    assert [name for name in loaded if name.rpartition(".")[2] in unwanted] == []

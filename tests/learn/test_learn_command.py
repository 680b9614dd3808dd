"""Where `learn` takes a fix from, what it says, and what it refuses."""

import os

import pytest
from helpers import check_python, patcher, tree, write
from learning import commit, git, learn, rules_of

from patcher import limits

OLD, NEW = "npuc --q F16 m.onnx\n", "npuc --q F32 m.onnx\n"
RULE = {"command": "npuc", "flag": "--q", "map": {"F16": "F32"}}


def assert_learnt(result):
    assert (result.exit_code, rules_of(result.stdout)) == (0, [RULE]), result.output


def test_two_command_lines():
    assert_learnt(patcher("learn", "--before", f"$ {OLD}", "--after", NEW))


def test_a_command_line_with_placeholders():
    line = "npuc --q {} <your model> --out <folder>"
    assert_learnt(patcher("learn", "--before", line.format("F16"), "--after", line.format("F32")))


def test_blanks_that_an_editor_trims_are_no_change():
    result = learn("echo a«  |»\n«\n|»npuc --q «F16|F32» m.onnx« |\n»")
    assert_learnt(result)
    assert "blanks at the ends of lines, are not learnt" in result.stderr


@pytest.mark.parametrize("marked", ["echo a« |»\n", "npuc --q «F16|F32» \\« |»\n  m.onnx\n"])
def test_blanks_that_are_the_fix_or_have_a_meaning(marked):
    assert learn(marked).exit_code == 1


def test_two_lines_of_python_need_no_imports():
    result = patcher("learn", "--before", "np.zeros(n, np.int)", "--after", "np.zeros(n, int)")
    assert "np is taken for the module numpy" in result.stderr
    check_python("import numpy\nx = «numpy.int|int»\n", recipe=result.stdout)


@pytest.mark.parametrize("name", ["a.sh.orig", "a.sh~", "A.SH", "a.bash"])
def test_a_copy_of_the_file(name):
    write({name: OLD, "b.sh": NEW})
    before = tree()
    assert_learnt(patcher("learn", name, "b.sh"))
    assert tree() == before


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("utf-8-sig"),
    ],
)
@pytest.mark.parametrize("side", ["old.sh", "new.sh"])
def test_how_a_file_is_saved_is_no_change(saved, side):
    files = {"old.sh": OLD, "new.sh": NEW}
    write(files)
    clean = patcher("learn", "old.sh", "new.sh")
    write({side: saved(files[side])})
    assert patcher("learn", "old.sh", "new.sh").output == clean.output


def test_a_comment_in_gbk_stays_out_of_the_recipe():
    write({"old.sh": f"# 量化\n{OLD}".encode("gbk"), "new.sh": f"# 量化\n{NEW}".encode("gbk")})
    result = patcher("learn", "old.sh", "new.sh")
    assert_learnt(result)
    assert "[[example]]" in result.stdout


def test_two_folders():
    write(
        {"old/a.sh": OLD, "old/sub/b.sh": OLD, "old/c.txt": "c", "old/gone.sh": "", "old/x": "\0"}
    )
    write({"new/a.sh": NEW, "new/sub/b.sh": NEW, "new/c.txt": "c", "new/x": "\0\0"})
    result = patcher("learn", "old", "new")
    assert (result.exit_code, rules_of(result.stdout)) == (1, [RULE])
    assert "old/gone.sh: unresolved: not learnt: a recipe does not add, delete" in result.stderr
    assert "new/x: unresolved: not learnt: this is a binary file" in result.stderr


@pytest.mark.parametrize(
    ("files", "changed"),
    [
        ({"env.sh": "Q=F16\n", "a.sh": ". ./env.sh\nnpuc --q $Q\n"}, "env.sh"),
        ({"all.sh": "./a.sh F16\n", "a.sh": "npuc --q $1\n"}, "all.sh"),
        (
            {
                "env.py": 'Q = "F16"\n',
                "a.py": 'import os\nfrom env import Q\nos.system(f"npuc --q {Q}")\n',
            },
            "env.py",
        ),
    ],
)
def test_a_value_that_reaches_its_flag_in_another_file(files, changed):
    commit(files)
    write({changed: files[changed].replace("F16", "F32")})
    assert_learnt(patcher("learn", "--since", "HEAD"))


def test_what_changed_in_git_mends_the_rest():
    commit({"a.sh": OLD, "b.sh": f"Q=F16\n{OLD.replace('F16', '$Q')}", "c.sh": "echo F16\n"})
    write({"a.sh": NEW, "fix.toml": ""})
    result = patcher("learn", "--since", "HEAD")
    assert_learnt(result)
    write({"fix.toml": result.stdout})
    assert patcher("apply", "fix.toml", "--strict", ".").exit_code == 0
    assert git("diff", "--name-only").split() == ["a.sh", "b.sh"]


@pytest.mark.parametrize("revision", ["HEAD~1", "HEAD^", "v1", "short", "@~"])
def test_revisions(revision):
    commit({"sub/a.sh": OLD, "other.sh": "a\n"})
    git("tag", "-am", "v1", "v1")
    short = git("rev-parse", "--short", "HEAD")
    commit({"sub/a.sh": NEW, "other.sh": "b\n"})
    git("gc", "-q")
    revision = revision.replace("short", short)
    assert_learnt(patcher("learn", "--since", revision, "sub"))
    os.chdir("sub")
    assert_learnt(patcher("learn", "--since", revision))


def test_a_linked_worktree():
    commit({"a.sh": OLD})
    git("worktree", "add", "-q", "../linked")
    write({"../linked/a.sh": NEW})
    assert_learnt(patcher("learn", "--since", "HEAD", "../linked/a.sh"))


def test_each_change_that_is_not_learnt_is_named():
    result = learn(f"echo «a|b»\n«|# {OLD}»npuc --q «F16|F32» m.onnx\n«sync\n|»true\n")
    assert (result.exit_code, rules_of(result.stdout)) == (1, [RULE])
    assert [line.split(": ", 1)[0] for line in result.stderr.splitlines()[:-1]] == [
        "new/build.sh:1",
        "new/build.sh:2",
        "new/build.sh:4",
    ]
    assert "`echo a` becomes `echo b`" in result.stderr
    assert "`sync` is removed" in result.stderr


def test_each_extra_edit_is_named():
    result = learn("npuc --q «F16|F32» a.onnx\n\nnpuc \\\n  --q F16 b.onnx\n")
    assert_learnt(result)
    assert "new/build.sh:4: warning: the recipe also makes this edit" in result.stderr


def test_rules_that_are_wrong_together_are_found_out():
    result = learn("npuc --q «A|B» a.onnx\nnpuc --q «B|C» b.onnx\n")
    assert result.exit_code == 1
    assert "new/build.sh:1: unresolved" in result.stderr


def test_another_layout_is_no_other_change():
    result = learn('npuc --q «F16|"F32"» m.onnx\n')
    assert_learnt(result)
    assert "new/build.sh:1: the recipe writes this in another layout" in result.stderr


def test_a_notebooks_outputs_are_no_change():
    cell = (
        '{"cell_type": "code", "outputs": [«|{"text": "ok"}»], "source": ["!npuc --q «F16|F32»"]}'
    )
    assert_learnt(learn(f'{{"cells": [{cell}], "nbformat": 4}}', "a.ipynb"))


def test_a_broken_file_among_several_is_named():
    commit({"a.py": "a = 1\n", "b.sh": OLD, "c.bat": OLD})
    write({"a.py": "a = (\n", "b.sh": NEW, "c.bat": NEW})
    result = patcher("learn", "--since", "HEAD")
    assert (result.exit_code, rules_of(result.stdout)) == (1, [RULE])
    assert "a.py:1: unresolved: not learnt: after the fix, Python" in result.stderr
    assert "c.bat is of a kind that no rule edits" in result.stderr


def test_the_example_of_a_long_file_is_small():
    recipe = learn("echo private\n" * 50 + "npuc --q «F16|F32» secret.onnx\n").stdout
    assert 'before = "npuc --q F16"\nafter = "npuc --q F32"' in recipe


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["a.sh", "same.sh"], "do not differ. Make the fix"),
        (["a.sh", "crlf.sh"], "do not differ. Make the fix"),
        (["a.sh", "a.py"], "a.sh is shell and a.py is python. Give one file"),
        (["a.json", "a.yaml"], "a.json is json and a.yaml is yaml"),
        (["a.sh", "."], "only one is a folder"),
        (["a.sh", "none.sh"], "none.sh: error: there is no such file"),
        (["a.sh", "binary.sh"], "binary.sh:1: error: this is a binary file"),
        (["a.sh", "broken.sh"], "broken.sh:1: error: after the fix,"),
        (["broken.py", "a.py"], "broken.py:2: error: before the fix, Python"),
        (["a.json", "broken.json"], "broken.json:1: error: after the fix,"),
        (["a.sh", "long.sh"], "Give only the files with the fix"),
        (["a.sh"], "Give OLD and NEW"),
        ([], "Give OLD and NEW"),
        (["--before", "a"], "go together"),
        (["--before", "a -x", "--after", "a  -x"], "do not differ"),
        (["--before", "", "--after", "a"], "--before is empty"),
        (["--before", "kit.go(a)", "--after", "npuc --a 1"], "Give two of a kind"),
        (["--before", "a -x", "--after", "a '"], "--after:1: error"),
        (["--since", "HEAD"], "is in no git repository. Give two files"),
    ],
)
def test_bad_input(words, message):
    write({"a.sh": OLD, "same.sh": OLD, "crlf.sh": OLD.replace("\n", "\r\n"), "a.py": "a = 1\n"})
    write({"binary.sh": "\0", "broken.sh": "if then fi (\n", "broken.py": "a = 1\nb = (\n"})
    write({"a.json": "{}", "a.yaml": "a: 1", "long.sh": "a\n" * (limits.LEARNT_LINES + 1)})
    write({"broken.json": "{"})
    result = patcher("learn", *words)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


@pytest.mark.parametrize(
    ("revision", "message"),
    [
        ("HEAD", "no tracked file in . has changed since HEAD"),
        *[
            (each, "git has no revision")
            for each in ("nope", "HEAD~5", "", "HEAD:a.sh", "a..b", "f" * 40, "HEAD@{9", "../x")
        ],
    ],
)
def test_bad_revisions(revision, message):
    commit({"a.sh": OLD})
    result = patcher("learn", "--since", revision)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr

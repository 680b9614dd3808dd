"""`rename` on a command, and the conditions on a call as a whole."""

import pytest
from helpers import check, check_python, load, patcher, rule, write

from patcher.errors import PatcherError

RENAME = rule('command = "oldkit" & rename = "kit"')
LOGIN = rule('command = "oldkit login" & rename = "kit auth login"')
SCRIPT = 'command = "old.py" & rename = "kit"'
COMMON = rule(
    'command = "main" & rename = "kit-cli" & '
    'when = [{ path = "*kit/*" }, { word = "*.kit", written = true }]',
    "tools.main = { general-purpose = true, compiled = true }",
)


@pytest.mark.parametrize(
    "marked",
    [
        "«oldkit|kit» a\n",
        'sudo "$HOME"/bin/«oldkit|kit».exe a\n',
        "python3 -m «oldkit|kit» a\n",
        'K=${KIT:-«oldkit|kit»}\n"$K" a\n$K b\n',
        "ssh board '«oldkit|kit» a'\necho oldkit is gone\n",
        "command -v «oldkit|kit» || exit\n",
        "for each in git «oldkit|kit»; do command -v $each; done\n",
        "[ -x bin/«oldkit|kit» ] || chmod +x bin/«oldkit|kit»\n./bin/«oldkit|kit» a\n",
        "K=$(which «oldkit|kit»)\n$K a\n",
        "oldkit() { echo; }\noldkit a > log\n",
    ],
)
def test_a_program(marked):
    check(marked, recipe=RENAME)


def test_a_program_in_python():
    marked = """
        import shutil, subprocess, sys
        assert shutil.which("«oldkit|kit»")
        subprocess.run(["«oldkit|kit»", "a"])
        subprocess.run([sys.executable, "-m", "«oldkit|kit»"])
    """
    check_python(marked, recipe=RENAME)


def test_a_subcommand():
    check("«oldkit|kit» -v «login|auth login» x\noldkit other\n", recipe=LOGIN)
    check_python(
        'import subprocess\nsubprocess.run(["«oldkit|kit»", «|"auth", »"login"])\n', recipe=LOGIN
    )
    check("«oldkit|kit run» a\n", recipe=rule('command = "oldkit" & rename = "kit run"'))
    check("«oldkit go|kit» a\n", recipe=rule('command = "oldkit go" & rename = "kit"'))


def test_a_listed_subcommand_stays():
    recipe = rule('command = "kit" & subcommand = ["in", "out"] & rename = "kit auth"')
    check("kit «|auth »in\nkit «|auth »out\nkit auth in\nwhich kit\n", recipe=recipe)


def test_a_name_that_another_call_has_to_keep():
    check("K=oldkit\n$K login\n$K other\n", "1 unresolved: has to keep it", recipe=LOGIN)
    marked = "which oldkit\n«oldkit login|kit auth login»\noldkit other\n"
    check(marked, "1 unresolved: compile.sh:3 still runs it", recipe=LOGIN)


def test_a_script_that_looks_for_both_names():
    marked = "if which kit; then kit a; elif which oldkit; then oldkit a; fi\n"
    check(marked, "1 warning: may be its fallback", recipe=RENAME)


def test_a_file_of_that_name():
    check("cc a.c -o oldkit\n./oldkit\n", "2 unresolved: makes or uses a file", recipe=RENAME)
    check("cp out/oldkit /opt\n«oldkit|kit»\n", "1 warning: this names oldkit", recipe=RENAME)


def test_a_script_becomes_a_program():
    recipe = rule(f'{SCRIPT} & python-module = "kit.cli"')
    check('«"$SDK"/old.py|kit» a\npython3 «tools/old.py|-m kit.cli» a\n', recipe=recipe)
    check("python3 old.py a\n", "1 unresolved: no script that Python runs", recipe=rule(SCRIPT))


def test_a_common_name():
    marked = """
        kit/«main|kit-cli» "$1"
        ./«main|kit-cli» -m a.kit
        ./main "$1"
        python3 -m main a.kit
    """
    check(marked, recipe=COMMON)
    check("D=kit; [ $1 ] && D=other\n$D/main\n", "2 unresolved: has to keep it", recipe=COMMON)


def test_a_common_name_draws_in_no_other_file():
    write({"r.toml": COMMON, "a.py": "def main(:\n", "a.sh": "main (\n", "a.rst": "main -m a\n"})
    result = patcher("apply", "r.toml", ".", "--check", "--strict")
    assert result.exit_code == 0, result.output


def test_text_that_is_not_parsed():
    check("oldkit login\r\n", "1 warning: should be kit auth login", recipe=LOGIN, name="a.bat")
    marked = "kit\\main.exe -p x\nmain -p x\nrun image:main -m a.kit\n"
    check(marked, "1 warning: should be kit-cli", recipe=COMMON, name="a.bat")


def test_any_other_flag():
    recipe = rule('command = "cc" & when.flag-other-than = ["--a", "--b"] & warn = "no."')
    marked = 'cc --a "$X" --b=1 m\ncc --a --c=1 -d\ncc --b=1 "$@"\n'
    check(marked, "2 warning: cc with --c, -d", "3 warning: any flags from", recipe=recipe)


def test_a_first_word_that_is_not_known():
    recipe = rule('command = "oldkit" & unless.first-word = "gone" & rename = "kit"')
    check(
        '«oldkit|kit» a gone\noldkit gone\noldkit "$1"\n', "3 warning: what follows", recipe=recipe
    )


@pytest.mark.parametrize(
    ("keys", "says"),
    [
        ('command = "a" & rename = " "', "base name"),
        ('command = "a" & rename = "bin/b"', "base name"),
        ('command = "a" & flag = "-a" & rename = "-b" & python-module = "m"', "a program's"),
        ('variable = "A" & set = "b" & when.word = "c"', "does not apply"),
        ('command = "a" & argument = "b" & flag = "-c" & remove = true', "selects one of"),
        ('command = "a" & argument = "" & remove = true', "cannot be empty"),
    ],
)
def test_a_bad_rule(keys, says):
    with pytest.raises(PatcherError, match=says) as refusal:
        load(rule(keys))
    assert refusal.value.line

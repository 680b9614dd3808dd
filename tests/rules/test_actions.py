"""Each action on a command's flags, in Bash and in Python."""

import pytest
from helpers import check, check_python, mend, rule


def on_flag(action, flag="--f"):
    return rule(f'command = "cc" & flag = "{flag}" & {action}')


SET, REMOVE = on_flag('set = "new"'), on_flag("remove = true")
REMOVE_VALUED = on_flag("remove = true & takes-value = true")
RENAME, PREFIXED = on_flag('rename = "--g"'), on_flag('rename = "--g=k:"')
ADD_ITEM, REMOVE_ITEM = on_flag('add-item = "x"'), on_flag('remove-item = "x*"')
ADD, ADD_BARE = on_flag('add = "v"'), on_flag("add = true")
REPLACE = on_flag('replace = { a = "--on", b = "--on --twice", c = "" }')
MAP = on_flag('map = { "old*" = "new" }')
WORDS = on_flag('set = ["1", "2", "3"] & words = "many"')
DEFINE = on_flag('set = "new"', "-D K")
DASHLESS = on_flag('set = "new"', "key")

IN_BASH = [
    (SET, "cc --f=«old|new» --ff=old m"),
    (SET, "cc --f «old|new» --f '«a b|new»'"),
    (SET, "cc --f=«|new» m"),
    (SET, 'V=«|new»; cc --f="$V"'),
    (SET, "cc m -- --f=old"),
    (SET, "cc m"),
    (MAP, "cc --f=«old1|new» --f=other"),
    (REMOVE, "cc« --f|» m"),
    (REMOVE, "cc m« --f=1|»"),
    (REMOVE, "cc \\\n«  --f \\\n|»  m"),
    (REMOVE, "cc m« \\\n  --f|»\nls"),
    (REMOVE, 'F="-a« --f|» -b"; cc $F'),
    (REMOVE, 'F=(\n  -a\n«  --f\n|»); cc "${F[@]}"'),
    (REMOVE, 'F="«--f|»"; cc $F'),
    (REMOVE, "bash -c 'cc« --f|»; ls'"),
    (REMOVE_VALUED, 'cc« --f "$(nproc)"|» m'),
    (REMOVE_VALUED, "cc« --f|» --other"),
    (RENAME, "cc «--f|--g»=1 m"),
    (RENAME, "N=«--f|--g»; cc $N 1"),
    (PREFIXED, "cc «--f=|--g=k:»$N m"),
    (PREFIXED, 'cc «--f |--g=k:»"$N" m'),
    (REPLACE, "cc «--f a|--on» m"),
    (REPLACE, "cc «--f=b|--on --twice» m"),
    (REPLACE, "cc« --f c|» m"),
    (ADD_ITEM, "cc --f=a,b«|,x»"),
    (ADD_ITEM, "cc --f=a,x,b"),
    (ADD_ITEM, "L=a«|,x»; y && L=$L,b; cc --f=$L"),
    (ADD_ITEM, 'cc --f="«|x»"'),
    (REMOVE_ITEM, "cc --f=a«,x1|»,b«,x2|»"),
    (REMOVE_ITEM, "cc --f=«x1,x2,|»a"),
    (REMOVE_ITEM, "A=a; cc --f=$A«,x|»"),
    (ADD, "cc m«| --f=v» > log"),
    (ADD, "cc m --f other"),
    (ADD, "cc -a«| --f=v» -- m"),
    (ADD, "find . -exec cc {}«| --f=v» \\;"),
    (ADD, "cc --help"),
    (ADD_BARE, "cc \\\n  m«| --f»  # compile"),
    (ADD_BARE, "sh -c 'cc m«| --f»'"),
    (WORDS, "cc --f «4|1» 2«| 3» --g"),
    (WORDS, "cc --f 1 2 3« 4|» --g"),
    (DEFINE, "cc -D K=«old|new» -DK=«old|new» -DKK=old K=old"),
    (DASHLESS, "cc key=«old|new» other=old key old"),
    (on_flag('add = "v"', "key"), "cc a=1«| key=v»"),
]


@pytest.mark.parametrize(("recipe", "script"), IN_BASH, ids=[each for _, each in IN_BASH])
def test_in_bash(recipe, script):
    check(script + "\n", recipe=recipe)


IN_PYTHON = [
    (SET, "run(['cc', '--f', \"«old|new»\"])"),
    (on_flag('set = "1"'), "N = «4|1»\nrun(['cc', '--f', str(N)])"),
    (SET, "N = «4|\"new\"»\nrun(['cc', f'--f={N}'])"),
    (REMOVE, "run(['cc', «'--f', |»m])"),
    (REMOVE, "run(['cc', m«, '--f'|»])"),
    (REMOVE, "run(('cc'«, '--f'|,»))"),
    (REMOVE, "run([\n    'cc',\n«    '--f',\n|»    m,\n])"),
    (REMOVE, "c = ['cc']\n«c.append('--f')\n|»run(c)"),
    (REMOVE, "c = ['cc']\nif x:\n    «c += ['--f']|pass»\nrun(c)"),
    (REMOVE, "run(f'cc« --f|» {m}.onnx', shell=True)"),
    (REMOVE_VALUED, "run([\n    'cc',\n«    '--f', str(n),\n|»    m,\n])"),
    (RENAME, "run(['cc', f'«--f|--g»={n}'])"),
    (PREFIXED, "run(['cc', '«--f', '|--g=k:»1'])"),
    (PREFIXED, "run(['cc', «'--f', |'--g=k:' + »str(n)])"),
    (REPLACE, "run(['cc', «'--f', 'b'|'--on', '--twice'»])"),
    (ADD_ITEM, "run(['cc', '--f', ','.join(['a', 'b«|,x»'])])"),
    (ADD, "run(['cc', 'm'«|, '--f=v'»])"),
    (ADD, "run([\n    'cc',\n    'm',\n«|    '--f=v',\n»])"),
    (ADD, "run('cc m«| --f=v»'.split())"),
    (WORDS, "run(['cc', '--f', '1'«|, '2', '3'»])"),
]


@pytest.mark.parametrize(("recipe", "code"), IN_PYTHON, ids=[each for _, each in IN_PYTHON])
def test_in_python(recipe, code):
    check_python(f"from subprocess import run\n{code}\n", recipe=recipe)


@pytest.mark.parametrize(
    ("recipe", "script", "message"),
    [
        (on_flag('set = "a b"'), "D=x; cc --f $D", "unresolved: put the use in quotes"),
        (REMOVE_ITEM, "cc --f=x", "unresolved: leave the list empty"),
        (REMOVE_ITEM, "X=x; cc --f=a,$X", "unresolved: different places"),
        (REMOVE, 'F=--f; cc "$F"', "unresolved: empty argument"),
        (RENAME, "cc --f=1 --g=2", "unresolved: already"),
        (REPLACE, "cc --f=d", "unresolved: nothing stands for the value d"),
        (SET, "V=${1:-old}; cc --f=${V%x}", "warning: ${V%x}"),
        (SET, "N=4; cc --f=$((N * 2))", "unresolved: arithmetic"),
        (SET, "cc m --f", "warning: has no value"),
        (ADD, 'cc "$@"', "warning: --f=v"),
        (ADD, "x && F=--f=1; cc $F", "unresolved: only some paths"),
    ],
)
def test_what_cannot_be_done_is_said(recipe, script, message):
    result = mend({"a.sh": script}, recipe)
    level, _, part = message.partition(": ")
    assert result.files == {"a.sh": script}
    assert any(f.level == level and part in f.text for f in result.findings), result.findings


def test_two_rules_that_disagree_change_nothing():
    second = '[[rule]]\nid = "s"\nwhy = "."\ncommand = "cc"\nflag = "--g"\nset = "other"\n'
    check("V=old\ncc --f=$V --g=$V\n", "1 unresolved: second run", recipe=SET + second)


def test_a_variable_is_set_wherever_it_is_assigned():
    recipe = rule('variable = "V" & set = "new"')
    script = "V=«old|new»\nexport V='«a|new»' VV=old\nf() { local V=«b|new»; }\necho V=old\n"
    check(script, recipe=recipe)
    check_python("V = '«old|new»'\nprint(V)\n", recipe=recipe)


def test_subcommands():
    recipe = rule('command = "cc build" & flag = "--f" & set = "new"')
    check("cc -v build --f=«old|new»\ncc clean --f=old\ncc clean build --f=old\n", recipe=recipe)


def test_a_module_that_python_runs():
    recipe = rule('command = "pkg.cc" & flag = "--f" & set = "new"')
    check("python3 -u -m pkg.cc --f=«old|new»\n$PY -m pkg.cc --f «old|new»\n", recipe=recipe)


def test_conditions():
    when = 'when = { flag = "-t", value = "a*" } & unless = { value = "keep" } & set = "new"'
    script = "cc -t ab --f=«old|new»\ncc -t b --f=old\ncc -t a --f=keep\ncc -t $1 --f=old\n"
    check(script, "4 warning: $1", recipe=on_flag(when))


@pytest.mark.parametrize(
    "text", ["a\n«|key = 1\n»", "a«|\nkey = 1\n»", "key = 1\nb", "«|key = 1\n»"]
)
def test_a_line_in_a_text_file(text):
    check(text, name="Model.ALLS", recipe=rule('files = "*.alls" & ensure-line = "key = 1"'))


@pytest.mark.parametrize(
    "text",
    [
        "modelOptions:\n«|\n»",
        "runtimeOptions: 1«|\n\n»",
        "modelOptions:\n\n",
        "a:\n  modelOptions:\n",
    ],
)
def test_the_runners_config_ends_with_an_empty_line(text):
    check(text, name="config.yaml", recipe="g720")


BEFORE = rule('command = "cc" & shell = "bash" & before = "source /sdk/env.sh"')


@pytest.mark.parametrize(
    "script",
    [
        "#!/bin/bash\nls\n«|source /sdk/env.sh\n»# Compile.\nfor m in *; do cc $m; done\ncc x\n",
        "f() { cc m; }\n«|source /sdk/env.sh\n»f\n",
        ". $SDK/env.sh\ncc m\n",
        "(. /sdk/env.sh)\n«|source /sdk/env.sh\n»cc m\n. /sdk/env.sh\n",
    ],
)
def test_lines_that_run_first(script):
    check(script, recipe=BEFORE)


def test_lines_that_cannot_run_first():
    check("#!/bin/sh\ncc m\n", "2 unresolved: they need bash", recipe=BEFORE)
    check("docker run sdk cc m\n", "1 unresolved: environment", recipe=BEFORE)

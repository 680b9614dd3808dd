"""Text that a Python program carries into a shell is quoted exactly once."""

import sys
from pathlib import Path

import pytest
from helpers import check, check_python, mend, rule
from standins import calls_of, install

HEAD = "import click, os, shlex, subprocess\n"
ODD = 'it\'s $(echo run) "*"'
WORDS = '["tool", "--old", "3", "-d", "out", "m"]'
JOINS = [
    '" ".join(cmd)',
    "shlex.join(cmd)",
    '" ".join(map(shlex.quote, cmd))',
    '" ".join(shlex.quote(str(word)) for word in cmd)',
    'f"cd . && {shlex.join(cmd)} 2>&1"',
    "f\"cd . && {' '.join(cmd)}\"",
    '"env " + " ".join(cmd) + " > /dev/null"',
    '"sh -c " + shlex.quote(shlex.join(cmd))',
    '"sh -c " + shlex.quote(" ".join(cmd))',
    'shlex.join(["sh", "-c", " ".join(cmd)])',
    '"sh -c \'" + " ".join(cmd) + "\'"',
    'shlex.join(shlex.split(" ".join(cmd)))',
]
RULES = {
    'flag = "-d" & set = "{text}"': ["--old", "3", "-d", ODD, "m"],
    'flag = "--new" & add = "{text}"': ["--old", "3", "-d", "out", "m", f"--new={ODD}"],
    'flag = "--old" & rename = "--new={text}"': [f"--new={ODD}3", "-d", "out", "m"],
    'flag = "--old" & replace = { 3 = "-a $b;" }': ["-a", "$b;", "-d", "out", "m"],
    'flag = "--old" & takes-value = true & remove = true': ["-d", "out", "m"],
}


def recipe_of(keys):
    return rule('command = "tool" & ' + keys.replace("{text}", ODD.replace('"', '\\"')))


def calls_after_mending(program, keys):
    install("tool")
    result = mend({"a.py": "import os, shlex\n" + program}, recipe_of(keys))
    assert result.findings == []
    Path("a.py").write_text(result.files["a.py"])
    return calls_of([sys.executable, "-S", "a.py"])[0]


@pytest.mark.parametrize("keys", RULES)
@pytest.mark.parametrize("code", JOINS)
def test_new_text_reaches_the_program_as_it_is(code, keys):
    program = f"cmd = {WORDS}\nos.system({code})\n"
    assert calls_after_mending(program, keys) == [["tool", *RULES[keys]]]


@pytest.mark.parametrize(
    "code",
    [
        '"tool -d " + shlex.quote("out") + " m"',
        "f\"tool -d {shlex.quote('it s')} m\"",
        '"tool -d %s m" % shlex.quote("it\'s")',
        '" ".join(["tool", "-d", shlex.quote("a b"), "m"])',
        '" ".join(["tool -d", "out", "m", "2>&1"])',
    ],
)
def test_a_value_on_its_own_is_quoted_once(code):
    program = f"os.system({code})\n".replace("'it s'", "D")
    calls = calls_after_mending('D = "it s"\n' + program, 'flag = "-d" & set = "{text}"')
    assert calls == [["tool", "-d", ODD, "m"]]


@pytest.mark.parametrize(
    "code",
    [
        f"subprocess.list2cmdline({WORDS})",
        f"'sh -c \"' + shlex.join({WORDS}) + '\"'",
    ],
)
def test_text_is_refused_where_the_programs_quoting_would_not_hold(code):
    program = f"{HEAD}os.system({code})\n"
    check_python(program, "2 unresolved: quotes", recipe=recipe_of('flag = "-d" & set = "$x"'))
    plain = recipe_of('flag = "-d" & set = "x"')
    check_python(program.replace('"out"', '"«out|x»"'), recipe=plain)


def test_an_added_flag_does_not_go_into_a_value_that_is_filled_in():
    recipe = recipe_of('flag = "-v" & add = true')
    check_python(f'{HEAD}M = "m"\nos.system(f"tool«| -v» {{M}}")\nopen(M)\n', recipe=recipe)
    check('M=m\nssh host "tool $M«| -v» > log"\nrm $M\n', recipe=recipe)


def test_the_words_that_ssh_joins_stay_words():
    check("ssh host tool m«| -v»\n", recipe=recipe_of('flag = "-v" & add = true'))
    recipe = recipe_of('flag = "-d" & takes-value = true & remove = true')
    check_python(f'{HEAD}subprocess.run(["ssh", h, "tool", «"-d", "a", |»"m"])\n', recipe=recipe)


@pytest.mark.parametrize(
    "program",
    [
        "subprocess.run('bash', input='ncc-tflite --arch=FIX', text=True)",
        "subprocess.run(['ssh', host], input=b'A=FIX\\nncc-tflite --arch=$A')",
        "subprocess.check_output('sudo sh -s', shell=True, input='ncc-tflite --arch=FIX'.encode())",
        "subprocess.Popen(['bash'], stdin=-1).communicate(b'ncc-tflite --arch=FIX')",
        "p = subprocess.Popen('sh', stdin=-1)\np.communicate(input=b'ncc-tflite --arch=FIX')",
        "with subprocess.Popen('sh', stdin=-1) as p:\n    p.stdin.write(b'ncc-tflite --arch=FIX')",
        "subprocess.run(['ncc-tflite --arch=FIX m'], shell=True)",
        "subprocess.run(['ncc-tflite --arch=$1', '_', 'FIX'], shell=True)",
        "subprocess.run(['ncc-tflite', '--arch=FIX'], shell=True)",
    ],
)
def test_code_that_a_shell_is_given_is_read(program):
    check_python(f"{HEAD}{program}\n")


@pytest.mark.parametrize(
    ("declared", "name"),
    [("option('--ARCH'", "arch"), ("argument('ARCH'", "arch"), ("option('-a', 'Arch'", "Arch")],
)
def test_click_puts_names_into_lower_case(declared, name):
    program = f"""{HEAD}@click.{declared}, default='FIX')
def main({name}):
    subprocess.run(['ncc-tflite', '--arch', {name}])
"""
    check_python(program, "4 warning: the argument", "4 warning: the option")

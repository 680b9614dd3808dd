"""Commands and their values in Python."""

import pytest
from helpers import before_and_after, check_python, mend

from patcher.errors import PatcherError

HEAD = "import argparse, click, os, shlex, subprocess, sys; from pathlib import Path\n"


def run(arch):
    return f"\nsubprocess.run(['ncc-tflite', '--arch', {arch}])"


MENDED = [
    # Ways to start a program.
    "subprocess.run(['ncc-tflite', '--arch=mdla5.3,FIX', m])",
    "subprocess.check_call(('ncc-tflite', '--arch', 'FIX'))",
    "subprocess.Popen(args=['sudo', 'ncc-tflite', '--arch', 'FIX'])",
    "import subprocess as sp\nsp.call(['ncc-tflite', '--arch=FIX'])",
    "from subprocess import run as go\ngo(['ncc-tflite', '--arch=FIX'])",
    "from utils import helper\nhelper(['ncc-tflite', '--arch=FIX'])",
    "from utils import run_cmd\nrun_cmd(f'ncc-tflite --arch=FIX {m}.tflite')",
    "def go(*words):\n    subprocess.run(words)\ngo('ncc-tflite', '--arch', 'FIX')",
    "os.system('cd x && ncc-tflite --arch=FIX m | tee log')",
    "os.system('A=FIX; ncc-tflite --arch=$A')",
    "os.environ['A'] = 'FIX'\nos.system('ncc-tflite --arch=$A')",
    "subprocess.run('''\nncc-tflite \\\\\n  --arch=FIX\n''', shell=True)",
    "subprocess.run(shlex.split('ncc-tflite --arch \"mdla5.3,FIX\"'))",
    "subprocess.run('ncc-tflite --arch FIX'.split())",
    "subprocess.run(['bash', '-c', 'ncc-tflite --arch=FIX'])",
    "os.system(' '.join(['ncc-tflite', '--arch', 'FIX']))",
    "os.system(shlex.join(['ncc-tflite', '--arch', 'FIX']))",
    "os.execvp('ncc-tflite', ['ncc-tflite', '--arch=FIX'])",
    "subprocess.run([os.path.join(sdk, 'bin', 'ncc-tflite'), '--arch=FIX'])",
    "subprocess.run([str(Path(sdk) / 'ncc-tflite'), '--arch=FIX'])",
    "subprocess.run([Path(__file__).parent / 'ncc-tflite', '--arch=FIX'])",
    "subprocess.run([os.environ['NCC_TFLITE'], '--arch=FIX'])",
    "import shutil\nsubprocess.run([shutil.which('ncc-tflite'), '--arch=FIX'])",
    # Keys and indexes that vary.
    "A = {'x': 'FIX', 'y': 'a', 'z': 'mvpu2.5'}" + run("A['x' if f() else 'y']"),
    "A = ['a', 'FIX', 'mvpu2.5']" + run("A[0 if f() else 1]"),
    "A = {'x': 'a', 'z': 'FIX'}; k = 'x'\nwhile f():\n    v = A[k]; k = 'z'" + run("v"),
    "A = {'x': 'a'}; k = 'x'\nwhile f():\n    v = A.get(k, 'FIX'); k = 'z'" + run("v"),
    "A = ['a', 'FIX']; i = 0\nwhile f():\n    v = A[i]; i += 1" + run("v"),
    "g = lambda: 'a'\nwhile f():\n    v = g(); g = lambda: 'FIX'" + run("v"),
    *(
        f"A = ['a', 'FIX']\n{change}" + run("A[0]")
        for change in ("A.reverse()", "A.pop(0)", "A.remove('a')", "del A[0]", "A[:1] = []")
    ),
    *(
        f"A = {{'a': 'b'}}\n{change}" + run("A.get('a', 'FIX')")
        for change in ("del A['a']", "A.clear()", "A.pop(k)")
    ),
    # A handler sees what was set before the exception.
    "try:\n    a = 'FIX'; f(); a = 'b'\nexcept OSError:\n    pass" + run("a"),
    # Strings.
    "A = 'FIX'" + run("A"),
    "A: str = r'FIX'" + run("A"),
    "A = 'mvpu2.5'\nA = 'FIX'" + run("A"),
    "A = 'FIX'" + run("f'mdla5.3,{A}'"),
    "A = 'FIX'" + run("'%s,%s' % ('mdla5.3', A)"),
    "A = 'FIX'" + run("'%(a)s' % {'a': A, 'b': 'mvpu2.5'}"),
    "A = 'FIX'" + run("'{},{a}'.format('mdla5.3', a=A)"),
    "A = 'mdla5.3'\nA += ',FIX'" + run("A"),
    "T = ['mdla5.3', 'FIX']" + run("','.join(T)"),
    "T = ['mdla5.3']\nif x:\n    T.append('FIX')" + run("','.join(T)"),
    "T = ['tflite_cpu'«, 'mvpu2.5'|»]\nos.system('ncc-tflite --arch=' + ','.join(T))",
    "T = ['tflite_cpu', '«mvpu2.5,|»a']\nos.system('ncc-tflite --arch=' + ','.join(T))",
    "A, B = 'FIX', 'mvpu2.5'" + run("A"),
    "A = 'FIX' if x else 'mdla5.3,FIX'" + run("A"),
    "C = {'arch': 'FIX', 'name': 'mvpu2.5'}" + run("C['arch']"),
    run("'mdla5.3,' 'FIX'"),
    run("'tflite_cpu«,mvpu2.5|»'"),
    run("(a := 'FIX')"),
    # Lists that are built in steps.
    "c = ['ncc-tflite']\nc.append('--arch')\nc.append('FIX')\nsubprocess.run(c)",
    "c = ['ncc-tflite']\nc.extend(['--arch', 'FIX'])\nsubprocess.run(c + [m])",
    "c = ['ncc-tflite', m]\nc.insert(1, '--arch=FIX')\nsubprocess.run(c)",
    "f = ['--arch=FIX']\nsubprocess.run([str(w) for w in ['ncc-tflite', *f]])",
    "c = ['ncc-tflite']\nfor k, v in {'--arch': 'FIX', '-o': 'mvpu2.5'}.items():\n"
    "    c += [k, v]\nsubprocess.run(c)",
    "o = {'arch': 'FIX'}\nsubprocess.run(['ncc-tflite'] + [f'--{k}={v}' for k, v in o.items()])",
    "for a in ('mdla5.3', 'FIX'):" + run("a").replace("\n", "\n    "),
    "a, b = 'x', 'y'\nwhile go():\n    a = b\n    b = 'FIX'" + "\n    work()" * 40 + run("a"),
    "a = 'x'\nwhile go():" + "\n    work()" * 40 + "\n    " + run("a")[1:] + "\n    a = 'FIX'",
    "while go():\n    if first:\n        a = 'x'\n    " + run("a")[1:] + "\n    a = 'FIX'",
    "T = {}\nwhile go():\n    a = T.get('k', 'x')\n    T['k'] = 'FIX'" + run("a"),
    "T = {}\nwhile go():\n    subprocess.run(['ncc-tflite', *T.values()])\n"
    "    T['k'] = '--arch=FIX'",
    # A key or an attribute that only some paths set.
    "T = {}\nif x:\n    T['k'] = 'a'" + run("T.get('k', 'FIX')"),
    "T, U = {'k': 'FIX'}, {}\nif x:\n    U['k'] = 'a'\nT.update(U)" + run("T['k']"),
    "class C:\n    a = 'FIX'\nc = C()\nif x:\n    c.a = 'a'" + run("c.a"),
    # Functions and classes.
    "def f(name, a):" + run("a").replace("\n", "\n    ") + "\nf('mvpu2.5', a='FIX')",
    "def f(a='FIX'):" + run("a").replace("\n", "\n    ") + "\nf()",
    "def f(**o):\n"
    "    run(['ncc-tflite', *(f'--{k.replace(\"_\", \"-\")}={v}' for k, v in o.items())])"
    "\nf(arch='FIX', out_dir='mvpu2.5')",
    "def f(**o):" + run("o['a']").replace("\n", "\n    ") + "\nf(a='FIX', b='mvpu2.5')",
    "def f():" + run("A").replace("\n", "\n    ") + "\nA = 'FIX'\nf()",
    "def f():\n    A = 'mvpu2.5'\nA = 'FIX'\nf()" + run("A"),
    "def f():\n    global A\n    A = 'FIX'\nf()" + run("A"),
    "def f():\n    return 'FIX'" + run("f()"),
    "def f():\n    return ['ncc-tflite', '--arch=FIX']",
    "async def f():\n    await helper(['ncc-tflite', '--arch=FIX'])",
    "class C:\n    A = 'FIX'" + run("C.A"),
    "c = argparse.Namespace()\nsetattr(c, 'a', 'FIX')" + run("c.a"),
    "import enum\nclass T(enum.Enum):\n    A = 'FIX'" + run("T.A.value"),
    "class C:\n    def __init__(self):\n        self.a = 'FIX'\n    def go(self):"
    + run("self.a").replace("\n", "\n        "),
    "class B:\n    def go(self):"
    + run("self.A").replace("\n", "\n        ")
    + "\nclass C(B):\n    A = 'FIX'\nC().go()",
    "import dataclasses\n@dataclasses.dataclass\nclass C:\n    a: str = 'FIX'" + run("C().a"),
    "class C:\n    def __init__(self):\n        self.me, self.a = self, 'FIX'\nif C():"
    + run("C().me.a").replace("\n", "\n    "),
    "def f(n):" + run("'FIX'").replace("\n", "\n    ") + "\n    f(n - 1)\nf(3)",
]

UNTOUCHED = [
    '"""Runs ncc-tflite --arch=mvpu2.5."""',
    "# os.system('ncc-tflite --arch=mvpu2.5')",
    "print('ncc-tflite --arch=mvpu2.5')",
    "log.info('running %s', ['ncc-tflite', '--arch=mvpu2.5'])",
    "raise ValueError('try ncc-tflite --arch=mvpu2.5')",
    "os.system('echo ncc-tflite --arch=mvpu2.5')",
    "subprocess.run(['ncc-tflite', '--arch=mdla5.3', 'mvpu2.5.tflite'])",
    "def f(os):\n    return 'mvpu2.5'",
    "subprocess.run(['ncc-tflite', '--arch=mvpu2.5'])  # patcher: ignore",
    "# patcher: ignore\nA = 'mvpu2.5'" + run("A"),
]


@pytest.mark.parametrize("program", MENDED + UNTOUCHED)
def test_the_value_is_mended_where_it_is_written(program):
    check_python(f"{HEAD}{program}\n")


@pytest.mark.parametrize(
    "program",
    [
        run("sys.argv[1]"),
        run("os.environ.get('ARCH', 'FIX')"),
        run("os.getenv('ARCH') or 'FIX'"),
        "from config import A" + run("A"),
        "p = argparse.ArgumentParser()\np.add_argument('-t', '--to-chip', default='FIX', "
        "help='like mvpu2.5')" + run("p.parse_args().to_chip"),
        "@click.command()\n@click.option('--a', default='FIX')\ndef f(a):"
        + run("a").replace("\n", "\n    "),
        "def f(a='FIX'):" + run("a").replace("\n", "\n    "),
        "subprocess.run(['ncc-tflite', *sys.argv[1:]])",
        "open('job.sh', 'w').write('ncc-tflite --arch=mvpu2.5')",
        "local['ncc-tflite']['--arch', 'mvpu2.5']()",
        "subprocess.run([tool, '--arch=mvpu2.5'])",
    ],
)
def test_a_value_from_outside_is_a_warning(program):
    before, after = before_and_after(HEAD + program)
    result = mend({"a.py": before})
    assert result.files == {"a.py": after}
    assert {finding.level for finding in result.findings} == {"warning"}


@pytest.mark.parametrize(
    "program",
    [
        run("'mvpu2.5,x'.replace(',x', '')"),
        run("'mvpu2.5,x'[:7]"),
        run("helper('mvpu2.5')"),
        run("','.join(sorted({'mvpu2.5', 'a'}))"),
        "import json" + run("json.loads('{\"a\": \"mvpu2.5\"}')['a']"),
        "a = 'x'\nmatch {'k': 'mvpu2.5'}:\n  case {'k': a}: pass" + run("a"),
        "os.environ['A'] = 'mvpu2.5'" + run("os.path.expandvars('$A')"),
        "a = 'x'; globals()['a'] = 'mvpu2.5'" + run("a"),
        "a = 'x'; exec('a = \"mvpu2.5\"')" + run("a"),
        "def f(a, b):" + run("a").replace("\n", "\n ") + "\n f(b, 'mvpu2.5')\nf('x', 'y')",
        "c = argparse.Namespace(a='x')\nsetattr(c, name, 'mvpu2.5')" + run("c.a"),
    ],
)
def test_a_way_that_is_not_followed_is_unresolved(program):
    result = mend({"a.py": HEAD + program})
    assert result.files == {"a.py": HEAD + program}
    assert "unresolved" in [finding.level for finding in result.findings]


def test_another_reader_is_named():
    check_python(f"{HEAD}A = 'FIX'\nprint(A)\nos.mkdir(A){run('A')}\n", "4 warning: also reads")


def test_a_declared_encoding_survives():
    text = "# coding: gbk\n# 编译模型\nimport os\nos.system('ncc-tflite 模型 --arch=FIX')\n"
    before, after = (each.encode("gbk") for each in before_and_after(text))
    assert mend({"a.py": before}).files == {"a.py": after}


@pytest.mark.parametrize(
    ("data", "line", "cause"),
    [
        (b"import os\nprint 'a'\n", 2, "cannot parse"),
        (b"x = 1\n\n# \xb1\xe0\n", 3, "declare its encoding"),
        (b"x = " + b"(" * 5000 + b")" * 5000, 1, "cannot parse"),
        (b"run(" + b"a + " * 700 + b"'ncc-tflite')", 1, "levels deep"),
    ],
    ids=["syntax", "encoding", "parentheses", "operators"],
)
def test_a_bad_file_is_refused_with_its_line(data, line, cause):
    with pytest.raises(PatcherError, match=cause) as refusal:
        mend({"a.py": data})
    assert (refusal.value.path, refusal.value.line) == ("a.py", line)

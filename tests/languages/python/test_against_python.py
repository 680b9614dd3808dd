"""Generated programs, run in real Python before and after."""

import sys
import textwrap
from pathlib import Path
from unittest.mock import patch

from g520_oracle import judge, with_line_numbers
from helpers import mend, shapes
from hypothesis import assume
from hypothesis import strategies as st
from properties import has_edits, mostly_mended
from standins import calls_of, install

from patcher.languages.python.relevance import Excerpt

NAME = st.sampled_from("ABC")
ITEM = st.sampled_from(["mvpu2.5", "mdla5.5", "mdla5.3", "tflite_cpu", "mdla5.5,mvpu2.5"])
PIECE = shapes(
    *["'<<item>>'", "<<name>>"] * 4,
    "a",
    "T['k']",
    "T.get('j', '<<item>>')",
    "L[0]",
    "L[-1]",
    "box.value",
    "box.get()",
    "same(<<name>>)",
    "box.kept",
    "<<name>>.replace('x', '')",
    "os.environ.get('U', '<<item>>')",
    item=ITEM,
    name=NAME,
)
VALUE = shapes(
    *["<<p>>"] * 4,
    "<<p>> + ',' + <<p>>",
    'f"{<<p>>},<<item>>"',
    "'%s,<<item>>' % <<p>>",
    "'{},{x}'.format(<<p>>, x=<<p>>)",
    "','.join([<<p>>, <<p>>])",
    "','.join(L)",
    "(<<p>> if X else <<p>>)",
    "(<<p>> or <<p>>)",
    p=PIECE,
    item=ITEM,
)
CALL = shapes(
    "subprocess.run(['ncc-tflite', '@LINE', '--arch', <<v>>])",
    "subprocess.call(('ncc-tflite', '@LINE', '--num-mdla', N, '-o', <<v>>, '--arch=' + <<v>>))",
    "subprocess.run(['ncc-tflite', '@LINE', *F])",
    "os.system('ncc-tflite @LINE --num-mdla=4 --arch ' + <<v>> + ' m')",
    "os.system(' '.join(['ncc-tflite', '@LINE'] + F))",
    "subprocess.run(shlex.split('ncc-tflite @LINE --arch=' + <<v>>))",
    v=VALUE,
)
TEST = st.sampled_from(["X", "Y", "not X"])


def indented(text):
    return textwrap.indent(text, "    ")


def statements(*calls):
    simple = shapes(
        *["<<name>> = <<v>>", "<<call>>"] * 4,
        "<<name>> += ',' + <<v>>",
        "<<name>>, <<name>> = <<v>>, <<v>>",
        "F = ['--arch', <<v>>]",
        "F += ['--arch=' + <<v>>]",
        "F.extend(['--arch', <<v>>])",
        "L = [<<v>>, <<v>>]",
        "L.append(<<v>>)",
        "L[0] = <<v>>",
        "T['k'] = <<v>>",
        "T.update(j=<<v>>)",
        "box = Box(<<v>>)",
        "box.value = <<v>>",
        "box.kept = <<v>>",
        "setattr(box, *'value <<item>>'.split())",
        "box.__dict__.update(value=<<v>>)",
        'T.update(json.loads(\'{"k": "<<item>>"}\'))',
        "operator.setitem(T, 'k', <<v>>)",
        "with contextlib.suppress(Exception): <<name>> = <<v>>; assert <<test>>; <<name>> = <<v>>",
        "G = (<<v>> for _ in 'x'); <<name>> = <<v>>; <<name>> = list(G)[0]",
        "if KNOWN.get(<<name>>): subprocess.run(['other', '@LINE'])",
        "subprocess.run(['other', '@LINE', <<v>>])",
        "print('--arch', <<v>>)",
        *calls * 3,
        name=NAME,
        v=VALUE,
        call=CALL,
        test=TEST,
        item=ITEM,
    )

    def compound(inner):
        return shapes(
            "if <<test>>:\n<<body>>",
            "if <<test>>:\n<<body>>\nelse:\n<<body>>",
            "for <<name>> in (<<v>>, <<v>>):\n<<body>>",
            "for i in range(3):\n<<body>>\n    if <<test>>: <<jump>>\n<<body>>",
            "try:\n<<body>>\n    assert <<test>>\n<<body>>\nexcept AssertionError:\n<<body>>",
            body=st.lists(inner, min_size=1, max_size=3).map("\n".join).map(indented),
            test=TEST,
            name=NAME,
            v=VALUE,
            jump=st.sampled_from(["break", "continue"]),
        )

    statement = st.recursive(simple, compound, max_leaves=4)
    return st.lists(statement, min_size=1, max_size=5).map("\n".join)


PROGRAM = shapes(
    """import concurrent.futures, contextlib, functools, json, operator, os, shlex, subprocess
class Box:
    def __init__(self, value): self.value = self._kept = value
    @property
    def kept(self): return self._kept
    @kept.setter
    def kept(self, value): self._kept = value
    def get(self): return self.value
def same(value): return value
X, Y, N = os.getenv('X'), os.getenv('Y'), '4'
A, B, C, a = '<<item>>', '<<item>>', '<<item>>', 'a'
F, L, T, box = [], ['<<item>>'], {'k': '<<item>>'}, Box('<<item>>')
KNOWN = <<known>>
def wrap(function):
    def inner(*given, **named): return function(*given, **named)
    return inner
<<decorator>>
def f(a, C='<<item>>'):
    global A, B, F, L, box
<<f>>
<<main>>
<<call>>
""",
    item=ITEM,
    known=st.sampled_from(["{}", "{'mdla5.5': 'old', 'mvpu2.5': 'old'}"]),
    decorator=st.sampled_from(["", "@wrap"]),
    f=statements("if <<test>>: return").map(indented),
    main=statements(
        "f(<<v>>)",
        "f(C=<<v>>, a=<<v>>)",
        "concurrent.futures.ThreadPoolExecutor().submit(f, <<v>>).result()",
        "functools.partial(f, C=<<v>>)(<<v>>)",
    ),
    call=CALL,
).map(with_line_numbers)
# One interpreter takes the program down each of its paths, as starting one is slow.
DRIVER = """import os, runpy, sys
for os.environ['X'], os.environ['Y'] in (('', ''), ('1', ''), ('', '1'), ('1', '1')):
    runpy.run_path(sys.argv[1])
"""


def calls_on_every_path(program):
    Path("a.py").write_text(program)
    calls, done = calls_of([sys.executable, "-S", "-c", DRIVER, "a.py"])
    assume(b"Argument list too long" not in done.stderr)
    assert not done.returncode, done.stderr
    return calls


@mostly_mended(PROGRAM)
def test_python_passes_the_fixed_arguments(program):
    install("ncc-tflite", "other")
    result = mend({"a.py": program}, "g520")
    return judge(program, result.files["a.py"], result.findings, calls_on_every_path)


# Short pieces, which a value may pass between in every way that the links have to know.
MEMBER = shapes(
    "def __init__(self, <<name>>=<<source>>): self.<<name>> = <<name>>",
    "def get(self): return <<source>>",
    "def put(self, A): self.<<name>> = A",
    "def go(self): run(['ncc-tflite', '--num-mdla', <<source>>])",
    "def both(self): self.put(<<source>>); self.go()",
    "def show(self): other(self)",
    "<<name>> = '2'",
    name=NAME,
    source=st.sampled_from(["'4'", "'3'", "A", "B", "self.A", "self.B", "self.get()"]),
)
PART = shapes(
    "<<name>> = <<source>>",
    "L = [<<source>>]",
    "M = L",
    "M.append(<<source>>)",
    "def change():\n    global A\n    A = <<source>>",
    "def give(B=<<source>>): return B",
    "def go(C): run(['ncc-tflite', '--num-mdla', <<source>>])",
    "change()",
    "go(<<source>>)",
    "class K:\n    <<member>>\n    <<member>>\n    <<member>>",
    "class Sub(K):\n    <<member>>",
    "k = K(<<source>>)",
    "k.<<name>> = <<source>>",
    "k.put(<<source>>)",
    "Sub().both()",
    "os.environ['E'] = <<source>>",
    "parser.add_argument('--n', default=<<source>>); args = parser.parse_args()",
    "other(<<source>>)",
    "os.system('ncc-tflite --num-mdla=$E')",
    name=NAME,
    member=MEMBER,
    source=st.sampled_from(["'4'", "'3'", *"ABC", "L[-1]", "give()", "k.A", "k.get()", "args.n"]),
)
LAST_CALL = st.sampled_from(["A", "B", "L[-1]", "give()", "k.A", "'4'"])


def whole_module(module, path, context):
    return Excerpt(list(module.body), [])


@mostly_mended(st.lists(PART, min_size=3, max_size=12), LAST_CALL)
def test_passing_over_statements_changes_nothing(parts, value):
    start = "import os\nA = '4'\nB = '3'\nL = ['2']\n"
    call = f"run(['ncc-tflite', '--num-mdla', {value}])\n"
    files = {"a.py": start + "\n".join([*parts, call])}
    with patch("patcher.languages.python.front.excerpt_that_matters", whole_module):
        whole = mend(files, "g520")
    assert mend(files, "g520") == whole
    return has_edits(files, whole)


# The rules' text is in one method. It may stay there, or get out in one of these ways.
STEP = shapes(
    *["cmd.append(<<source>>)", "cmd += ['--l1-size-kb', <<source>>]", "log.info(cmd)"] * 2,
    "cmd.extend([ARCH, *self.more])",
    "cmd = self.more + cmd",
    "alias = cmd",
    "alias = self.more; alias += [ARCH]",
    "alias.append(<<source>>)",
    "size = <<source>>",
    "self.more = cmd",
    "self.keep(cmd)",
    "KEPT.append(cmd)",
    "if self.A: return cmd",
    "cmd.append({'3': '--l1-size-kb=1', '2': '-v'}[self.A])",
    source=st.sampled_from(["'4'", "'4'", "self.A", "size", "KEPT[0]", "self.get()"]),
)
CLASS = """import subprocess
ARCH = '--arch=mvpu2.5'
KEPT = ['2']
class K:
    def __init__(self): self.A = '3'; self.more = ['-v']
    def get(self): return self.A
    def keep(self, words): self.more = words
    def later(self): subprocess.run(['other', *self.more, *KEPT[-1]])
    def go(self):
        size = '7168'
        cmd = ['ncc-tflite', '--num-mdla=4', ARCH, self.A]
        {}
        return subprocess.run(cmd)
k = K()
other(k.go())
k.later()
"""


@mostly_mended(st.lists(STEP, max_size=3), st.sampled_from(["", "ARCH = '-v'", "k.A = '2'"]))
def test_leaving_out_code_on_trial_changes_nothing(steps, last_line):
    files = {"a.py": CLASS.format("\n        ".join(steps)) + last_line}
    whole = mend(files, "g520")
    with patch("patcher.languages.python.relevance.WORTH_A_TRIAL", 0):
        assert mend(files, "g520") == whole
    return has_edits(files, whole)

"""Generated programs, run in real Python before and after."""

import sys
import textwrap
from pathlib import Path

from helpers import mend, shapes
from hypothesis import assume, given
from hypothesis import strategies as st
from standins import assert_mended, calls_of, install

NAME = st.sampled_from("ABC")
ITEM = st.sampled_from(["mvpu2.5", "mvpu2.5", "mdla5.3", "tflite_cpu", "mdla5.3,mvpu2.5"])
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
    "subprocess.run(['ncc-tflite', '--arch', <<v>>])",
    "subprocess.call(('ncc-tflite', '-o', <<v>>, '--arch=' + <<v>>))",
    "subprocess.run(['ncc-tflite', *F])",
    "os.system('ncc-tflite --arch ' + <<v>> + ' m')",
    "os.system(' '.join(['ncc-tflite'] + F))",
    "subprocess.run(shlex.split('ncc-tflite --arch=' + <<v>>))",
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
        "subprocess.run(['other', <<v>>])",
        "print('--arch', <<v>>)",
        *calls * 3,
        name=NAME,
        v=VALUE,
        call=CALL,
        test=TEST,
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

    statement = st.recursive(simple, compound, max_leaves=5)
    return st.lists(statement, min_size=1, max_size=5).map("\n".join)


PROGRAM = shapes(
    """import os, shlex, subprocess
class Box:
    def __init__(self, value): self.value = value
    def get(self): return self.value
def same(value): return value
X, Y = os.getenv('X'), os.getenv('Y')
A, B, C, a = '<<item>>', '<<item>>', '<<item>>', 'a'
F, L, T, box = [], ['<<item>>'], {'k': '<<item>>'}, Box('<<item>>')
def f(a, C='<<item>>'):
    global A, B, F, L, box
<<f>>
<<main>>
<<call>>
""",
    item=ITEM,
    f=statements("if <<test>>: return").map(indented),
    main=statements("f(<<v>>)", "f(C=<<v>>, a=<<v>>)"),
    call=CALL,
)
# One interpreter takes the program down each of its paths, as starting one is slow.
DRIVER = """import os, runpy, sys
for os.environ['X'], os.environ['Y'] in (('', ''), ('1', ''), ('', '1'), ('1', '1')):
    runpy.run_path(sys.argv[1])
"""


@given(PROGRAM)
def test_python_passes_the_fixed_arguments(program):
    install("ncc-tflite", "other")
    result = mend({"a.py": program})
    runs = []
    for text in (program, result.files["a.py"]):
        Path("a.py").write_text(text)
        calls, done = calls_of([sys.executable, "-S", "-c", DRIVER, "a.py"])
        assume(b"Argument list too long" not in done.stderr)
        assert not done.returncode, done.stderr
        runs.append(calls)
    assert_mended(*runs, result.findings)

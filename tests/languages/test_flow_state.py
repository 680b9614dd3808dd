"""All that one arm of a branch changes is taken back before the next arm is walked."""

import pytest
from helpers import check, check_python

CALL = "ncc-tflite --arch"


@pytest.mark.parametrize(
    "script",
    [
        # A name reference.
        f"A=FIX; B=FIX\nif x; then declare -n R=A; else declare -n R=B; fi\n{CALL}=$R",
        f"A=mvpu2.5; R=FIX\nif x; then declare -n R=A; else {CALL}=$R; fi",
        f"A=mvpu2.5; R=FIX\n( declare -n R=A )\n{CALL}=$R",
        # A function.
        f"if x; then f() {{ A=FIX; }}; else f() {{ A=FIX; }}; fi\nf\n{CALL}=$A",
        f"f() {{ A=FIX; }}\n( f() {{ B=mvpu2.5; }} )\nf\n{CALL}=$A",
        # An export.
        f"A=FIX\nif x; then export A; fi\nbash -c '{CALL}=$A'",
    ],
)
def test_in_bash(script):
    check(script)


def test_an_export_stays_in_its_arm():
    script = f"A=mvpu2.5\nif x; then export A; else bash -c '{CALL}=$A'; fi"
    check(script, "2 warning: set elsewhere")


@pytest.mark.parametrize(
    "program",
    [
        "a = 'mvpu2.5'\ndef f():\n    a = 'FIX'\n    run(['ncc-tflite', '--arch', a])\nprint(a)",
        "def f():\n    global a\n    a = 'FIX'\nf()\nrun(['ncc-tflite', '--arch', a])",
        "a = 'FIX'\nclass K:\n    a = 'mvpu2.5'\n    def f(self): run(['ncc-tflite', '--arch', a])",
        "a = 'FIX'\nb = [a for a in ('mvpu2.5',)]\nrun(['ncc-tflite', '--arch', a])",
        "def f():\n    a = 'x'\n    def g():\n        nonlocal a\n        a = 'FIX'\n"
        "    g()\n    run(['ncc-tflite', '--arch', a])",
    ],
)
def test_python_names_belong_to_their_scope(program):
    check_python(program)

"""Ways by which a value travels out of plain sight. Each ends as an edit or a message."""

import pytest
from helpers import check_python, mend

HEAD = "import subprocess, lib\ndef go(n): subprocess.run(['ncc-tflite', '--num-mdla', n])\n"
FOUR = "'«4|1»'"


@pytest.mark.parametrize(
    "code",
    [
        f"go('1')\nlib.pool.submit(go, {FOUR})",
        f"go('1')\nlib.pool.submit(go, n={FOUR})",
        f"go('1')\nlib.pool.map(go, ['1', {FOUR}])",
        f"go('1')\nlist(map(go, [{FOUR}]))",
        f"go('1')\nlib.pool.starmap(go, [({FOUR},)])",
        f"go('1')\nlib.pool.apply_async(go, ({FOUR},))",
        f"go('1')\nlib.Thread(target=go, args=[{FOUR}]).start()",
        f"go('1')\nlib.Process(target=go, kwargs={{'n': {FOUR}}}).start()",
        "class C:\n    def __init__(self): self._n = '1'\n"
        "    @property\n    def n(self): return self._n\n"
        f"    @n.setter\n    def n(self, v): self._n = v\nc = C()\nc.n = {FOUR}\ngo(c.n)",
        f"def force(f):\n    def inner(): return f({FOUR})\n    return inner\n"
        "@force\ndef job(n='1'): go(n)\njob()",
        "import functools\ndef timed(f):\n    @functools.wraps(f)\n"
        "    def inner(*a, **k): return f(*a, **k)\n    return inner\n"
        f"@timed\ndef one(n): go(n)\n@timed\ndef two(n): one(n)\ntwo({FOUR})",
        f"import contextlib\nwith contextlib.suppress(OSError):\n    N = {FOUR}\n    lib.f()\n"
        "    N = '1'\ngo(N)",
        f"N = {FOUR}\nfor n in (N for _ in [0]): go(n)",
        f"C = {{'n': {FOUR}}}\nprint(C)\ngo(C['n'])",
        f"N = {FOUR}\nfrom os.path import *\ngo(N)",
    ],
)
def test_it_is_followed(code):
    check_python(f"{HEAD}{code}\n", recipe="g520")


@pytest.mark.parametrize(
    ("start", "turn", "end"),
    [
        ("L, C = ['1'], '1'", f"go(L[0]); L = [C]; C = {FOUR}", ""),
        ("L, C = [['1']], '1'", f"go(L[0][0]); L = [[C]]; C = {FOUR}", ""),
        ("T, C = dict(n='1'), '1'", f"go(T['n']); T = dict(n=C); C = {FOUR}", ""),
        ("box, C = Box('1'), '1'", f"go(box.n); box = Box(C); C = {FOUR}", ""),
        ("f, C = later('1'), '1'", f"go(f()); f = later(C); C = {FOUR}", ""),
        ("L = ['1', '1', '1']", f"go(L[0]); L = [L[1], L[2], {FOUR}]", ""),
        ("L, N = ['1'], '1'", f"N = L[0]; L = [{FOUR}]", "go(N)"),
        ("T, U = {}, dict(n='1')", f"U = T; T = dict(n={FOUR})", "go(U['n'])"),
        (
            "T, N = dict(a='1', b='1', c='1'), '1'",
            f"N = T['a']; T = dict(a=T['b'], b=T['c'], c={FOUR})",
            "go(N)",
        ),
    ],
)
def test_an_object_carries_it_to_a_later_turn(start, turn, end):
    makers = "class Box:\n    def __init__(self, n): self.n = n\ndef later(n): return lambda: n\n"
    check_python(f"{HEAD}{makers}{start}\nwhile lib.more():\n    {turn}\n{end}\n", recipe="g520")


@pytest.mark.parametrize(
    "code",
    [
        "N = '1'\nL = [N, N, N, '4']\nwhile L:\n    go(L[0])\n    L = L[1:]",
        "go('1')\nlib.on_event(go)",
        "N = '1'\nfrom settings import *\ngo(N)",
        "N = '1'\nexec(open('settings').read())\ngo(N)",
        "N = '1'\nglobals().update(lib.load())\ngo(N)",
        "N = '1'\nglobals()[lib.name] = lib.value\ngo(N)",
        "import sys\nN = '1'\nsetattr(sys.modules[__name__], lib.name, lib.value)\ngo(N)",
        "class S:\n    n = '1'\nsetattr(S, lib.name, lib.value)\ngo(S.n)",
        "class S:\n    n = '1'\ns = S()\ns.__dict__.update(lib.load())\ngo(s.n)",
        "class S:\n    n = '1'\ns = S()\nvars(s).update(lib.load())\ngo(s.n)",
        "class S:\n    n = '1'\ns = S()\nlib.configure(s)\ngo(s.n)",
        "C = {'n': '1'}\nlib.merge(C, 'local.json')\ngo(C['n'])",
        "L = ['1']\nlib.extend(L)\ngo(L[-1])",
        "C = {1: '4', '1': '1'}\ngo(C[1])",
        "N = '1'\nlater = (N for _ in [0])\nN = '4'\nfor n in later: go(n)",
        "def each(): yield N\nN = '1'\nlater = each()\nN = '4'\nfor n in later: go(n)",
    ],
)
def test_it_is_reported(code):
    result = mend({"a.py": f"{HEAD}{code}\n"}, "g520")
    assert result.findings
    assert not result.right


def test_a_faulty_value_that_goes_to_other_code():
    code = "import os, lib\nlib.remember('mvpu2.5')\nos.system('ncc-tflite --arch=mdla5.3')\n"
    check_python(code, "2 warning: through lib.remember()")


@pytest.mark.parametrize(
    "code",
    [
        "make = functools.partial(ClientRunner, hw_arch='«hailo8|hailo8l»')\nmake(har='m')",
        "make = functools.partial(ClientRunner, har='m')\nmake(hw_arch='«hailo8|hailo8l»')",
        "pool.submit(ClientRunner, hw_arch='«hailo8|hailo8l»')",
    ],
)
def test_a_keyword_that_is_passed_on(code):
    head = "import functools\nfrom hailo_sdk_client import ClientRunner\n"
    check_python(f"{head}{code}\n", recipe="hailo8l")

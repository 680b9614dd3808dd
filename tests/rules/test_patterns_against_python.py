"""Generated programs do the same on a library's new release, once mended, as on its old one."""

import builtins
from types import SimpleNamespace

import pytest
from helpers import mend, shapes
from hypothesis import strategies as st
from properties import mostly_mended

from patcher.engine import pending_edits

RECIPE = '''
summary = "test"

[[rule]]
id = "names"
why = "Because."
rewrites = { "kit.int" = "int", "kit.LOW" = "-kit.high", "kit.tools.twice" = "kit.math.double" }

[[rule]]
id = "calls"
why = "Because."

[rule.rewrites]
"kit.sub($A, $B)" = "$A - $B"
"kit.rsub($A, $B)" = "kit.minus($B, by=$A)"
"kit.square($A)" = "$A * $A"
"kit.either($A, $B)" = "$A if kit.first else $B"
"kit.total($A, $$$REST)" = "sum([$$$REST], $A)"

[[rule]]
id = "before"
why = "Because."
pattern = "kit.run($A)"
before = """
for x in [$A]:
    kit.push(x)
"""
rewrite = "kit.pop()"
'''


def old_release():
    return SimpleNamespace(
        int=int,
        LOW=-3,
        tools=SimpleNamespace(twice=lambda a: 2 * a),
        sub=lambda a, b: a - b,
        rsub=lambda a, b: b - a,
        square=lambda a: a * a,
        either=lambda a, b: a,
        total=lambda *all: sum(all),
        run=lambda a: a,
    )


def new_names():
    stack = []
    return {
        "high": 3,
        "first": True,
        "math": SimpleNamespace(double=lambda a: 2 * a),
        "minus": lambda a, by: a - by,
        "push": stack.append,
        "pop": stack.pop,
    }


def output(program, kit):
    printed = []

    def import_kit(name, globals, locals, names, level):
        return kit.tools if name == "kit.tools" and names else kit

    def tick():
        printed.append("tick")
        return len(printed)

    own = {"__import__": import_kit, "print": printed.append, "tick": tick}
    exec(program, {"__builtins__": vars(builtins) | own})
    return printed


def around(inner):
    return shapes(
        *(
            "k.sub(<<e>>, <<e>>)",
            "k.rsub(<<e>>,  # why\n <<e>>)",
            "k.square(<<e>>)",
            "k.run(<<e>>)",
        ),
        *("k.either(<<e>>, <<e>>)", "k.total(<<e>>, <<e>>,\n 1,)", "k.int(<<e>>)", "twice(<<e>>)"),
        *("<<e>> - <<e>>", "-<<e>>", "<<e>> ** 2", "<<e>> * <<e>>", "(<<e>> if x else <<e>>)"),
        *("(<<e>> or <<e>>)", "[<<e>> for x in (1, 2)][1]", "(lambda: <<e>>)()", "(<<e>>).real"),
        e=inner,
    )


EXPRESSIONS = st.recursive(st.sampled_from(["x", "2", "k.LOW", "tick()"]), around, max_leaves=4)
STATEMENTS = shapes(
    "print(<<e>>)\n",
    "x = <<e>> % 7; print(x)\n",
    "if <<e>> > 0: print(<<e>>)\n",
    "def f(x):\n\treturn <<e>>, x\nprint(f(5))\n",
    "def g(int):\n    return <<e>>\nprint(g(1))\n",
    e=EXPRESSIONS,
)
PROGRAMS = st.lists(STATEMENTS, min_size=1, max_size=2).map(
    lambda lines: (
        "import kit as k\nfrom kit.tools import twice\nx = 3\n"
        + "".join(lines)
        + "print(twice(x))\n"
    )
)


@mostly_mended(PROGRAMS)
def test_a_mended_program_does_the_same(program):
    result = mend({"a.py": program}, RECIPE)
    mended = result.files["a.py"]
    assert mended.count("# why") >= program.count("# why")
    assert mend(result.files, RECIPE).files == result.files
    kit = SimpleNamespace(**new_names())
    if result.findings:  # what was reported is still there
        vars(kit).update(vars(old_release()))
    assert output(mended, kit) == output(program, old_release()), mended
    return not result.findings


@mostly_mended(PROGRAMS)
def test_rules_that_share_an_analysis_do_the_same(program):
    shared = mend({"a.py": program}, RECIPE)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pending_edits.PendingEdits, "surely_affect", lambda self, rule: True)
        assert mend({"a.py": program}, RECIPE).files == shared.files
    return shared.files["a.py"] != program

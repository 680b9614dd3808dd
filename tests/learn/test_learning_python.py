"""What is learnt from Python code."""

import pytest
from helpers import check_python
from learning import check_learnt, learn

CONFIG = 'call = "kit.Kit().config" & keyword = '


@pytest.mark.parametrize(
    ("arguments", "rule"),
    [
        ('chip="«k1|k2»"', '"chip" & map = { k1 = "k2" }'),
        ("cores=«4|2»", '"cores" & map = { 4 = 2 }'),
        ("fast=«True|False»", '"fast" & map = { True = false }'),
        ('ops=["a", "«b|c»"]', '"ops" & replace-item = { b = "c" }'),
        ('chip=«["k1"]|"k1"»', '"chip" & unwrap = true'),
        ("a=1, «old|new»=size", '"old" & rename = "new"'),
        ("a=1«, old=size|»", '"old" & remove = true'),
        ("a=1«|, new=[1, 2]»", '"new" & add = [1, 2]'),
        ("«|new=True, »a=1", '"new" & add = true'),
        ("a=1«|, new=kit.FAST»", '"new" & add = "kit.FAST" & as-code = true'),
        ("path«|, safe=False»", '"safe" & after-arguments = 1 & add = false'),
    ],
)
def test_a_keyword(arguments, rule):
    check_learnt(f"import kit\nk = kit.Kit()\nk.config({arguments})\n", CONFIG + rule, name="a.py")


def test_an_options_default_is_learnt_as_the_keyword_that_it_reaches():
    marked = """
        import argparse
        from kit import Kit
        parser = argparse.ArgumentParser()
        parser.add_argument("--chip", default="«k1|k2»")
        Kit().config(chip=parser.parse_args().chip)
    """
    check_learnt(marked, CONFIG + '"chip" & map = { k1 = "k2" }', name="a.py")


@pytest.mark.parametrize(
    ("marked", "rule"),
    [
        ("import «old|new».part as p\np.go()", 'module = "old.part" & move-to = "new.part"'),
        ("from «kit.old|kit» import A, B\nA(B)", 'module = "kit.old" & move-to = "kit"'),
        (
            "import «old|new»\nfrom «old|new».part import A\n«old|new».go(A)",
            'module = "old" & move-to = "new"',
        ),
        (
            "from kit.a import x«, y|\nfrom kit.b import y»\nx(y)",
            'module = "kit.a.y" & move-to = "kit.b.y"',
        ),
        ("import «old|new as old»\nold.go()", 'module = "old" & move-to = "new"'),
        (
            "«from kit.old import A|import kit»\n«A|kit.A»()",
            'pattern = "kit.old.A" & rewrite = "kit.A"',
        ),
        ('import kit\nf"{kit.«a|b»(1)} {c}"', 'pattern = "kit.a" & rewrite = "kit.b"'),
        ("import kit as k\nf(«k.float|float»)", 'pattern = "kit.float" & rewrite = "float"'),
        ("from kit import «Old|New»\n«Old|New»(1)", 'pattern = "kit.Old" & rewrite = "kit.New"'),
        (
            "import kit\nkit.«a|b»(kit.«C|D»)",
            'rewrites = { "kit.C" = "kit.D", "kit.a" = "kit.b" }',
        ),
        (
            "import kit\nkit.«old(a, b)|new(b, first=a)»",
            'pattern = "kit.old($A, $B)" & rewrite = "kit.new($B, first=$A)"',
        ),
        (
            "import kit\nkit.load(p, «3|4»)",
            'pattern = "kit.load($P, 3)" & rewrite = "kit.load($P, 4)"',
        ),
        (
            "import kit\nkit.load(«p|str(p)»)",
            'pattern = "kit.load($P)" & rewrite = "kit.load(str($P))"',
        ),
        (
            "import kit\nkit.go(a«|, size=(1, 2)»)",
            'pattern = "kit.go($$$ARGS)" & rewrite = "kit.go($$$ARGS, size=(1, 2))"',
        ),
        (
            "import kit\nc = kit.C()\nc.«size = 1 << 30|limit(kit.ALL, 1 << 30)»",
            'pattern = "$C.size = $VALUE" & where = { C = "kit.C()" }'
            ' & rewrite = "$C.limit(kit.ALL, $VALUE)"',
        ),
        (
            "import kit\nc = kit.C()\n«|c.new = False\n»data = c.convert()",
            'pattern = "$C.convert()" & where = { C = "kit.C()" } & before = "$C.new = False"',
        ),
        (
            "import kit\nc = kit.C()\n«c.batch = 1\n|»c.go()",
            'pattern = "$C.batch = 1" & where = { C = "kit.C()" } & remove = true',
        ),
        (
            "def f(e):\n    return e.«get_old|get_new»(0)",
            'pattern = "$E.get_old" & rewrite = "$E.get_new"',
        ),
        (
            'import os\nos.environ["ARCH"] = "«7.2|8.7»"',
            'variable = "ARCH" & map = { "7.2" = "8.7" }',
        ),
    ],
)
def test_modules_names_and_calls(marked, rule):
    check_learnt(marked + "\n", rule, name="a.py")


def test_a_rewritten_call_is_found_under_other_names():
    recipe = check_learnt(
        "import kit\ndef f(model, path):\n    «kit.utils.save(model, path)|model.save(path)»\n",
        'pattern = "kit.utils.save($MODEL, $PATH)" & rewrite = "$MODEL.save($PATH)"',
        name="a.py",
    ).stdout
    check_python('import kit as k\n«k.utils.save(a or b, "x")|(a or b).save("x")»\n', recipe=recipe)


def test_lines_that_come_and_go_around_one_that_stays():
    check_learnt(
        "import kit\nc = kit.C()\n«|c.new = False\n»data = c.convert()\n«c.close_all()\n|»",
        'pattern = "$C.convert()" & where = { C = "kit.C()" } & before = "$C.new = False"',
        'pattern = "$C.close_all()" & where = { C = "kit.C()" } & remove = true',
        name="a.py",
    )


def test_python_in_a_readme():
    marked = "```python\nimport kit\n```\nThen:\n```python\nkit.«old|new»(3)\n```\n"
    check_learnt(marked, 'pattern = "kit.old" & rewrite = "kit.new"', name="README.md")


def test_a_string_stays_text():
    result = learn("""import kit\nkit.go(«"{x}"|'{y} "$Z"'», b)\n""", "a.py")
    check_python("""import kit\nkit.go(«"{x}"|'{y} "$Z"'», 1)\n""", recipe=result.stdout)


@pytest.mark.parametrize(
    "marked",
    [
        'print("«a|b»")',
        "def f(args):\n    show(«args.image_width|640»)",
        'import argparse\nargparse.ArgumentParser().add_argument("-a", help="the «old|new» one")',
        'import kit\nprint(f"{kit.NAME} «a|b»")',
        "import kit\n«|import os\n»kit.go()",
        'import logging\nlogging.info("«a|b»")',
        "def f(items):\n    items.«append|extend»(1)",
        "import kit\n«x|y» = kit.go()",
        "import kit\nkit.go(«a|b»)",
        "import kit\n«|print(a)\n»kit.go(a)",
        "import kit\nkit.go(«a, b|b, a»)",  # a second run would swap them back
    ],
)
def test_what_is_only_about_this_program_makes_no_rule(marked):
    result = learn(marked + "\n", "a.py")
    assert (result.exit_code, result.stdout) == (1, "")
    assert "not learnt" in result.stderr

"""`pattern`, with `rewrite`, `before`, `remove` and `where`."""

import json

import pytest
from helpers import check, check_files, check_python, load, mend, patcher, rule, write
from notebooks import notebook

from patcher.errors import PatcherError


def on(pattern, rewrite=None, *, head="", **keys):
    keys = {"pattern": pattern, "rewrite": rewrite, **keys}
    lines = []
    for name, value in keys.items():
        if isinstance(value, dict):
            pairs = ", ".join(f"{json.dumps(k)} = {json.dumps(v)}" for k, v in value.items())
            lines.append(f"{name} = {{ {pairs} }}")
        elif value is not None:
            lines.append(f"{name.replace('_', '-')} = {json.dumps(value)}")
    return rule("", head).rstrip("\n") + "\n" + "\n".join(lines) + "\n"


def by_code(cases):
    return pytest.mark.parametrize("case", cases, ids=[case[1] for case in cases])


def run(case, head=""):
    recipe, code, *messages = case
    check_python(f"{head}{code}\n", *messages, recipe=recipe)


RENAME = on("kit.old", "kit.new")
DEEPER = on("kit.old", "kit.types.half")
SAVE = on("kit.utils.save($M, $PATH)", "$M.save($PATH)")
TABLE = on("kit.tables.DTYPES[$T]", "kit.helper.dtype_of($T)")
BUILTIN = on("kit.float", "float")
NEGATIVE = on("kit.NINF", "-kit.inf")

NAMES = [
    (RENAME, "import kit as k\nk.«old|new»  # k.old\nk.old2, 'k.old x', other.old"),
    (RENAME, "import other as kit\nkit.old"),
    (
        RENAME,
        "import kit\ndef f(kit): kit.old\nlambda kit: kit.old\n[kit.old for kit in x]",
    ),
    (RENAME, "import kit\nxp = kit\nxp.«old|new»"),
    (
        RENAME,
        "import kit\nclass C:\n def a(self): self.k = kit\n def b(self): self.k.«old|new»",
    ),
    (RENAME, "import kit\ndef f(m): return m.«old|new»\nf(kit)"),
    (RENAME, "import kit\nx = kit.«old|new»\nprint(x, f'{kit.«old|new»!r:>{kit.«old|new»}}')"),
    (RENAME, "import kit\ndef f(a: kit.«old|new» = kit.«old|new», *b: kit.«old|new»): pass"),
    (RENAME, "import kit\nraise SystemExit\nkit.«old|new».part[1]"),
    (RENAME, "try:\n    import kit\nexcept ImportError:\n    kit = None\nkit.«old|new»"),
    (RENAME, "def f():\n    import kit as k\n    return k.«old|new»\ndef g(k): return k.old"),
    (RENAME, "import kit\nkit.old  # patcher: ignore"),
    (RENAME, "from kit import a, «old|new», b\nprint(«old|new», x.old, f(old=1))"),
    (RENAME, "from kit import «old|new» as o\no"),
    (RENAME, "from kit import «old|new as old»"),
    (RENAME, "from kit import «old|new as old»\n__all__ = ['old']\nold"),
    (RENAME, "from kit import «old, |»new\n«old|new»"),
    (RENAME, "«from kit import old|import kit»\nnew = 1\n«old|kit.new»"),
    (RENAME, "from kit import *\n«|from kit import new\n»«old|new»"),
    (RENAME, "import kit, other\nxp = kit if c else other\nxp.old", "3 unresolved: other objects"),
    (RENAME, "print(kit.old)", "1 unresolved: no import"),
    (RENAME, "import kit\ngetattr(kit, 'old')", "2 unresolved: not written out"),
    (RENAME, "import kit\nkit.old = kit.new", "2 warning: is set here"),
    (RENAME, "import kit, mock\nmock.patch('kit.old')", "2 warning: not followed"),
    (DEEPER, "from kit import «old|types»\n«old|types.half»"),
    (DEEPER, "import types\nfrom kit import «old|types as kit_types»\n«old|kit_types.half»"),
    (BUILTIN, "import kit\n«kit.|»float(x.float())"),
    (BUILTIN, "«from kit import float\n|»float(1)"),
    (BUILTIN, "import kit\ndef f(float): return kit.float", "2 unresolved: means something else"),
    (BUILTIN, "import kit\ndef float(): pass\nkit.float", "3 unresolved: means something else"),
    (BUILTIN, "import kit\nclass C:\n    float = 1\n    def f(self): return «kit.|»float"),
    (BUILTIN, "from kit import float", "1 unresolved: imported"),
    (on("open($P)", "open($P, 'rb')"), "open(a«|, 'rb'»)\ndef f(open): open(a)"),
    (on("self.old($X)", "self.new($X)"), "class C:\n    def f(self): self.«old|new»(1); x.old(1)"),
    (on("kit.f($X)", "helper($X)"), "import kit\nkit.f(1)", "2 unresolved: no `helper`"),
]


@by_code(NAMES)
def test_what_a_name_means(case):
    run(case)


IMPORTS = [
    (SAVE, "«from kit.utils import save\n|»«save(a, |a.save(»b)"),
    (SAVE, "from kit.utils import load«, save|»\n«save(a, |a.save(»b)"),
    (SAVE, "from kit.utils import (\n    load,\n«    save,\n|»)\n«save(a, |a.save(»b)"),
    (SAVE, "«from kit import utils\n|»«utils.save(a, |a.save(»b)"),
    (SAVE, "from kit import utils\n«utils.save(a, |a.save(»b)\nutils.load()"),
    (SAVE, "import kit«.utils|»\n«kit.utils.save(a, |a.save(»b)\nkit.load()"),
    (SAVE, "if x:\n    «from kit.utils import save|pass»\n«save(a, |a.save(»b)"),
    (SAVE, "import a; «from kit.utils import save; save(a, |a.save(»b)"),
    (SAVE, "from kit.utils import save\n«save(a, |a.save(»b)\nsave(a, b)  # patcher: ignore"),
    (SAVE, "from kit.utils import save\n«save(a, |a.save(»b)\nmap(save, a, b)", "3 warning: form"),
    (TABLE, "import kit as k\nk.«tables.DTYPES[1]|helper.dtype_of(1)»"),
    (
        TABLE,
        "«import kit.tables|from kit import helper»\n«kit.tables.DTYPES[1]|helper.dtype_of(1)»",
    ),
    (TABLE, "from kit import «tables|helper»\n«tables.DTYPES[1]|helper.dtype_of(1)»"),
    (TABLE, "from kit import helper as h«, tables|»\n«tables.DTYPES[1]|h.dtype_of(1)»"),
    (
        TABLE,
        "from kit.tables import A«, DTYPES|»  # c\n«|from kit import helper\n"
        "»«DTYPES[1]|helper.dtype_of(1)»",
    ),
    (
        TABLE,
        "def f():\n    from kit«.tables import DTYPES| import helper»\n"
        "    «DTYPES[1]|helper.dtype_of(1)»",
    ),
    (on("old.f($X)", "new.g($X)"), "import «old|new»\n«old.f|new.g»(1)"),
    (on("$X.size()", "kit.size($X)"), '"""Doc."""\n«|import kit\n»«a.size()|kit.size(a)»'),
    (
        on("$X.size()", "kit.size($X)"),
        "import os\n«|import kit\n»def f(): return «a.size()|kit.size(a)»",
    ),
    (on("$X.size()", "kit.size($X)"), "«|import kit as kit_\n»kit = «a.size()|kit_.size(a)»"),
    (
        on("$X.size()", "kit.size($X)"),
        "def f(): import kit\ndef g():\n    «a.size()|import kit\n    kit.size(a)»",
    ),
    (
        on("$X.size()", "kit.size($X)"),
        "if TYPE_CHECKING:\n    import kit\ndef g():\n«|    import kit\n"
        "»    return «a.size()|kit.size(a)»",
    ),
]


@by_code(IMPORTS)
def test_imports(case):
    run(case)


SIZE = on("kit.size($X)", "$X.w * $X.h")
REST = on("kit.f($A, $$$REST)", "$A.g($$$REST, fast=True)")

SHAPES = [
    (SAVE, "«kit.utils.save(a + b, |(a + b).save(»c)"),
    (SAVE, "«kit.utils.save((a + b), |(a + b).save(»c)"),
    (SAVE, "«kit.utils.save(1, |(1).save(»lambda: c)"),
    (SAVE, "«kit.utils.save(kit.utils.save(a, b), c)|a.save(b).save(c)»"),
    (SAVE, "«kit.utils.save(a, kit.utils.save(b, c))|a.save(b.save(c))»"),
    (SAVE, "«kit.utils.save(a\n  .b, |(a\n  .b).save(»c)"),
    (SAVE, "kit.utils.save(a)\nkit.utils.save(a, b, c)"),
    (SAVE, "kit.utils.save(*both)", "2 warning: if its arguments fit"),
    (SAVE, "kit.utils.save(a, path=b)", "2 warning: another form"),
    (NEGATIVE, "«kit.NINF|(-kit.inf)» ** 2, 2 ** «kit.NINF|-kit.inf», «kit.NINF|(-kit.inf)».real"),
    (
        SIZE,
        "1 / «kit.size(a)|(a.w * a.h)», 1 + «kit.size(a[0])|a[0].w * a[0].h», "
        "(« kit.size(a)| a.w * a.h»)",
    ),
    (SIZE, "«kit.size(kit.size(a))|(a.w * a.h).w * (a.w * a.h).h»"),
    (SIZE, "kit.size(load())", "2 unresolved: just once"),
    (on("kit.f($A, $B)", "kit.g($B, $A)"), "kit.«f(a(), b)|g(b, a())»"),
    (on("kit.f($A, $B)", "kit.g($B, $A)"), "kit.f(a(), b())", "2 unresolved: another order"),
    (on("kit.f($A, $B)", "kit.f($B, $A)"), "kit.f(a, b)", "2 unresolved: second run"),
    (
        on("kit.f($A, $_)", "kit.g($A)"),
        "kit.«f(a, b)|g(a)»\nkit.f(a, b())",
        "3 unresolved: no longer",
    ),
    (on("kit.f($A)", "lambda: $A"), "kit.f(a())", "2 unresolved: just once"),
    (on("kit.f($A)", "$A"), "2 * «kit.f(a + b)|(a + b)», «kit.f(x for x in y)|(x for x in y)»"),
    (on("kit.f($A)", "kit.g($A, 1)"), "kit.«f(x for x in y)|g((x for x in y), 1)»"),
    (on("kit.f($A)", "kit.f($A).eval()"), "kit.f(a)«|.eval()»\nkit.f(b).eval()"),
    (on("kit.f($A, $A)", "kit.g($A)"), "kit.«f(a.b, a .b)|g(a.b)»\nkit.f(a, b)"),
    (on("kit.f($A, $A)", "kit.g($A)"), "kit.f(a(), a())", "2 unresolved: another result"),
    (on("kit.f('a', 16)", "kit.g()"), 'kit.«f("a", 0x10)|g()»\nkit.f("b", 16)'),
    (on("kit.f('a')", "kit.g()"), "mode = 'a'\nkit.f(mode)", "3 warning: if its arguments fit"),
    (on("kit.f(a=$A, b=$B)", "kit.g($A, $B)"), "kit.«f(b=2, a=1)|g(1, 2)»"),
    (on("kit.f($$$A, k=[$K], $$$B)", "kit.f($$$A, k=$K, $$$B)"), "kit.f(1, j=2, k=«[3]|3», m=4)"),
    (on("kit.f([$$$A])", "kit.g(($$$A,))"), "kit.«f([1])|g((1,))»; kit.«f([1, 2])|g((1, 2))»"),
    (REST, "«kit.f(a)|a.g(fast=True)»\n«kit.f(a, b, c=1)|a.g(b, c=1, fast=True)»"),
    (REST, "kit.f(a, fast=1)", "2 unresolved: twice"),
    (REST, "kit.f(a, **more)", "2 unresolved: **"),
    (on("$C.limit = $V", "$C.set_limit($V)"), "c.«limit = 1, 2|set_limit((1, 2))»\nprint(c.limit)"),
    (on("$C.set_limit($V)", "$C.limit = $V"), "c.«set_limit(1)|limit = 1»"),
    (on("$C.set_limit($V)", "$C.limit = $V"), "x = c.set_limit(1)", "2 unresolved: value is used"),
    (on("$C.size", "$C.size()"), "c.size = 1", "2 unresolved: assigned"),
    (
        on("kit.run($X)", "with kit.lock():\n    kit.go($X)"),
        "if a:\n\t«kit.run(1)|with kit.lock():\n\t\tkit.go(1)»",
    ),
    (
        on("kit.init($$$)", remove=True),
        "«kit.init(1)\n|»if a:\n«    kit.init()\n|»    «kit.init()|pass»",
    ),
    (on("kit.init($$$)", remove=True), "x = kit.init()", "2 unresolved: statement of its own"),
    (on("kit.f($X)", warn="Look."), "kit.f(1)\nkit.f(1, 2)", "2 warning: kit.f: Look."),
]


@by_code(SHAPES)
def test_shapes(case):
    run(case, "import kit\n")


LAYOUT = [
    (on("kit.f($A, $B)", "kit.g($A, $B)"), "kit.«f|g»( a,b ,  # one\n)"),
    (SAVE, "«kit.utils|net».save(\n«    net,  # model|    # model»\n    path,  # where\n)"),
    (
        on("kit.f($A, $B)", "kit.g($B, $A)"),
        "kit.«f(\n  a,  # A\n  b  # B|g(\n  b,  # B\n  a  # A»\n)",
    ),
    (REST, "«kit.f|a.g»(\n«    a,\n|»    b,\n    # about c\n    c=1,\n«|    fast=True,\n»)"),
    (REST, "«kit.f(a, |a.g(»b,\n      c=1«|, fast=True»)"),
    (on("$X.old($A)", "$X.new($A)"), "(x\n    # why\n    .«old|new»(1)\n    .«old|new»(2))"),
    (TABLE, "«|# why\n»x = kit.«tables.DTYPES[  # why\n    1]|helper.dtype_of(1)»"),
]


@by_code(LAYOUT)
def test_comments_and_layout_survive(case):
    run(case, "import kit\n")


FLAG = on("$C.convert()", where={"C": "kit.Converter()"}, before="$C.new = False")
LOOP = on("$C.run($B)", "$C.go()", before="for i, a in enumerate($B):\n    $C.bind(i, a)")

BEFORE = [
    (FLAG, "«|c.new = False\n»open('m', 'wb').write(c.convert())"),
    (FLAG, "c.new = False\nprint(1)\nc.convert()"),
    (FLAG, "c.new = False\nc = kit.Converter()\n«|c.new = False\n»c.convert()"),
    (FLAG, "if x: «|c.new = False; »c.convert()"),
    (FLAG, "«|c.new = False\n»if c.convert():\n    pass"),
    (FLAG, "while c.convert(): pass", "3 unresolved: `while`"),
    (FLAG, "if a: pass\nelif c.convert(): pass", "4 unresolved: `elif`"),
    (FLAG, "f = lambda: c.convert()", "3 unresolved: lambda"),
    (FLAG, "[c.convert() for _ in x]", "3 unresolved: comprehension"),
    (FLAG, "ok and c.convert()", "3 unresolved: `and`"),
    (FLAG, "print(c.reset(), c.convert())", "3 unresolved: before `c.reset()`"),
    (FLAG, "kit.Converter().convert()", "3 unresolved: just once"),
    (
        LOOP,
        "def f(i):\n    «c.run(b())|for i_2, a in enumerate(b()):\n"
        "        c.bind(i_2, a)\n    c.go()»",
    ),
    (
        on("kit.run($A)", "kit.pop()", before="kit.push($A)"),
        "«f(kit.run(1)|kit.push(1)\nf(kit.pop()», kit.run(1))",
        "3 unresolved: before `kit.",
    ),
    (LOOP, "if x: c.run(b)", "3 unresolved: does not start a line"),
    (
        on("kit.size($X)", "it.w * it.h", before="it = $X"),
        "«print(kit.size(f()))|it = f()\nprint(it.w * it.h)»",
    ),
]


@by_code(BEFORE)
def test_lines_before(case):
    run(case, "import kit\nc = kit.Converter()\n")


def typed(entries, **keys):
    return on("$M.old()", "$M.new()", where={"M": entries}, **keys)


MODEL = typed("kit.Model()")
CLUED = typed(["kit.Model()", ".layers"])
INDEX = on("$E.at($I)", "$E.nth($I)", where={"I": "int()"})
ITEM = on("$E.at($X)", "$E.by($X)", where={"E": ["kit.Model()", ".__iter__"], "X": "$E[]"})

TYPES = [
    (MODEL, "kit.Model().«old|new»()\nkit.Other().old()\n'text'.old()"),
    (MODEL, "import os, lib\nos.path.old()\nlib.open().old()\nlib.Thing().old()"),
    (MODEL, "class A(kit.Model):\n    def f(self): self.«old|new»()\nclass B: pass\nB().old()"),
    (MODEL, "def f(m: 'Optional[kit.Model]'): m.«old|new»()\nf(g())"),
    (MODEL, "m: kit.Model = g()\nm.«old|new»()"),
    (MODEL, "def f() -> kit.Model: return g()\nf().«old|new»()"),
    (MODEL, "class A:\n    m: kit.Model\n    def f(self): self.m.«old|new»()"),
    (MODEL, "def f(ms: list[kit.Model]):\n    for m in ms: m.«old|new»()"),
    (MODEL, "def f(m: str): m.old()"),
    (MODEL, "def f(m): m.old()", "2 unresolved: the type of `m`"),
    (MODEL, "kit.Model().half().old()", "2 unresolved: the type of"),
    (MODEL, "def f(m): m.old()\nf(kit.Model()); f(kit.Other())", "2 unresolved: other objects"),
    (typed("kit.Model()", library_only=False), "def f(m): m.old()"),
    (CLUED, "def f(m):\n    same = m\n    same.«old|new»()\n    return m.layers"),
    (CLUED, "def f(m, n): m.old(); n.layers", "2 unresolved"),
    (CLUED, "def f(m): m.old(); m.layers\nclass A:\n    def old(self): pass", "2 unresolved"),
    (typed(["kit.Model()", "?"]), "def f(m): m.«old|new»()"),
    (INDEX, "e.«at|nth»(0); e.«at|nth»(len(x) - 1); e.«at|nth»(int(x)); e.at('a'); e.at(str(1))"),
    (INDEX, "for i in range(n): e.«at|nth»(i + 1); e.at(f'{i}')"),
    (INDEX, "for i, x in enumerate(y): e.«at|nth»(i)"),
    (INDEX, "i = 0\nfor x in y:\n    e.«at|nth»(i)\n    i += 1"),
    (INDEX, "for i in y: e.at(i)", "2 unresolved: the type of `i`"),
    (ITEM, "def f(e):\n    for i, x in enumerate(e): e.«at|by»(x); e.«at|by»(e[0])"),
    (ITEM, "for x in other: kit.Model().at(x)", "2 unresolved: the type of `x`"),
    (ITEM, "e = kit.Model()\ne.at(e['name'])", "3 unresolved"),
]


@by_code(TYPES)
def test_what_a_placeholder_holds(case):
    run(case, "import kit\n")


def test_an_unknown_object_counts_only_where_the_library_is_named():
    check_python("def f(m): m.old()\n", recipe=typed(["kit.Model()", "?"]))
    check_python("def f(m): m.old()\n", "1", recipe=typed("kit.Model()", library_only=True))


def test_one_rule_has_many_rewrites():
    recipe = on(None, rewrites={"kit.a": "kit.x", "kit.b($X)": "$X.y()"})
    check_python("from kit import «a, b|x»\n«b(a)|x.y()»\n", recipe=recipe)


def test_a_module_that_comes_through_the_project():
    files = {"common.py": "import kit as k\n", "a.py": "from common import *\nk.«old|new»\n"}
    check_files(files, recipe=on("kit.old", "kit.new", head='release = ["k"]'))


def test_an_arm_for_an_older_release_stays():
    recipe = on("kit.old", "kit.new", head='release = { kit = "2" }')
    code = "import kit\nx = kit.old if hasattr(kit, 'old') else kit.new\n"
    check_python(code, "2 warning: older release", recipe=recipe)


@pytest.mark.parametrize(
    ("name", "around", "line_start", "level"),
    [
        ("a.md", "- a\n  ```python\n  {}\n  ```\n", "\n  ", "    "),
        ("a.sh", "python3 - <<E\n{}\nE\n", "\n", "    "),
        (
            "a.yml",
            "jobs:\n a:\n  steps:\n  - shell: python\n    run: |\n     {}\n",
            "\n     ",
            "    ",
        ),
        ("a.py", "\ufeffif x:\r\n  {}\r\n", "\r\n  ", "  "),
    ],
)
def test_new_lines_in_a_host(name, around, line_start, level):
    name = f".github/workflows/{name}"
    new = line_start.join(["for i, a in enumerate(b):", f"{level}c.bind(i, a)", "c.go()"])
    assert mend({name: around.format("c.run(b)")}, LOOP).files[name] == around.format(new)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.sh", "python3 -c \"«from kit.utils import save; save(n, |n.save(»'$OUT')\""),
        ("Dockerfile", "FROM a\nRUN python3 -c 'import kit; «kit.utils.save(n, |n.save(»p)'"),
        ("Makefile", "all:\n\tpython3 -c 'import kit; «kit.utils.save(n, |n.save(»p)'"),
        ("a.rst", "import kit\nkit.utils.load(n)"),
    ],
)
def test_a_match_in_a_host(name, text):
    check(text + "\n", name=name, recipe=SAVE)


def test_a_match_in_text_that_is_not_parsed():
    check("import kit\nkit.utils.save(n, p)\n", "2 warning: not edited", name="a.rst", recipe=SAVE)


def test_a_notebook():
    before = notebook("import os\nfrom kit.tables import DTYPES", "!ls\nDTYPES[1]")
    after = notebook("import os\nfrom kit import helper", "!ls\nhelper.dtype_of(1)")
    assert mend({"a.ipynb": before}, TABLE).files["a.ipynb"] == after


def test_an_import_in_a_notebook_that_starts_with_a_command():
    before, after = notebook("!ls", "a.size()"), notebook("!ls", "import kit\nkit.size(a)")
    assert mend({"a.ipynb": before}, on("$X.size()", "kit.size($X)")).files["a.ipynb"] == after


def test_an_import_for_which_the_host_has_no_room():
    recipe = on("$X.size()", "kit.size($X)")
    check("all:\n\tpython3 -c 'a.size()'\n", "2 unresolved", name="Makefile", recipe=recipe)


def test_a_parameter_stays_text():
    head = 'params.p = { help = "h" }'
    code = "import kit\nkit.«f()|g('a\\'); b(\\\\')»\n"
    check_python(code, recipe=on("kit.f()", "kit.g('{p}')", head=head), p="a'); b(\\")
    with pytest.raises(PatcherError, match="neither a number nor a name"):
        load(on("kit.f()", "kit.g({p})", head=head), p="b()")


@pytest.mark.parametrize(
    ("recipe", "line", "says"),
    [
        (on("kit.f($X", "a"), 6, "cannot parse"),
        (on("kit.f($x)", "a"), 6, "in capitals"),
        (on("$X", "a"), 6, "match anything"),
        (on("$$$X", "a"), 6, "$$$ stands only"),
        (on("a[$$$X]", "a"), 6, "$$$ stands only"),
        (on("if $X: pass", "a"), 6, "without a block"),
        (on("# a", "a"), 6, "no code"),
        (on("kit.f($X)", "kit.g($Y)"), 7, "$Y is not"),
        (on("kit.f($$$X)", "kit.g($X)"), 7, "$X is not"),
        (on("kit.f($X)", "kit.g("), 7, "cannot parse"),
        (on("kit.f($X)", "a", where={"Y": "b()"}), 8, "has no $Y"),
        (on("kit.f($X)", "a", where={"X": "$Z[]"}), 8, "'$Z[]' is not"),
        (on("kit.f($X)", set="a"), 3, "this one has set"),
        (rule('command = "cc" & rewrite = "a"'), 3, "this one has rewrite"),
        (rule('[rule.rewrites] & "a.b" = "c" & "a.c(" = "d"'), 8, "cannot parse"),
    ],
)
def test_a_bad_pattern_is_refused_with_its_line(recipe, line, says):
    with pytest.raises(PatcherError) as refusal:
        load(recipe)
    assert says in refusal.value.text
    assert refusal.value.line == line


def test_show_gives_the_pattern_and_its_code():
    head = 'params.p = { help = "h" }'
    write({"own.toml": on("kit.{p}($X)", "kit.g($X)", where={"X": "int()"}, head=head)})
    assert "where $X is int()\n    rewrite:\n    | kit.g($X)" in patcher("show", "own.toml").stdout


def test_an_argument_that_is_wrapped_already_stays():
    recipe = rule('pattern = "kit.load($P)" & rewrite = "kit.load(str($P))"')
    check_python("import kit\nkit.load(«a|str(a)»)\nkit.load(str(b))\n", recipe=recipe)

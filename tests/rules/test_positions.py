"""`position` on a keyword rule, and `caution` beside `add`."""

import pytest

from patcher.errors import PatcherError
from tests.helpers import check, check_files, check_python, load, rule


def third(action):
    return rule(f'call = ["kit.f", "kit.Tool"] & keyword = "k" & position = 3 & {action}')


ADD, SET, REMOVE = third("add = 1"), third('set = "new"'), third("remove = true")
ADD_BY_NAME = rule('call = "kit.f" & keyword = "k" & position = "keyword-only" & add = "v"')
HEAD = "import kit, functools\n"
SUBCLASS = "class Own(kit.Tool):\n    def __init__(self, a):\n        "

QUIET = [
    (ADD, "kit.f(a«|, k=1»)"),
    (ADD, "kit.f(a, b, j=2«|, k=1»)"),
    (ADD, "kit.f(a, b, c)\nkit.f(a, b, c, *more)\nkit.f(a, k=2)\nkit.f(*[a, b, c])"),
    (ADD, "kit.f(*[a, b]«|, k=1»)"),
    (ADD, "options = {'j': 2}\nkit.f(a, **options«|, k=1»)"),
    (ADD, "kit.f(«|(»x for x in y«|), k=1»)"),
    (ADD, "kit.f((x for x in y)«|, k=1»)"),
    (ADD, "kit.f((a)«|, k=1»,)"),
    (ADD, "kit.f(\n    a, b«|, k=1»  # both\n)"),
    (ADD, "kit.f(\n    a,\n    b,  # second\n«|    k=1,\n»    # end\n)"),
    (ADD, "kit.f(\n    a,\n    b«|,»  # second«|\n    k=1»\n)"),
    (ADD, "kit.f(a,\n      b«|,\n      k=1»)"),
    (ADD, "kit.f(a\n      , b«|, k=1»\n      ,)"),
    (ADD, "kit.f(kit.f(a«|, k=1»)«|, k=1»)"),
    (ADD, "g = functools.partial(kit.f, j=2)\ng(a«|, k=1»)\ng(a, b, c)"),
    (ADD, "g = functools.partial(kit.f, k=2)\ng(a)\nlist(map(g, names))"),
    (ADD, "g = functools.partial(kit.f, k=2)\nnames = kit.f.__code__\nt: kit.Tool = None"),
    (ADD, "kept = kit.f\nkit.f = other\nkit.f = kept"),
    (ADD, "def go(use=kit.f):\n    use(a«|, k=1»)\ngo()"),
    (ADD, "pool.submit(kit.f, a, k=2)\ninspect.signature(kit.f)\nisinstance(a, kit.Tool)"),
    (ADD, SUBCLASS + "super().__init__(a, b«|, k=1»)\nOwn(a)"),
    (ADD, SUBCLASS + "super().__init__(a, b, c)"),
    (ADD, SUBCLASS + "kit.Tool.__init__(self, a, b«|, k=1»)"),
    (ADD, "class Own(kit.Tool):\n    pass\nOwn(a«|, k=1»)\nOwn(a, b, c)"),
    (ADD_BY_NAME, "kit.f('a', b, c, *more«|, k='v'»)"),
    (ADD_BY_NAME, "print(f\"{kit.f(a«|, k='v'»)}\")"),
    (ADD_BY_NAME, "def go(**more):\n    more.setdefault('k', 'w')\n    kit.f(a, **more)"),
    (SET, "kit.f('old', 'old', '«old|new»', 'old')\nkit.f('old')"),
    (SET, "K = '«old|new»'\nkit.f(*[a, b, K])"),
    (third("set = 2"), "kit.f(1, 1, «1|2»)"),
    (third("add-item = 'x'"), "kit.f(a, b, ['w'«|, 'x'»])"),
    (third("rename = 'j'"), "kit.f(a, b, c)\nkit.f(a, «k|j»=c)"),
    (REMOVE, "kit.f(a, b«, c|»)\nkit.f(a, b, «c, |»j=1)"),
]


@pytest.mark.parametrize(("recipe", "code"), QUIET, ids=[code for _, code in QUIET])
def test_a_position_tells_whether_the_call_has_the_parameter(recipe, code):
    check_python(f"{HEAD}{code}\n", recipe=recipe)


REPORTED = [
    (rule('call = "kit.f" & keyword = "k" & add = 1'), "kit.f(a)", "2 warning: by position"),
    (ADD, "kit.f(a, *more)", "2 warning: k=1"),
    (ADD_BY_NAME, "kit.f(a, **more)", "2 warning: k='v'"),
    (ADD_BY_NAME, "def go(**more): kit.f(a, **more)\ngo()", "2 warning: k='v'"),
    (ADD, "def go(*more): kit.f(*more)\ngo(a)", "2 warning: k=1"),
    (ADD, "list(map(kit.f, names))", "2 warning: f is handed on"),
    (ADD, "from kit import f\nother.Reader(loader=f)", "3 warning: f is handed on"),
    (ADD, "g = functools.partial(kit.f, a)", "2 warning: f is handed on"),
    (ADD, "g = functools.partial(kit.f, j=2)", "2 warning: f is handed on"),
    (ADD, "READERS = {'a': kit.f}", "2 warning: f is handed on"),
    (ADD, "def reader():\n    return kit.f", "3 warning: f is handed on"),
    (ADD, "other.Reader(\n    loader=kit.f)", "2 warning: f is handed on"),
    (ADD, "(kit.f if x else other.f)(a)", "2 unresolved: other objects"),
    (SET, "kit.f(a, *more)", "2 warning: new"),
    (REMOVE, "kit.f(a, b, c, d)", "2 unresolved: would move"),
    (REMOVE, "kit.f(*[a, b, c])", "2 unresolved: passed with *"),
    (third("warn = 'No.' & when.value = 'x'"), "kit.f(a, b, 'x')\nkit.f('x')", "2 warning: No."),
]


@pytest.mark.parametrize(
    ("recipe", "code", "message"), REPORTED, ids=[each[1] for each in REPORTED]
)
def test_what_a_position_does_not_settle_is_reported(recipe, code, message):
    check_python(f"{HEAD}{code}\n", message, recipe=recipe)


@pytest.mark.parametrize(
    ("recipe", "call", "is_faulty"),
    [
        (ADD, "kit.f(a, [b, c])", True),
        (ADD, "kit.f(a,  # b, c, d\n  b)", True),
        (ADD, "kit.f(a, b, c)", False),
        (ADD, "kit.f(a, *more)", False),
        (ADD, "kit.f(a, ...)", False),
        (ADD, "kit.f()", False),
        (ADD_BY_NAME, "kit.f(*more)", True),
        (ADD_BY_NAME, "kit.f(a, **more)", False),
        (SET, "kit.f(a, b, 'old')", True),
        (SET, "kit.f('old', b, 'new')", False),
    ],
)
def test_positions_in_text_that_is_not_parsed(recipe, call, is_faulty):
    messages = ["2 warning: should"] if is_faulty else []
    check(f"import kit\n{call}\nnot Python (\n", *messages, name="a.md", recipe=recipe)


def test_a_caution_comes_with_each_edit_and_not_after_it():
    recipe = third('add = 1 & caution = "Take care."')
    check_python(f"{HEAD}kit.f(a«|, k=1»)\nkit.f(k=1)\n", "2 warning: Take care.", recipe=recipe)
    on_flag = rule('command = "cc" & flag = "--x" & add = true & caution = "Take care."')
    check("cc a«| --x»\n", "1 warning: Take care.", recipe=on_flag)


@pytest.mark.parametrize(
    ("keys", "says"),
    [
        ('keyword = "k" & add = 1 & position = 0', "the first argument is 1"),
        ('keyword = "k" & add = 1 & position = "last"', "an integer or 'keyword-only'"),
        ('keyword = "k" & add = 1 & position = true', "an integer or 'keyword-only'"),
        ('warn = "a" & unless.contains = "b" & position = 1', "beside 'keyword'"),
        ('keyword = "k" & set = 1 & caution = "a"', "beside 'add'"),
    ],
)
def test_a_bad_key_is_an_error_on_its_line(keys, says):
    with pytest.raises(PatcherError, match=says) as error:
        load(rule(f'call = "kit.f" & {keys}'))
    assert error.value.line == 9


FIRST = 'call = "kit.f" & parameters = ["a", "b"]'


def test_conditions_see_the_named_parameters_by_position():
    recipe = rule(f'{FIRST} & keyword = "k" & position = 3 & add = 1 & when.keyword = "b"')
    check_python(f"{HEAD}kit.f(x, y«|, k=1»)\nkit.f(x, b=y«|, k=1»)\nkit.f(x)\n", recipe=recipe)
    on_value = rule(f'{FIRST} & warn = "No." & when = {{ keyword = "b", value = "y" }}')
    check_python(f"{HEAD}kit.f('y', 'x')\nkit.f('x', 'y')\n", "3 warning: No.", recipe=on_value)


def test_a_call_is_not_said_to_lack_what_a_star_may_give():
    lacks_b = rule(f'{FIRST} & unresolved = "No." & unless.keyword = "b"')
    check_python(f"{HEAD}kit.f(x)\nkit.f(*x)\nkit.f(**x)\n", "2 unresolved", recipe=lacks_b)
    lacks_k = rule('call = "kit.f" & unresolved = "No." & unless.keyword = "k"')
    check_python(f"{HEAD}kit.f(x)\nkit.f(**x)\n", "2 unresolved", "3 warning", recipe=lacks_k)


def test_a_library_that_comes_through_another_module():
    star = "from common import *\nkit.f(a«|, k=1»)\n"
    check_files({"a.py": star, "common.py": "import kit\n"}, recipe=ADD)
    check_python("from unseen import *\nkit.f(a)\n", "2 unresolved: if this object", recipe=ADD)
    check_python("import other.kit\nother.kit.f(a)\n", recipe=ADD)


def test_a_call_stays_if_a_condition_excuses_one_of_its_visits():
    recipe = rule(
        'call = "kit.f" & keyword = "k" & remove = true & unless = { keyword = "j", value = "b" }'
    )
    code = f"{HEAD}def go(chip):\n    kit.f(«k=1, |»j=chip)\ngo('a')\n"
    check_python(code, recipe=recipe)
    stays = code.replace("«k=1, |»", "k=1, ") + "go('b')\n"
    check_python(stays, "3 unresolved: only some of the calls", recipe=recipe)


@pytest.mark.parametrize(
    ("code", "messages"),
    [
        ("def go(j): kit.f(k=1, j=j)\ngo('a'); go('b')", ["2 unresolved: only some of the calls"]),
        ("def go(j): kit.f(k=None, j=j)\ngo('a'); go('b')", ["2 unresolved: only some of the"]),
        ("K = 1\ndef go(j): kit.f(k=K, j=j)\ngo('a'); go('b')", ["2 unresolved: only some of"]),
        ("def go(j, k): kit.f(k=k, j=j)\ngo('a', «1|2»); go('b', 1)", []),
    ],
)
def test_a_value_stays_if_an_excused_visit_shares_it(code, messages):
    recipe = rule(
        'call = "kit.f" & keyword = "k" & set = 2 & when = { keyword = "j", value = "a" }'
    )
    check_python(f"{HEAD}{code}\n", *messages, recipe=recipe)

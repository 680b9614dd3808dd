"""`patcher inspect`, `list`, `show` and `test`."""

import json

import pytest
from helpers import patcher, rule, write

from patcher.recipe.catalogue import built_in_names


def test_inspect_draws_where_each_value_is_written():
    script = """\
A=mvpu2.5
[ "$V" ] && F="-v -g"
sudo cc $F --arch=mdla5.3,$A
"""
    write({"a.sh": script})
    assert patcher("inspect", "a.sh").stdout.splitlines() == [
        "a.sh:3: sudo > cc",
        "├─ sudo  (line 3)",
        "├─ cc  (line 3)",
        "├─ one of",
        "│  ├─ <?>  ($F, which is set elsewhere)",
        "│  └─ these words",
        "│     ├─ -v  (line 2)",
        "│     └─ -g  (line 2)",
        "└─ --arch=mdla5.3,mvpu2.5",
        "   ├─ --arch=mdla5.3,  (line 3)",
        "   └─ mvpu2.5  (line 1)",
    ]


def test_inspect_shows_python_calls():
    write({"a.py": "import lib, os\nT = 'x'\nlib.config(target=T)\nos.system(f'cc {T}')\n"})
    lines = patcher("inspect", "a.py").stdout.splitlines()
    assert lines == [
        "a.py:3: lib.config()",
        "└─ target=x  (line 2)",
        "a.py:4: cc",
        "├─ cc  (line 4)",
        "└─ x  (line 2)",
    ]


def test_list():
    assert [line.split()[0] for line in patcher("list").stdout.splitlines()] == built_in_names()
    listed = {
        r["name"]: r for r in json.loads(patcher("list", "--format", "json").stdout)["recipes"]
    }
    assert "rk3576" in listed["rknn"]["params"]["target"]["values"]


@pytest.mark.parametrize("name", built_in_names())
def test_show(name):
    shown = patcher("show", name).stdout
    for part in ("\nEvidence: ", "\nRules, in order\n", "\nSources\n", "\nExample", "\n+"):
        assert part in shown


@pytest.mark.parametrize(
    ("example", "code", "says"),
    [
        ('before = "V=1"\nafter = "V=2"', 0, "1 example passed"),
        ('before = "V=1"\nafter = "V=3"', 1, "-V=3\n+V=2\n"),
        ('before = "V=1"', 1, "example 1 failed"),
        ('before = "V=2"\nsays = "oops"', 1, "no message says 'oops'"),
        ("", 1, "no examples"),
    ],
)
def test_test(example, code, says):
    write({"own.toml": rule('variable = "V" & set = 2') + (example and f"[[example]]\n{example}")})
    result = patcher("test", "own.toml")
    assert result.exit_code == code
    assert says in result.stdout

"""`patcher inspect`, `list`, `show` and `test`."""

import json

import pytest
from helpers import patcher, rule, write

from patcher.recipe.catalogue import built_in_groups, built_in_names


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
    groups = {}
    for paragraph in patcher("list").stdout.split("\n\n"):
        group, *lines = paragraph.splitlines()
        groups.update({line.split()[0]: group for line in lines})
    assert groups == built_in_groups()
    listed = {
        r["name"]: r for r in json.loads(patcher("list", "--format", "json").stdout)["recipes"]
    }
    assert "rk3576" in listed["rknn"]["params"]["target"]["values"]
    assert listed["rknn"]["group"] == "rockchip"


@pytest.mark.parametrize("word", ["Hailo8L", "HAILO", "hailo-8l"])
def test_list_takes_a_word_of_a_name_a_group_or_a_summary(word):
    listed = json.loads(patcher("list", word, "--format", "json").stdout)["recipes"]
    assert "hailo8l" in [each["name"] for each in listed]
    assert {each["group"] for each in listed} == {"hailo"}
    assert len(patcher("list", word).stdout.splitlines()) == 1 + len(listed)


def test_list_says_when_no_recipe_has_the_word():
    result = patcher("list", "rockship")
    assert (result.exit_code, result.stdout) == (1, "")
    assert "No recipe has 'rockship'" in result.stderr and "'rockchip'" in result.stderr
    assert json.loads(patcher("list", ".*", "--format", "json").stdout)["recipes"] == []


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

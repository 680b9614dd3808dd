"""Each format's own reader finds the same data after a rule, but for the one key."""

import configparser
import copy
import json
import tomllib

import pytest
import yaml
from helpers import mend, rule, shapes
from hypothesis import given
from hypothesis import strategies as st
from properties import mostly_mended

TEXTS = st.one_of(
    st.text(st.characters(codec="utf-8", exclude_characters="\0"), max_size=6),
    st.text(" a1:#-'\"\\\n,[]{}&*!|>%@=;.", max_size=4),
    st.sampled_from(["no", "null", "~", "1.10", "007", "1e3", "true", "2024-01-01", "- a", "<<"]),
    st.text("abc_-1", min_size=1, max_size=6),
)
YAML = shapes(
    "# why\na:\n  k: 1\n  b: <<value>>\n  z: [1, 2]\nb: x\n",
    "a:\n    b: <<value>>\n\n# other\nc:\n  - b: x\n",
    "---\na:\n  k: |\n    text\n  'b': <<value>>",
    "a: {k: 1, b: <<short>>}\n",
    "a: {\n  b: <<short>>,  # why\n  k: 1\n}\n",
    value=st.sampled_from(
        ["x", "'x'  # why", '"x\\ty"', "x\n      y", ">-\n      x", "|\n      x"]
    ),
    short=st.sampled_from(["x", "'x'", '"x"']),
)
JSON = shapes(
    '{"a":{"b":<<value>>},"b":"x"}',
    '{\n  "a": {\n    "k": [1, {"b": "x"}],\n    "b": <<value>>\n  }\n}\n',
    '{"a": {"b": <<value>>, "k": null}}',
    value=st.sampled_from(['"x"', '""', '"\\u00e9\\n"']),
)
TOML = shapes(
    'b = "x"\n[a]  # why\nb = <<value>>  # why\nk = 1\n\n[a.c]\nb = "x"\n',
    "a.k = 1\na.b = <<value>>\n",
    "a = { k = 1, b = <<value>> }",
    '[[c]]\nb = "x"\n[a]\n  "b"=<<value>>',
    value=st.sampled_from(['"x"', "'x'", '"""\nx"""', "'''x'''", '"\\u00e9"']),
)
INI = shapes(
    "[a]\nb<<sign>><<value>>\nk=1\n\n[c]\nb=x\n",
    "# why\n[c]\n[a]\nk: 1\n; why\nb<<sign>><<value>>",
    sign=st.sampled_from(["=", " = ", ": "]),
    value=st.sampled_from(["x", "", "x\n  y"]),
)


def read_ini(text):
    parser = configparser.ConfigParser()
    parser.read_string(text)
    return {name: dict(parser[name]) for name in parser.sections()}


READERS = {
    "c.yaml": yaml.safe_load,
    "c.json": json.loads,
    "c.toml": tomllib.loads,
    "c.ini": read_ini,
}
CONFIGS = st.one_of(
    *(
        st.tuples(st.just(name), text)
        for name, text in zip(READERS, (YAML, JSON, TOML, INI), strict=True)
    )
)


def verdict(config, keys, change, value=""):
    """Either the change is made, or the file stays and that is said."""
    name, text = config
    before = READERS[name](text)
    expected = copy.deepcopy(before)
    change(expected["a"])
    result = mend({name: text}, rule(keys, '[params.v]\nhelp = "x"'), v=value)
    if result.files[name] == text and expected != before:
        assert [finding.level for finding in result.findings] == ["unresolved"], text
        assert name == "c.ini", (text, result.findings)  # the one format with no escapes
        return False
    assert READERS[name](result.files[name]) == expected, text
    assert result.files[name].count("why") == text.count("why")
    return True if expected != before else None


@mostly_mended(CONFIGS, TEXTS)
def test_set(config, value):
    return verdict(config, 'key = "a.b" & set = "{v}"', lambda a: a.update(b=value), value)


@mostly_mended(CONFIGS, TEXTS)
def test_add(config, value):
    return verdict(config, 'key = "a.n" & add = "{v}"', lambda a: a.update(n=value), value)


@mostly_mended(CONFIGS)
def test_remove(config):
    return verdict(config, 'key = "a.b" & remove = true', lambda a: a.pop("b"))


@mostly_mended(
    CONFIGS, TEXTS.filter(lambda name: name.lower() == name not in ("", "b", "c", "k", "z"))
)
def test_rename(config, name):
    return verdict(
        config, 'key = "a.b" & rename = "{v}"', lambda a: a.update({name: a.pop("b")}), name
    )


def test_a_colon_at_the_start_gets_quotes_in_braces():
    config = "c.yaml", "a: {k: 1, b: x}\n"
    assert verdict(config, 'key = "a.b" & set = ":a"', lambda a: a.update(b=":a"))


@pytest.mark.hypothesis
@given(
    st.lists(st.sampled_from(["x1", "x2", "x3", "p", "q"]), unique=True).filter(
        lambda items: "p" in items
    ),
    st.sampled_from(
        [
            ("c.yaml", "a:\n  b:\n  - {}\n  k: 1\n", "{}", "  # why\n  - "),
            ("c.yaml", "a:\n  b: [{}]\n", "'{}'", ", "),
            ("c.json", '{{"a": {{"b": [\n  {}\n]}}}}', '"{}"', ",\n  "),
            ("c.json", '{{"a": {{"b": [{}]}}}}', '"{}"', ","),
            ("c.toml", "a.b = [\n  {},\n]\n", '"{}"', ", # why\n  "),
            ("c.toml", "a.b = [\n  {}\n]\n", '"{}"', ", # why\n  "),
        ]
    ),
    TEXTS.filter(lambda text: text not in ("", "x1", "x2", "x3", "p", "q") and "\1" not in text),
)
def test_items_come_and_go(items, layout, new):
    name, frame, item, separator = layout
    config = name, frame.format(separator.join(map(item.format, items)))
    kept = [each for each in items if not each.startswith("x")]
    verdict(config, 'key = "a.b" & remove-item = "x*"', lambda a: a.update(b=kept))
    assert verdict(config, 'key = "a.b" & add-item = "{v}"', lambda a: a["b"].append(new), new)

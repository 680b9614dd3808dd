"""The built-in recipes, and what a user's own may and may not say."""

import json
import re
import tomllib
from pathlib import Path

import jsonschema
import pytest
from helpers import ROOT, check, load, rule

from patcher.batch.examples import failures
from patcher.errors import PatcherError
from patcher.recipe import catalogue
from patcher.recipe.catalogue import built_in_names, described_tools, find
from patcher.rules.compile import compile_recipe

SCHEMA = json.loads((ROOT / "docs/recipe.schema.json").read_text())
ON_FLAG = 'command = "cc" & flag = "--f"'


@pytest.mark.parametrize("name", built_in_names())
def test_a_built_in_recipe_holds(name):
    entry = find(name)
    assert list(failures(entry)) == []
    assert entry.file.evidence and entry.file.source
    assert any(example.after for example in entry.file.example)
    jsonschema.validate(tomllib.loads(entry.text), SCHEMA)


def log_lines(rule):
    """What each name that a migration's rule is about makes its tool print, in a likely form."""
    selector = rule.selector
    for flag in selector.flags:
        unrecognized = f"{selector.commands[0]}: error: unrecognized arguments: {flag}"
        yield [f"[E] Unknown option: {flag}", f"No such option '{flag}'", unrecognized]
    if selector.commands and not selector.flags:
        program, *subcommand = selector.shown()[0].replace("|", " ").split()
        lines = [f"No such command '{each}'" for each in subcommand]
        yield [f"bash: {program}: command not found", *lines]
    for keyword in selector.keywords:
        callees = [name.rpartition("(")[0].rpartition(".")[2] for name in selector.shown()]
        lines = [f"{each}() got an unexpected keyword argument '{keyword}'" for each in callees]
        yield [*lines, *(f"RKNN.{line}" for line in lines), f"'{keyword}' is not support!"]
    if selector.commands or selector.keywords:
        return
    for name in selector.shown():
        *_, owner, last = ["", *re.sub(r"\(.*?\)", "", name).split(".")]
        owners = [owner] if owner.isidentifier() else []
        lines = [f"No module named '{name}'", f"module '{owner}' has no attribute '{last}'"]
        lines.append(f"module '{name.rpartition('.')[0]}' has no attribute '{last}'")
        lines.append(f"`np.{last}` was removed in the NumPy 2.0 release")
        for each in [*owners, "ICudaEngine", "IPoolingLayer", "FreeTypeFont", "ImageDraw"]:
            lines += [
                f"'{each}' object has no attribute '{last}'",
                f"'{each}' has no attribute '{last}'",
            ]
        yield lines + OTHER_ERRORS.get(last, [])


def is_about_a_name(rule):
    """And not about some of its values or uses, with which the name itself still works."""
    # In a pattern, any name may be the one that fails.
    if rule.action.name == "warn" or rule.selector.title() in ("pattern", "rewrites"):
        return False
    if rule.selector.keywords and rule.action.name != "remove":
        return False  # it goes with its function, which has another name or is gone
    if rule.selector.flags or rule.selector.keywords or not rule.selector.is_on_python_names:
        return rule.action.condemns_target and not rule.conditions.all
    return rule.selector.title() != "call" or not rule.conditions.all


OTHER_ERRORS = {
    "dtype": ["property of 'ITensor' object has no setter"],
    "active_optimization_profile": ["property of 'IExecutionContext' object has no setter"],
}


@pytest.mark.parametrize("name", [name for name in built_in_names() if find(name).file.release])
def test_each_name_that_a_migration_is_about_has_a_signature(name):
    patterns = [signature.regex for signature in find(name).file.signature]
    lacking = []
    for each in filter(is_about_a_name, load(name).rules):
        for lines in log_lines(each):
            if not any(re.search(pattern, "\n".join(lines), re.MULTILINE) for pattern in patterns):
                lacking.append(lines[0])
    assert not lacking, lacking


def test_the_code_names_no_vendors_tool_flag_or_chip():
    # The installer is no vendor's, and requirements files are read as its arguments.
    tools = {name: tool for name, tool in described_tools().items() if name != "pip"}
    names = {name for tool in tools.values() for name in tool.flags if len(name) > 2}
    names -= {"--input", "--output"}  # every other program has these
    names |= {*tools, *built_in_names(), "mvpu", "mdla", "openvino", "tensorrt"}
    named = re.compile("|".join(rf"(?<![\w-]){re.escape(name)}\b" for name in names), re.IGNORECASE)
    for path in (ROOT / "patcher").rglob("*.py"):
        # The examples in --help are about built-in recipes.
        code = re.sub(r"(?m)^ +patcher apply .*", "", path.read_text())
        assert not named.findall(code), path


@pytest.mark.parametrize(
    ("text", "line", "says"),
    [
        ("summary = ", None, "not valid TOML"),
        ('summary = "a"\n', None, "no rules"),
        (rule(f'{ON_FLAG} & sett = "v"'), 8, "sett: unknown key. Did you mean 'set'"),
        (rule(f'{ON_FLAG} & remove = "yes"'), 8, "expected true or false"),
        (rule(ON_FLAG), 3, "this one has none"),
        (rule(f'{ON_FLAG} & set = "v" & remove = true'), 3, "this one has set and remove"),
        (rule('flag = "--f" & set = "v"'), 3, "a rule selects one of"),
        (rule(f'{ON_FLAG} & set = "{{core}}"'), 8, "Add [params.core]"),
        (rule(f'{ON_FLAG} & set = "v"', 'include = ["g52"]'), 2, "Did you mean 'g520'"),
        (rule('files = "*" & when = { contains = "(" } & warn = "w"'), 7, "regular expression"),
        (rule('module = "a" & move-to = "b; c"'), 3, "not a Python name"),
        (rule(f'{ON_FLAG} & set = "v" & only-for.chip = "a"'), 9, "'chip' is not a parameter"),
        (rule(f'{ON_FLAG} & set = "v"', 'release = { kit = "ten" }'), 2, "expected a number"),
        (rule(f'{ON_FLAG} & set = "v" & when.keyword = "k"'), 9, "does not apply"),
    ],
)
def test_a_malformed_recipe_is_refused_with_its_line(text, line, says):
    with pytest.raises(PatcherError) as refusal:
        load(text + "\n")
    assert says in refusal.value.text
    assert refusal.value.path == "own.toml"
    assert line in (None, refusal.value.line)


def test_the_schema_refuses_an_unknown_key():
    with pytest.raises(jsonschema.ValidationError, match="sett"):
        jsonschema.validate(tomllib.loads(rule(f'{ON_FLAG} & sett = "v"')), SCHEMA)


@pytest.mark.parametrize(
    ("settings", "says"),
    [
        ({}, "needs --set target="),
        ({"target": "rk1"}, "one of: rv1103"),
        ({"targt": ""}, "'target'"),
    ],
)
def test_a_bad_parameter(settings, says):
    with pytest.raises(PatcherError, match=says):
        load("rknn", **settings)


def test_a_listed_value_may_be_in_any_letter_case():
    assert "rk3576" in [each.action.right_value for each in load("rknn", target="RK3576").rules]


def test_own_rules_come_first_and_replace_those_of_their_id():
    keys = 'command = "ncc-tflite" & flag = "--num-mdla" & set = "2"'
    recipe = rule(keys, 'include = ["g520"]').replace('"r"', '"cores"')
    check("ncc-tflite --arch=FIX --num-mdla=«4|2»\n", recipe=recipe)


def test_includes_lie_beside_the_recipe_and_cannot_lead_back(tmp_path):
    one, other = tmp_path / "one.toml", tmp_path / "other.toml"
    one.write_text('summary = "a"\ninclude = ["other.toml"]\n')
    other.write_bytes(b"\xef\xbb\xbf" + rule(f"{ON_FLAG} & set = 1").replace("\n", "\r\n").encode())
    assert [each.id for each in compile_recipe(find(str(one)), {}).rules] == ["r"]
    other.write_text('summary = "b"\ninclude = ["one.toml"]\n')
    with pytest.raises(PatcherError, match="leads back") as refusal:
        compile_recipe(find(str(one)), {})
    assert Path(refusal.value.path) == other


def test_a_rule_and_a_note_may_be_for_some_values_of_a_parameter():
    def has_int8(target):
        recipe = load("rknn", target=target)
        in_notes = any("INT8" in note.text for note in recipe.notes)
        return in_notes, any(each.id == "quantization" for each in recipe.rules)

    assert (has_int8("rv1106"), has_int8("rk3588")) == ((True, True), (False, False))


def test_a_recipe_reads_only_its_own_files(monkeypatch):
    read = []
    original = catalogue._read

    def noting(path):
        read.append(Path(path).relative_to(catalogue.FOLDER).as_posix())
        return original(path)

    monkeypatch.setattr(catalogue, "_read", noting)
    catalogue._tool.cache_clear()
    load("hailo8")
    own = ["hailo/hailo8.toml", "hailo/parts/hailo.toml"]
    assert read == [*own, "tools/hailomz.toml", "tools/hailo.toml"]

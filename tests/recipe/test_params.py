"""What --set takes, and what a value brings with it."""

import pytest
from helpers import check, check_python, load, patcher, rule, write

from patcher.errors import PatcherError

ON_FLAG = 'command = "cc" & flag = "--f"'
CHIPS = """[params.chip]
help = "The chip"
aliases = { "Kit One" = "k1" }
values.k1 = { cores = 1, modes = ["a"] }
values.k2 = { cores = 4, modes = ["a", "b"] }"""
SIZE = 'params.size = { help = "The size", optional = true, range = [1, 16] }'


@pytest.mark.parametrize(("given", "cores"), [("k2", 4), ("K2", 4), ("k-1", 1), ("KIT_ONE", 1)])
def test_a_value_brings_others(given, cores):
    check(f"cc --f «9|{cores}»\n", recipe=rule(f'{ON_FLAG} & set = "{{cores}}"', CHIPS), chip=given)


def test_a_wrong_value_lists_the_values_and_their_other_names():
    with pytest.raises(PatcherError, match=r"one of: k1, k2\. Other names: Kit One \(k1\)"):
        load(rule(f'{ON_FLAG} & set = "v"', CHIPS), chip="k3")


def test_a_dot_in_a_number_counts():
    head = 'params.n = { help = "h", values = ["1.10", "11.0"] }'
    recipe = rule(f'{ON_FLAG} & set = "{{n}}"', head)
    check("cc --f «9|11.0»\n", recipe=recipe, n="11.0")
    with pytest.raises(PatcherError, match="not a valid n"):
        load(recipe, n="110")


def test_a_brought_list_is_items_keys_or_text():
    reporting = rule(
        f'{ON_FLAG} & unless.value = ["x", "{{modes}}"] & warn = "use {{modes}}"', CHIPS
    )
    script = "cc --f b\ncc --f x\ncc --f c\n"
    check(script, "3 warning: use a, b", recipe=reporting, chip="k2")
    mapping = rule(f'{ON_FLAG} & map = {{ "{{modes}}" = "z" }}', CHIPS)
    check("cc --f «a|z» --f «b|z» --f c\n", recipe=mapping, chip="k2")


@pytest.mark.parametrize(
    ("scope", "on"),
    [('only-for.cores = "4"', "k2"), ('not-for.chip = "k2"', "k1"), ('only-for.modes = "b"', "k2")],
)
def test_a_rule_for_some_values(scope, on):
    recipe = rule(f'{ON_FLAG} & set = "v" & {scope}', CHIPS)
    assert [chip for chip in ("k1", "k2") if load(recipe, chip=chip).rules] == [on]


def test_a_number_stays_a_number_and_a_string_a_string():
    on_keyword = 'call = "kit.f" & keyword = "n"'
    setting = rule(f'{on_keyword} & set = "{{cores}}"', CHIPS)
    check_python('import kit\nkit.f(n=«9|4»)\nkit.f(n="«9|4»")\n', recipe=setting, chip="k2")
    adding = rule(f'{on_keyword} & add = "{{size}}"', SIZE)
    check_python("import kit\nkit.f(«|n=7»)\n", recipe=adding, size="07")


def test_what_uses_an_optional_parameter_is_off_without_it():
    notes = 'notes = ["is {size}", { text = "give it", only-for.size = "" }]'
    recipe = rule(f'{ON_FLAG} & set = "{{size}}"', f"{notes}\n{SIZE}")
    check("cc --f 9\n", recipe=recipe)
    check("cc --f «9|2»\n", recipe=recipe, size="2")
    assert [note.text for note in load(recipe).notes] == ["give it"]
    assert [note.text for note in load(recipe, size="2").notes] == ["is 2"]


@pytest.mark.parametrize("size", ["0", "17", "", "2K", "-1", "1.5", "٢", "9" * 5000])
def test_a_number_out_of_range(size):
    with pytest.raises(PatcherError, match="a whole number from 1 to 16"):
        load(rule(f'{ON_FLAG} & set = "{{size}}"', SIZE), size=size)


def test_a_pattern_checks_the_value_and_brings_its_groups():
    head = """params.chip = { help = "Like k1", pattern = 'k(?P<number>[0-9]+)' }"""
    recipe = rule(f'{ON_FLAG} & set = "{{number}}"', head)
    check("cc --f «9|12»\n", recipe=recipe, chip="k12")
    with pytest.raises(PatcherError, match="Like k1"):
        load(recipe, chip="k12x")


def test_a_fixed_value_brings_its_own_unless_those_are_fixed_too():
    def cores(fixed):
        recipe = load(f'summary = "a"\ninclude = ["rkllm"]\nfixed = {{ {fixed} }}\n')
        return [each.action.shown() for each in recipe.rules if each.id == "llm-cores"]

    assert cores('target = "RK3576"') == [["at-most: 2"]]
    assert cores('target = "rk3576", npu-cores = 1') == [["at-most: 1"]]


@pytest.mark.parametrize(
    ("head", "line", "says"),
    [
        (CHIPS.replace("cores = 4", "core = 4"), 6, "the same names as the first: cores, modes"),
        (CHIPS.replace('= "k1"', '= "k11"'), 4, "not among the values. Did you mean 'k1'"),
        (CHIPS.replace("cores = 4", "cores = true"), 6, "expected a string or an integer"),
        (CHIPS + "\nrange = [1, 2]", 2, "Keep one"),
        (SIZE.replace("[1, 16]", "[16, 1]"), 2, "the lowest and the highest"),
        (SIZE.replace("[1, 16]", "16"), 2, "the lowest and the highest"),
        (SIZE.replace("optional", "default = 2, optional"), 2, "it has a default too"),
        ('params.p = { help = "h", pattern = "(" }', 2, "not a regular expression"),
        ('include = ["rkllm"]\nfixed.target = "rk1"', 3, "one of: rk3588"),
        ('notes = [{ text = "t", not-for.chip = "a" }]', 2, "'chip' is not a parameter"),
    ],
)
def test_a_malformed_parameter_is_refused_with_its_line(head, line, says):
    with pytest.raises(PatcherError) as refusal:
        load(rule(f'{ON_FLAG} & set = "v"', head))
    assert says in refusal.value.text
    assert (refusal.value.path, refusal.value.line) == ("own.toml", line)


def test_show_gives_what_each_value_brings_and_which_values_a_rule_is_for():
    write({"own.toml": rule(f'{ON_FLAG} & at-most = "{{cores}}" & not-for.chip = "k1"', CHIPS)})
    shown = patcher("show", "own.toml").stdout
    for part in ("k2: {cores} 4; {modes} a, b", "not for chip k1", "at-most: {cores}"):
        assert part in shown

"""`at-most`, `replace-part`, `add-another`, `any-case` and `written`."""

import pytest
from helpers import check, check_python, load, rule

from patcher.errors import PatcherError


def on_flag(action):
    return rule(f'command = "cc" & flag = "--f" & {action}')


AT_MOST = on_flag("at-most = 2")
PART = on_flag('replace-part = { "v_1" = "v_2" }')
ANOTHER = on_flag('add-another = "n"')
ANY_CASE_SET = on_flag('set = "new" & any-case = true')
ANY_CASE_MAP = on_flag('map = { "o[k-m]d*" = "new" } & any-case = true')
ANY_CASE_WHEN = on_flag('set = "new" & when.item = "old" & any-case = true')

IN_BASH = [
    (AT_MOST, "cc --f «3|2» --f=«10|2» --f 2 --f 1 --f=«2.5|2» --f=-7"),
    (AT_MOST, "N=«8|2»; cc --f $N"),
    (PART, "cc --f 'a=«v_1|v_2»,b=[«v_1|v_2»,v_10,xv_1]'"),
    (PART, "N=«1|2»; cc --f=a=v_$N,b=v_$N"),
    (ANOTHER, "cc --f a --f b« | --f n »m"),
    (ANOTHER, "cc --f=a« | --f=n »m"),
    (ANOTHER, "cc --f n --f a"),
    (ANOTHER, "cc m"),
    (ANOTHER, 'F="--f a«| --f n» -x"; cc $F'),
    (ANOTHER, 'F="--f=a«| --f=n»"; cc $F'),
    (ANOTHER, 'F=(--f "a"«| --f n»); cc "${F[@]}"'),
    (ANOTHER, "for v in a b; do cc --f «|n --f »$v; done"),
    (ANOTHER, "V=a; cc --f=x$V«| --f=n»"),
    (ANOTHER, 'V=a; F="--f«| n --f»=x$V"; cc $F'),
    (ANOTHER, 'F="--f a«| --f n»"; if [ -e x ]; then F="$F --f b"; fi; cc $F'),
    (ANOTHER, 'if [ -e x ]; then F="--f a«| --f n»"; else F="--f b«| --f n»"; fi; cc $F'),
    (ANY_CASE_SET, "cc --f NEW --f «OLD|NEW» --f «old|new»"),
    (ANY_CASE_MAP, "cc --f «OLD_1|new» --f «old|new» --f ODD"),
    (ANY_CASE_WHEN, "cc --f «a,Old|new» --f other"),
]


@pytest.mark.parametrize(("recipe", "script"), IN_BASH)
def test_in_bash(recipe, script):
    check(script + "\n", recipe=recipe)


@pytest.mark.parametrize(
    ("recipe", "words"),
    [
        (AT_MOST, '"--f", "«3|2»"'),
        (PART, '"--f=a=«v_1|v_2»"'),
        (ANOTHER, '"--f", "a"«|, "--f", "n"»'),
    ],
)
def test_in_a_python_command(recipe, words):
    check_python(f'import subprocess\nsubprocess.run(["cc", {words}])\n', recipe=recipe)


@pytest.mark.parametrize(
    ("recipe", "script", "message"),
    [
        (AT_MOST, "cc --f auto", "1 warning: not a plain number"),
        (AT_MOST, 'cc --f "$1"', "1 warning: It needs at most 2"),
        (PART, 'cc --f "v_1$1"', "1 warning: It needs v_2 in place of v_1"),
        (ANOTHER, 'cc --f a --f "$1"', "1 warning: It needs n among its values"),
        (on_flag('map = { a = "b" } & advice = "no a"'), "cc --f $1", "1 warning: It needs no a."),
        (ANOTHER, "cc --f", "1 unresolved: should also have --f n"),
    ],
)
def test_what_cannot_be_settled_is_reported(recipe, script, message):
    check(script + "\n", message, recipe=recipe)


def test_a_condition_on_what_is_written_takes_an_unknown_value_for_no():
    keys = 'add = true & unless = { flag = "--g", value = "x", written = true }'
    check('cc --g "$1"«| --f»\ncc --g x\n', recipe=on_flag(keys))


def test_a_limit_keeps_the_type_of_a_keyword_and_of_a_key():
    on_keyword = rule('call = "kit.f" & keyword = "n" & at-most = 2')
    check_python('import kit\nkit.f(n=«3|2»)\nkit.f(n="«3|2»")\nkit.f(n=1)\n', recipe=on_keyword)
    on_key = rule('key = "*.n" & at-most = 2')
    check('a: {n: «3|2»}\nb: {n: "«3|2»"}\nc: {n: 1}\n', name="c.yaml", recipe=on_key)


@pytest.mark.parametrize(
    ("recipe", "line", "says"),
    [
        (on_flag('at-most = "two"'), 8, "expected a whole number"),
        (on_flag("at-most = 2.5"), 8, "an integer.*found .2\\.5"),
        (on_flag('remove-item = "x" & any-case = true'), 9, "List each spelling"),
        (on_flag('set = "v" & when.written = true'), 9, "beside value, item or chip"),
        (on_flag('set = "v" & advice = "a"'), 9, "beside one of map"),
        (rule('variable = "V" & add-another = "n"'), 3, "this one has add-another"),
    ],
)
def test_a_malformed_rule_is_refused_with_its_line(recipe, line, says):
    with pytest.raises(PatcherError, match=says) as refusal:
        load(recipe)
    assert (refusal.value.path, refusal.value.line) == ("own.toml", line)

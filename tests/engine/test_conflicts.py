"""Fixes that conflict are dropped and reported, and the others are made."""

from helpers import check, check_python


def recipe(*rules):
    text = 'summary = "test"\n'
    for number, keys in enumerate(rules, 1):
        lines = keys.replace(" & ", "\n")
        text += f'[[rule]]\nid = "r{number}"\nwhy = "Because."\n{lines}\n'
    return text


def flag(name, action):
    return f'command = "cc" & flag = "--{name}" & {action}'


DISAGREEING = recipe(flag("f", 'set = "a"'), flag("g", 'set = "b"'), flag("h", 'set = "c"'))


def test_two_rules_that_disagree_cost_only_that_value():
    script = "V=old\ncc --f=$V --g=$V --h=«old|c»\ncc --f=«old|a» --g=«old|b»\n"
    check(script, "1 unresolved: again on a second run", recipe=DISAGREEING)


def test_the_same_in_python():
    program = "v = 'old'\nrun(['cc', '--f', v, '--g', v, '--h=«old|c»'])\n"
    check_python(program, "1 unresolved: again on a second run", recipe=DISAGREEING)


def test_a_rule_that_undoes_itself_costs_only_its_places():
    swap = recipe(flag("f", 'map = { a = "b", b = "a", x = "y" }'))
    check("cc --f=a\ncc --f=«x|y»\n", "1 unresolved: second run", recipe=swap)


def test_a_fix_that_gives_work_to_an_earlier_rule():
    rules = recipe(
        flag("f", 'set = "a" & when = { flag = "--new" }'),
        flag("old", 'rename = "--new"'),
        flag("h", 'set = "c"'),
    )
    check("cc --f=x --old\ncc --h=«x|c»\n", "1 unresolved: Put that rule later", recipe=rules)


def test_a_fix_that_would_break_the_file():
    rules = recipe('files = "*.sh" & ensure-line = "fi"', flag("h", 'set = "c"'))
    check("cc --h=«x|c»\n", "2 unresolved: would break the file", recipe=rules)

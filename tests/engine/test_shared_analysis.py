"""Rules share an analysis, and each still sees the file as those before it left it."""

from unittest.mock import patch

import pytest
from helpers import FAULTY, check, mend, rule

from patcher.engine import rule_pass, snapshot
from patcher.languages.python import functions
from patcher.languages.shell import function_calls


def spy(module, name):
    return patch.object(module, name, wraps=getattr(module, name))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.sh", "ncc-tflite --arch=mdla5.5 --l1-size-kb=7168 --num-mdla=4\n"),
        ("a.py", "run(['ncc-tflite', '--arch=mdla5.5', '--l1-size-kb=7168', '--num-mdla=4'])\n"),
    ],
)
def test_rules_on_other_flags_need_no_new_analysis(name, text):
    with spy(snapshot, "analyse") as analyse:
        after = mend({name: text}, "g520").files[name]
    assert after == text.replace("5.5", "5.3").replace("=4", "=1").replace("7168", "256")
    assert analyse.call_count == 2


def test_a_rule_sees_what_an_earlier_one_wrote():
    first = rule('command = "cc" & flag = "--old" & rename = "--new"')
    second = '[[rule]]\nid = "s"\nwhy = "w"\ncommand = "cc"\nflag = "--new"\nset = "2"\n'
    check("ls\ncc «--old 1|--new 2»\n", recipe=first + second)


def test_a_rule_sees_what_an_earlier_one_put_after_an_unknown_value():
    first = rule('command = "cc" & flag = "--out" & add-suffix = "/"')
    second = '[[rule]]\nid = "s"\nwhy = "w"\ncommand = "cc"\nflag = "--out"\nwarn = "a folder."\n'
    second += 'when = { value = "*/", written = true }\n'
    check('cc --out "$1«|/»"\n', "1 warning: a folder", recipe=first + second)


def test_rules_whose_text_is_absent_are_not_run():
    recipe = 'summary = "test"\ninclude = "genio-no-mvpu"\n'
    for number in range(300):
        recipe += f'[[rule]]\nid = "r{number}"\nwhy = "w"\ncommand = "ncc-tflite"\n'
        recipe += f'flag = "--option{number}x"\nremove = true\n'
    with spy(rule_pass, "Decision") as decision:
        after = mend({"a.sh": "ncc-tflite --option7x --arch=mvpu2.5"}, recipe).files["a.sh"]
    assert "tflite_cpu" in after and "--option" not in after
    assert {call.args[0].id for call in decision.call_args_list} == {"r7", "no-mvpu"}


def many_values(*first):
    recipe = 'summary = "test"\n'
    for number, (old, new) in enumerate([*first, *((f"v{n}x", f"w{n}") for n in range(300))]):
        recipe += f'[[rule]]\nid = "r{number}"\nwhy = "w"\ncommand = "cc"\nflag = "--f"\n'
        recipe += f'replace-item = {{ {old} = "{new}" }}\n'
    return recipe


def test_rules_for_other_values_of_a_flag_are_not_run():
    with spy(rule_pass, "Decision") as decision:
        check("cc --f=«v7x|w7»,other\n", recipe=many_values())
    assert {call.args[0].id for call in decision.call_args_list} == {"r0", "r7"}


@pytest.mark.parametrize(
    "script",
    [
        "A=«v7x|w7»; cc --f=$A",
        "cc --f=«v7|w7»«'x'|''»",
        "cc --f=«early|w7»",  # by way of v7x
    ],
)
def test_such_a_rule_still_finds_its_value(script):
    check(script, recipe=many_values(("early", "v7x")))


def test_such_a_rule_still_advises_on_an_unknown_value():
    check("cc --f=$1", "1 warning: w299 in place of v299x", recipe=many_values())


def test_a_library_s_unused_functions_are_not_walked():
    library = "".join(f"step{number}() {{ cp a{number} b; }}\n" for number in range(100))
    with spy(function_calls, "call") as call:
        result = mend({"a.sh": f". lib.sh\n{FAULTY}", "lib.sh": library})
    assert "tflite_cpu" in result.files["a.sh"]
    assert call.call_count == 0


def test_python_functions_that_cannot_matter_are_not_walked():
    program = (
        "def check(x):\n    raise ValueError(f'{x}. Please give the source code')\n"
        "def build():\n    run(['ncc-tflite', '--arch=mvpu2.5'])\n"
    )
    with spy(functions, "call") as call:
        assert "tflite_cpu" in mend({"a.py": program}).files["a.py"]
    assert {each.args[1].node.name.value for each in call.call_args_list} == {"build"}


@pytest.mark.parametrize(("cores", "walks_all"), [("'4'", False), ("self.cores", True)])
def test_a_large_class_is_walked_only_if_a_rule_reads_a_value_from_it(cores, walks_all):
    program = "class K:\n    cores = '4'\n"
    for number in range(200):
        program += f"    def step{number}(self):\n        self.model = other(self.model)\n"
    program += f"    def build(self): run(['ncc-tflite', '--num-mdla', {cores}, self.model])\n"
    with spy(functions, "call") as call:
        after = mend({"a.py": program}, "g520").files["a.py"]
    assert after.count("'1'") == 1
    assert (call.call_count > 200) == walks_all


def test_functions_that_double_their_calls_give_one_message():
    script = 'f0() { ncc-tflite --arch=FIX "$1"; }\n'
    for number in range(1, 30):
        script += f'f{number}() {{ f{number - 1} "$1"; f{number - 1} "$1"; }}\n'
    check(f"{script}f29 m\n", "2 unresolved: too many or too deep")

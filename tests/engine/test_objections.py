"""Edits that would visibly change what other code does are not made."""

import pytest
from helpers import check, check_python, rule

RUN = "import subprocess\ndef go(a): subprocess.run(['ncc-tflite', '--arch', a])\n"


@pytest.mark.parametrize(
    ("code", "problem"),
    [
        ("A = 'mdla3.0'; T = {'mdla3.0': 1}; go(A); n = T[A]", "would then miss"),
        ("A = 'mdla3.0'; T = {'mdla3.0': 1}; go(A); n = T.get(A, 2)", "would then miss"),
        ("A = 'mdla3.0'; assert A in ('mdla2.0', 'mdla3.0'); go(A)", "would then miss"),
        ("L = ['mdla3.0']; go(L[0]); L.remove('mdla3.0')", "would then miss"),
        ("T = {'mdla3.0': 1}; [go(a) for a in T]; del T['mdla3.0']", "would then miss"),
        ("T = {'mdla3.0': 1, 'mdla5.3': 2}; [go(a) for a in T]", "would become one"),
    ],
)
def test_keys_in_python(code, problem):
    check_python(f"{RUN}{code}\n", f"3 unresolved: {problem}", recipe="g520")


@pytest.mark.parametrize(
    "code",
    [
        "A = '«mdla3.0|mdla5.3»'; T = {'mdla3.0': 1, 'mdla5.3': 2}; go(A); n = T[A]",
        "T = {'«mdla3.0|mdla5.3»': 1}\nfor a in T: go(a); n = T[a]",
        "A = '«mdla3.0|mdla5.3»'; T = {'other': 1}; go(A); n = T.get(A)",
    ],
)
def test_a_lookup_that_still_works(code):
    check_python(f"{RUN}{code}\n", recipe="g520")


@pytest.mark.parametrize(
    ("script", "problem"),
    [
        ("declare -A T=([mdla3.0]=-O3); A=mdla3.0; x=${T[$A]}", "would then miss"),
        ("declare -A T; T[mdla3.0]=-O3; A=mdla3.0; x=${T[$A]:--O0}", "would then miss"),
        ("A=mdla3.0; case $A in mdla3.0) x=1 ;; *) exit 2 ;; esac", "would then miss"),
        ("declare -A T=([mdla5.3]=1); A=mdla3.0; T[$A]=2", "would become one"),
    ],
)
def test_keys_in_bash(script, problem):
    check(f"{script}\nncc-tflite --arch=$A\n", f"1 unresolved: {problem}", recipe="g520")


def test_a_key_that_changes_with_its_lookup():
    check("declare -A T; A=FIX; T[$A]=1; x=${T[$A]}\nncc-tflite --arch=$A\n")


@pytest.mark.parametrize(
    "use", ["c[2]=x", "echo ${c[2]}", 'echo "${c[@]:2}"', "unset 'c[2]'", "echo ${c[-3]}"]
)
def test_an_arrays_words_that_are_used_by_position(use):
    script = f'c=(trtexec --explicitBatch --onnx=a --fp16)\n"${{c[@]}}"\n{use}\n'
    check(script, "1 unresolved: position", recipe="trt10")


def test_a_functions_arguments_that_are_used_by_position():
    function = 'f() { trtexec "$@"; echo $2; }\n'
    check(f"{function}f --explicitBatch --onnx=a\n", "2 unresolved: position", recipe="trt10")
    check(f"{function}f --fp16 --onnx=a« --explicitBatch|»\n", recipe="trt10")
    check('f() { trtexec $1 $2; }\nf "«--explicitBatch |»--fp16" --onnx=a\n', recipe="trt10")


LIST = "import subprocess\ncmd = ['trtexec', '--fp16', {}, '--onnx=a']\nsubprocess.run(cmd)\n"


@pytest.mark.parametrize(
    "use", ["cmd[3] = 'x'", "print(cmd[3])", "cmd.insert(3, 'x')", "del cmd[3]", "x = cmd[-3:]"]
)
@pytest.mark.parametrize("flag", ["'--explicitBatch'", "'--workspace', '1'"])
def test_words_that_are_used_by_position(flag, use):
    check_python(f"{LIST.format(flag)}{use}\n", "2 unresolved: position", recipe="trt10")


@pytest.mark.parametrize("use", ["print(cmd[0])", "print(cmd[-1])", "print(cmd[:1])"])
def test_positions_that_do_not_move(use):
    code = LIST.replace("{}, ", "«'--explicitBatch', |»")
    check_python(f"{code}{use}\n", recipe="trt10")


def test_positions_after_the_words_have_moved():
    code = LIST.format("'--explicitBatch'")
    check_python(f"{code}cmd.pop(0)\nprint(cmd[1])\n", "2 unresolved: position", recipe="trt10")


def test_the_last_words_where_one_is_optional():
    code = LIST.format("'--explicitBatch'") + "if input(): cmd.append('-v')\n"
    check_python(f"{code}print(cmd[-2])\n", "2 unresolved: position", recipe="trt10")
    code = code.replace("'--explicitBatch', ", "«'--explicitBatch', |»")
    check_python(f"{code}print(cmd[-1])\n", recipe="trt10")


def test_an_item_that_is_removed_twice():
    code = LIST.format("'--explicitBatch', '--explicitBatch'")
    code += "cmd.remove('--explicitBatch')\n" * 2
    check_python(code, "2 unresolved: would then miss", recipe="trt10")


def test_a_flag_is_not_added_where_the_last_word_is_used():
    recipe = rule('command = "cc" & flag = "-g" & add = true')
    code = "import subprocess\ncmd = ['cc', 'a.c'{}]\nsubprocess.run(cmd)\nprint(cmd[{}])\n"
    check_python(code.format("", -1), "2 unresolved: position", recipe=recipe)
    check_python(code.format("«|, '-g'»", 1), recipe=recipe)


def test_a_keyword_is_not_given_twice():
    code = """
        from hailo_sdk_client import ClientRunner
        def runner(**options): return ClientRunner(**options)
        runner(hw_arch="«hailo8|hailo8l»")
        runner(har="m.har")
    """
    check_python(code, "2 unresolved: given twice", recipe="hailo8l")


def test_a_flag_is_not_given_twice():
    recipe = rule('command = "cc" & flag = "--std" & add = "c99"')
    script = 'f() { cc "$@" -O2; }\nf --std=c11\nf -g\n'
    check(script, "1 unresolved: given twice", recipe=recipe)


@pytest.mark.parametrize(
    "script",
    [
        "for step in compile info; do hailomz $step yolo; done",
        "z() { hailomz $1 yolo; }; z compile; z info",
        "z() { hailomz $1 yolo --hw-arch hailo8; }; z compile; z info",
    ],
)
def test_every_subcommand_is_the_rules(script):
    check(script + "\n", "1 unresolved: subcommand", recipe="hailo8l")


def test_each_caller_gets_its_own_flag():
    script = 'z() { hailomz "$@"; }\nz compile yolo«| --hw-arch=hailo8l»\nz info yolo\n'
    check(script, recipe="hailo8l")


def test_a_condition_holds_for_every_visit():
    recipe = rule('command = "cc" & flag = "-g" & remove = true & when = { flag = "-O2" }')
    check("f() { cc -g $1; }\nf -O2\nf -O0\n", "1 unresolved: only some", recipe=recipe)


CONFIG = "import tensorrt as trt, other\nours = trt.Builder(log).create_builder_config()\n"


@pytest.mark.parametrize(
    "code",
    [
        "(ours if input() else other.Settings()).max_workspace_size = 1",
        "def f(c): c.max_workspace_size = 1\nclass Own: pass\nf(ours)\nf(Own())",
        "def f(c): c.max_workspace_size = 1\nf(ours)\nother.register(f)",
    ],
)
def test_every_object_is_the_librarys(code):
    check_python(f"{CONFIG}{code}\n", "3 unresolved", recipe="trt10")


def test_a_module_that_is_imported_only_for_types():
    code = """
        from typing import TYPE_CHECKING, Optional
        if TYPE_CHECKING:
            import tensorrt as trt
        def limit(config: Optional["trt.IBuilderConfig"]):
            config.max_workspace_size = 64
    """
    check_python(code, "5 unresolved: when the program runs", recipe="trt10")


MOVE = rule('module = "old.sub" & move-to = "new.sub"')


@pytest.mark.parametrize(
    ("use", "problem"),
    [("old.VERSION", "unbound"), ("help(old)", "unbound"), ("new = 1", "something else")],
)
def test_a_moved_import_leaves_no_name_unbound(use, problem):
    check_python(f"import old.sub\n{use}\n", f"1 unresolved: {problem}", recipe=MOVE)


def test_a_name_that_another_import_binds():
    check_python("import old\nimport «old|new».sub\n«old|new».sub.f(old.VERSION)\n", recipe=MOVE)


def test_no_place_is_both_edited_and_left():
    code = """
        def limit(): ours.max_workspace_size = 1
        if int(trt.__version__.split('.')[0]) < 10: limit()
        else: limit()
    """
    code = CONFIG + code.strip("\n").replace("        ", "")
    check_python(code, "3 unresolved: also runs for an older release", recipe="trt10")

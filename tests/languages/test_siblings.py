"""Functions, calls and rows that are each named for a chip."""

import pytest
from helpers import check, check_python

HEAD = "import subprocess\ndef go(arch, out=''): subprocess.run(['ncc-tflite', '--arch', arch])\n"


@pytest.mark.parametrize(
    "code",
    [
        "for b in [{'soc': 'mt8395', 'a': 'mdla2.0'}, {'soc': 'mt8371', 'a': 'FIX'}]: go(b['a'])",
        "for soc, a in (('MT8395', 'mdla2.0'), ('Genio-520', 'FIX')): go(a)",
        "B = [('mt8395', 'mdla2.0'), ('mt8371', 'FIX')]\ngo(B[int(input())][1])",
        "B = {'big': ('mt8395', 'mdla2.0'), 'small': ('mt8371', 'FIX')}\ngo(B[input()][1])",
        "def build_g1200(): go('mdla2.0')\ndef build_g520(): go('FIX')",
        "def buildG1200(): go('mdla2.0')\ndef buildG520(): go('FIX')\nbuildG1200()\nbuildG520()",
        "class G700Job:\n    def run(s): go('mdla3.0')\nclass G520Job:\n    def run(s): go('FIX')",
        "go('mdla2.0', 'm_mt8395.dla')\ngo('FIX', 'm_mt8371.dla')",
        "def main():\n    go('mdla2.0', out='g1200')\n    go('FIX', out='g520')",
        "ARCH_G1200 = 'mdla2.0'\nARCH_G520 = 'FIX'\ngo(ARCH_G1200 if input() else ARCH_G520)",
        "big = ('mt8395', 'mdla2.0')\nsmall = ('mt8371', 'FIX')\nfor b in (big, small): go(b[1])",
        # These are no siblings.
        "def build_g1200(): go('FIX')",
        "def compile_mt5(): go('FIX')\ndef compile_mt0(): go('FIX')",
        "go('FIX', 'w4_g128')\ngo('FIX', 'w4_g256')",
        "print('mt8395')\nprint('mt8371')\ngo('FIX')",
    ],
)
def test_only_the_boards_sibling_changes_in_python(code):
    check_python(f"{HEAD}{code}\n", recipe="g520")


@pytest.mark.parametrize(
    "script",
    [
        'build_g1200() { go mdla2.0; }\nbuild_g520() { go FIX; }\n"build_$1"',
        "function mt8395 { go mdla2.0; }\nfunction mt8371 { go FIX; }\nmt8395; mt8371",
        "go mdla2.0 mt8395 || exit\ngo FIX mt8371 || exit",
        "all() {\n go mdla2.0 out/g1200.dla\n go FIX out/g520.dla\n}",
        "A_G1200=mdla2.0\nA_G520=FIX\ngo $A_G1200\ngo $A_G520",
        'for row in "mt8395 mdla2.0" "mt8371 FIX"; do set -- $row; go $2; done',
        "build_genio_1200() { go mdla2.0; }\ncompile_g520() { go FIX; }",
        # These are no siblings.
        "compile_mt5() { go FIX; }\ncompile_mt0() { go FIX; }",
        "build_g1200() { go FIX; }",
        "mkdir mt8395\nmkdir mt8371\ngo FIX",
    ],
)
def test_only_the_boards_sibling_changes_in_bash(script):
    check(f"go() {{ ncc-tflite --arch=$1; }}\n{script}\n", recipe="g520")


def test_a_script_that_builds_only_for_another_chip():
    script = "flash_g520() { adb push a b; }\nbuild_g1200() { ncc-tflite --arch=mdla2.0; }\n"
    check(script, "2 warning: named for other chips", recipe="g520")


def test_calls_of_the_tool_itself():
    script = "ncc-tflite --arch=mdla2.0 -o m_mt8395.dla\nncc-tflite --arch=FIX -o m_mt8371.dla\n"
    check(script, recipe="g520")


def test_with_no_sibling_for_the_board_it_asks():
    code = HEAD + "def build_g1200(): go('mdla2.0')\ndef build_g700(): go('{}')\n"
    check_python(code.format("mdla3.0"), "3 unresolved: g1200, g700", recipe="g520")
    check_python(code.format("«mdla3.0|mdla5.3»"), recipe="g520", branch="g700")


def test_a_value_that_siblings_share_comes_with_a_warning():
    code = "A = 'FIX'\ndef build_g1200(): go(A)\ndef build_g520(): go(A)\n"
    check_python(HEAD + code, "3 warning: other chips", recipe="g520")


def test_a_value_that_the_recipe_sets_names_no_sibling():
    code = """
        from rknn.api import RKNN
        def convert(chip): RKNN().config(target_platform=chip)
        convert('rk3576')
        convert('«rk3566|rk3576»')
    """
    check_python(code, recipe="rknn", target="rk3576")

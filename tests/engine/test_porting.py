"""`--port`. In these texts, ⟦new⟧ marks an insertion."""

import pytest
from helpers import before_and_after, mend, patcher, tree, write

CALL = "ncc-tflite --arch=$A\n"
RUN = "subprocess.run(['ncc-tflite', '--arch', arch])\n"
PASS = "no default chip. Pass"


def check_port(files, *messages, recipe="g700", port=True, **options):
    if isinstance(files, str):
        files = {"compile.py" if "import " in files else "compile.sh": files}
    before, after = {}, {}
    for path, marked in files.items():
        old, new = before_and_after(marked)
        before[path] = "".join(part.rpartition("⟧")[2] for part in old.split("⟦"))
        after[path] = new.replace("⟦", "").replace("⟧", "")
    result = mend(before, recipe, port=port, **options)
    said = [f"{each.path}:{each.line} {each.level}: {each.text}" for each in result.findings]
    assert result.files == after, said
    assert len(said) == len(messages), said
    for actual, part in zip(said, messages, strict=True):
        assert part in actual, said
    assert mend(after, recipe, port=port, **options).files == after, "a second run changes it"


CASES = {
    "one line": "case ${1:-«MT6991|MT8390»} in MT6991) A=mdla5.5 ;;⟦ MT8390) A=mdla3.0 ;;⟧ esac\n",
    "the arm's own layout": """\
SOC=${SOC:-«mt6991|mt8390»}
case "$SOC" in
    # The phone.
    ("mt6991")  # Dimensity 9400
        A=mdla5.5,mvpu2.5
        ;;

    ("mt8371")  # Genio 520
        echo "Building for MT8371"
        A=mdla5.3
        ;;⟦

    ("mt8390")
        echo "Building for MT8390"
        A=mdla3.0
        ;;⟧

    *)
        echo "Supported chips: mt6991, mt8371⟦, mt8390⟧"; exit 1
        ;;
esac
""",
    "a last arm without its end": """\
case ${1:-«g520|g700»} in
  g1200) A=mdla2.0,mvpu2.5 ;;⟦
  g700) A=mdla3.0 ;;⟧
  g520) A=mdla5.3
esac
""",
    "one of several labels": """\
case ${1:-«MT6991|MT8390»} in
  MT6991 | MT6989) A=mdla5.5 ;;⟦
  MT8390) A=mdla3.0 ;;⟧
esac
""",
    "stars around the label": """\
case ${1:-«MT6991|MT8390»} in
  *MT6991*) A=mdla5.5 ;;⟦
  *MT8390*) A=mdla3.0 ;;⟧
esac
""",
    "a glob that covers the board": """\
case ${1:-«MT6991|MT8390»} in
  MT6991) A=mdla5.5 ;;⟦
  MT8390) A=mdla3.0 ;;⟧
  MT83*) A=mdla5.3 ;;
esac
""",
    "a check of the chip, before the ladder": """\
SOC=${1:-«MT6991|MT8390»}
case $SOC in MT6991|MT8371⟦|MT8390⟧) ;; *) exit 1 ;; esac
if [ "$SOC" != MT6991 ] && [ "$SOC" != MT8371⟦ ] && [ "$SOC" != MT8390⟧ ]; then exit 1; fi
if [[ $SOC != MT6991 && $SOC != MT8371⟦ && $SOC != MT8390⟧ ]]; then exit 1; fi
[[ $SOC =~ ^(MT6991|MT8371⟦|MT8390⟧)$ ]] || exit 1
[ $SOC = MT6991 -o $SOC = MT8371⟦ -o $SOC = MT8390⟧ ] || exit 1
case $SOC in MT6991) A=mdla5.5,mvpu2.5 ;; MT8371) A=mdla5.3 ;;⟦ MT8390) A=mdla3.0 ;;⟧ esac
""",
    "if and elif": """\
SOC=«MT6991|MT8390»
if [[ "$SOC" == "MT6991" || "$SOC" == "MT6989" ]]; then
    A=mdla5.5
⟦elif [[ "$SOC" == "MT8390" ]]; then
    A=mdla3.0
⟧else
    exit 1
fi
""",
    "an if for each chip": """\
SOC=${1:-«MT6991|MT8390»}
if [ $SOC = MT6991 ]; then A=mdla5.5,mvpu2.5; fi
if [ $SOC = MT8371 ]; then A=mdla5.3; fi⟦
if [ $SOC = MT8390 ]; then A=mdla3.0; fi⟧
""",
    "a chain for each chip": """\
SOC=${1:-«MT6991|MT8390»}
[ $SOC = MT6991 ] && A=mdla5.5,mvpu2.5
[ $SOC = MT8371 ] && A=mdla5.3⟦
[ $SOC = MT8390 ] && A=mdla3.0⟧
""",
    "an else that is the other chip's": """\
SOC=${1:-«MT6991|MT8390»}
⟦if [ $SOC = MT8390 ]; then A=mdla3.0; el⟧if [ $SOC != MT6991 ]; then A=mdla5.3; else A=mdla5.5; fi
""",
    "a test on more than the chip": """\
SOC=${1:-«MT6991|MT8390»}
if [ $SOC = MT6991 ] && [ -n "$2" ]; then A=mdla5.5
elif [ $SOC = MT6991 ]; then A=mdla5.1
⟦elif [ $SOC = MT8390 ] && [ -n "$2" ]; then A=mdla3.0
elif [ $SOC = MT8390 ]; then A=mdla3.0
⟧fi
""",
    "associative arrays": """\
SOC=${1:-«MT6991|MT8390»}
declare -A ARCH=(
  ["MT8371"]=mdla5.3  # small
  ["MT6991"]=mdla5.5,mvpu2.5⟦
  ["MT8390"]=mdla3.0⟧
)
declare -A MORE=([MT8371]=-a [MT6991]=-b⟦ [MT8390]=-a⟧) LAST
LAST[MT8371]=1
LAST[MT6991]=2⟦
LAST[MT8390]=1⟧
A=${ARCH[$SOC]} B=${MORE[$SOC]} C=${LAST[$SOC]}
""",
    "a board's name that picks its chip": """\
case ${1:-«g520|g700»} in g520) SOC=MT8371 ;;⟦ g700) SOC=MT8390 ;;⟧ esac
case $SOC in MT8371) A=mdla5.3 ;;⟦ MT8390) A=mdla3.0 ;;⟧ esac
""",
    "a default that is set where none is given": """\
CHIPS=(MT6991 MT8371⟦ MT8390⟧)
SOC=$1
if [ -z "$SOC" ]; then SOC=«mt6991|mt8390»; fi
case ${SOC^^} in MT6991) A=mdla5.5,mvpu2.5 ;; MT8371) A=mdla5.3 ;;⟦ MT8390) A=mdla3.0 ;;⟧ esac
""",
    "a first value that the arms set again": """\
A=mdla5.5
case ${1:-«MT6991|MT8390»} in MT6991) ;; MT8371) A=mdla5.3 ;;⟦ MT8390) A=mdla3.0 ;;⟧ esac
""",
}


@pytest.mark.parametrize("name", CASES)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_shell(name, newline):
    check_port((CASES[name] + CALL).replace("\n", newline))


def test_the_board_leaves_an_arm_that_it_shares():
    before = "case ${1:-MT8390} in\n  MT8390|MT6991) A=mdla5.5 ;;\nesac\n" + CALL
    after = before.replace("MT8390|", "MT8390) A=mdla3.0 ;;\n  ")
    assert mend({"a.sh": before}, "g700", port=True).files == {"a.sh": after}


PROGRAMS = {
    "if and elif": """\
if chip == "MT6991":  # the phone
    arch = "mdla5.5,mvpu2.5"
elif chip in ("MT8371", "MT8391"):
    arch = "mdla5.3"  # one core⟦
elif chip == "MT8390":
    arch = "mdla3.0"  # one core⟧
else:
    raise ValueError(f"Supported: MT6991, MT8371, MT8391⟦, MT8390⟧")
""",
    "functions that return": """\
def arch_of(soc):
    if soc.startswith('MT6991'):
        return 'mdla5.5,mvpu2.5'

    if soc.startswith('MT8371'):
        return 'mdla5.3'⟦

    if soc.startswith('MT8390'):
        return 'mdla3.0'⟧
    raise ValueError(soc)
arch = arch_of(chip)
""",
    "an expression": """\
arch = 'mdla5.5' if chip == 'MT6991' else ⟦'mdla3.0' if chip == 'MT8390' else ⟧'mdla5.3'
""",
    "match": """\
match chip:
    case 'MT6991' | 'MT6989':
        arch = 'mdla5.5'⟦
    case 'MT8390':
        arch = 'mdla3.0'⟧
    case _:
        sys.exit(1)
""",
    "a dict of several lines, and a check": """\
KNOWN = [
    'MT8371',
    'MT6991'⟦,
    'MT8390'⟧,
]
CHIPS = {
    'MT8371': {
        'arch': 'mdla5.3',
    },
    'MT6991': {
        'arch': 'mdla5.5,mvpu2.5',
    }⟦,
    'MT8390': {
        'arch': 'mdla3.0',
    }⟧
}
if chip not in KNOWN or chip not in CHIPS:
    sys.exit(1)
arch = CHIPS[chip]['arch']
""",
    "a fallback stays the other chip": """\
ARCH = dict(MT8371='mdla5.3', MT6991='mdla5.5,mvpu2.5'⟦, MT8390='mdla3.0'⟧)
arch = ARCH.get(chip, ARCH['MT8371'])
""",
    "rows that are assigned": """\
ARCH = {}
ARCH['MT6991'] = 'mdla5.5'⟦
ARCH['MT8390'] = 'mdla3.0'⟧
arch = ARCH[chip]
""",
    "a test that turns others away": """\
if chip != 'MT6991' and chip != 'MT8371'⟦ and chip != 'MT8390'⟧:
    sys.exit(1)
arch = {'MT6991': 'mdla5.5,mvpu2.5', 'MT8371': 'mdla5.3'⟦, 'MT8390': 'mdla3.0'⟧}[chip]
""",
}


@pytest.mark.parametrize("name", PROGRAMS)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_python(name, newline):
    head = "import os, subprocess, sys\nchip = os.environ.get('SOC', '«MT6991|MT8390»')\n"
    check_port((head + PROGRAMS[name] + RUN).replace("\n", newline))


def test_an_option_gets_the_label_as_a_choice_and_as_its_default():
    check_port("""\
import argparse, subprocess
parser = argparse.ArgumentParser()
parser.add_argument("--chip", default="«MT6991|MT8390»", choices=["MT6991"⟦, "MT8390"⟧],
                    help="the chip (default: «MT6991|MT8390»)")
arch = {"MT6991": "mdla5.5"⟦, "MT8390": "mdla3.0"⟧}[parser.parse_args().chip]
""" + RUN)  # fmt: skip


def test_a_loop_over_chips_builds_for_the_board_too():
    check_port("""\
for SOC in MT6991 MT8371⟦ MT8390⟧; do
  case $SOC in MT6991) A=mdla5.5,mvpu2.5 ;; MT8371) A=mdla5.3 ;;⟦ MT8390) A=mdla3.0 ;;⟧ esac
  ncc-tflite --arch=$A
done
""")


def test_without_a_default_the_run_says_what_to_pass():
    script = "case $1 in mt6991) A=mdla5.5 ;;⟦ mt8390) A=mdla3.0 ;;⟧ esac\n"
    check_port(script + CALL, f"{PASS} mt8390")


def test_a_chip_that_an_option_picks_is_no_default():
    head = 'SOC=$2\nif [ "$1" = --big ]; then SOC=MT6991; fi\n'
    check_port(
        head + "case $SOC in MT6991) A=mdla5.5 ;;⟦ MT8390) A=mdla3.0 ;;⟧ esac\n" + CALL, PASS
    )


def test_a_ladder_on_another_selector_stays():
    check_port("""\
case ${PHONE:-MT6989} in MT6989) PORT=1 ;; MT6991) PORT=2 ;; esac
case ${1:-«MT6991|MT8390»} in MT6991) A=mdla5.5 ;;⟦ MT8390) A=mdla3.0 ;;⟧ esac
""" + CALL)  # fmt: skip


def test_a_value_that_all_chips_share_is_not_changed():
    script = "case ${1:-MT8390} in MT6991) A=mdla5.5 ;; MT8390) A=mdla3.0 ;; esac\n"
    check_port(script + "ncc-tflite --arch=$A --num-mdla=4\n", "2 unresolved: --num-mdla should be")


def test_a_variable_that_all_chips_share_is_set_again_in_the_arm():
    check_port("""\
CORES=4
case ${1:-«MT6991|MT8390»} in
  MT6991)
    A=mdla5.5 ;;⟦
  MT8390)
    CORES=1
    A=mdla3.0 ;;⟧
esac
ncc-tflite --arch=$A --num-mdla=$CORES
""")
    check_port("""\
import subprocess, sys
cores = '4'
if sys.argv[1] == 'MT6991':
    arch = 'mdla5.5'
elif sys.argv[1] == 'MT8390':
    ⟦cores = '1'
    ⟧arch = 'mdla3.0'
subprocess.run(['ncc-tflite', '--arch', arch, '--num-mdla', cores])
""")


def test_code_and_existing_files_keep_the_other_chips_name():
    script = """\
case ${1:-«MT6991|MT8390»} in
  MT6991) A=mdla5.5; setup_mt6991 mt6991.json; OUT=m_mt6991.dla ;;⟦
  MT8390) A=mdla3.0; setup_mt6991 mt6991.json; OUT=m_mt8390.dla ;;⟧
esac
"""
    files = {"compile.sh": script + CALL, "mt6991.json": "{}"}
    said = "in place of m_mt6991.dla", "still uses mt6991.json", "still uses setup_mt6991"
    check_port(files, *said)


@pytest.mark.parametrize(
    "ladder",
    [
        "case ${1:-MT6991} in MT6991) A=mdla5.5 ;& MT6989) B=1 ;; esac\n",
        "S=${1:-MT6991}\n[ $S = MT6991 ] && A=mdla5.5 || A=mdla5.3\n",
    ],
)
def test_where_no_arm_can_be_written_nothing_changes(ladder):
    result = mend({"a.sh": ladder + CALL}, "g700", port=True)
    assert result.files == {"a.sh": ladder + CALL}
    assert any("--port cannot give this board an arm" in each.text for each in result.findings)


def test_a_ladder_in_a_host_is_ported_through_its_quoting():
    check_port({".github/workflows/build.yml": """\
jobs:
  build:
    steps:
      - run: |
          case ${SOC:-«MT6991|MT8390»} in
            MT6991) A=mdla5.5 ;;⟦
            MT8390) A=mdla3.0 ;;⟧
          esac
          ncc-tflite --arch=$A
"""})  # fmt: skip


LADDER = "case $1 in MT6991) A=mdla5.5 ;;⟦ MT8390) A=mdla3.0 ;;⟧ esac\n" + CALL


def test_the_default_may_be_in_the_script_that_runs_the_ladder():
    check_port({"all.sh": "SOC=${SOC:-«MT6991|MT8390»}\n./one.sh $SOC\n", "one.sh": LADDER})


def test_a_caller_that_asks_for_another_chip_stays_and_is_named():
    files = {"all.sh": "./one.sh MT6991\n", "README.md": "    ./one.sh MT6991\n", "one.sh": LADDER}
    check_port(files, "all.sh:1 warning: this builds for MT6991. Pass MT8390")


def test_a_table_and_its_default_in_an_imported_module():
    boards = """\
DEFAULT = '«MT6991|MT8390»'
NAMES = ('MT6991', 'MT8371'⟦, 'MT8390'⟧)
ARCH = {'MT6991': 'mdla5.5,mvpu2.5', 'MT8371': 'mdla5.3'⟦, 'MT8390': 'mdla3.0'⟧}
"""
    main = """\
import argparse, subprocess, boards
parser = argparse.ArgumentParser()
parser.add_argument('--chip', default=boards.DEFAULT, choices=boards.NAMES)
arch = boards.ARCH[parser.parse_args().chip]
"""
    check_port({"main.py": main + RUN, "boards.py": boards})


def test_a_recipe_that_sets_the_chip_gets_it_among_the_choices():
    check_port("""\
import argparse
from rknn.api import RKNN
parser = argparse.ArgumentParser()
parser.add_argument('--chip', default='«rk3588|rk3576»', choices=['rk3566', 'rk3588'⟦, 'rk3576'⟧])
RKNN().config(target_platform=parser.parse_args().chip)
""", "comes from the option --chip", recipe="rknn", target="rk3576")  # fmt: skip


def test_an_extra_build_for_another_chip_is_no_question_where_the_tool_is_told_the_chip():
    check_port("""\
chip=«bm1684x|bm1684»
model_deploy.py --chip $chip --quantize F32
if [ $chip = bm1688 ]; then model_deploy.py --chip $chip --quantize BF16; fi
""", recipe="sophgo", target="bm1684", port=False)  # fmt: skip


def test_without_port_a_run_names_the_other_chip_and_offers_port():
    own = "case ${1:-MT6991} in MT6991) A=mdla5.5 ;; MT8390) A=mdla3.0 ;; esac\n" + CALL
    check_port(own, "builds for MT6991 unless told otherwise. Pass MT8390, or make", port=False)
    none = "case $1 in MT6991) A=mdla5.5 ;; esac\n" + CALL
    check_port(
        none, "Add one with --port, or overwrite one with --branch LABEL: MT6991", port=False
    )


@pytest.mark.parametrize("port", [True, False])
@pytest.mark.parametrize("own_arm", ["", "MT8390) A=mdla3.0 ;;"])
def test_a_label_that_no_arm_has_is_named(port, own_arm):
    script = f"case $1 in MT6991) A=mdla5.5 ;; {own_arm} esac\n{CALL}"
    check_port(script, "no arm here has the label MT9999", port=port, branch="MT9999")


@pytest.mark.parametrize("recipe", ["trt10", "genio-no-mvpu"])
def test_port_needs_the_recipe_of_one_board(recipe):
    write({"a.sh": CALL})
    before = tree()
    result = patcher("apply", recipe, "--port", "a.sh")
    assert (result.exit_code, tree()) == (2, before)
    assert "--port needs the recipe of one board" in result.stderr

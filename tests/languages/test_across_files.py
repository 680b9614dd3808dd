"""Values that go from one file into another: scripts that are run, and Python's imports."""

import json
from functools import partial

import pytest
from helpers import before_and_after, check_files, load, patcher, write
from notebooks import notebook

from patcher.batch import files as disk
from patcher.engine.mending import Engine

CHIP = "«rk3588|rk3576»"
TAKES_SECOND = 'ncc-tflite --arch="$2" "$1"\n'
CONVERT = "import sys\nfrom rknn.api import RKNN\nRKNN().config(target_platform=sys.argv[2])\n"
check_rknn = partial(check_files, recipe="rknn", target="rk3576")


@pytest.mark.parametrize(
    "command",
    [
        "./tools/one.sh m FIX",
        "bash -e tools/one.sh m FIX",
        "sudo ./tools/one.sh m FIX",
        'HERE=$(dirname "$0")\n"$HERE/tools/one.sh" m FIX',
        '"$PROJECT_ROOT/tools/one.sh" m FIX',
        "cd tools && ./one.sh m FIX",
        'cd "$ROOT/tools"; sh one.sh m FIX',
        "for d in tools; do (cd $d; ./one.sh m FIX); done",
        "name=one; tools/$name.sh m FIX",
        'build() { tools/one.sh m "$1"; }\nbuild FIX',
        "tools/plain m FIX",
        "./middle.sh FIX",
    ],
)
def test_ways_to_run_a_script(command):
    files = {"all.sh": command + "\n", "tools/one.sh": TAKES_SECOND}
    if "plain" in command:
        files = {"all.sh": files["all.sh"], "tools/plain": "#!/bin/sh\n" + TAKES_SECOND}
    if "middle" in command:
        files["middle.sh"] = 'exec tools/one.sh m "$@"\n'
    check_files(files)


@pytest.mark.parametrize(
    "command",
    [
        "cd vendor && ./one.sh m mvpu2.5",
        "cat one.sh m mvpu2.5",
        "./one.sh mvpu2.5 mdla5.3",
        "echo ./one.sh m mvpu2.5",
    ],
)
def test_what_does_not_reach_the_flag_stays(command):
    check_files({"all.sh": f"./one.sh m mdla5.3\n{command}\n", "one.sh": TAKES_SECOND})


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("README.md", "```sh\ncd tools\n./one.sh <model> FIX\n```\n" * 2),
        ("docs/guide.md", "```sh\ngit clone x/kit\ncd kit/tools\nbash one.sh m FIX\n```\n"),
        ("Dockerfile", "FROM x\nWORKDIR /app/tools\nRUN sh one.sh m FIX\n"),
        ("Dockerfile", "FROM x\nRUN /app/tools/one.sh m FIX\n"),
        ("Makefile", "ARCH ?= FIX\nall:\n\ttools/one.sh m $(ARCH)\n"),
        ("Dockerfile", "FROM x\nARG ARCH=FIX\nRUN ./tools/one.sh m $ARCH\n"),
        (".github/workflows/a.yml", "jobs:\n  a:\n    steps:\n      - run: tools/one.sh m FIX\n"),
        ("run.py", "import subprocess\nsubprocess.run(['bash', 'tools/one.sh', 'm', 'FIX'])\n"),
        ("run.py", "from subprocess import run\nrun('./one.sh m FIX', shell=True, cwd='tools')"),
        ("run.py", "import os\nos.system(os.path.join(HERE, 'tools', 'one.sh') + ' m FIX')\n"),
        ("run.ipynb", notebook("!tools/one.sh m FIX")),
    ],
)  # fmt: skip
def test_any_host_may_run_a_script(name, text):
    check_files({name: text, "tools/one.sh": TAKES_SECOND})


def test_only_exported_variables_reach_a_script():
    script = "export A=FIX\nB=mvpu2.5\nset -e\nC=FIX ./one.sh\n"
    one = "ncc-tflite --arch=$A; ncc-tflite --arch=$C\nncc-tflite --arch=${B:-mdla5.3}\n"
    check_files({"all.sh": script, "one.sh": one}, "2 warning: $B, which is set elsewhere")
    check_files({"all.sh": "set -a\nA=FIX\nset +a\n./one.sh\n", "one.sh": "ncc-tflite --arch=$A\n"})
    program = "import os, subprocess\nsubprocess.run(['ncc-tflite', '--arch', os.environ['A']])\n"
    check_files({"all.sh": "A=FIX python one.py\n", "one.py": program})


SHIFTS = """\
while [[ $# -gt 0 ]]; do
  key="$1"
  case $key in
    -a|--arch) ARCH="$2"; shift 2 ;;
    --arch=*) ARCH="${key#*=}"; shift ;;
    --name) NAME=$2; shift; shift ;;
    -v) VERBOSE=1; shift ;;
    -*) exit 1 ;;
    *) MODEL=$1; shift ;;
  esac
done
ncc-tflite --arch="$ARCH" "$MODEL" -d "$NAME"
"""
GETOPTS = """\
while getopts ":va:n:" opt; do
  case $opt in
    a) ARCH=$OPTARG ;;
    n) NAME=$OPTARG ;;
    v) VERBOSE=1 ;;
    ?) exit 1 ;;
  esac
done
shift $((OPTIND - 1))
ncc-tflite --arch="$ARCH" -d "$NAME"
ncc-tflite --arch="$1"
"""
FOR_EACH = """\
for word in "$@"; do
  if [[ $word == --arch=* ]]; then ARCH=${word#--arch=}; else NAME=$word; fi
done
ncc-tflite --arch="$ARCH" -d "$NAME"
"""


@pytest.mark.parametrize(
    ("script", "arguments"),
    [
        (SHIFTS, "-v --name mvpu2.5 --arch FIX m"),
        (SHIFTS, '"$MODEL" --arch=mdla5.3,FIX --name mvpu2.5'),
        (SHIFTS, "${DEBUG:+-v} -a FIX"),
        (f'main() {{\n{SHIFTS}}}\nmain "$@"\n', "--name mvpu2.5 -a FIX"),
        (GETOPTS, "-n mvpu2.5 -va FIX FIX mvpu2.5"),
        (GETOPTS, "-aFIX -- FIX"),
        (FOR_EACH, "--arch=FIX mvpu2.5"),
    ],
)
def test_options_of_a_shell_script(script, arguments):
    check_files({"all.sh": f"./one.sh {arguments}\n", "one.sh": script})


PARSER = """\
import argparse
from rknn.api import RKNN
parser = argparse.ArgumentParser()
parser.add_argument('model')
parser.add_argument('--fast', action='store_true')
parser.add_argument('--sizes', nargs='+')
parser.add_argument('--name')
{}
args = parser.parse_args()
RKNN().config(target_platform=args.chip)
"""


@pytest.mark.parametrize(
    ("option", "arguments"),
    [
        ("parser.add_argument('-c', '--chip')", f"--name rk3588 --chip {CHIP} m"),
        ("parser.add_argument('-c', '--chip')", f"m --ch={CHIP}"),
        ("parser.add_argument('-c', '--chip')", f"rk3588 -c{CHIP}"),
        ("parser.add_argument('--soc', dest='chip')", f"m --sizes 1 2 --soc {CHIP}"),
        ("parser.add_argument('chip')", f"--fast m --name rk3588 {CHIP}"),
        ("parser.add_argument('chip', nargs='?', default='rk3576')", "rk3588"),
        (
            "sub = parser.add_subparsers()\nrun = sub.add_parser('run')\nrun.add_argument('data')\n"
            "build = sub.add_parser('build')\nbuild.add_argument('chip')",
            f"m build {CHIP}",
        ),
    ],
)
def test_options_of_argparse(option, arguments):
    check_rknn({"all.sh": f"python3 -u one.py {arguments}\n", "one.py": PARSER.format(option)})


def test_options_of_click_and_a_program_that_is_run_as_a_module():
    program = """\
        import click
        from rknn.api import RKNN
        @click.command()
        @click.option('--name')
        @click.option('--chip')
        def main(name, chip):
            RKNN().config(target_platform=chip)
        main()
    """
    check_rknn(
        {"all.sh": f"python -m kit.one --name rk3588 --chip {CHIP}\n", "kit/one.py": program}
    )


def test_a_word_that_the_choices_lack_is_not_written():
    program = PARSER.format("parser.add_argument('--chip', choices=['rk3588'])")
    check_rknn({"a.sh": "python one.py m --chip rk3588\n", "one.py": program}, "1 unresolved: miss")


def test_a_script_may_change_the_letter_case_or_put_the_word_in_a_list():
    for value, new in [("sys.argv[2].lower()", "RK3576"), ("[sys.argv[2]]", "rk3576")]:
        call = f"python one.py m «RK3588|{new}»\npython one.py m {CHIP}\n"
        check_rknn({"a.sh": call, "one.py": CONVERT.replace("sys.argv[2]", value)})
    check_files({"a.sh": "./one.sh «MVPU2.5|TFLITE_CPU»\n", "one.sh": "ncc-tflite --arch=${1,,}\n"})


def test_one_callers_value_is_not_written_into_the_script():
    program = CONVERT.replace("sys.argv[2]", "[sys.argv[2], 'rk3576']")
    check_rknn({"a.sh": "python one.py m rk3588\n", "one.py": program}, "3 unresolved: is given")


def test_a_loop_over_several_chips_does_not_become_one_chip_twice():
    loop = "for chip in rk3588 rk3566; do python one.py m $chip; done\n"
    check_rknn({"a.sh": loop, "one.py": CONVERT}, *["1 unresolved: would become one"] * 2)


def test_a_driver_may_run_a_long_script_many_times():
    script = "A=$1\n" + "B=1\n" * 400 + "ncc-tflite --arch=$A\n"
    check_files({"a.sh": "./one.sh FIX\n" * 200, "one.sh": script})


def test_a_scripts_own_default_is_mended_whatever_its_callers_give():
    check_files({"all.sh": "./one.sh mdla5.3\n", "one.sh": "ncc-tflite --arch=${1:-FIX}\n"})


def test_a_value_is_unchecked_until_a_caller_gives_it():
    check_rknn({"one.py": CONVERT}, "3 warning: comes from `sys.argv[2]`")
    check_rknn({"a.sh": "python one.py m rk3576\n", "one.py": CONVERT})
    for command in ("python one.py --help", "python one.py m <CHIP>"):
        check_rknn({"a.md": f"```sh\n{command}\n```\n", "one.py": CONVERT}, "3 warning: sys.argv")
    check_rknn({"a.sh": "python one.py m $1\n", "one.py": CONVERT}, "1 warning: $1, one of")


def test_a_flag_is_added_once_through_a_wrapper():
    files = {"all.sh": "./one.sh m.tflite\n", "one.sh": 'ncc-tflite "$1"«| --relax-fp32»\n'}
    check_files(files, recipe="genio-fp32")


def test_scripts_and_modules_that_lead_to_each_other():
    check_files({"a.sh": "./b.sh FIX\n", "b.sh": "ncc-tflite --arch=$1\n./a.sh\n./b.sh\n"})
    check_rknn({
        "a.py": f"import b\nCHIP = '{CHIP}'\nfrom b import *\ndef go():\n    b.convert()\n",
        "b.py": "import a\nfrom rknn.api import RKNN\n"
        "def convert():\n    RKNN().config(target_platform=a.CHIP)\n",
    })  # fmt: skip


USES = "from rknn.api import RKNN\n{}\nRKNN().config(target_platform={})\n"


@pytest.mark.parametrize(
    ("imports", "value", "settings"),
    [
        ("import kit.settings", "kit.settings.CHIP", f"CHIP = '{CHIP}'\nOTHER = 'rk3588'"),
        ("import kit.settings as s", "s.CHIP", f"BASE = '{CHIP}'\nCHIP = BASE"),
        ("from kit.settings import *", "CHIP", f"CHIP = '{CHIP}'"),
        ("from kit import AGAIN", "AGAIN", f"CHIP = '{CHIP}'"),
        ("from kit import settings", "settings.chip()", f"def chip():\n    return '{CHIP}'"),
        ("from kit.settings import Config", "Config().chip", f"class Config:\n    chip = '{CHIP}'"),
        ("from kit.settings import C", "C['chip']", f"C = {{}}\nC['chip'] = '{CHIP}'"),
        (f"from kit import settings\nsettings.CHIP = '{CHIP}'", "settings.CHIP", "CHIP = 'rk3588'"),
        (
            f"from kit import settings\nsettings.use('{CHIP}')",
            "settings.CHIP",
            "CHIP = None\ndef use(chip):\n    global CHIP\n    CHIP = chip",
        ),
        (
            "import sys\nsys.path.append('kit')\nfrom settings import CHIP",
            "CHIP",
            f"CHIP = '{CHIP}'\nif __name__ == '__main__':\n    CHIP = 'rk3588'",
        ),
    ],
)
def test_a_value_from_another_module(imports, value, settings):
    package = "from .settings import CHIP as AGAIN\n" if "AGAIN" in imports else ""
    main = USES.format(imports, value)
    check_rknn({"main.py": main, "kit/__init__.py": package, "kit/settings.py": settings + "\n"})


TOOLS = """\
from rknn.api import RKNN
def convert(model, chip):
    RKNN().config(target_platform=chip)
class Converter:
    def __init__(self, chip):
        self.chip = chip
    def run(self):
        convert('m', self.chip)
"""


@pytest.mark.parametrize(
    "main",
    [
        f"from kit import convert\nconvert('rk3588', '{CHIP}')",
        f"import kit\nkit.convert('m', chip='{CHIP}')",
        f"from kit.convert import Converter\nConverter('{CHIP}').run()",
        f"def main():\n    from kit import convert as go\n    go('m', '{CHIP}')\nmain()",
        f"from steps import twice\ntwice('{CHIP}')",
    ],
)
def test_a_value_goes_into_another_modules_code(main):
    files = {"app/main.py": main + "\n", "kit/convert.py": TOOLS}
    files["kit/__init__.py"] = "from .convert import convert\n"
    if "steps" in main:
        files["app/steps.py"] = "import kit\ndef twice(chip):\n    kit.convert('a', chip)\n"
    check_rknn(files)


def test_an_object_and_a_parser_that_another_module_makes():
    common = """\
        import argparse
        from rknn.api import RKNN
        def start():
            return RKNN()
        def options():
            parser = argparse.ArgumentParser()
            parser.add_argument('--chip', required=True)
            return parser.parse_args()
    """
    main = (
        "import common\nrknn = common.start()\nrknn.config(target_platform=common.options().chip)\n"
    )
    check_rknn({"a.sh": f"python main.py --chip {CHIP}\n", "main.py": main, "common.py": common})


def test_a_copy_of_the_library_in_the_project_is_still_the_library():
    library = "class RKNN:\n    def config(self, target_platform): pass\n"
    check_rknn({"main.py": USES.format("", f"'{CHIP}'"), "rknn/api.py": library})


def run_on_disk(files, *arguments):
    pairs = {path: before_and_after(text) for path, text in files.items()}
    write({path: before for path, (before, _) in pairs.items()})
    result = patcher("apply", "rknn", "--set", "target=rk3576", *arguments)
    for path, (_, after) in pairs.items():
        with open(path) as file:
            assert file.read() == after, result.stderr
    return result


def test_a_module_that_only_reads_the_value_can_hold_the_edit_back():
    files = {
        "settings.py": "CHIP = 'rk3588'\n",
        "main.py": USES.format("import settings", "settings.CHIP"),
        "report.py": "from settings import CHIP\nCORES = {'rk3588': 3}[CHIP]\n",
    }
    result = run_on_disk(files, ".")
    assert result.exit_code == 1
    assert "the lookup at report.py:2 would then miss" in result.stderr


@pytest.mark.parametrize("objects", [False, True])
def test_many_importers_agree_on_one_edit(objects):
    files = {f"m{n:02}.py": USES.format("import settings", "settings.CHIP") for n in range(40)}
    files["settings.py"] = f"CHIP = '{'rk3588' if objects else CHIP}'\n"
    for number in range(20):
        files[f"r{number:02}.py"] = "import settings\nprint(settings.CHIP)\n"
    if objects:
        files["z.py"] = "import settings\nCORES = {'rk3588': 3}[settings.CHIP]\n"
    assert run_on_disk(files, "--strict", ".").exit_code == objects


@pytest.mark.parametrize("paths", [["."], ["docs"], ["docs/use.md", "tools/one.py"]])
def test_a_caller_gets_the_same_edits_however_it_is_named(paths):
    files = {"docs/use.md": f"```sh\npython tools/one.py m {CHIP}\n```\n", "tools/one.py": CONVERT}
    result = run_on_disk(files, "--strict", "--format", "json", *paths)
    assert (result.exit_code, json.loads(result.stdout)["summary"]["edits"]) == (0, 1)


def test_inspect_shows_the_way_from_the_caller():
    write({"all.sh": "./mid.sh rk3588\n", "mid.sh": "python one.py m $1\n", "one.py": CONVERT})
    assert (
        "one.py:3: rknn.api.RKNN().config(), by way of all.sh:1 > mid.sh:1\n"
        "└─ target_platform=rk3588  (all.sh:1)\n"
    ) in patcher("inspect", "all.sh").stdout
    write(
        {"main.py": USES.format("import settings", "settings.CHIP"), "settings.py": "CHIP = 'a'\n"}
    )
    assert "target_platform=a  (settings.py:1)" in patcher("inspect", "main.py").stdout


@pytest.mark.parametrize(
    "files",
    [
        {"a.sh": f"n=one\npython $n.py m {CHIP}\n", "one.py": CONVERT},
        {"a.sh": f"python -m kit m {CHIP}\n", "kit/__main__.py": CONVERT},
        {"a.sh": f"./go {CHIP}\n", "go": "#!/bin/sh\npython 转换.py m $1\n", "转换.py": CONVERT},
        {
            "kit/deep/a.py": f"from .. import (\n    convert,\n)\nconvert('m', '{CHIP}')\n",
            "kit/__init__.py": "from .tools import convert\n",
            "kit/tools.py": TOOLS,
        },
    ],
)
def test_a_folder_run_finds_callers_that_have_no_text_of_the_rules(files):
    assert run_on_disk(files, ".").exit_code == 0


@pytest.mark.parametrize("test", ["! $1", '"$1"', '! -n "$1"', '"$1" = ""'])
def test_to_ask_whether_an_argument_is_given_is_no_use_of_it(test):
    script = f"[ {test} ] && echo checked\nncc-tflite --arch=$1\n"
    check_files({"all.sh": "./one.sh FIX\n", "one.sh": script})


@pytest.mark.parametrize("given", ["$1", "${1,,}"])
def test_a_chip_keeps_the_letter_case_in_which_its_caller_compares_it(given):
    files = {
        "all.sh": 'CHIP=«BM1684X|BM1688»\n./one.sh $CHIP\necho "models/$CHIP"\n',
        "one.sh": f"model_deploy.py --chip {given}\n",
    }
    check_files(files, recipe="sophgo", target="bm1688")


@pytest.mark.parametrize(("text", "is_entered"), [("processor", False), ("--processor", True)])
def test_a_flags_bare_name_is_no_reason_to_enter_a_program(text, is_entered):
    write({"all.sh": "python other.py bm1688\n", "other.py": f"print('{text}')\n"})
    project = Engine(load("sophgo", target="bm1688")).project(disk.read, disk.list_folder)
    assert bool(project.leads("all.sh", b"python other.py bm1688\n")) is is_entered

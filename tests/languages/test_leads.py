"""Which files a walk goes into. In a large project, nearly all are linked to a rule's call."""

import pytest
from helpers import check_files, load, patcher, write

from patcher import limits
from patcher.batch import files as disk
from patcher.engine.mending import Engine

KIT = "from rknn.api import RKNN\ndef convert(chip):\n    RKNN().config(target_platform=chip)\n"
PADDING = "    print(1)\n" * limits.TIED_STATEMENTS


def leads(files, recipe, **settings):
    """Those of the first file."""
    write(files)
    project = Engine(load(recipe, **settings)).project(disk.read, disk.list_folder)
    path, text = next(iter(files.items()))
    return project.leads(path, text.encode())


def check_rknn(files, *messages):
    check_files(files, *messages, recipe="rknn", target="rk3576")


def test_a_module_that_is_both_run_and_imported():
    use = "import os, kit\nos.system('python kit.py')\n"
    files = {"all.sh": "python kit.py\n", "kit.py": f"import use\n{KIT}", "use.py": use}
    assert leads(files, "rknn", target="rk3576")


def test_a_program_that_is_too_large_says_what_it_does_not_follow():
    main = f"from kit import convert\ndef main():\n{PADDING}    convert('rk3588')\n"
    line = limits.TIED_STATEMENTS + 3
    too_large = f"{line} warning: too large to follow into kit.py"
    check_rknn({"a.py": main, "kit.py": KIT}, too_large, "3 warning: the argument `chip`")

    exempt = main.replace("'rk3588')", "'rk3588')  # patcher: ignore")
    check_rknn({"a.py": exempt, "kit.py": KIT}, "3 warning: the argument `chip`")


def test_code_that_is_not_on_the_way_does_not_count():
    main = f"from kit import convert\ndef train():\n{PADDING}convert('«rk3588|rk3576»')\n"
    check_rknn({"a.py": main, "kit.py": KIT})


def test_a_module_that_is_too_large_keeps_its_warning():
    files = {"a.py": "from kit import convert\nconvert('rk3588')\n", "kit.py": KIT + PADDING}
    check_rknn(files, "3 warning: the argument `chip`")


def test_a_small_caller_does_not_hide_a_large_one():
    large = f"import kit\ndef main():\n{PADDING}    kit.convert('rk3588')\n"
    write({"kit.py": KIT, "small.py": "import kit\nkit.convert('rk3576')\n", "large.py": large})
    result = patcher("apply", "rknn", "--set=target=rk3576", "--check", "--strict", ".")
    assert result.exit_code == 1
    assert "large.py:503: warning: with its imports, this program is too large" in result.stderr


def test_an_import_leads_on_only_by_the_names_that_do():
    files = {"a.py": "from both import other\nother()\n", "kit.py": KIT + "def other(): pass\n"}
    files["both.py"] = "from kit import convert, other\n"
    assert not leads(files, "rknn", target="rk3576")
    assert leads(files | {"a.py": "from both import convert\n"}, "rknn", target="rk3576")


def test_a_rule_on_a_module_takes_no_value_from_a_caller():
    module = "def load():\n    import openvino.runtime\n"
    assert not leads({"a.py": "import kit\nkit.load()\n", "kit.py": module}, "openvino-2026")


def test_a_general_tool_is_followed_only_with_a_rules_flag():
    build = {"build.sh": 'cmake "$@" ..\n'}
    assert not leads({"all.sh": "CUDAARCHS=87 ./build.sh -GNinja\n"} | build, "jetson-orin")

    middle = {"middle.sh": "./build.sh -DCUDA_ARCH_BIN=$1\n"}
    check_files({"all.sh": "./middle.sh 5.3«|,8.7»\n"} | middle | build, recipe="jetson-orin")


@pytest.mark.parametrize(
    ("recipe", "settings", "harmless", "faulty"),
    [
        ("jetson-nano", {}, "search(compute, decode)", "-arch=sm_87"),
        ("ethos-u", {"target": "ethos-u55-256"}, "accept --accuracy", "--acc ethos-u65-256"),
    ],
)
def test_a_plain_word_is_no_flag(recipe, settings, harmless, faulty):
    index = Engine(load(recipe, **settings)).index
    assert not index.is_about(harmless)
    assert index.is_about(faulty)


def test_a_line_that_reads_several_changed_values_is_named_once():
    script = "build() { ncc-tflite --arch=$1; upload $1; }\nbuild FIX\nbuild FIX\n"
    check_files({"a.sh": script}, "1 warning: this also reads")

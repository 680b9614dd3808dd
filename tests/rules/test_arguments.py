"""The selector `argument`, on command lines and in requirements files."""

import pytest
from helpers import before_and_after, check, check_python, mend, patcher, rule, tree, write

ON_KIT = 'command = "pip install" & argument = ["kit", "kit[=<>~!]*"]'
PIN, REMOVE = rule(f'{ON_KIT} & set = "kit<2"'), rule(f"{ON_KIT} & remove = true")


@pytest.mark.parametrize(
    "marked",
    [
        "pip3 install -qU «kit|'kit<2'» kits\n",
        'python3.11 -m pip install "«kit>=1|kit<2»"\n',
        "uv pip install --system «kit==1|'kit<2'»\n",
        "pip install -t kit -qr kit --src=kit\npip uninstall kit\n",
        "pip install '«kit>1|kit<2» ; os_name == \"nt\"'\n",
    ],
)
def test_a_pin(marked):
    check(marked, recipe=PIN)


def test_a_pin_in_a_variable():
    before, after = before_and_after('P="numpy «kit|kit<2»"\npip install $P "$MORE"\n')
    assert mend({"a.sh": before}, PIN).files == {"a.sh": after}


def test_a_pin_in_python():
    check_python("import os\nos.system(\"pip install «kit|'kit<2'»\")\n", recipe=PIN)


def test_what_cannot_be_told():
    check("pip install --new kit\n", "1 unresolved: if --new takes a value", recipe=PIN)
    check("pip install kit==$V\n", "1 warning: It needs kit<2", recipe=PIN)
    check("pip install kit\r\n", "1 warning: should be kit<2", recipe=PIN, name="a.bat")


def test_removing():
    check("pip install a« kit|» b\nsh -c 'pip install« \"kit>1\"|» b'\n", recipe=REMOVE)
    check("pip install -U kit\n", "1 unresolved: no argument", recipe=REMOVE)


@pytest.mark.parametrize(
    "name", ["Requirements-dev.TXT", "requirements/a.txt", "a_requirements.in"]
)
def test_a_requirements_file(name):
    marked = (
        '\ufeff«kit >= 1|kit<2» ; os_name == "nt"  # why\r\n'
        "-r kit\r\n# kit\r\nkits\r\nkit  # patcher: ignore\r\n«kit|kit<2»"
    )
    check(marked, recipe=PIN, name=name)


def test_hashes():
    line = "kit==1 \\\n  --hash=sha256:ab\n"
    check(line, "1 unresolved: hashes", recipe=PIN, name="requirements.txt")
    check(f"a\n«{line}|»b\n", recipe=REMOVE, name="requirements.txt")


def test_a_line_is_no_whole_call():
    adding = rule('command = "pip install" & flag = "--pre" & add = true')
    check("kit\n", recipe=adding, name="requirements.txt")
    setting = rule('command = "pip install" & flag = "--find-links" & set = "new"')
    check("-f «old|new»\n", recipe=setting, name="requirements.txt")


def test_a_folder_run_finds_them():
    utf_16 = "kit\n".encode("utf-16")
    write({"r.toml": PIN, "a/requirements.txt": "kit\n", "b/requirements.txt": utf_16})
    result = patcher("apply", "r.toml", ".")
    assert tree()["a/requirements.txt"] == b"kit<2\n"
    assert "b/requirements.txt:1: warning" in result.output

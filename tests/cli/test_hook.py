"""The pre-commit hook, which names files that the user did not pick."""

import os
import re

from helpers import FAULTY, FIXED, ROOT, patcher, tree, write

from patcher.batch.selection import Selection

PYTHON_2 = 'print "hello"\n'


def hook(*arguments):
    entry = re.search("entry: patcher (.*)", (ROOT / ".pre-commit-hooks.yaml").read_text())
    return patcher(*entry[1].split(), "g520", *arguments)


def test_unrelated_files_are_passed_over():
    given = {"a.sh": FAULTY, "old.py": PYTHON_2, "LICENSE": "it's (free\n", "app.conf": "a { b"}
    write(given)
    assert hook("--check", *given).exit_code == 1
    assert hook(*given).exit_code == 0
    assert tree()["a.sh"] == FIXED.encode()
    assert patcher("apply", "g520", "old.py").exit_code == 2


def test_a_broken_script_with_the_fault_fails_it():
    write({"a.sh": f"{FAULTY}fi\n"})
    assert hook("a.sh").exit_code == 2


def test_a_sourced_file_is_written_only_if_it_is_given():
    write({"a.sh": ". chip.cfg\nncc-tflite --arch=$A\n", "chip.cfg": "A=mvpu2.5\n"})
    assert (hook("a.sh").exit_code, tree()["chip.cfg"]) == (1, b"A=mvpu2.5\n")
    assert (hook("a.sh", "chip.cfg").exit_code, tree()["chip.cfg"]) == (0, b"A=tflite_cpu\n")


def test_files_are_sorted_as_in_a_folder():
    names = ["a.sh", "d/README", "d/b.bat", "d/c.yml", "env/pyvenv.cfg", "env/lib/a.py", "x.sh"]
    write(dict.fromkeys(names, ""))
    os.symlink("a.sh", "link.sh")
    for paths in (["."], ["../work"], [*names, "link.sh", "./d/README"]):
        selection = Selection(["*.yml"], ["x.*"], honours_gitignore=True)
        for path in paths:
            selection.add(path, as_folder=True)
        assert (selection.named, selection.found) == (set(), {"a.sh", "d/c.yml"})
        assert selection.others == {"d/README", "d/b.bat"}
        assert selection.passed_over == {"other": 2, "environment": 1, "symlink": 1, "excluded": 1}

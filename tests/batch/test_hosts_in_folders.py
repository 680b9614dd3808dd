"""Which hosts a folder run reads as code."""

import json

import pytest
from helpers import patcher, spawn, tree, write

LIBRARY = 'build() { ncc-tflite --arch="$1" m.tflite; }\n'
BUILD = "build mdla5.3,mvpu2.5"


def workflow(command, top=""):
    return f"{top}jobs:\n  a:\n    steps:\n      - run: {command}\n"


def notebook(code):
    cell = {"cell_type": "code", "source": code, "metadata": {}, "outputs": []}
    return json.dumps({"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 4})


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("Dockerfile", f"FROM a\nRUN . ./lib.sh && {BUILD}\n"),
        ("Dockerfile", f"FROM a\nENV L ./lib.sh\nRUN --network=none . $L && {BUILD}\n"),
        ("Makefile", f"all:\n\t@. ./lib.sh && {BUILD}\n"),
        ("Makefile", f"L := lib.sh\nall:\n\t-source $(L) && {BUILD}\n"),
        ("ci.yml", workflow(f"source lib.sh && {BUILD}")),
        ("ci.yml", workflow(f"source ${{{{ env.L }}}} && {BUILD}", "env: {L: lib.sh}\n")),
        (".gitlab-ci.yml", f"a:\n  script:\n    - source lib.sh\n    - {BUILD}\n"),
        ("README.md", f"```console\n$ source lib.sh\n$ {BUILD}\n```\n"),
        ("a.ipynb", notebook(f"!. ./lib.sh && {BUILD}")),
    ],
)
def test_a_value_is_followed_into_a_sourced_file(name, text):
    write({name: text, "lib.sh": LIBRARY})
    patcher("apply", "g520", ".")
    assert tree()[name].decode() == text.replace("mvpu2.5", "tflite_cpu")


def test_a_rule_on_whole_files_needs_no_parser():
    write({"ci.yml": workflow("source env.sh"), "llm.yml": "modelOptions:\n  run: 1\n"})
    prelude = "import atexit, sys; atexit.register(lambda: print('yaml' in sys.modules))"
    output, _ = spawn("apply", "g520", ".", prelude=prelude).communicate()
    assert output.decode().splitlines()[-1] == "False"
    assert tree()["llm.yml"] == b"modelOptions:\n  run: 1\n\n"

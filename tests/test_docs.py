"""The docs say what the program does."""

import os
import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import click
import pytest
from helpers import ROOT, patcher, write
from learning import commit

from patcher.cli import main
from patcher.recipe import model
from patcher.recipe.keys import keys_of
from patcher.rules.compile import RULE_KEYS


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```$", (ROOT / page).read_text())


def replay(page, part=slice(None)):
    """Runs each command that the page shows, and compares what it prints."""
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    assert blocks(page, "console")[part]
    for block in blocks(page, "console")[part]:
        command, _, shown = block.removeprefix("$ ").partition("\n")
        script = ["bash", "-c", f"{{ {command}; }} 2>&1"]
        assert subprocess.check_output(script, env=os.environ | {"PATH": path}, text=True) == shown


def test_the_readme_shows_real_output():
    shutil.copytree(ROOT / "fixtures/clip-text", ".", dirs_exist_ok=True)
    replay("README.md")


def test_the_port_of_the_fixture():
    shutil.copytree(ROOT / "fixtures/project", ".", dirs_exist_ok=True)
    replay("docs/porting.md")


def test_the_tutorial():
    page = "docs/tutorial.md"
    commit({"build.sh": blocks(page, "sh")[0], "export.py": blocks(page, "python")[0]})
    replay(page, slice(None, -2))
    write({"lab.toml": blocks(page, "toml")[0]})
    replay(page, slice(-2, None))


def test_the_recipe_of_patterns():
    write({"kit.toml": blocks("docs/patterns.md", "toml")[0]})
    assert "1 example passed" in patcher("test", "kit.toml").stdout


def test_the_generated_pages_are_current():
    for path, text in runpy.run_path(str(ROOT / "docs/generate.py"))["pages"]().items():
        assert path.read_text() == text, "run `make docs`"


TABLES = ["RecipeFile", "Condition", "Tool", "Flag", "Param", "Example", "Signature"]


@pytest.mark.parametrize("keys", [RULE_KEYS, *(keys_of(getattr(model, name)) for name in TABLES)])
def test_every_recipe_key_is_documented(keys):
    page = (ROOT / "docs/recipes.md").read_text()
    assert [key for key in keys if f"`{key}" not in page] == []


def test_every_option_is_documented():
    context = click.Context(main)
    for name in main.list_commands(context):
        own_page = ROOT / f"docs/{name}.md"
        page = (own_page if own_page.exists() else ROOT / "docs/command-line.md").read_text()
        for parameter in main.get_command(context, name).params:
            assert [each for each in parameter.opts if each[0] == "-" and each not in page] == []

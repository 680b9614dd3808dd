"""Before-and-after checks.

In a script, «old|new» marks a change, and FIX is short for «mvpu2.5|tflite_cpu». Every other byte
has to stay. A message is written as "LINE level: a part of its text".
"""

import re
import subprocess
import sys
import textwrap
from os.path import relpath
from pathlib import Path
from typing import NamedTuple

from click.testing import CliRunner
from hypothesis import strategies as st

from patcher.batch.results import FileResult
from patcher.cli import main
from patcher.engine.mending import Engine, RunSetting
from patcher.languages.project.folders import Listing
from patcher.recipe.catalogue import LoadedRecipe, find
from patcher.recipe.model import RecipeFile
from patcher.recipe.validate import parse
from patcher.rules.compile import compile_recipe
from patcher.rules.index import RuleIndex

ROOT = Path(__file__).parent.parent
FAULTY, FIXED = (f"ncc-tflite --arch=mdla5.3,{item} m\n" for item in ("mvpu2.5", "tflite_cpu"))
_CHANGE = re.compile("«([^|]*)\\|([^»]*)»")


def before_and_after(marked):
    marked = textwrap.dedent(marked).lstrip("\n").replace("FIX", "«mvpu2.5|tflite_cpu»")
    return _CHANGE.sub(r"\1", marked), _CHANGE.sub(r"\2", marked)


def rule(keys, head=""):
    """The text of a recipe with one rule."""
    lines = "\n".join(key.strip() for key in keys.split(" & "))
    return f'summary = "test"\n{head}\n[[rule]]\nid = "r"\nwhy = "Because."\n{lines}\n'


def load(recipe, **settings):
    """A built-in recipe by its name, or any other by its text."""
    if "\n" not in recipe:
        return compile_recipe(find(recipe), settings)
    entry = LoadedRecipe("own.toml", "own.toml", recipe, parse(RecipeFile, recipe, "own.toml"))
    return compile_recipe(entry, settings)


def is_parsed(code, recipe):
    """Whether a folder run takes a file with this text for one that may have a fault."""
    index = RuleIndex(load(recipe).rules)
    return index.may_have_fault(index.search_file(code.encode()))


class Mended(NamedTuple):
    files: dict
    findings: list
    right: set


def files_in_memory(data):
    """A reader and a lister for the engine."""

    def read(path):
        return (relpath(path), data[relpath(path)]) if relpath(path) in data else None

    def list_folder(folder):
        paths = [Path(path).absolute() for path in data]
        steps = [path.relative_to(folder).parts for path in paths if path.is_relative_to(folder)]
        names = frozenset(each[0] for each in steps if len(each) == 1)
        return Listing(names, frozenset(each[0] for each in steps if len(each) > 1))

    return read, list_folder


def mend(files, recipe="genio-no-mvpu", *, named=None, branch=None, port=False, **settings):
    """Runs the engine on files that are held in memory, as bytes or as text."""
    data = {p: text if isinstance(text, bytes) else text.encode() for p, text in files.items()}
    named = named or list(files)
    read, list_folder = files_in_memory(data)
    engine = Engine(load(recipe, **settings), branch, ports=port)
    setting = RunSetting(named.__contains__, project=engine.project(read, list_folder))
    result = engine.mend(named, read, setting)
    after = dict(data)
    for path, changes in result.changes.items():
        document = result.documents[path]
        after[path] = FileResult(path, [], changes, document.source.text, document.encoding).new
    after = {p: new if isinstance(files[p], bytes) else new.decode() for p, new in after.items()}
    return Mended(after, sorted(result.findings), result.right)


def check_files(marked, *messages, recipe="genio-no-mvpu", **options):
    pairs = {path: before_and_after(text) for path, text in marked.items()}
    expected = {path: after for path, (_, after) in pairs.items()}
    result = mend({path: before for path, (before, _) in pairs.items()}, recipe, **options)
    said = [f"{each.line} {each.level}: {each.text}" for each in result.findings]
    assert result.files == expected, said
    assert len(said) == len(messages), said
    for actual, message in zip(said, messages, strict=True):
        place, _, part = message.partition(":")
        assert actual.startswith(place), said
        assert part.strip() in actual, said
    assert mend(expected, recipe, **options).files == expected, "a second run changes it"


def check(marked, *messages, name="compile.sh", **options):
    check_files({name: marked}, *messages, **options)


def check_python(marked, *messages, **options):
    check(marked, *messages, name="convert.py", **options)


def shapes(*templates, **holes):
    """One of the templates, with a drawn text for each <<hole>> in it."""

    @st.composite
    def filled(draw):
        first, *rest = draw(st.sampled_from(templates)).split("<<")
        pairs = (part.split(">>", 1) for part in rest)
        return first + "".join(draw(holes[name]) + tail for name, tail in pairs)

    return filled()


def write(files):
    """Saves files, given as text or bytes, under the current folder."""
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())


def tree():
    """Every file under the current folder."""
    return {str(path): path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def patcher(*arguments, stdin=None):
    """Runs the command in this process."""
    words = [str(each) for each in arguments]
    return CliRunner().invoke(main, words, input=stdin, prog_name="patcher", catch_exceptions=False)


def spawn(*arguments, prelude="", **options):
    """Starts the command as a process. `prelude` is Python code that runs in it first."""
    code = f"{prelude}\nfrom patcher.cli import main\nmain(prog_name='patcher')"
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen([sys.executable, "-c", code, *arguments], **(pipes | options))

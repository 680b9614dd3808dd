"""Many recipes in one pass: each gets the plan that it gets alone, and they share the work."""

import shutil
from collections import Counter
from functools import cache
from pathlib import Path

import pytest
from helpers import ROOT, load, rule, write
from hypothesis import given, settings
from hypothesis import strategies as st

from patcher import limits
from patcher.batch import files
from patcher.batch.plan import make_plan
from patcher.batch.selection import RunOptions
from patcher.batch.survey import survey
from patcher.engine import shared_analysis, snapshot
from patcher.engine.mending import Engine
from patcher.recipe.migrations import built_in_migrations


@cache
def engines(*recipes):
    return [Engine(load(each)) for each in recipes]


def on_flag(command, flag="--mode"):
    return rule(f'command = "{command}" & flag = "{flag}" & map = {{ a = "b" }}')


def on_keyword(library):
    return rule(f'call = "{library}.go" & keyword = "mode" & map = {{ a = "b" }}')


def outcome(plan):
    results = [(each.path, each.changes, each.findings) for each in plan.results]
    return results, plan.skipped, plan.passed_over, plan.searched


def check(*recipes, paths=(".",), jobs=1):
    """Gives the paths that each recipe would change."""
    together = survey(engines(*recipes), paths, RunOptions(jobs=jobs))
    for engine, plan in zip(engines(*recipes), together, strict=True):
        assert outcome(plan) == outcome(make_plan(engine, paths, RunOptions(jobs=1)))
    return [[each.path for each in plan.results if each.changes] for plan in together]


@pytest.fixture
def analysed(monkeypatch):
    paths = Counter()
    for module in (snapshot, shared_analysis):

        def counted(source, language, context, analyse=module.analyse):
            paths[source.path] += 1
            return analyse(source, language, context)

        monkeypatch.setattr(module, "analyse", counted)
    return paths


MIGRATIONS = {each.recipe.name: each.recipe.file.example for each in built_in_migrations()}
PROGRAMS = []
SCRIPTS = []
for examples in MIGRATIONS.values():
    PROGRAMS += [each.before for each in examples if each.file.endswith(".py")]
    SCRIPTS += [each.before for each in examples if each.file.endswith(".sh")]


@settings(max_examples=12)
@given(
    st.lists(st.sampled_from(PROGRAMS), min_size=2, max_size=5),
    st.lists(st.sampled_from(SCRIPTS), min_size=2, max_size=5),
)
def test_files_with_the_faults_of_many_migrations(programs, scripts):
    write({"a.py": "\n".join(programs), "a.sh": "\n".join(scripts), "a.bat": scripts[0]})
    write({"README.md": f"```python\n{programs[0]}\n```\n```sh\n{scripts[1]}\npython a.py\n```\n"})
    check(*MIGRATIONS)


def test_boards_and_rules_on_files_beside_migrations():
    shutil.copytree(ROOT / "fixtures/project", "project")
    shutil.copytree(ROOT / "fixtures/hosts", "hosts")
    write({"config.yaml": "a: 1", "picture.png": b"\0"})
    changed = check("g520", "trt10", "genio-no-mvpu", "trt11", "g700", jobs=2)
    assert changed[0]
    assert len(changed[1]) == len(list(Path("hosts").iterdir()))


def test_a_file_is_analysed_once_and_again_only_to_check_each_recipes_edits(analysed):
    script = "one --mode {0}\ntwo --mode {0}\nthree --mode $1\n"
    write({"right.sh": script.format("b"), "faulty.sh": script.format("a")})
    survey(engines(on_flag("one"), on_flag("two"), on_flag("three")), ["."], RunOptions(jobs=1))
    assert analysed == {"right.sh": 1, "faulty.sh": 3}


def test_a_file_that_no_recipe_wants_is_read_once(monkeypatch):
    write({"a.sh": "ls\n", "a.py": "pass\n", "README.md": "Hello", "a.c": "int a;", "a.png": b"\0"})
    reads = Counter()
    read_bytes = files.read_bytes

    def counted(path, head=0):
        reads[path] += 1
        return read_bytes(path, head)

    monkeypatch.setattr(files, "read_bytes", counted)
    survey(engines(*MIGRATIONS), ["."], RunOptions(honours_gitignore=False))
    assert reads == dict.fromkeys(["a.sh", "a.py", "README.md", "a.c", "a.png"], 1)


def test_a_module_that_is_one_recipes_library_and_the_projects_own_to_another():
    write({"one/__init__.py": "MODE = 'a'\n"})
    write({"a.py": "import one, two\none.go(mode='a')\ntwo.go(mode=one.MODE)\n"})
    assert check(on_keyword("one"), on_keyword("two")) == [["a.py"], ["one/__init__.py"]]
    assert check(on_keyword("two"), on_keyword("one")) == [["one/__init__.py"], ["a.py"]]


def test_a_script_that_is_one_recipes_tool_and_that_another_follows():
    write({"one.sh": 'two --mode "$2"  # one.sh --mode\n', "a.sh": "./one.sh --mode a\n"})
    assert check(on_flag("one.sh"), on_flag("two")) == [["a.sh"], ["a.sh"]]


def test_recipes_that_follow_a_script_into_different_files():
    write({"first.sh": "one --mode $1\n", "second.sh": "two --mode $1\n"})
    write({"a.sh": "./first.sh a\n./second.sh a\nthree --mode a\n"})
    assert check(on_flag("one"), on_flag("two"), on_flag("three")) == [["a.sh"]] * 3


def test_a_limit_that_only_another_recipes_code_reaches():
    depth = limits.CALL_DEPTH + 2
    functions = [f"f{number}() {{ f{number + 1}; }}\n" for number in range(depth)]
    write({"a.sh": f"two --mode b\n{''.join(functions)}f{depth}() {{ one --size $1; }}\nf0\n"})
    both = engines(on_flag("one", "--size"), on_flag("two"))
    deep, plain = survey(both, ["."], RunOptions())
    assert deep.results[0].has("unresolved")
    assert (plain.results[0].right, plain.results[0].findings) == (True, [])


def test_copies_of_a_program_with_other_neighbours():
    program = "import one, two, near\none.go(mode='a')\ntwo.go(mode=near.MODE)\n"
    write({f"{folder}/go.py": program for folder in "abc"} | {"b/near.py": "MODE = 'a'\n"})
    assert check(on_keyword("one"), on_keyword("two"), jobs=2)[1] == ["b/near.py"]

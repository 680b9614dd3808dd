"""Importing is most of a small run's time."""

from helpers import FAULTY, spawn, write

NOT_FOR_ONE_SCRIPT = {
    *("concurrent", "difflib", "dulwich", "json", "libcst", "markdown_it", "multiprocessing"),
    *("packaging", "pathspec", "platformdirs", "subprocess", "tomlkit", "yaml"),
    *("patcher.batch.git", "patcher.batch.undo", "patcher.diagnose", "patcher.learn"),
    *("patcher.languages.config", "patcher.languages.hosts", "patcher.languages.python"),
    "patcher.engine.porting.port",
}


def test_a_dry_run_on_one_script_imports_only_what_it_needs():
    write({"a.sh": FAULTY})
    prelude = "import atexit, sys; atexit.register(lambda: print(*sys.modules))"
    process = spawn("apply", "genio-no-mvpu", "--dry-run", "a.sh", prelude=prelude)
    *diff, modules = process.communicate()[0].decode().splitlines()
    assert "+++ b/a.sh" in diff
    assert NOT_FOR_ONE_SCRIPT.intersection(modules.split()) == set()

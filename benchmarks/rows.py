"""The rows of the benchmark: a piece of work, and what it is timed beside."""

import shutil
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import beside_ruff
import workloads
from samples import Samples
from timing import Command
from workloads import write

_HERE = Path(__file__).parent
_BIN = Path(sys.executable).parent
_FIXTURES = _HERE.parent / "fixtures"


class Row(NamedTuple):
    work: str
    ours: Command
    peer: Command
    limit: float | None = None  # for the ratio of the two times
    is_slow: bool = False  # it is timed only once
    differences: Callable[[], str] | None = None  # between the two results, as text to print
    other_peers: Sequence[Command] = ()  # the slowest of them all is then the peer


def all_rows(folder: Path, samples: Samples) -> Iterator[Row]:
    """Each row's files are written just before it is timed."""
    yield from _trees(folder, samples)
    for repository in samples.repositories:
        yield _repository(folder, repository)
        # Only the first, as each migration has to be timed alone to find the slowest.
        if repository == samples.repositories[0]:
            yield _scan(folder / "repository", f"all of {repository.resolve().name}")
    if not samples.repositories:
        yield _scan(folder / "python", f"{len(samples.programs):,} Python files")
    yield _numpy(folder, samples)
    yield from _large_program(folder, samples)
    yield from _idle_code(folder)
    yield from _small_runs(folder)
    yield from _growth(folder, samples)


def _trees(folder: Path, samples: Samples) -> Iterator[Row]:
    tree = workloads.write_tree(folder / "tree", samples.scripts, 10_000, faulty_every=100)
    yield Row("10,000 scripts, 1% faulty", _apply(tree, 100), _ast_grep(tree, 100), 0.75)
    faulty = workloads.write_tree(folder / "faulty", samples.scripts, 1000, faulty_every=1)
    yield Row("1,000 scripts, all faulty", _apply(faulty, 1000), _ast_grep(faulty, 1000), 15)

    python = workloads.write_python_tree(folder / "python", samples.programs)
    ours = _apply(python, 1, "trt10")._replace(proof=b"+++ b/python/planted.py")
    yield Row(f"trt10 on {len(samples.programs):,} Python files", ours, _one_pattern(python), 4)


def _repository(folder: Path, original: Path) -> Row:
    """A fault is planted in one file of each kind, beside any that it has."""
    copy = folder / "repository"
    shutil.rmtree(copy, ignore_errors=True)
    shutil.copytree(original, copy, symlinks=True, ignore=shutil.ignore_patterns(".git"))
    count = sum(path.is_file() for path in copy.rglob("*"))
    planted = shutil.copytree(_FIXTURES / "hosts", copy / "planted")
    write(planted / "planted.py", workloads.OLD_TENSORRT)
    ours = _apply(copy, 0, "trt10")._replace(
        proof=b"+++ b/repository/planted/", times=len(list(planted.iterdir()))
    )
    work = f"trt10 on all of {original.resolve().name}, {count:,} files"
    return Row(work, ours, _one_pattern(copy), 4)


def _scan(tree: Path, what: str) -> Row:
    """Each migration has a planted fault, so the table must list them all."""
    names = workloads.write_fault_of_each_migration(tree / "migrations")
    ours = Command("", [_BIN / "patcher", "scan", tree], b"  patcher apply ", len(names))
    peers = []
    for name in names:
        proof = f"+++ b/{tree.name}/migrations/{name}/".encode()
        peers.append(_apply(tree, 1, name, f"{name}, the slowest alone")._replace(proof=proof))
    work = f"scan of {what}, {len(names)} migrations"
    return Row(work, ours, peers[0], 3, other_peers=peers[1:])


def _numpy(folder: Path, samples: Samples) -> Row:
    """While they are timed, both print their fixes and write nothing."""
    tree = workloads.write_numpy_tree(folder / "old_numpy", samples.numpy_tree)
    count = sum(1 for _ in tree.rglob("*.py"))
    ours = _apply(tree, 1, "numpy-2")._replace(proof=b"+++ b/old_numpy/planted.py")
    ruff = Command(
        "ruff", [*beside_ruff.RUFF, "--fix", "--diff", tree], b"+++ old_numpy/planted.py", 1
    )
    differences = partial(beside_ruff.differences, tree)
    return Row(f"numpy-2 on {count:,} Python files", ours, ruff, differences=differences)


def _large_program(folder: Path, samples: Samples) -> Iterator[Row]:
    original = samples.large_program()
    if not original:
        return
    program = original.read_bytes()
    work = f"A {len(program) // 1000} KB Python file"
    parse = f"import libcst; libcst.parse_module(open({str(original)!r}, 'rb').read())"
    peer = _python("libcst parsing it", parse)
    at_end = write(folder / "at_end.py", workloads.with_call_at_end(program))
    yield Row(f"{work}, a call in a function", _three_edits(at_end), peer, 20)
    in_class = write(folder / "in_class.py", workloads.with_call_in_class(program, '"4"'))
    yield Row(f"{work}, a call in a method", _three_edits(in_class), peer, 20)
    write(in_class, workloads.with_call_in_class(program, "self.cores"))
    yield Row(f"{work}, a flag's value from `self`", _three_edits(in_class), peer, is_slow=True)


def _idle_code(folder: Path) -> Iterator[Row]:
    users = workloads.write_library_users(folder / "library", unused_functions=100)
    bare = workloads.write_library_users(folder / "bare", unused_functions=0)
    peer = _apply(bare, 100, name="without the functions")
    yield Row("100 scripts that source 100 unused functions", _apply(users, 100), peer, 2)

    many = write(folder / "many.toml", workloads.recipe_with_idle_rules(300))
    few = write(folder / "few.toml", workloads.recipe_with_idle_rules(0))
    peer = _apply(bare, 100, str(few), name="without the rules")
    yield Row(
        "100 scripts, 300 more rules that do not apply", _apply(bare, 100, str(many)), peer, 2
    )


def _small_runs(folder: Path) -> Iterator[Row]:
    fixture = _FIXTURES / "clip-text/compile.text_encoder.fp.sh"
    one = _apply(write(folder / "one.sh", fixture.read_bytes()), 1, name="our one script")
    parsers = _python(
        "importing the parsers", "import click, bashlex, tree_sitter_bash, tree_sitter"
    )
    yield Row("One script", one, parsers, 1.5)
    program = write(folder / "one.py", (_FIXTURES / "python/convert.py").read_bytes())
    yield Row(
        "One Python program",
        _apply(program, 1),
        _python("importing libcst", "import click, libcst"),
    )

    doubling = write(folder / "doubling.sh", workloads.doubling_functions(30))
    yield Row("30 functions that each call the last twice", _finishes(doubling), one)
    for work, script in workloads.HOSTILE.items():
        yield Row(work, _finishes(write(folder / "script.sh", script)), one)


def _growth(folder: Path, samples: Samples) -> Iterator[Row]:
    large = workloads.write_tree(folder / "large", samples.scripts, 100_000, faulty_every=100)
    peer = _apply(folder / "tree", 100, name="our 10,000")
    yield Row("100,000 scripts", _apply(large, 1000), peer)

    many = write(folder / "many.sh", workloads.calls(10_000))
    few = write(folder / "few.sh", workloads.calls(1000))
    yield Row("A script with 10,000 calls", _apply(many, 1), _apply(few, 1, name="our 1,000"))
    write(many, workloads.optional_flags(40))
    write(few, workloads.optional_flags(4))
    yield Row("40 optional flags", _apply(many, 1), _apply(few, 1, name="our 4"))

    peer = _apply(workloads.write_importers(folder / "hundred", 100), 1, name="our 100")
    importers = _apply(workloads.write_importers(folder / "thousand", 1000), 1)
    yield Row("1,000 modules that import one edited module", importers, peer, 12)

    log = workloads.write_log(folder / "board.log", 100_000_000)
    diagnose = Command("", [_BIN / "patcher", "diagnose", log], b"apply genio-no-mvpu", 1)
    yield Row(
        "Diagnosing a 100 MB log", diagnose, Command("grep", ["grep", "MVPU", log], b"MVPU", 1)
    )

    # Last, since writing it raises our own peak memory, and no later row could read less.
    large = write(folder / "large.ipynb", workloads.notebook(picture_bytes=90_000_000))
    small = write(folder / "small.ipynb", workloads.notebook(picture_bytes=0))
    peer = _apply(small, 1, name="without its pictures")
    yield Row("A notebook with 90 MB of pictures", _apply(large, 1), peer)


def _apply(path: Path, changed: int, recipe: str = "genio-no-mvpu", name: str = "") -> Command:
    words: list[str | Path] = [_BIN / "patcher", "apply", recipe, "--dry-run", path]
    return Command(name, words, b"\n+++ ", changed)


def _three_edits(path: Path) -> Command:
    """Only the JSON output counts each rule's edit on one line."""
    words = [*_apply(path, 1, "g520").words, "--format", "json"]
    return Command("", words, b'"edits": 3,', 1)


def _finishes(path: Path) -> Command:
    """It gets as far as its summary, whether it mends the script or reports it."""
    return _apply(path, 1)._replace(proof=b"genio-no-mvpu: ")


def _ast_grep(path: Path, found: int) -> Command:
    words: list[str | Path] = [_BIN / "ast-grep", "scan", "-r", _HERE / "ast-grep-swap.yml", path]
    return Command("ast-grep", words, b"[genio-no-mvpu]", found)


def _one_pattern(path: Path) -> Command:
    pattern = "$CONFIG.max_workspace_size = $SIZE"
    words: list[str | Path] = [_BIN / "ast-grep", "run", "-l", "python", "-p", pattern, path]
    return Command("ast-grep", words, b"planted.py", 1)


def _python(name: str, code: str) -> Command:
    return Command(name, [sys.executable, "-c", f"{code}; print('<', 'done', '>')"], b"< done >", 1)

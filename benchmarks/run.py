"""Times patcher beside a peer, in one run. docs/performance.md gives the method."""

import compileall
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import click
import workloads
from chart import bars

HERE, BIN = Path(__file__).parent, Path(sys.executable).parent


class Command(NamedTuple):
    name: str
    words: Sequence[str | Path]
    # The output must hold this text so many times, so that a run cannot win by doing nothing.
    proof: bytes = b""
    times: int = 0


class Timing(NamedTuple):
    seconds: float
    megabytes: float


class Row(NamedTuple):
    work: str
    ours: Command
    peer: Command


def apply(path: Path, changed: int, recipe: str = "genio-no-mvpu", name: str = "") -> Command:
    words: list[str | Path] = [BIN / "patcher", "apply", recipe, "--dry-run", path]
    return Command(name, words, b"\n+++ ", changed)


def ast_grep(path: Path, found: int) -> Command:
    words: list[str | Path] = [BIN / "ast-grep", "scan", "-r", HERE / "ast-grep-swap.yml", path]
    return Command("ast-grep", words, b"[genio-no-mvpu]", found)


def importing(modules: str) -> Command:
    return Command(f"Python importing {modules}", [sys.executable, "-c", f"import {modules}"])


def measure(command: Command, folder: Path) -> Timing:
    with tempfile.TemporaryFile() as output:
        start = time.perf_counter()
        process = subprocess.Popen(
            command.words, cwd=folder, stdout=output, stderr=subprocess.DEVNULL
        )
        _, process.returncode, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        output.seek(0)
        if command.proof and (count := output.read().count(command.proof)) != command.times:
            raise click.ClickException(f"{command.words} found {count}, not {command.times}.")
    return Timing(seconds, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3))


def compare(row: Row, folder: Path, runs: int) -> list[Timing]:
    """The two take turns, after a turn that warms the caches."""
    turns = [[measure(each, folder) for each in (row.ours, row.peer)] for _ in range(runs + 1)]
    return [
        Timing(statistics.median(t.seconds for t in own), max(t.megabytes for t in own))
        for own in zip(*turns[1:], strict=True)
    ]


def rows(folder: Path, scripts: Sequence[bytes]) -> Iterator[Row]:
    def file(name: str, data: bytes) -> Path:
        (folder / name).write_bytes(data)
        return folder / name

    tree = workloads.write_tree(folder / "tree", scripts, 10_000, 100)
    yield Row("10,000 scripts, 1% faulty", apply(tree, 100), ast_grep(tree, 100))
    yield Row("The same, with g520", apply(tree, 100, "g520"), ast_grep(tree, 100))
    faulty = workloads.write_tree(folder / "faulty", scripts, 2000, 1)
    yield Row("2,000 scripts, all faulty", apply(faulty, 2000), ast_grep(faulty, 2000))
    fixtures = HERE.parent / "fixtures"
    one = file("one.sh", (fixtures / "clip-text/compile.text_encoder.fp.sh").read_bytes())
    yield Row(
        "One script", apply(one, 1), importing("click, bashlex, tree_sitter_bash, tree_sitter")
    )
    program = file("one.py", (fixtures / "python/convert.py").read_bytes())
    yield Row("One Python program", apply(program, 1), importing("click, libcst"))
    large = workloads.write_tree(folder / "large", scripts, 100_000, 100)
    yield Row("100,000 scripts", apply(large, 1000), apply(tree, 100, name="our 10,000"))

    many, few = (file(f"calls{n}.sh", workloads.calls(n)) for n in (10_000, 1000))
    yield Row("A script with 10,000 calls", apply(many, 1), apply(few, 1, name="our 1,000"))
    many, few = (file(f"flags{n}.sh", workloads.optional_flags(n)) for n in (40, 4))
    yield Row("40 optional flags", apply(many, 1), apply(few, 1, name="our 4"))
    for work, script in workloads.HOSTILE.items():
        hostile = apply(file("script.sh", script), 0)._replace(proof=b"")
        yield Row(work, hostile, apply(one, 1, name="our one script"))
    log = workloads.write_log(folder / "board.log", 100_000_000)
    diagnose = Command("", [BIN / "patcher", "diagnose", log], b"apply genio-no-mvpu", 1)
    yield Row("Diagnosing a 100 MB log", diagnose, Command("grep", ["grep", "-c", "MVPU", log]))


def real_scripts(folder: Path) -> list[bytes]:
    """Those to which a call can be added: Bash takes them, and they end outside any construct."""

    def is_usable(data: bytes) -> bool:
        check = subprocess.run(["bash", "-n"], input=data, capture_output=True)
        return not (check.returncode or check.stderr or data.rstrip().endswith(b"\\"))

    found = (path.read_bytes() for path in sorted(folder.rglob("*.sh")) if path.is_file())
    return list(filter(is_usable, found))


@click.command(help=__doc__)
@click.option(
    "--scripts",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Build the trees from the *.sh files in this folder, not from generated ones.",
)
@click.option("--runs", default=7, type=click.IntRange(1), help="Timed runs of each command.")
@click.option("--rows", "limit", type=click.IntRange(1), help="Stop after this many rows.")
@click.option("--chart", type=click.Path(path_type=Path), help="Draw the first rows in this SVG.")
def main(scripts: Path | None, runs: int, limit: int | None, chart: Path | None) -> None:
    sample = real_scripts(scripts) if scripts else workloads.generated_scripts()
    if not sample:
        raise click.UsageError("--scripts has no *.sh file that Bash can parse.")
    click.echo(f"{len(sample):,} scripts of {statistics.mean(map(len, sample)):,.0f} bytes\n")
    click.echo("| Work | patcher | Peak memory | Beside | Its time | Ratio |")
    click.echo("| --- | --: | --: | --- | --: | --: |")
    # As an installed wheel is, and the peers are.
    compileall.compile_dir(HERE.parent / "patcher", quiet=1)
    drawn = []
    with tempfile.TemporaryDirectory() as folder:
        for row in islice(rows(Path(folder), sample), limit):
            ours, peer = compare(row, Path(folder), runs)
            click.echo(
                f"| {row.work} | {ours.seconds:.2f} s | {ours.megabytes:.0f} MB | {row.peer.name} "
                f"| {peer.seconds:.2f} s | {ours.seconds / peer.seconds:.2f} |"
            )
            if row.peer.name == "ast-grep":
                drawn.append((row.work, ours.seconds, peer.seconds))
    if chart:
        chart.write_text(bars(drawn, ("patcher", "ast-grep")))


if __name__ == "__main__":
    main()

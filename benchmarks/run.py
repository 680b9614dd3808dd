"""Times patcher beside a peer, in one run. docs/performance.md gives the method."""

import compileall
import statistics
import tempfile
from collections.abc import Sequence
from pathlib import Path

import click
from chart import bars
from rows import Row, all_rows
from samples import public_samples, samples_at_hand
from timing import Timing, compare, slowest

_MEMORY_LIMIT_MB = 200


@click.command(help=__doc__)
@click.option(
    "--scripts",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Build the trees from the *.sh and *.py files in this folder.",
)
@click.option(
    "--repository",
    "repositories",
    multiple=True,
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A whole repository, for a row of its own. May be repeated.",
)
@click.option(
    "--numpy-tree",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Compare numpy-2 with ruff on the *.py files in this folder.",
)
@click.option("--runs", default=7, type=click.IntRange(1), help="Timed runs of each command.")
@click.option("--only", default="", help="Time only the rows whose work has this text.")
@click.option("--chart", type=click.Path(path_type=Path), help="Draw ast-grep's rows in this SVG.")
def main(
    scripts: Path | None,
    repositories: Sequence[Path],
    numpy_tree: Path | None,
    runs: int,
    only: str,
    chart: Path | None,
) -> None:
    samples = public_samples(scripts) if scripts else samples_at_hand()
    samples = samples._replace(repositories=repositories, numpy_tree=numpy_tree)
    if not samples.scripts:
        raise click.UsageError("--scripts has no *.sh file that Bash can parse.")
    mean_size = statistics.mean(map(len, samples.scripts))
    click.echo(f"{len(samples.scripts):,} scripts of {mean_size:,.0f} bytes\n")
    click.echo("| Work | patcher | Peak memory | Beside | Its time | Ratio | Limit |")
    click.echo("| --- | --: | --: | --- | --: | --: | --: |")
    # As an installed wheel is, and the peers are.
    compileall.compile_dir(Path(__file__).parent.parent / "patcher", quiet=1)

    drawn = []
    over_limit = []
    differences = []
    with tempfile.TemporaryDirectory() as folder:
        for row in all_rows(Path(folder), samples):
            if only not in row.work:
                continue
            if row.other_peers:
                row = row._replace(peer=slowest([row.peer, *row.other_peers], Path(folder)))
            ours, peer = compare(row.ours, row.peer, Path(folder), 1 if row.is_slow else runs)
            click.echo(_table_line(row, ours, peer))
            if row.peer.name == "ast-grep":
                drawn.append((row.work, ours.seconds, peer.seconds))
            if _is_over_limit(row, ours, peer):
                over_limit.append(row.work)
            if row.differences:
                differences.append(f"\n{row.work}: {row.differences()}")
    for text in differences:
        click.echo(text)
    if chart and drawn:
        chart.write_text(bars(drawn, ("patcher", "ast-grep")))
    if over_limit:
        raise click.ClickException(f"over the limit of time or memory: {'; '.join(over_limit)}")


def _table_line(row: Row, ours: Timing, peer: Timing) -> str:
    cells = [row.work, f"{ours.seconds:.2f} s", f"{ours.megabytes:.0f} MB"]
    cells += [row.peer.name, f"{peer.seconds:.2f} s", f"{ours.seconds / peer.seconds:.2f}"]
    cells.append(str(row.limit or ""))
    return f"| {' | '.join(cells)} |"


def _is_over_limit(row: Row, ours: Timing, peer: Timing) -> bool:
    if row.limit is None:
        return False
    return ours.seconds / peer.seconds > row.limit or ours.megabytes > _MEMORY_LIMIT_MB


if __name__ == "__main__":
    main()

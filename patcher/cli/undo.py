"""`patcher undo`."""

from __future__ import annotations

import sys
import time
from typing import TYPE_CHECKING

import click

from patcher.batch import files
from patcher.cli import output
from patcher.engine.findings import Finding
from patcher.errors import PatcherError

if TYPE_CHECKING:
    from pathlib import Path

    from patcher.batch.records import RecordedRun


def _described(run: RecordedRun) -> str:
    when = time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(run.time))
    paths = [entry.path for entry in run.entries]
    some = ", ".join(paths[:3])
    if len(paths) > 3:
        some += f" and {len(paths) - 3:,} more"
    return output.visible(f"{when}  {run.recipe}  {output.counted(len(paths), 'file')}: {some}")


@click.command(short_help="Take back the latest run made from this folder.")
@click.option("--list", "only_list", is_flag=True, help="List the runs that can be taken back.")
@click.option("--dry-run", is_flag=True, help="Say what would be restored, and write nothing.")
def undo(only_list: bool, dry_run: bool) -> None:
    """Take back the latest run that was made from this folder. Repeat it for the one before.

    A file that was edited since the run is left alone and named, with exit 1.
    """
    from patcher.batch import records
    from patcher.batch import undo as history

    with history.locked():
        ours = _records_here()
        if not ours:
            output.say("Nothing to undo: no run that is kept was made from this folder.")
        elif only_list:
            sys.exit(_list(ours))
        else:
            sys.exit(_take_back(records.load(ours[0]), dry_run=dry_run))


def _records_here() -> list[Path]:
    """One that does not tell its folder must not block this one, nor go unmentioned."""
    from patcher.batch import undo as history

    ours: list[Path] = []
    doubtful = []
    for record, is_sure in history.records_here():
        if is_sure:
            ours.append(record)
        elif not ours:
            doubtful.append(record)
    text = "this record of a run is too damaged to tell its folder, so it is not used. Remove it."
    for record in doubtful:
        output.finding(Finding(str(record), None, "warning" if ours else "error", text))
    if doubtful and not ours:
        sys.exit(2)
    return ours


def _list(ours: list[Path]) -> int:
    from patcher.batch import records

    code = 0
    for record in ours:
        try:
            output.show(_described(records.load(record)))
        except PatcherError as error:
            output.finding(Finding.of(error))
            code = 2
    return code


def _take_back(run: RecordedRun, *, dry_run: bool) -> int:
    from patcher.batch import undo as history

    restored: list[str] = []
    findings: list[Finding] = []
    for step in history.steps(run):
        try:
            if step.current is None:
                text = "this was edited or removed after that run, so it is left alone."
                if not dry_run:
                    text += f" Its old text is in {history.keep_copy(run, step)}"
                findings.append(Finding(step.path, None, "unresolved", text))
                continue
            if not dry_run:
                files.write(files.real_path(step.path), step.current, step.old)
            restored.append(step.path)
        except PatcherError as error:
            findings.append(Finding.of(error))
    has_failed = any(finding.level == "error" for finding in findings)
    if not dry_run and not has_failed:
        history.forget(run)

    verb = "would restore" if dry_run else "restored"
    for path in restored:
        output.show(f"{verb} {output.visible(path)}")
    for finding in findings:
        output.finding(finding)
    again = " Run `patcher undo` again for the rest." if has_failed else ""
    count = output.counted(len(restored), "file")
    output.say(f"undo: {verb} {count} from the run of {output.visible(run.recipe)}.{again}")
    if has_failed:
        return 2
    return 1 if findings else 0

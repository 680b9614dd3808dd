"""The command line. The only code that prints, prompts or exits."""

import sys
from collections.abc import Iterator, Mapping
from importlib import import_module
from typing import Any, cast

import click

from patcher import __version__
from patcher.batch import garbage
from patcher.cli import output, streams
from patcher.engine.findings import Finding
from patcher.errors import PatcherError

# As a shell reports a death by these signals.
INTERRUPTED, PIPE_CLOSED = 130, 141

# Each command's module and function. A run imports only its own, as start-up is most of its time.
_COMMANDS = {
    "apply": ("apply", "apply"),
    "diagnose": ("diagnose", "diagnose"),
    "inspect": ("inspect", "inspect"),
    "learn": ("learn", "learn"),
    "list": ("recipes", "list_recipes"),
    "scan": ("scan", "scan"),
    "show": ("recipes", "show"),
    "test": ("recipes", "test"),
    "undo": ("undo", "undo"),
}


class _Commands(Mapping[str, click.Command]):
    def __getitem__(self, name: str) -> click.Command:
        module, function = _COMMANDS[name]
        return cast(click.Command, getattr(import_module(f"patcher.cli.{module}"), function))

    def __iter__(self) -> Iterator[str]:
        return iter(_COMMANDS)

    def __len__(self) -> int:
        return len(_COMMANDS)


class _Group(click.Group):
    def main(self, *args: Any, **options: Any) -> Any:
        # Around all of click's work, as it prints help and usage errors itself.
        with streams.guarded():
            try:
                return super().main(*args, **options)
            except SystemExit as ending:
                if ending.code != INTERRUPTED:
                    _exit_if_output_was_lost()
                raise

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except PatcherError as error:
            output.finding(Finding.of(error))
            ctx.exit(2)
        except (KeyboardInterrupt, click.Abort):
            output.say("\nInterrupted. `patcher undo --list` shows whether anything was written.")
            ctx.exit(INTERRUPTED)
        except OSError as error:
            text = f"{error.strerror}. Check the current folder, and the free space."
            output.finding(Finding(error.filename or "", None, "error", text))
            ctx.exit(2)


def _exit_if_output_was_lost() -> None:
    """A stderr that is closed or full changes nothing: the exit code is then all that is left."""
    failure = streams.failure(sys.stdout)
    if failure and not streams.is_closed_pipe(sys.stdout):
        text = (
            f"cannot write to stdout: {failure.strerror}. Check where the output goes. "
            "`patcher undo --list` shows whether files were written."
        )
        output.finding(Finding("", None, "error", text))
        sys.exit(2)
    if failure or streams.is_closed_pipe(sys.stderr):
        sys.exit(PIPE_CLOSED)


@click.group(
    cls=_Group,
    commands=_Commands(),
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, prog_name="patcher", message="%(prog)s %(version)s")
def main() -> None:
    """Mend the scripts that compile AI models for edge boards.

    \b
    Examples:
      patcher diagnose board.log              which recipe cures this error?
      patcher scan .                          which migrations does this project need?
      patcher apply g520 compile.sh           mend a script, and print the diff
      patcher apply g520 --dry-run toolkit/   only print the diff, for a whole folder
      patcher learn --since HEAD > fix.toml   make a recipe of a fix that you made by hand
      patcher undo                            take the last run back
    """
    garbage.collect_rarely()

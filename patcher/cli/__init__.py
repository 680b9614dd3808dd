"""The command line. The only code that prints, prompts or exits."""

import os
import sys
from typing import Any

import click

from patcher import __version__
from patcher.batch import garbage
from patcher.cli import output
from patcher.cli.apply import apply
from patcher.cli.diagnose import diagnose
from patcher.cli.inspect import inspect
from patcher.cli.recipes import list_recipes, show, test
from patcher.cli.undo import undo
from patcher.engine.findings import Finding
from patcher.errors import PatcherError

# As a shell reports a death by these signals.
INTERRUPTED, PIPE_CLOSED = 130, 141


class _Group(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            try:
                return super().invoke(ctx)
            finally:
                sys.stdout.flush()
        except PatcherError as error:
            output.finding(Finding.of(error))
            ctx.exit(2)
        except (KeyboardInterrupt, click.Abort):
            output.say("\nInterrupted. `patcher undo --list` shows whether anything was written.")
            ctx.exit(INTERRUPTED)
        except OSError as error:
            # Python would otherwise fail again, as it flushes stdout on its way out.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            if isinstance(error, BrokenPipeError):
                ctx.exit(PIPE_CLOSED)
            text = f"{error.strerror}. Check the current folder, and where the output goes."
            output.finding(Finding(error.filename or "", None, "error", text))
            ctx.exit(2)


@click.group(
    cls=_Group,
    commands=[apply, diagnose, inspect, list_recipes, show, test, undo],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, prog_name="patcher", message="%(prog)s %(version)s")
def main() -> None:
    """Mend the scripts that compile AI models for edge boards.

    \b
    Examples:
      patcher diagnose board.log              which recipe cures this error?
      patcher apply g520 compile.sh           mend a script, and print the diff
      patcher apply g520 --dry-run toolkit/   only print the diff, for a whole folder
      patcher undo                            take the last run back
    """
    garbage.collect_rarely()

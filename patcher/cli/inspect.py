"""`patcher inspect`."""

import click

from patcher.batch import files
from patcher.cli import output
from patcher.cli.arguments import ANY_PATH
from patcher.engine.workspace import Workspace
from patcher.errors import PatcherError
from patcher.languages.context import Context
from patcher.languages.front_ends import analyse
from patcher.recipe.catalogue import described_tools
from patcher.rules.tools import KnownTool
from patcher.text.source import Source


@click.command(short_help="Draw each command's arguments, and where their values are written.")
@click.argument("path", metavar="FILE", type=ANY_PATH)
def inspect(path: str) -> None:
    """Draw each command's argument tree: every word's possible values, and where each was written.

    It shows why a rule did or did not apply. A part that cannot be known is drawn as <?>.
    """
    from patcher.cli.drawing import drawings

    workspace = Workspace(files.read)

    def load(path: str) -> Source | None:
        document = workspace.sourced(path)
        return document.source if document else None

    script = workspace.script(path)
    if script.language == "text":
        raise PatcherError("this is not a shell or Python script by its name or #! line.", path)
    holders = KnownTool(list(described_tools().values())).holders
    tree = analyse(script.source, script.language, Context(load, holders=holders))
    drawn = drawings(tree)
    for drawing in drawn:
        output.show(drawing)
    if not drawn:
        output.say(f"{output.visible(script.source.path)}: no commands.")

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
from patcher.text.file_kinds import CONFIG_EXTENSIONS, extension
from patcher.text.source import Source


@click.command(short_help="Draw each command's arguments, and where their values are written.")
@click.argument("path", metavar="FILE", type=ANY_PATH)
def inspect(path: str) -> None:
    """Draw each command's argument tree: every word's possible values, and where each was written.

    It shows why a rule did or did not apply. A part that cannot be known is drawn as <?>. Of a
    config file, it draws the keys.
    """
    from patcher.cli.drawing import drawings

    workspace = Workspace(files.read)

    def load(path: str) -> Source | None:
        document = workspace.sourced(path)
        return document.source if document else None

    script = workspace.script(path)
    if script.language == "text" and not _config_formats(path):
        text = "by its name and #! line, this has neither code nor keys that patcher reads."
        raise PatcherError(text, path)
    holders = KnownTool(list(described_tools().values())).holders
    tree = analyse(
        script.source,
        script.language,
        Context(load, holders=holders, config_formats=_config_formats),
    )
    if tree.regions and script.language == "yaml":  # a CI file is about its commands
        tree.configs = [config for config in tree.configs if config.writer]
    drawn = drawings(tree)
    for drawing in drawn:
        output.show(drawing)
    if not drawn:
        output.say(f"{output.visible(script.source.path)}: no commands.")


def _config_formats(path: str) -> list[str]:
    return [CONFIG_EXTENSIONS[extension(path)]] if extension(path) in CONFIG_EXTENSIONS else []

"""`patcher inspect`."""

import os
from collections.abc import Callable

import click

from patcher import limits
from patcher.batch import files
from patcher.cli import output
from patcher.cli.arguments import ANY_PATH
from patcher.engine.workspace import Workspace
from patcher.errors import PatcherError
from patcher.languages.context import Context
from patcher.languages.front_ends import analyse
from patcher.languages.project.project import Project
from patcher.recipe.catalogue import described_tools
from patcher.rules.tools import KnownTool
from patcher.text.file_kinds import CONFIG_EXTENSIONS, extension
from patcher.text.notebooks import searchable_bytes
from patcher.text.source import Source


class _Everything:
    """With no recipe, any file and any statement may matter."""

    libraries = ()

    def search(self, data: bytes) -> int:
        return 1

    def takes_values(self, data: bytes) -> bool:
        return True

    def spells_a_target(self, data: bytes) -> bool:
        return True

    def spells_a_flag(self, data: bytes) -> bool:
        return True

    def waits_for_a_flag(self, data: bytes) -> bool:
        return False

    def is_enough(self, found: int) -> bool:
        return True

    def concerns_in(self, text: str) -> Callable[[str], bool]:
        return lambda code: True


@click.command(short_help="Draw each command's arguments, and where their values are written.")
@click.argument("path", metavar="FILE", type=ANY_PATH)
def inspect(path: str) -> None:
    """Draw each command's argument tree: every word's possible values, and where each was written.

    It shows why a rule did or did not apply. A part that cannot be known is drawn as <?>. A
    command in another file is drawn if it gets a value from this one. Of a config file, it draws
    the keys.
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
    project = Project(files.read, files.list_folder, _Everything(), limits.INSPECTED_STATEMENTS)
    leads = project.leads(script.source.path, searchable_bytes(path, script.data))
    if leads and script.language == "python" and project.is_too_large(os.path.abspath(path)):
        output.say("With its imports, this program is too large to follow into other files.")
        leads = []
    context = Context(load, holders=holders, config_formats=_config_formats)
    context = context._replace(is_named=script.source.path.__eq__, project=project, leads=leads)
    tree = analyse(script.source, script.language, context)
    if tree.regions and script.language == "yaml":  # a CI file is about its commands
        tree.configs = [config for config in tree.configs if config.writer]
    drawn = drawings(tree)
    for drawing in drawn:
        output.show(drawing)
    if not drawn:
        output.say(f"{output.visible(script.source.path)}: no commands.")


def _config_formats(path: str) -> list[str]:
    return [CONFIG_EXTENSIONS[extension(path)]] if extension(path) in CONFIG_EXTENSIONS else []

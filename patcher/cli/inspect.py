"""`patcher inspect`."""

import click

from patcher.batch import files
from patcher.cli import output
from patcher.cli.arguments import ANY_PATH
from patcher.cli.drawing import drawings
from patcher.engine.whole_tree import WholeAnalysis, config_formats
from patcher.engine.workspace import Workspace
from patcher.errors import PatcherError


@click.command(short_help="Draw each command's arguments, and where their values are written.")
@click.argument("path", metavar="FILE", type=ANY_PATH)
def inspect(path: str) -> None:
    """Draw each command's argument tree: every word's possible values, and where each was written.

    It shows why a rule did or did not apply. A part that cannot be known is drawn as <?>. A
    command in another file is drawn if it gets a value from this one. Of a config file, it draws
    the keys.
    """
    script = Workspace(files.read).script(path)
    if script.language == "text" and not config_formats(path):
        text = "by its name and #! line, this has neither code nor keys that patcher reads."
        raise PatcherError(text, path)
    analysis = WholeAnalysis(script, files.read)
    if not analysis.enter_other_files(files.list_folder):
        output.say("With its imports, this program is too large to follow into other files.")
    tree = analysis.tree()
    if tree.regions and script.language == "yaml":  # a CI file is about its commands
        tree.configs = [config for config in tree.configs if config.writer]
    drawn = drawings(tree)
    for drawing in drawn:
        output.show(drawing)
    if not drawn:
        output.say(f"{output.visible(script.source.path)}: no commands.")

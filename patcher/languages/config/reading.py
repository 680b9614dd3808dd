"""From a config's text to the tree. A format's parser is imported only when a text needs it."""

from importlib import import_module

from patcher.errors import PatcherError
from patcher.languages.config.entries import ConfigReading
from patcher.languages.config.nodes import Group
from patcher.text.source import Source, Span
from patcher.tree.entries import Config
from patcher.tree.guards import Guards


def configs_in(
    text: Source, file: str, format_name: str, guards: Guards = (), writer: Span | None = None
) -> list[Config] | PatcherError:
    """One for each document in the text, whose lines end in LF."""
    module = import_module(f"patcher.languages.config.{format_name}_format")
    try:
        roots = module.read(text)
    except PatcherError as error:
        return error
    reading = ConfigReading(module.NOTATION, has_exemptions="patcher:" in text.text)
    configs = []
    for root in roots:
        if isinstance(root, Group):
            configs.append(Config(reading.section(root), file, format_name, guards, writer))
    return configs

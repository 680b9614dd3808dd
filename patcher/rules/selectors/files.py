"""`files`: whole files, by their names, as plain text."""

from collections.abc import Iterator, Mapping
from typing import Any

from patcher.languages.rough.text import RoughText
from patcher.rules.needed_text import NeededText
from patcher.rules.selectors.base import FILES, IsNamed, Selector, SelectorSetting
from patcher.rules.targets import FileTarget, Target
from patcher.text.file_kinds import matches_glob
from patcher.text.source import Span
from patcher.tree.nodes import Tree


class FilesSelector(Selector):
    keys = {"files": FILES}
    chosen_by = ("files",)
    target_kind = FileTarget

    def __init__(self, written: Mapping[str, Any], setting: SelectorSetting) -> None:
        self.file_globs = written["files"]
        self.names = ()

    def select(self, tree: Tree, is_named: IsNamed) -> Iterator[Target]:
        for source in tree.sources:
            if matches_glob(source.path, self.file_globs) and is_named(source.path):
                yield FileTarget("this file", Span(source, 0, 0), (), tree)

    def needed_text(self) -> NeededText:
        """None: its files are found by `file_globs`, and the empty clause always holds."""
        return NeededText(for_a_fault=[], for_a_target=[[]], in_a_statement=[])

    def sight(self, rough: RoughText) -> Iterator[Target]:
        return iter(())

    def shown(self) -> list[str]:
        return list(self.file_globs)

"""`key`: a key of a config file, of a here-document that becomes one, or of a Python dict."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

from patcher.languages.rough.text import RoughText, no_edit
from patcher.recipe.keys import Invalid, Key, Strings, Trail
from patcher.rules.key_paths import KeySearch, Reached, TooManyEntries
from patcher.rules.needed_text import NeededText, OneOf, fixed_part, needle
from patcher.rules.selectors.base import FILES, SEPARATOR, IsNamed, Selector, SelectorSetting
from patcher.rules.targets import KeyTarget, Rival, Target, TargetValue
from patcher.text.file_kinds import CONFIG_EXTENSIONS, ConfigFormat, extension, matches_glob
from patcher.tree.entries import Config, Section
from patcher.tree.nodes import ApiUse, Keyword, Tree, keyword_spellings
from patcher.tree.values import EMPTY, Concat

_USUAL_SEPARATORS = (",", ";")
_SHARED_VARIABLE = "a variable gives the same value to a key that the rule is not about"
_SHARED = Rival("an alias gives the same text to a key that the rule is not about")


class KeySelector(Selector):
    keys = {
        "key": Key(str, "A dotted path of keys from the root; * is any one key or list item", ""),
        "files": FILES,
        "format": Key(ConfigFormat | None, "Where the extension does not say", None, needs="key"),
        "separator": SEPARATOR,
    }
    chosen_by = ("key",)
    target_kind = KeyTarget

    def __init__(self, written: Mapping[str, Any], setting: SelectorSetting) -> None:
        self._path: str = written["key"]
        self._steps = self._path.split(".")
        self._files: Strings = written["files"]
        self._format: str | None = written["format"]
        self._separators: Strings = written["separator"]
        self._adds = setting.action.adds
        self._needs_a_name = self._adds or bool(setting.action.new_names)
        self._edits_value = self._adds or setting.action.reads_value
        self.names = _fixed(self._steps)
        self.config_globs = self._files or [
            f"*{suffix}"
            for suffix, name in CONFIG_EXTENSIONS.items()
            if self._format in (None, name)
        ]
        self._written_steps = _fixed(self._steps[:-1] if self._adds else self._steps)
        if not self._written_steps:
            self.file_globs = self.config_globs

    def check(self, trail: Trail) -> None:
        if not all(self._steps):
            raise Invalid((*trail, "key"), "a step of the path is empty.")
        if self._needs_a_name and fixed_part(self._steps[-1]) != self._steps[-1]:
            problem = "`add` and `rename` need a name as the last step, not a glob."
            raise Invalid((*trail, "key"), problem)
        for glob in self._files:
            names_its_kind = glob.endswith(("*", ".py", ".ipynb")) or _has_a_config_suffix(glob)
            if not self._format and not names_its_kind:
                problem = f"the extension of {glob!r} does not say its format. Add `format`."
                raise Invalid((*trail, "files"), problem)

    def config_format(self, path: str) -> str | None:
        if not matches_glob(path, self.config_globs):
            return None
        return self._format or CONFIG_EXTENSIONS.get(extension(path))

    def select(self, tree: Tree, is_named: IsNamed) -> Iterator[Target]:
        takes_dicts = self._takes_dicts(tree)
        for config in tree.configs:
            is_wanted = self.config_format(config.file) == config.format
            if is_wanted if config.file else takes_dicts:
                try:
                    yield from self._targets(tree, config)
                except TooManyEntries:
                    tree.gaps.append((config.root.span, "its merge keys repeat too many entries"))

    def _takes_dicts(self, tree: Tree) -> bool:
        """Any dict has a root, so a key is not added to one. With `files`, one must be named."""
        if self._adds and len(self._steps) == 1:
            return False
        if not self._files or matches_glob(tree.sources[0].path, self._files):
            return True
        return any(
            matches_glob(text, self._files) for text in {each.text for each in tree.literals}
        )

    def _targets(self, tree: Tree, config: Config) -> Iterator[Target]:
        search = KeySearch(self._steps, config)
        places = search.parents() if self._adds else search.entries()
        by_variable: Rival | None = None
        shared_sections: set[Section] = set()
        if places and (config.writer or not config.file):  # a script may use one value twice
            values, shared_sections = search.elsewhere()
            by_variable = Rival(_SHARED_VARIABLE, Concat(tuple(values)))
        for place in places:
            target = self._to_add(tree, place) if self._adds else self._present(tree, place)
            if not target:
                continue
            target.writer = config.writer
            target.rival = by_variable
            if place.section in shared_sections and not config.file:
                target.rival = Rival(_SHARED_VARIABLE)
            if config.file in tree.appended_to:
                target.use = replace(target.use, hidden=(EMPTY,))
            entry = place.entry or place.by
            if entry and search.is_read_elsewhere(entry.other_ways(to_its_value=self._edits_value)):
                target.rival = _SHARED
            yield target

    def _present(self, tree: Tree, place: Reached) -> KeyTarget:
        entry = place.entry
        assert entry
        value = self._value_of(entry, is_list=entry.is_list)
        guards = place.guards + entry.guards
        use = _use_of(place.section)
        return KeyTarget(self._path, entry.span, guards, tree, value, use=use, keyword=entry)

    def _to_add(self, tree: Tree, place: Reached) -> KeyTarget | None:
        section, name = place.section, self._steps[-1]
        if section.is_partial:
            return None
        use = _use_of(section)
        entry = use.keywords.get(name)
        for other, each in use.keywords.items() if section.ignores_case else ():
            if other.lower() == name.lower():
                entry = each
        return KeyTarget(
            name, section.span, place.guards + section.guards, tree, use=use, keyword=entry
        )

    def _value_of(self, entry: Keyword, *, is_list: bool) -> TargetValue:
        separators = () if is_list else self._separators or _USUAL_SEPARATORS
        return TargetValue(*keyword_spellings(entry), separators)

    def needed_text(self) -> NeededText:
        steps = [_text_of(step) for step in self._written_steps]
        files = frozenset(needle(fixed_part(glob), any_case=True) for glob in self.config_globs)
        if steps:  # a key that seems to be missing may be appended to the file later
            return NeededText([steps], [steps], [*steps, files] if self._adds else steps)
        # Its files are found by `file_globs`. A script that writes one has to name it.
        return NeededText(for_a_fault=[[files]], for_a_target=[[]], in_a_statement=[files])

    def sight(self, rough: RoughText) -> Iterator[Target]:
        from patcher.languages.rough.keys import keys, keys_that_are_set

        *parents, name = self._steps
        is_its_file = matches_glob(rough.source.path, self.config_globs)
        names_a_file = any(fixed_part(glob) in rough.text for glob in self.config_globs)
        # One word before a colon is in too many texts to be told by itself.
        is_telling = bool(_fixed(parents)) and not self._files
        if (
            self._adds
            or fixed_part(name) != name
            or not (is_its_file or names_a_file or is_telling)
        ):
            return
        tree = Tree(rough.source)
        sighted = list(keys(rough, _fixed(parents), name))
        if rough.is_python and parents:
            sighted += keys_that_are_set(rough, _fixed(parents), name)
        for key in sighted:
            use = ApiUse(key.span, (), (), add=no_edit)
            value = self._value_of(key, is_list=key.is_list)
            yield KeyTarget(self._path, key.span, (), tree, value, use=use, keyword=key)

    def shown(self) -> list[str]:
        where = f" in {', '.join(self._files)}" if self._files else ""
        return [f"the key {self._path}{where}"]


@lru_cache(maxsize=1)  # a glob may match each of a section's entries
def _use_of(section: Section) -> ApiUse:
    siblings: dict[str, Keyword] = {entry.name: entry for entry in section.entries()}
    return ApiUse(section.span, (), section.guards, siblings, section.hidden, section.add)


def _has_a_config_suffix(glob: str) -> bool:
    return any(matches_glob(known, [extension(glob)]) for known in CONFIG_EXTENSIONS)


def _fixed(steps: Sequence[str]) -> list[str]:
    """The text that those steps have which are neither a * nor a position in a list."""
    return [part for part in map(fixed_part, steps) if part and not part.isdecimal()]


def _text_of(step: str) -> OneOf:
    """An INI file may spell it in any letter case."""
    return frozenset([needle(step, any_case=True)])

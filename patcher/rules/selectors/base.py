"""What every selector states: its keys, what it selects, what text it needs, and what is faulty."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, Sequence
from typing import Any, ClassVar, NamedTuple

from patcher.languages.rough.text import RoughText
from patcher.recipe.keys import Key, Strings, Trail
from patcher.rules.actions.base import Action
from patcher.rules.conditions import Conditions
from patcher.rules.fault_patterns import FlagFault
from patcher.rules.needed_text import Clause, NeededText
from patcher.rules.targets import Target
from patcher.rules.tools import KnownTool, Toolbox
from patcher.tree.nodes import Tree

SEPARATOR = Key(Strings, "What parts the items of the list", ())
FILES = Key(Strings, "Globs of files: those that have the `key`, or else plain text", ())

IsNamed = Callable[[str], bool]  # whether the run may write the file at this path


def any_file(path: str) -> bool:
    return True


class SelectorSetting(NamedTuple):
    """The rest of the rule."""

    tools: Toolbox
    conditions: Conditions
    action: Action
    release_names: Sequence[str] = ()  # which scripts also use as short names of its module

    @property
    def reads_value(self) -> bool:
        return self.action.reads_value or self.conditions.read_value


class Selector(ABC):
    keys: ClassVar[dict[str, Key]]
    chosen_by: ClassVar[Strings]  # a rule that gives these, and no other selector's, has this one
    target_kind: ClassVar[type[Target]]

    # The names by which it finds things. An edit that writes or removes one may change its targets.
    names: Sequence[str]
    tool: KnownTool | None = None  # whose calls must be seen whole
    commands: Sequence[str] = ()  # as the rule names that tool, with any subcommand
    flags: Sequence[str] = ()  # of that tool
    keywords: Sequence[str] = ()  # of API calls, whose values must be followed through loops
    file_globs: Sequence[str] = ()  # files that a folder run must open, though they are no scripts
    config_globs: Sequence[str] = ()  # files whose keys it reads, if they have its text
    python_names: Sequence[str] = ()  # that must be valid as Python code
    is_on_python_names = False  # all the text that it needs is then in the file that it is used in
    follows_values = True  # so where values were not followed to the end, it may have missed one
    dotted_names: Sequence[str] = ()  # of a library. Each statement that may use one is walked.
    asks_only_names = False  # those, and no value
    has_patterns = False  # it asks for the values of any expression
    names_of_types: Collection[str] = ()  # by which it knows the objects that it is about
    # Rules of one family have the same targets, and differ only in which values are faulty.
    family: Hashable = None

    @abstractmethod
    def __init__(self, written: Mapping[str, Any], setting: SelectorSetting) -> None:
        """`written` has every key of a rule, checked, with its default if it was not given."""

    def check(self, trail: Trail) -> None:
        """Raises Invalid if its keys make no sense together, or with the action."""
        return

    @classmethod
    def title(cls) -> str:
        return " and ".join(cls.chosen_by)

    @abstractmethod
    def select(self, tree: Tree, is_named: IsNamed) -> Iterator[Target]:
        """All of its targets, also those in exempt code and in other chips' arms."""

    @abstractmethod
    def needed_text(self) -> NeededText:
        """What a folder run searches for, and where an analysis starts."""

    def text_of_a_call(self) -> Sequence[Clause]:
        """A file with a call that the rule is about meets one of these, wherever the fault is."""
        return [[self.tool.needed_text]] if self.tool else []

    @abstractmethod
    def sight(self, rough: RoughText) -> Iterator[Target]:
        """Its targets in text that no analysis has followed. The ledger reports the faulty ones.

        It imports its reader itself, since every run loads all selectors, and few need each reader.
        """

    def doubtful(self, tree: Tree) -> Iterator[Target]:
        """What may be its targets. The ledger reports them, unless another rule has seen to it."""
        return iter(())

    def config_format(self, path: str) -> str | None:
        """The format in which it reads the keys of a file."""
        return None

    def fault(self) -> FlagFault | None:
        """For a rule on a flag: how the ledger knows it on a command that is not the tool's."""
        return None

    def shown_details(self) -> list[str]:
        """Further lines for `patcher show`."""
        return []

    @abstractmethod
    def shown(self) -> list[str]:
        """What it looks for, as a user would name it."""

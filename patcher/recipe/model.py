"""The keys of a recipe, short of those of its rules.

The classes have no comparison and no repr, and are not frozen, as that would slow every start.
"""

import re
from dataclasses import dataclass
from typing import Any, Literal

from patcher.recipe.keys import Strings, key

Evidence = Literal["confirmed", "vendor", "derived"]
EVIDENCE = {
    "confirmed": "someone with the hardware reported that it worked",
    "vendor": "the vendor's staff, docs or source say so",
    "derived": "inferred from other facts",
}
ONLY_FOR = "Only if each of these parameters has one of its listed values"
NOT_FOR = "Not if any of these parameters has one of its listed values"
RuleTable = dict[str, Any]
ParamValue = str | int | Strings


@dataclass(eq=False, repr=False)
class Flag:
    spellings: Strings = key("Other names of the flag", ())
    takes_value: bool | None = key("Whether a value follows the flag", None)
    separator: Strings = key("What parts the items of its list; the first is the usual one", ())
    words: int | Literal["many"] | None = key("How many words its value has", None)


@dataclass(eq=False, repr=False)
class Tool:
    programs: Strings = key("Base names of the program, or modules for `python -m`; globs", ())
    variables: Strings = key("Variables that conventionally hold the program", ())
    general_purpose: bool = key("It does much else, so only calls with a rule's flag count", False)
    compiled: bool = key("Python does not run it, so `python -m NAME` is another program", False)
    flag_variables: dict[str, str] = key("Variables that hold its flags, with what parts them", {})
    name_suffixes: Strings = key("Endings that the name in any `-D NAME` may have", ())
    argument_end: str = key("Rules see a positional word only up to this text", "")
    needs_argument: bool = key("It fails without a positional word, so the last one stays", False)
    flags: dict[str, Flag] = key("What is known of each flag", {})


@dataclass(eq=False, repr=False)
class Condition:
    flag: str = key("The call has this flag; `value` and `item` are then about it", "")
    keyword: str = key("The same, for a keyword of a Python call", "")
    flag_other_than: Strings = key("The call has, or may have, a flag that is none of these", ())
    keyword_other_than: Strings = key("The same, for the keywords of a Python call", ())
    word: Strings = key("A word after the program and subcommand matches one of these globs", ())
    first_word: Strings = key("The first such word matches one of these globs", ())
    path: Strings = key("The program, as it is written, matches one of these globs", ())
    assigned: bool = key("The attribute is assigned, and not read", False)
    value: Strings = key("The whole value matches one of these globs", ())
    item: Strings = key("The list has an item that matches one of these globs", ())
    chip: bool = key("The value is one of the recipe's chip labels", False)
    written: bool = key("A value that is not known does not match, and draws no warning", False)
    passed_to: str = key("The variable is the whole value of this 'COMMAND FLAG'", "")
    contains: str = key("The file matches this regular expression", "", is_regex=True)


@dataclass(eq=False, repr=False)
class Param:
    help: str = key("What the parameter means")
    default: str | int | None = key("Without a default, --set is required", None)
    optional: bool = key("Without --set, the rules and notes that use it are off", False)
    values: Strings | dict[str, dict[str, ParamValue]] = key(
        "The valid values. In a table, each brings further values, used as {name}", ()
    )
    aliases: dict[str, str] = key("Other names for some of the values", {})
    range: tuple[int, ...] = key("It is a whole number: the lowest and the highest", ())
    pattern: str = key(
        "A regular expression for the value. Its named groups are brought", "", is_regex=True
    )

    @property
    def is_required(self) -> bool:
        return self.default is None and not self.optional


@dataclass(eq=False, repr=False)
class Chips:
    labels: Strings = key("The names of this board and its chip, in any letter case; globs", ())
    pattern: str = key("A regular expression that all chips' labels match", "", is_regex=True)
    several_boards: bool = key("The labels are those of a family, so --port has no board", False)


@dataclass(eq=False, repr=False)
class Migration:
    needed_by: str = key("The release that needs the recipe, in a few words")
    packages: dict[str, str] = key("Globs of packages, each with its releases that need the recipe")
    needs_versions: bool = key("It adds to code that may be healthy", False)
    outside_pip: bool = key("Its tool is mostly installed without pip, so scan says that", False)


@dataclass(eq=False, repr=False)
class Note:
    text: str = key("What to do next")
    only_for: dict[str, Strings] = key(ONLY_FOR, {})
    not_for: dict[str, Strings] = key(NOT_FOR, {})
    rules: Strings = key("Only if a rule with one of these ids has changed something", ())
    contains: str = key("Only if a changed file matches this regular expression", "", is_regex=True)


@dataclass(eq=False, repr=False)
class Example:
    before: str = key("A file's text")
    after: str | None = key("The text after the recipe; without it, nothing may change", None)
    file: str = key("The file's name, which decides its language", "example.sh")
    set: dict[str, str | int] = key("Parameters, as for --set", {})
    says: str = key("Text that one of the messages must contain", "")


@dataclass(eq=False, repr=False)
class Reference:
    title: str = key("What the source is, and what it shows")
    url: str = key("Where it is", "")
    evidence: Evidence | None = key("How well it shows that, for this recipe", None)


@dataclass(eq=False, repr=False)
class Signature:
    line: str = key("A line as the log has it, for the catalogue")
    cause: str = key("What the line means")
    pattern: str = key(
        "A regular expression; default: the line. Groups set parameters", "", is_regex=True
    )
    strength: Literal["specific", "general", "hint", "red-herring"] = key(
        "How much the line proves", "specific"
    )

    @property
    def regex(self) -> str:
        return self.pattern or re.escape(self.line)


@dataclass(eq=False, repr=False)
class RecipeFile:
    summary: str = key("One line that says what the recipe is for")
    evidence: Evidence | None = key("How well the fix is known", None)
    include: Strings = key("Built-in names, or paths beside this file", ())
    notes: tuple[str | Note, ...] = key("What to do next, shown when something changes", ())
    release: dict[str, str] | Strings = key(
        "For a migration: the tool's names, as tests of its version use, each with its number", ()
    )
    migration: Migration | None = key("When `patcher scan` runs the recipe", None)
    params: dict[str, Param] = key("Values that --set can give, used as {name}", {})
    fixed: dict[str, ParamValue] = key("Values for parameters of included recipes", {})
    ids: dict[str, str] = key("The ids that included rules have here, by their own", {})
    chips: Chips | None = key("How the board is known in a branch between chips", None)
    tools: dict[str, Tool] = key("Descriptions of tools, by the name that rules use", {})
    rule: tuple[RuleTable, ...] = key("The rules, in the order in which they apply", ())
    example: tuple[Example, ...] = key("Examples, which `patcher test` runs", ())
    source: tuple[Reference, ...] = key("Where the fix comes from", ())
    signature: tuple[Signature, ...] = key("Log lines that `patcher diagnose` looks for", ())

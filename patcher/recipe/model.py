"""The keys of a recipe. Validation and the JSON Schema are both derived from these classes.

They have no comparison and no repr, as making those would slow every start.
"""

from dataclasses import MISSING, dataclass, field
from typing import Any, Literal

from patcher.recipe.constants import Constant

Evidence = Literal["confirmed", "vendor", "derived"]
EVIDENCE = {
    "confirmed": "someone with the hardware reported that it worked",
    "vendor": "the vendor's staff, docs or source say so",
    "derived": "inferred from other facts",
}
Strings = tuple[str, ...]


def key(help: str, default: Any = MISSING, **kind: Any) -> Any:
    """A field that is a TOML key. Without a default it is required."""
    if default == {}:
        return field(default_factory=dict, metadata={"help": help, **kind})
    return field(default=default, metadata={"help": help, **kind})


@dataclass(frozen=True, eq=False, repr=False)
class Flag:
    spellings: Strings = key("Other names of the flag", ())
    takes_value: bool | None = key("Whether a value follows the flag", None)
    separator: Strings = key("What parts the items of its list; the first is the usual one", ())
    words: int | Literal["many"] | None = key("How many words its value has", None)


@dataclass(frozen=True, eq=False, repr=False)
class Tool:
    programs: Strings = key("Base names of the program, or modules for `python -m`; globs", ())
    variables: Strings = key("Variables that conventionally hold the program", ())
    general_purpose: bool = key("It does much else, so only calls with a rule's flag count", False)
    flags: dict[str, Flag] = key("What is known of each flag", {})


@dataclass(frozen=True, eq=False, repr=False)
class Condition:
    flag: str = key("The call has this flag; `value` and `item` are then about it", "")
    value: Strings = key("The whole value matches one of these globs", ())
    item: Strings = key("The list has an item that matches one of these globs", ())
    chip: bool = key("The value is one of the recipe's chip labels", False)
    passed_to: str = key("The variable is the whole value of this 'COMMAND FLAG'", "")
    contains: str = key("The file matches this regular expression", "", regex=True)


@dataclass(frozen=True, eq=False, repr=False)
class Rule:
    id: str = key("A short name. A rule replaces an included one of the same id")
    why: str = key("The reason, shown once when the rule changes something")

    command: Strings = key("The program, by base name, then any subcommand", ())
    subcommand: Strings = key("The first word after the program is one of these", ())
    flag: Strings = key("The flag: '--name', 'name' for name=value, or '-D NAME'", ())
    variable: Strings = key("A variable that the script assigns", ())
    call: Strings = key("A Python callable, like 'pkg.Class().method'", ())
    keyword: str = key("A keyword argument of that call", "")
    attribute: Strings = key("A Python attribute that is assigned, like 'pkg.Class().name'", ())
    module: Strings = key("A Python module, in imports and attribute chains", ())
    files: Strings = key("Globs of files that are treated as plain text", ())

    when: tuple[Condition, ...] = key("Only where one of these conditions holds", ())
    unless: tuple[Condition, ...] = key("Not where one of these conditions holds", ())
    takes_value: bool | None = key("Whether a value follows the flag", None)
    separator: Strings = key("What parts the items of the list", ())
    words: int | Literal["many"] | None = key("How many words the flag's value has", None)

    set: Constant | None = key("The value becomes this, where it is present", None, action=True)
    map: dict[str, Constant] = key("A value that matches a glob is replaced", {}, action=True)
    replace_item: dict[str, str] = key("Items that match a glob are replaced", {}, action=True)
    add_item: str = key("The list gets this item", "", action=True)
    remove_item: Strings = key("Items that match these globs leave the list", (), action=True)
    rename: str = key("The new name; '--new=prefix' also starts the value", "", action=True)
    replace: dict[str, str] = key("Flag and value become other words, by value", {}, action=True)
    remove: bool = key("The flag or keyword goes", False, action=True)
    add: Constant | None = key("Add it if missing; true for a bare flag", None, action=True)
    before: str = key("Shell lines that must run before the command", "", action=True)
    shell: str = key("The shell that the `before` lines need", "")
    ensure_line: str = key("The file has this line", "", action=True)
    end_with_empty_line: bool = key("The file ends with an empty line", False, action=True)
    move_to: str = key("The module's new name", "", action=True)
    to_method: str = key("The assignment becomes a call of this method", "", action=True)
    arguments: Strings = key("Dotted names that the method gets before the value", ())
    warn: str = key("Change nothing, and warn with this text", "", action=True)
    unresolved: str = key("Change nothing, and report this as work that remains", "", action=True)

    # Filled in on loading.
    action: str = ""
    tool: Tool = field(default_factory=Tool)
    release: Strings = ()
    params: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True, eq=False, repr=False)
class Param:
    help: str = key("What the parameter means")
    default: str | int | None = key("Without a default, --set is required", None)
    values: Strings = key("The valid values, if they can be listed", ())


@dataclass(frozen=True, eq=False, repr=False)
class Chips:
    labels: Strings = key("The names of this board and its chip, in any letter case; globs", ())
    pattern: str = key("A regular expression that all chips' labels match", "", regex=True)


@dataclass(frozen=True, eq=False, repr=False)
class Example:
    before: str = key("A file's text")
    after: str | None = key("The text after the recipe; without it, nothing may change", None)
    file: str = key("The file's name, which decides its language", "example.sh")
    set: dict[str, str | int] = key("Parameters, as for --set", {})
    says: str = key("Text that one of the messages must contain", "")


@dataclass(frozen=True, eq=False, repr=False)
class Reference:
    title: str = key("What the source is, and what it shows")
    url: str = key("Where it is", "")
    evidence: Evidence | None = key("How well it shows that, for this recipe", None)


@dataclass(frozen=True, eq=False, repr=False)
class Signature:
    line: str = key("A line as the log has it, for the catalogue")
    cause: str = key("What the line means")
    pattern: str = key(
        "A regular expression; default: the line. Groups set parameters", "", regex=True
    )
    strength: Literal["specific", "general", "hint", "red-herring"] = key(
        "How much the line proves", "specific"
    )


@dataclass(frozen=True, eq=False, repr=False)
class RecipeFile:
    summary: str = key("One line that says what the recipe is for")
    evidence: Evidence | None = key("How well the fix is known", None)
    include: Strings = key("Built-in names, or paths beside this file", ())
    notes: Strings = key("What to do next, shown when something changes", ())
    release: Strings = key("For a migration: the tool's names, as tests of its version use", ())
    params: dict[str, Param] = key("Values that --set can give, used as {name}", {})
    fixed: dict[str, str | int] = key("Values for parameters of included recipes", {})
    chips: Chips | None = key("How the board is known in a branch between chips", None)
    tools: dict[str, Tool] = key("Descriptions of tools, by the name that rules use", {})
    rule: tuple[Rule, ...] = key("The rules, in the order in which they apply", ())
    example: tuple[Example, ...] = key("Examples, which `patcher test` runs", ())
    source: tuple[Reference, ...] = key("Where the fix comes from", ())
    signature: tuple[Signature, ...] = key("Log lines that `patcher diagnose` looks for", ())


@dataclass(frozen=True, eq=False, repr=False)
class Recipe:
    """A recipe with its includes and parameters resolved."""

    name: str
    rules: tuple[Rule, ...]
    params: dict[str, Param]
    notes: Strings
    chips: Chips
    tools: dict[str, Tool]

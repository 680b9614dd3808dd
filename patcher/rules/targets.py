"""Targets: the places in a tree that a rule selects."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase

from patcher import limits
from patcher.recipe.model import Flag, Rule, Tool
from patcher.rules.flags import Argument, after_subcommand, describe, find_flag, is_tool
from patcher.text.source import Span
from patcher.tree.cursor import Cursor, spell
from patcher.tree.guards import Guards
from patcher.tree.nodes import ApiUse, Call, Keyword, ModuleUse, Tree, is_within
from patcher.tree.values import Literal, Origin, Pieces, Unknown, Value, options_of, unknowns

_IGNORES_VALUE = ("remove", "rename", "add", "warn", "unresolved")


@dataclass(eq=False)
class Target:
    label: str  # how messages name it
    span: Span
    guards: Guards
    tree: Tree | None = None
    spellings: list[Pieces] = field(default_factory=list)
    complete: bool = True
    separators: Sequence[str] = (",",)
    call: Call | None = None
    arguments: Cursor | None = None  # of the tool, after any subcommand
    flag: Flag | None = None
    argument: Argument | None = None
    use: ApiUse | None = None
    keyword: Keyword | None = None
    module: ModuleUse | None = None
    unsure: bool = False  # it is on an object of unknown type
    partial: bool = False  # the conditions hold for only some of its spellings


def tool_calls(tree: Tree, tool: Tool) -> Iterator[tuple[Call, Cursor]]:
    for call in tree.calls:
        for arguments in dict.fromkeys(p.arguments for p in call.programs if is_tool(p, tool)):
            yield call, arguments


def call_targets(rule: Rule, tree: Tree) -> Iterator[Target]:
    tails = [[each] for each in rule.subcommand] or [[]]
    phrases = {(*command.split()[1:], *tail) for command in rule.command for tail in tails}
    for call, arguments in tool_calls(tree, rule.tool):
        for phrase in sorted(phrases):
            for after in after_subcommand(arguments, phrase):
                label = " ".join([rule.command[0].split()[0], *phrase])
                yield Target(label, call.span, call.guards, tree, call=call, arguments=after)


def flag_targets(on: Target, flag: Flag, *, with_value: bool = True) -> Iterator[Target]:
    assert on.arguments
    for argument in find_flag(on.arguments, flag, with_value=with_value):
        name = [piece for piece in argument.name if isinstance(piece, Literal)]
        guards = tuple(dict.fromkeys(on.guards + name[0].guards))
        span = name[0].span if name[0].quote else on.span
        separators = flag.separator or (() if flag.words else (",",))
        spellings = _possible(argument.spellings)
        yield Target(
            flag.spellings[0], span, guards, on.tree, spellings, argument.complete, separators,
            on.call, on.arguments, flag, argument,
        )  # fmt: skip


def _possible(spellings: list[Pieces]) -> list[Pieces]:
    """Without paths that cannot be taken, or on which a variable was declared and never set."""

    def is_unset(pieces: Pieces) -> bool:
        return all(isinstance(p, Literal) and not p.text and not p.quote for p in pieces)

    spellings = [p for p in spellings if all(u.origin is not Origin.NEVER for u in unknowns(p))]
    return [pieces for pieces in spellings if not is_unset(pieces)] or spellings[:1]


def _spelled(value: Value) -> tuple[list[Pieces], bool]:
    found, complete = spell(Cursor(value))
    return _possible(list(dict.fromkeys(each.pieces for each in found))), complete


def reads_value(rule: Rule) -> bool:
    conditions = (*rule.when, *rule.unless)
    return (
        rule.action not in _IGNORES_VALUE
        or bool(rule.map or "=" in rule.rename)
        or any((c.value or c.item or c.chip) and not c.flag for c in conditions)
    )


def select(rule: Rule, tree: Tree) -> Iterator[Target]:
    if rule.command:
        flags = [describe(name, rule.tool, rule) for name in rule.flag]
        allowance = limits.SPELLED_IN_ALL + sum(len(source.text) for source in tree.sources)
        for target in call_targets(rule, tree):
            if not flags or rule.action == "add":
                target.flag = flags[0] if flags else None
                yield target
                continue
            if allowance < 0:
                tree.gaps.append((target.span, "the values here have too many spellings"))
                continue
            for flag in flags:
                for found in flag_targets(target, flag, with_value=reads_value(rule)):
                    allowance -= sum(map(len, found.spellings))
                    yield found
    for binding in tree.bindings if rule.variable else ():
        if binding.name in rule.variable:
            spellings, complete = _spelled(binding.value)
            separators = rule.separator or (",",)
            yield Target(
                binding.name, binding.span, binding.guards, tree, spellings, complete, separators
            )
    for uses, patterns in ((tree.api_calls, rule.call), (tree.api_attributes, rule.attribute)):
        for use in uses if patterns else ():
            yield from _api_targets(rule, tree, use, patterns)
    for module in tree.module_uses if rule.module else ():
        for name in rule.module:
            # A chain is left as it is where moving its import is enough.
            if is_within(module.name, name) and not is_within(module.imported, name):
                spelled: Pieces = (Literal(module.name, module.span),)
                yield Target(name, module.span, module.guards, tree, [spelled], module=module)


def _may_be(use: ApiUse, pattern: str) -> bool:
    """An object of unknown type may be the library's, in a file that uses the library."""
    library, last = pattern.partition(".")[0].strip("*"), pattern.rpartition(".")[2]
    names = [name for name in use.names if name.endswith(f".{last}")]
    is_unknown = any(n[0] == "?" or ("()" in n and not n.startswith(library)) for n in names)
    return is_unknown and bool(library) and library in use.span.source.text


def _api_targets(rule: Rule, tree: Tree, use: ApiUse, patterns: Sequence[str]) -> Iterator[Target]:
    sure = [p for p in patterns if any(fnmatchcase(name, p) for name in use.names)]
    alike = [pattern for pattern in patterns if _may_be(use, pattern)]
    if not sure and not alike:
        return
    target = Target((sure or alike)[0].rpartition(".")[2], use.span, use.guards, tree, use=use)
    target.unsure = not sure
    keyword = use.keywords.get(rule.keyword)
    if rule.keyword:
        target.label, target.separators = rule.keyword, rule.separator
    if keyword:
        target.keyword, target.span = keyword, keyword.span
        for option in options_of(keyword.value):
            spellings, complete = keyword.spellings(option)
            target.spellings += spellings
            target.complete &= complete
        yield target
    elif not rule.keyword or (sure and rule.action == "add"):
        yield target
    elif sure and use.hidden and reads_value(rule):
        reason = "arguments that are passed by position or with **"
        target.spellings = [(Unknown(reason, Origin.OUTPUT, inputs=use.hidden),)]
        yield target

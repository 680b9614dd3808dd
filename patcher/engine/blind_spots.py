"""What kept the analysis from seeing a call whole."""

from collections.abc import Iterable, Sequence

from patcher.engine.verdicts import Report
from patcher.recipe.model import Rule
from patcher.rules.flags import describe, find_flag, is_tool
from patcher.rules.index import Needles
from patcher.rules.targets import Target, flag_targets
from patcher.tree.cursor import Cursor, word_starts
from patcher.tree.guards import is_for_board
from patcher.tree.nodes import Call, Tree
from patcher.tree.values import (
    Origin,
    Unknown,
    Value,
    literals,
    unknowns,
)


def report_blind_spots(rules: Sequence[Rule], tree: Tree, needles: Needles, report: Report) -> None:
    """Each is said once for all rules."""
    relevant = any(
        needles.found_in(source.text.encode(errors="replace")) for source in tree.sources
    )
    for span, reason in tree.gaps if relevant else ():
        report.add(span, "unresolved", f"this was not followed: {reason}. Check it by hand.")
    tools = {rule.tool.programs: rule.tool for rule in rules if rule.command}.values()
    for tool in tools:
        own = [rule for rule in rules if rule.tool.programs == tool.programs]
        flags = [describe(name, tool) for rule in own for name in rule.flag]
        names = [name.strip("*") for name in (*tool.programs, *tool.variables)]
        for call in (each for each in tree.calls if is_for_board(each.guards)):
            programs = [program for program in call.programs if is_tool(program, tool)]
            if call.cut_short and (programs or _starts_with(call, names)):
                span, cause = call.cut_short
                if not tool.general_purpose or relevant:
                    report.add(span, "unresolved", f"{cause}.")
            for program in programs if flags and not tool.general_purpose else ():
                on = Target("", call.span, call.guards, arguments=program.arguments)
                if tree.overridable:
                    _report_overrides(tree, (t for f in flags for t in flag_targets(on, f)), report)
                if not any(any(flag_targets(on, flag)) for flag in flags) or any(
                    _is_capped(start.value) for start in word_starts(program.arguments)
                ):
                    _report_hidden_flags(call, program.arguments, own[0], report)


def _report_overrides(tree: Tree, targets: Iterable[Target], report: Report) -> None:
    for target in targets:
        for literal in literals(*(piece for pieces in target.spellings for piece in pieces)):
            if sourcing := tree.overridable.get((literal.span.source, literal.span.line)):
                text = "this file was not found, so it was not checked for values that it changes."
                report.add(sourcing, "warning", text)


def _starts_with(call: Call, names: Sequence[str]) -> bool:
    """With a false space in it, the command's first word is no longer the tool's name."""
    first = call.span.text.split(" ")[0 if call.span.text[:1] != " " else 1]
    return not first.isascii() and any(name in first for name in names)


def _is_capped(value: Value) -> bool:
    return isinstance(value, Unknown) and value.origin is Origin.CAPPED


def _report_hidden_flags(call: Call, arguments: Cursor, rule: Rule, report: Report) -> None:
    valued = [
        describe(name, rule.tool) for name, flag in rule.tool.flags.items() if flag.takes_value
    ]
    found = (each for flag in valued for each in find_flag(arguments, flag, with_value=True))
    values = {start for each in found for start in each.value_starts}
    whole = [
        start.value
        for start in word_starts(arguments)
        if (start.rest.at_break and start not in values) or _is_capped(start.value)
    ]
    for unknown in unknowns(whole):
        if _is_capped(unknown):
            text = "the arguments here are too many to follow. Check them by hand."
            report.add(call.span, "unresolved", text)
        elif (
            (unknown.many or unknown.split)
            and unknown.origin is not Origin.NEVER
            and rule.action != "add"
        ):
            key = (
                call.span.source.path,
                call.span.line,
                f"any flag of {rule.command[0]}",
                unknown.reason,
            )
            report.outside.setdefault(key, {})
            return

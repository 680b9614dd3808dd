"""Report what kept the analysis from seeing a call whole, once for all the rules on its tool."""

from collections.abc import Sequence

from patcher.engine.callers import way_of
from patcher.engine.findings import Report
from patcher.engine.ladder_messages import warn_of_unknown_label
from patcher.engine.snapshot import Snapshot
from patcher.recipe.model import Flag
from patcher.rules.flags import find_flag
from patcher.rules.rule import Rule
from patcher.rules.targets import FlagTarget, ToolCall, flag_targets, tool_calls
from patcher.rules.tools import KnownTool
from patcher.text.notebooks import searchable
from patcher.tree.cursor import Cursor, word_starts
from patcher.tree.guards import IGNORED, Fate, arms, is_for_board
from patcher.tree.held_words import HeldWords
from patcher.tree.leaves import literals
from patcher.tree.nodes import Call, Tree
from patcher.tree.values import Origin, Unknown, Value


def report_blind_spots(tree: Tree, snapshot: Snapshot, report: Report) -> None:
    index = snapshot.job.index
    warn_of_unknown_label(tree, snapshot.job.context.board, report)
    texts = [searchable(source.path, source.text) for source in tree.sources]
    is_about_the_recipe = any(map(index.is_about, texts))
    # An analysis that gives up on values has still seen each import, and each use of one.
    needs_values = not snapshot.rules or any(
        rule.selector.follows_values for rule in snapshot.rules
    )
    if is_about_the_recipe and (needs_values or index.tools_named(snapshot.found_text)):
        for span, reason in tree.gaps:
            report.add(span, "unresolved", f"this was not followed: {reason}. Check it by hand.")

    of_rules = filter(None, [rule.selector.tool for rule in snapshot.rules])
    for tool in dict.fromkeys([*index.tools_named(snapshot.found_text), *of_rules]):
        if is_about_the_recipe or not tool.is_general_purpose:
            _report_slips(tree, tool, report)
            _report_only_for_others(tree, tool, report)
        rules = index.by_tool[tool]
        if not tool.is_general_purpose and any(rule.selector.flags for rule in rules):
            flags = _flags_of([rule for rule in snapshot.rules if rule.selector.tool is tool], tool)
            for on in tool_calls(tree, tool):
                if is_for_board(on.call.guards) and not isinstance(on.call, HeldWords):
                    _report_unseen_flags(tree, on, flags, snapshot, report)


def _flags_of(rules: Sequence[Rule], tool: KnownTool) -> list[Flag]:
    names: dict[str, None] = {}
    for rule in rules:
        names.update(dict.fromkeys(rule.selector.flags))
    return [tool.flag(name) for name in names]


def _report_slips(tree: Tree, tool: KnownTool, report: Report) -> None:
    for call in tree.calls:
        if not call.cut_short or not is_for_board(call.guards):
            continue
        if tool.is_run_by(call) or _has_false_space_after_name(call, tool):
            span, cause = call.cut_short
            report.add(span, "unresolved", f"{cause}.")


def _report_only_for_others(tree: Tree, tool: KnownTool, report: Report) -> None:
    """A function that is named for this board need not be one that builds for it."""
    if not any(ladder.is_of_siblings for ladder in tree.ladders):
        return
    calls = list(filter(tool.is_run_by, tree.calls))
    for call in calls:
        is_theirs = any(arm.ladder.is_of_siblings for arm in arms(call.guards, Fate.OTHER))
        if not is_theirs or IGNORED in call.guards:
            return
    if calls:
        text = f"only code that is named for other chips runs {tool.programs[0]}, so it was left."
        report.add(calls[0].span, "warning", f"{text} --branch LABEL mends one chip's.")


def _has_false_space_after_name(call: Call, tool: KnownTool) -> bool:
    """The command's first word is then no longer the tool's name."""
    first_word = call.span.text.lstrip(" ").partition(" ")[0]
    if first_word.isascii():
        return False
    return any(name.strip("*") in first_word for name in (*tool.programs, *tool.variables))


def _report_unseen_flags(
    tree: Tree, on: ToolCall, flags: Sequence[Flag], snapshot: Snapshot, report: Report
) -> None:
    starts = word_starts(on.arguments)
    if not tree.overridable and not any(isinstance(start.value, Unknown) for start in starts):
        return  # as for most calls, which spares the search for each flag
    present: list[FlagTarget] = []
    for flag in flags:
        present += flag_targets(tree, on, flag)
    if tree.overridable:
        _report_overrides(tree, on.call, present, report)

    if any(_is_capped(start.value) for start in starts):
        text = "the arguments here are too many to follow. Check them by hand."
        report.add(on.call.span, "unresolved", text)
    else:
        _report_hidden_words(
            tree, on, _words_that_may_be_flags(starts, on), present, snapshot, report
        )


def _report_hidden_words(
    tree: Tree,
    on: ToolCall,
    hidden: Sequence[Unknown],
    present: Sequence[FlagTarget],
    snapshot: Snapshot,
    report: Report,
) -> None:
    rules = snapshot.job.index.by_tool[on.tool]
    if not hidden or rules[0].action.adds:  # `add` says so itself
        return
    if any(map(_tests_unseen_words, rules)):  # and so does such a condition
        return
    # A value that is written out settles its flag, but a flag that is gone may be among any words.
    is_settled = present and not any(map(_condemns_its_flag, rules))
    if is_settled or (present and snapshot.has_changed(on.call.span)):
        report.unsure.add(on.call.span.source.path)
    else:
        label = f"any flag of {rules[0].selector.commands[0]}"
        way = way_of(tree, on.call.span, on.call.guards)
        report.add_unchecked(on.call.span, label, hidden[0].reason, way)


def _tests_unseen_words(rule: Rule) -> bool:
    return any(each.flag_other_than and not each.written for each in rule.conditions.when)


def _condemns_its_flag(rule: Rule) -> bool:
    fault = rule.selector.fault()
    return fault is not None and fault.is_the_flag


def _report_overrides(
    tree: Tree, call: Call, targets: Sequence[FlagTarget], report: Report
) -> None:
    values: list[Value] = []
    for target in targets:
        for pieces in target.value.spellings:
            values += pieces
    # Words that a variable holds may be replaced by any flags.
    values += [
        literal
        for literal in literals(call.words)
        if literal.split and literal.text.startswith("-")
    ]
    for literal in literals(*values):
        loadings = tree.overridable.get((literal.span.source, literal.span.line), {})
        for span, text in loadings.items():
            report.add(span, "warning", text)


def _is_capped(value: Value) -> bool:
    return isinstance(value, Unknown) and value.origin is Origin.CAPPED


def _words_that_may_be_flags(starts: Sequence[Cursor], on: ToolCall) -> list[Unknown]:
    """Unknowns that may be any number of whole words, short of the values of known flags."""
    values: set[Cursor] = set()
    for name, flag in on.tool.flags.items():
        if flag.takes_value:
            for found in find_flag(on.arguments, on.tool.flag(name), with_value=True):
                values.update(found.value_starts)

    hidden = []
    for start in starts:
        word = start.value
        if not isinstance(word, Unknown) or word.origin is Origin.NEVER:
            continue
        if word.is_placeholder:
            continue
        if (word.many or word.split) and start.rest.at_break and start not in values:
            hidden.append(word)
    return hidden

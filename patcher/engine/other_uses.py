"""Report the other commands that read a value which was changed."""

import re
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from functools import partial

from patcher.engine.findings import Report
from patcher.engine.ledger.accounts import SpanSet
from patcher.engine.snapshot import Snapshot
from patcher.rules.actions.rename_program import RenameProgram
from patcher.rules.targets import ApiTarget, ArgumentTarget, FlagTarget, KeyTarget, Target
from patcher.text.changes import Change
from patcher.text.source import Span
from patcher.tree.cursor import Cursor, word_leaves, word_starts
from patcher.tree.guards import IGNORED, Fate, arms
from patcher.tree.leaves import LeafFinder, literals
from patcher.tree.nodes import Call, Tree
from patcher.tree.spellings import spell
from patcher.tree.values import BREAK, Break, Literal, Value, concat, text_of

ChangesByPath = Mapping[str, Sequence[Change]]
_FILES_NAME = re.compile(r"\S*/\S*|\S*\.[A-Za-z]\w*")


def report_other_uses(start: Snapshot, changes: ChangesByPath, report: Report) -> None:
    """`start` is of the files as they were read."""
    for tree in start.trees:
        targets = []
        renamed: set[Call] = set()  # later rules know them by their new name
        for rule in start.rules:
            targets += start.targets(rule, tree)
            if isinstance(rule.action, RenameProgram):
                renamed.update(each.on.call for each in start.targets(rule, tree) if each.on)
        _report_in_tree(tree, targets, renamed, changes, report)


def _report_in_tree(
    tree: Tree,
    targets: Sequence[Target],
    renamed: set[Call],
    changes: ChangesByPath,
    report: Report,
) -> None:
    # A call that reads the value is named itself, so what it gives back is not followed further.
    reading_calls = {call.span for call in tree.calls if not call.passive}
    changed = LeafFinder(partial(_is_changed, changes), sealed=reading_calls)
    api_calls = {target.use.span for target in targets if isinstance(target, ApiTarget)}
    keys = [target for target in targets if isinstance(target, KeyTarget)]
    api_calls.update(filter(None, [target.writer for target in keys]))
    in_configs = _values_of(keys)
    chip_tests = _chip_tests(tree)
    meant: dict[Call, list[Target]] = {}
    for target in targets:
        if target.on and IGNORED not in target.guards:
            meant.setdefault(target.on.call, []).append(target)

    warned: set[Span] = set()  # one line may be reached with many values
    for call in tree.calls:
        # In another chip's arm, the edit has its own warning: that other chips get it too.
        if call.passive or call.span in api_calls or arms(call.guards, Fate.OTHER, Fate.UNDECIDED):
            continue
        if call.is_followed or call.span in warned or _only_picks_an_arm(call, chip_tests):
            continue
        if call in renamed or not (changed.find(call.words) or changed.find(call.reads)):
            continue
        if call in meant:
            starts = _other_words(meant[call])
        else:
            starts = word_starts(Cursor(concat([call.words, BREAK, call.reads])))
        found = []
        for start in starts:
            in_word = list(filter(None, map(changed.find, word_leaves([start]))))
            if in_word and not _is_a_files_name(start):
                found += in_word
        # A dict is there to be handed on.
        if call.span in tree.dict_readers:
            found = [leaf for leaf in found if _written_at(leaf) not in in_configs]
        changed_at = _first_outside(call, found)
        if changed_at:
            warned.add(call.span)
            text = f"this also reads the value that is changed at {changed_at.place}."
            report.add_side_effect(call.span, f"{text} Check that it still works.")


def _chip_tests(tree: Tree) -> SpanSet:
    spans = [ladder.span for ladder in tree.ladders if not ladder.is_of_siblings]
    for ladder in tree.ladders:
        for index in range(len(ladder.tests)):
            spans += [each.written.span for each in ladder.compared_in(index) if each.written]
    return SpanSet(spans)


def _only_picks_an_arm(call: Call, chip_tests: SpanSet) -> bool:
    """A script that compares a value with chips is made to be given any of them."""
    source, start, end = call.span
    return not call.programs and chip_tests.hold(source, (start + end) // 2)


def _values_of(targets: Sequence[Target]) -> set[Span | None]:
    pieces: list[Value] = []
    for target in targets:
        for spelling in target.value.spellings:
            pieces += spelling
    return set(map(_written_at, pieces))


def _is_a_files_name(start: Cursor) -> bool:
    """Whoever writes the file and whoever reads it then both get the new name."""
    return all(_FILES_NAME.fullmatch(text_of(pieces)) for pieces in spell(start).distinct())


def _first_outside(call: Call, found: Sequence[Value]) -> Span | None:
    for leaf in found:
        span = _written_at(leaf)
        if span and not call.span.holds(span):
            return span
    return None


def _written_at(leaf: Value) -> Span | None:
    """A literal's place or, for the end of a word, the place where a flag may be added."""
    if isinstance(leaf, Break) and leaf.word:
        return leaf.word.span.in_file().at_end()
    if isinstance(leaf, Literal) and leaf.quote:
        return leaf.span.in_file()
    return None


def _is_changed(changes: ChangesByPath, leaf: Value) -> bool:
    span = _written_at(leaf)
    if not span:
        return False
    made = changes.get(span.source.path, ())
    first = bisect_left(made, span.start, key=lambda change: change.end)
    for change in made[first : first + 2]:
        is_the_same = (change.start, change.end) == (span.start, span.end)
        if is_the_same or (change.start < span.end and span.start < change.end):
            return True
    return False


def _other_words(targets: Sequence[Target]) -> list[Cursor]:
    """The words of a call's arguments, short of the flags that rules are about."""
    own_starts: set[Cursor] = set()
    name_anchors: set[Span] = set()  # a name can have two words, as `-D NAME` has
    for target in targets:
        if isinstance(target, FlagTarget):
            own_starts.update((target.found.start, *target.found.value_starts))
            name_anchors.update(piece.span.anchor for piece in literals(*target.found.name))
        elif isinstance(target, ArgumentTarget):
            name_anchors.add(target.span.anchor)

    assert targets[0].on
    others = []
    for start in word_starts(targets[0].on.arguments):
        span = _written_at(start.value)
        is_in_a_name = span is not None and span.anchor in name_anchors
        if start not in own_starts and not is_in_a_name:
            others.append(start)
    return others

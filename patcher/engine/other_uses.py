"""Other commands that read a changed value."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence

from patcher.engine.findings import Change
from patcher.engine.verdicts import Report
from patcher.rules.targets import Target
from patcher.text.source import Span
from patcher.tree.cursor import Cursor, reach, word_starts
from patcher.tree.guards import IGNORED, Fate, arms
from patcher.tree.nodes import Call, Tree
from patcher.tree.values import Break, Compound, Literal, Value, finder


def warn_of_readers(
    tree: Tree, targets: Sequence[Target], changes: Mapping[str, Sequence[Change]], report: Report
) -> None:
    """`tree` and `targets` are of the files as they were read."""

    def is_changed(leaf: Value) -> bool:
        span = _written(leaf)
        made = changes.get(span.source.path, ()) if span else ()
        if not span or not made:
            return False
        index = bisect_left(made, span.start, key=lambda change: change.end)
        return any(
            change[:2] == span[1:] or (change.start < span.end and span.start < change.end)
            for change in made[index : index + 2]
        )

    # A call that reads the value is named itself, so what it gives back is not followed further.
    changed_in = finder(is_changed, sealed={call.span for call in tree.calls if not call.passive})
    meant: dict[Call, list[Target]] = {}
    for target in targets:
        if target.call and IGNORED not in target.guards:
            meant.setdefault(target.call, []).append(target)
    api_calls = {target.use.span for target in targets if target.use}
    for call in tree.calls:
        if call.span in api_calls:
            continue
        if call.passive or not (found := changed_in(call.words) or changed_in(call.reads)):
            continue
        if arms(call.guards, Fate.OTHER, Fate.UNDECIDED):
            continue  # the edit has its own warning, that other chips get it too
        changed = [found]
        if call in meant:
            others = _other_words(meant[call])
            changed = [leaf for c in others if (leaf := changed_in(c.value))]
        for span in filter(None, map(_written, changed)):
            if (
                span.source is not call.span.source
                or not call.span.start <= span.start <= call.span.end
            ):
                text = (
                    f"this also reads the value that is changed at {span.place}. "
                    "Check that it still works."
                )
                report.add(call.span, "warning", text)
                break


def _written(leaf: Value) -> Span | None:
    """A literal's place or, for the end of a word, the place where a flag may be added."""
    if isinstance(leaf, Break) and leaf.word:
        return leaf.word.span._replace(start=leaf.word.span.end)
    return leaf.span if isinstance(leaf, Literal) and leaf.quote else None


def _other_words(targets: Sequence[Target]) -> list[Cursor]:
    """The leaves of a call's arguments, short of the flags that rules are about."""
    arguments = [target.argument for target in targets if target.argument]
    own = {start for each in arguments for start in (each.start, *each.value_starts)}
    # A name can have two words, as `-D NAME` has.
    names = {
        piece.span[:2] for each in arguments for piece in each.name if isinstance(piece, Literal)
    }
    assert targets[0].arguments
    starts = [
        start
        for start in word_starts(targets[0].arguments)
        if start not in own and (_written(start.value) or ())[:2] not in names
    ]
    reached = reach(starts, lambda cursor: cursor.at_break)
    return [cursor for cursor in reached if not isinstance(cursor.value, Compound | Break)]

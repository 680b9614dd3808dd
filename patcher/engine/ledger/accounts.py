"""What an analysis has shown of each place in its scripts."""

from collections.abc import Iterable
from functools import cached_property

from patcher.languages.rough.text import RoughText
from patcher.text.ranges import Range, Ranges
from patcher.text.source import Source, Span
from patcher.tree.guards import is_for_board
from patcher.tree.leaves import literals
from patcher.tree.nodes import Tree
from patcher.tree.values import Value


class SpanSet:
    """Places in files. Each may be given, and asked for, in any text that lies inside one."""

    def __init__(self, spans: Iterable[Span]) -> None:
        by_source: dict[Source, list[Range]] = {}
        for span in spans:
            for source, start, end in span.source.parts_in_file(span):
                by_source.setdefault(source, []).append((start, end))
        self._ranges = {source: Ranges(ranges) for source, ranges in by_source.items()}

    def hold(self, source: Source, offset: int) -> bool:
        file, start, _ = Span(source, offset, offset).in_file()
        return file in self._ranges and self._ranges[file].hold(start)


def _written(values: Iterable[Value], *, deep: bool) -> SpanSet:
    return SpanSet(literal.span for literal in literals(*values, deep=deep) if literal.quote)


class Accounts:
    """Each is worked out when it is first needed, which in most scripts is never."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        # Where the faults begin that a rule has seen, or that have been reported.
        self.settled: set[Span] = set()

    @cached_property
    def inert(self) -> SpanSet:
        return SpanSet(self.tree.inert)

    @cached_property
    def evaluated(self) -> SpanSet:
        return SpanSet(literal.span for literal in self.tree.literals)

    @cached_property
    def for_board(self) -> SpanSet:
        """Short of what is exempt, and of other chips' arms."""
        return SpanSet(each.span for each in self.tree.literals if is_for_board(each.guards))

    @cached_property
    def handed_on(self) -> SpanSet:
        """What goes to a program, to a function that is not seen, or out of sight."""
        values = [value for value, _ in self.tree.astray]
        for call in self.tree.calls:
            if call.programs and not call.passive and is_for_board(call.guards):
                values += (call.words, call.reads)
        return _written(values, deep=True)

    @cached_property
    def printed(self) -> SpanSet:
        values: list[Value] = []
        for call in self.tree.calls:
            if call.passive:
                values += (call.words, call.reads)
        return _written(values, deep=True)


class ScriptText(RoughText):
    """A script that was parsed. Only what the analysis leaves open is read again."""

    is_a_script = True

    def __init__(self, source: Source, accounts: Accounts, seen: SpanSet, language: str) -> None:
        """`seen` is what the rule has looked at."""
        super().__init__(source)
        self.text = source.text
        self.is_python = language == "python" and source is accounts.tree.sources[0]
        self._accounts = accounts
        self._seen = seen

    def may_be_run(self, offset: int) -> bool:
        accounts, place = self._accounts, (self.source, offset)
        if self._seen.hold(*place) or accounts.inert.hold(*place):
            return False
        if not accounts.evaluated.hold(*place):  # in Python it is then code, and not text
            return not self.is_python
        return accounts.for_board.hold(*place) and accounts.handed_on.hold(*place)

    def may_be_python(self, offset: int) -> bool:
        accounts, place = self._accounts, (self.source, offset)
        if self._seen.hold(*place) or not accounts.for_board.hold(*place):
            return False
        return accounts.handed_on.hold(*place) or (self.is_python and self._is_a_name(offset))

    def _is_a_name(self, offset: int) -> bool:
        """One that is only kept in a table may still be looked up."""
        is_at_start = self.text[offset - 1] in "\"'"
        return is_at_start and not self._accounts.printed.hold(self.source, offset)

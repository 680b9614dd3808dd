"""What an analysis has shown of each place in its scripts."""

from collections.abc import Iterable
from functools import cached_property

from patcher.languages.rough.text import RoughText
from patcher.text.notebooks import without_outputs
from patcher.text.ranges import Range, Ranges
from patcher.text.source import Source, Span, whole
from patcher.tree.guards import is_for_board
from patcher.tree.leaves import literals
from patcher.tree.nodes import CodeRegion, Tree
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
    def keyed(self) -> SpanSet:
        return SpanSet(self.tree.keyed)

    @cached_property
    def in_regions(self) -> SpanSet:
        return SpanSet(whole(region.text) for region in self.tree.regions)

    @cached_property
    def in_nested_regions(self) -> SpanSet:
        return SpanSet(whole(region.text) for region in self.tree.regions if region.is_nested)

    def is_left_to_another(self, code: CodeRegion, offset: int) -> bool:
        """Whether other code lies inside this code there."""
        return not code.is_nested and self.in_nested_regions.hold(code.text, offset)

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


class _AnalysedText(RoughText):
    def __init__(self, source: Source, accounts: Accounts, seen: SpanSet) -> None:
        """`seen` is what the rule has looked at."""
        super().__init__(source)
        self._accounts = accounts
        self._seen = seen

    def keyed(self, offset: int) -> bool:
        return self._accounts.keyed.hold(self.source, offset)


class ScriptText(_AnalysedText):
    """A script or a region that was parsed. Only what the analysis leaves open is read again."""

    is_a_script = True

    def __init__(self, code: CodeRegion, accounts: Accounts, seen: SpanSet) -> None:
        super().__init__(code.text, accounts, seen)
        self.text = code.text.text
        self.is_python = code.is_python
        self._code = code

    def may_be_run(self, offset: int) -> bool:
        accounts, place = self._accounts, (self.source, offset)
        if self._is_accounted_for(offset) or accounts.inert.hold(*place):
            return False
        if not accounts.evaluated.hold(*place):  # in Python it is then code, and not text
            return not self.is_python
        return accounts.for_board.hold(*place) and accounts.handed_on.hold(*place)

    def may_be_python(self, offset: int) -> bool:
        accounts, place = self._accounts, (self.source, offset)
        if self._is_accounted_for(offset) or not accounts.for_board.hold(*place):
            return False
        return accounts.handed_on.hold(*place) or (self.is_python and self._is_a_name(offset))

    def is_open_value(self, offset: int) -> bool:
        is_live = self._accounts.for_board.hold(self.source, offset)
        return self.is_python and is_live and not self._is_accounted_for(offset)

    def _is_accounted_for(self, offset: int) -> bool:
        if self._seen.hold(self.source, offset):
            return True
        return self._accounts.is_left_to_another(self._code, offset)

    def _is_a_name(self, offset: int) -> bool:
        """One that is only kept in a table may still be looked up."""
        is_at_start = self.text[offset - 1] in "\"'"
        return is_at_start and not self._accounts.printed.hold(self.source, offset)


class HostText(_AnalysedText):
    """What a host has around its regions: prose, its own variables, and code that did not parse."""

    def __init__(self, source: Source, accounts: Accounts, seen: SpanSet) -> None:
        super().__init__(without_outputs(source), accounts, seen)

    def may_be_run(self, offset: int) -> bool:
        accounts, place = self._accounts, (self.source, offset)
        for settled in (self._seen, accounts.in_regions, accounts.inert):
            if settled.hold(*place):
                return False
        if accounts.evaluated.hold(*place):
            is_only_printed = accounts.printed.hold(*place) and not accounts.handed_on.hold(*place)
            if is_only_printed or not accounts.for_board.hold(*place):
                return False
        return super().may_be_run(offset)

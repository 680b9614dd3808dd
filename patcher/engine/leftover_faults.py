"""The safety net: faults that still stand after a rule has run, and may reach its tool.

It starts from the text and from every literal, not from what the rule found, so it does not depend
on the analysis being complete.
"""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence

from patcher.engine.verdicts import Report
from patcher.recipe.model import Rule
from patcher.rules.fault_patterns import Faults, faulty_globs
from patcher.rules.flags import describe, is_tool
from patcher.rules.targets import Target, flag_targets
from patcher.text.source import Span
from patcher.tree.cursor import Cursor, cut, next_words, reach, spell, word_starts
from patcher.tree.guards import is_for_board
from patcher.tree.nodes import Call, Tree
from patcher.tree.values import (
    Compound,
    Literal,
    Origin,
    Value,
    concat,
    finder,
    leaves,
    literals,
    text_of,
    unknowns,
)
from patcher.tree.words import split

_ASSIGNED = re.compile(r"(?<![\w-])\w*\+?=[^\s=]*\Z")
Position = tuple[object, int]


def _is_live(leaf: Value | Call | Target) -> bool:
    return is_for_board(getattr(leaf, "guards", ()))


class Net:
    def __init__(self, rule: Rule, tree: Tree, targets: Sequence[Target], report: Report) -> None:
        self._rule, self._tree, self._targets, self._report = rule, tree, targets, report
        self._faults = Faults(rule)
        self._name = "|".join(re.escape(name.strip("*")) for name in rule.tool.programs)
        self._has_flag = any(map(self._faults.flag.search, {each.text for each in tree.literals}))
        # What a target holds has been dealt with, in one way or another.
        self._claimed: set[Position] = {
            span[:2]
            for target in targets
            for leaf in set().union(
                *target.spellings, target.argument.name if target.argument else ()
            )
            for span in self._faults.in_literal(leaf)
        }
        self._open_ended = {
            target.call
            for target in targets
            for text in map(text_of, target.spellings or [()])
            if target.argument and faulty_globs(rule)
            if not text or text.endswith(tuple(target.separators))
        }

    def cast(self) -> None:
        for call in filter(_is_live, self._tree.calls):
            if any(is_tool(program, self._rule.tool) for program in call.programs):
                self._on_the_tool(call)
            elif not call.passive and call.programs:
                self._on_another_program(call)
        self._by_unseen_ways()
        self._astray()
        self._in_unread_text()

    def _loose(self, values: Iterable[Value]) -> Iterator[Span]:
        for leaf in filter(_is_live, values):
            yield from (s for s in self._faults.in_literal(leaf) if s[:2] not in self._claimed)

    def _unresolved(self, span: Span, way: str) -> None:
        self._claimed.add(span[:2])
        label = self._rule.command[0] if self._faults.is_the_flag else self._rule.flag[0]
        self._report.add(
            span, "unresolved", f"{span.text} may reach {label} {way}. Check it by hand."
        )

    def _on_the_tool(self, call: Call) -> None:
        """The flag and its faulty value are among the words, but not as a flag and its value."""
        if self._rule.subcommand or " " in self._rule.command[0]:
            return
        faults = self._faults
        if not (faults.find(call.words) or faults.find(call.reads)):
            return
        for span in self._loose(leaves(*_after_unknown_flags(call.words), deep=True)):
            self._unresolved(span, "through a flag whose name is not known")
        hidden = [v for u in unknowns(leaves(call.words)) if faults.find_flag(u) for v in u.inputs]
        in_one_word = [
            leaf
            for leaf in leaves(call.words)
            if isinstance(leaf, Literal) and faults.flag.search(leaf.text)
        ]
        fed = [call.reads] if any(p.name == "xargs" for p in call.programs) else []
        # As in `--flag=a, b`, where the shell ends the value at the space.
        parted = leaves(call.words) if call in self._open_ended else ()
        for span in self._loose([*leaves(*hidden, *fed, deep=True), *in_one_word, *parted]):
            self._unresolved(span, "by a way that is not followed")

    def _on_another_program(self, call: Call) -> None:
        rule, faults = self._rule, self._faults
        if not self._has_flag or not (faults.find_flag(call.words) or faults.find_flag(call.reads)):
            return
        inputs = [leaf for u in unknowns(leaves(call.words, call.reads)) for leaf in u.inputs]
        words = split(concat([call.words, call.reads]))
        names_tool = finder(
            lambda v: isinstance(v, Literal) and bool(re.search(self._name, v.text))
        )
        is_suspect = names_tool(words) or (
            rule.action not in ("warn", "unresolved") and not any(p.name for p in call.programs)
        )
        on = Target("", call.span, call.guards, arguments=Cursor(words))
        for name in rule.flag:
            # A long flag that a tool's description knows is hardly another program's.
            is_telling = name in rule.tool.flags and len(name) > 2
            for target in filter(_is_live, flag_targets(on, describe(name, rule.tool, rule))):
                if self._is_faulty(target, bool(is_suspect), is_telling):
                    self._warn(call, target.span, name)
        for span in self._loose(leaves(words, *inputs)) if faulty_globs(rule) else ():
            line = span.source.text[span.source.line_start(span.start) : span.start]
            if faults.flag.search(line) and names_tool(words):
                self._warn(call, span, rule.flag[0])

    def _is_faulty(self, target: Target, is_suspect: bool, is_telling: bool) -> bool:
        rule, pieces = self._rule, dict.fromkeys(p for each in target.spellings for p in each)
        if target.span[:2] in self._claimed:
            return False
        if faulty_globs(rule):
            found = list(self._loose(pieces))
            self._claimed |= {span[:2] for span in found}
            return bool(found)
        if rule.action == "set" and not (rule.when or rule.unless):
            texts = {text_of(each) for each in target.spellings if not unknowns(each)}
            return bool(texts - {str(rule.set)}) and (is_suspect or is_telling)
        return self._faults.is_the_flag and is_suspect

    def _warn(self, call: Call, span: Span, flag: str) -> None:
        names = (p.name for p in reversed(call.programs) if p.name and not p.guess)
        program = next(names, "an unknown program")
        tool = self._rule.command[0]
        text = (
            f"{flag} goes to {program} here, so it was left. "
            f"If that passes it on to {tool}, change it by hand."
        )
        self._report.add(span, "warning", text)

    def _by_unseen_ways(self) -> None:
        """The flag's value comes from somewhere unseen, and a faulty value stands in live code."""
        tree = self._tree
        hidden = [u for t in self._targets if _is_live(t) for p in t.spellings for u in unknowns(p)]
        if not hidden or not faulty_globs(self._rule):
            return
        computed = [unknown for unknown in hidden if unknown.origin is not Origin.OUTSIDE]
        self._claimed |= {
            s[:2] for v in leaves(*hidden, deep=True) for s in self._faults.in_literal(v)
        }
        idle = [call for call in tree.calls if call.passive or not call.programs]
        only_shown = set(leaves(*(value for call in idle for value in (call.words, call.reads))))
        only_shown -= set(leaves(*(binding.value for binding in tree.bindings)))
        printed = _printed_in_place(tree)
        for literal in tree.literals:
            for span in self._loose([literal]):
                before = literal.text[: span.start - literal.span.start]
                if computed and literal not in only_shown:
                    self._unresolved(span, f"through {computed[0].reason}")
                elif _ASSIGNED.search(before) and literal not in printed:
                    self._unresolved(span, "by an assignment that is not followed")

    def _astray(self) -> None:
        seen: set[Value] = set()
        is_needed = faulty_globs(self._rule) and any(map(_is_live, self._targets))
        for value, way in self._tree.astray if is_needed else ():
            for span in self._loose(leaves(value, deep=True, seen=seen)):
                self._unresolved(span, f"through {way}")

    def _in_unread_text(self) -> None:
        tree = self._tree
        for source in tree.sources[:1]:
            found = list(self._faults.in_text(source.text))
            if not found or not re.search(self._name, source.text, re.IGNORECASE):
                continue
            spans = [*tree.inert, *(literal.span for literal in tree.literals)]
            read = sorted({span[1:] for span in spans if span.source is source})
            for match in found:
                index = bisect_right(read, (match.start(), len(source.text)))
                if not any(end > match.start() for _, end in read[max(index - 8, 0) : index]):
                    self._unresolved(Span(source, *match.span()), "from code that was not followed")


def _after_unknown_flags(words: Value) -> Iterator[Value]:
    """What may be the value of a word like `--$name=value`, or like `$flag value`."""
    ends = set()
    for start in word_starts(Cursor(words))[1:]:
        is_named = isinstance(start.value, Literal) and start.value.text.lstrip("-")
        for pieces, after in () if is_named else spell(start)[0]:
            name, equals, _ = text_of(pieces).partition("=")
            if name.lstrip("-").startswith("\0") and equals:
                yield from cut(pieces, len(name))
            elif name.lstrip("-") == "\0":
                ends.add(after)
    following = reach(next_words(*ends), lambda cursor: cursor.at_break)
    yield from (cursor.value for cursor in following if not isinstance(cursor.value, Compound))


def _printed_in_place(tree: Tree) -> set[Value]:
    """Literals that are written on a command which only prints them."""
    return {
        literal
        for call in tree.calls
        if call.passive and call.programs
        for literal in literals(call.words, call.reads)
        if literal.span.source is call.span.source and literal.span.start >= call.span.start
    }

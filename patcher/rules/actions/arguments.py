"""`rename`, `replace` and `remove`: a flag or keyword itself changes."""

import dataclasses
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from functools import partial

from patcher.errors import CannotEdit
from patcher.recipe.model import Rule
from patcher.rules.actions.proposals import Fix, Proposal, propose, shown
from patcher.rules.actions.respell import literals_only, respell
from patcher.rules.actions.values import map_value
from patcher.rules.flags import describe, find_flag
from patcher.rules.targets import Target
from patcher.text.source import Edit
from patcher.tree.cursor import match
from patcher.tree.values import Break, Literal, Pieces, text_of, unknowns
from patcher.tree.word_edits import join_words, remove_words, replace_words


def _name(target: Target) -> Pieces:
    return target.argument.name if target.argument else ()


def _first(target: Target) -> Literal:
    if target.partial:
        raise CannotEdit("the rule applies to only some of the values that it may have")
    return literals_only(_name(target)[:1])[0]


def _word_count(target: Target) -> int:
    """The words of the flag's name, and of its value if that stands apart."""
    assert target.argument

    def breaks(pieces: Pieces) -> int:
        return sum(isinstance(piece, Break) for piece in pieces)

    counts = {breaks(pieces) + 1 for pieces in target.argument.spellings}
    if len(counts) > 1:
        raise CannotEdit("the number of words in its value is not certain")
    return breaks(_name(target)) + 1 + (0 if target.argument.joined else sum(counts))


def remove(rule: Rule, targets: Sequence[Target]) -> Iterator[Proposal]:
    def edits(target: Target) -> list[Edit]:
        if target.keyword:
            return [target.keyword.remove()]
        return [remove_words(_first(target), _word_count(target))]

    for target in targets:
        yield propose(target, _name(target), f"{target.label} should go", partial(edits, target))


def rename(rule: Rule, targets: Sequence[Target]) -> Iterator[Proposal]:
    for target in targets:
        aim = f"{target.label} should be {rule.rename}"
        proposal = propose(target, _name(target), aim, partial(_rename, rule, target))
        yield proposal
        if rule.map and isinstance(proposal, Fix):
            # The value changes only together with the name.
            yield from map_value(rule, [dataclasses.replace(target, guards=proposal.guards)])


def _rename(rule: Rule, target: Target) -> list[Edit]:
    name, equals, prefix = rule.rename.partition("=")
    if target.keyword and target.use:
        if name in target.use.keywords:
            raise CannotEdit(f"the call has {name} already")
        return [target.keyword.rename(name)]
    argument = target.argument
    assert argument and target.arguments
    first = _first(target)
    others = find_flag(target.arguments, describe(name, rule.tool), with_value=False)
    if any(
        getattr(other.name[0], "guards", ()) == first.guards
        for other in others
        if other.start is not argument.start
    ):
        raise CannotEdit(f"the call has {name} already")
    old = argument.name
    if any(isinstance(piece, Break) for piece in old):  # as in `-D NAME`
        old = old[max(i for i, piece in enumerate(old) if isinstance(piece, Break)) + 1 :]
        name = name.split()[-1]
    name = name.replace(" ", "")
    if not equals:
        return respell(old, name)
    if not argument.joined:
        if not argument.spellings:
            raise CannotEdit("it has no value")
        return [*respell(old, f"{name}={prefix}"), join_words(first)]
    sign = match(argument.start, text_of(argument.name) + "=")[0].pieces
    return respell(sign[len(argument.name) - len(old) :], f"{name}={prefix}")


def replace(rule: Rule, targets: Sequence[Target]) -> Iterator[Proposal]:
    def result(pieces: Pieces) -> str:
        for unknown in unknowns(pieces):
            choices = "; ".join(f"{new} for {old}" for old, new in rule.replace.items())
            raise CannotEdit(f"its value comes from {unknown.reason} (write {choices})")
        for glob, new in rule.replace.items():
            if fnmatchcase(text_of(pieces), glob):
                return new
        raise CannotEdit(f"nothing stands for the value {shown(pieces)}")

    def edits(target: Target) -> list[Edit]:
        results = {result(pieces) for pieces in target.spellings or [()]}
        if len(results) > 1 or not target.complete:
            raise CannotEdit(f"its value decides between {' and '.join(sorted(results))}")
        words, first, count = results.pop().split(), _first(target), _word_count(target)
        return [replace_words(first, count, words) if words else remove_words(first, count)]

    for target in targets:
        aim = f"{target.label} should be replaced"
        proposal = propose(target, _name(target), aim, partial(edits, target))
        if isinstance(proposal, Fix):
            source, start, end = proposal.span
            values = (
                p.span for pieces in target.spellings for p in pieces if isinstance(p, Literal)
            )
            if apart := [
                v for v in values if v.source is not source or not start - 1 <= v.start <= end
            ]:
                warning = f"the value at {apart[0].place} no longer decides this flag."
                proposal = proposal._replace(warning=warning)
        yield proposal

"""From a pattern's targets to fixes and remarks, and from the fixes to their imports."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache, partial

from patcher.errors import CannotEdit
from patcher.languages.python.patterns.done_already import is_done
from patcher.languages.python.patterns.effects import Statement
from patcher.languages.python.patterns.finding import Match
from patcher.languages.python.patterns.imports import import_edits
from patcher.languages.python.patterns.program import WalkedProgram
from patcher.languages.python.patterns.rewriting import Rewriting
from patcher.languages.python.patterns.shapes import Doubt
from patcher.languages.python_ast.code_patterns import CodePattern, NewCode
from patcher.rules.actions.proposals import Fix, Proposal, Remark, fix_or_remark, remark
from patcher.rules.pattern_targets import PatternTarget
from patcher.text.ranges import Ranges
from patcher.text.source import Edit, Span
from patcher.tree.nodes import ModuleUse

_DOUBTS = {
    Doubt.ORIGIN: ", but no import here shows that it is the library's. Change it by hand.",
    Doubt.TYPE: ", but the type of {} cannot be seen. Annotate it, or change this by hand.",
    Doubt.OTHER_OBJECTS: ", but other objects reach this line too. Change it by hand.",
    Doubt.ARGUMENTS: " if its arguments fit, which cannot be seen here. Check it by hand.",
    Doubt.OTHER_FORM: ", but it is used in another form here. Change it by hand.",
}


def proposals(
    targets: Sequence[PatternTarget],
    new_code: Mapping[CodePattern, NewCode],
    aim_of: Callable[[PatternTarget], str],
) -> Iterator[Proposal]:
    # A match has a target for each visit, and they all share its edits.
    rewritings: dict[Match, Rewriting] = {}
    for target in targets:
        if target.match and not target.match.doubt and target.match not in rewritings:
            rewritings[target.match] = Rewriting(target.match, new_code[target.pattern])
    statements = {each.statement for each in rewritings.values()}
    edits_of = cache(partial(_edits, statements=statements))

    for target in targets:
        match, new, aim = target.match, new_code[target.pattern], aim_of(target)
        if match and match.doubt:
            yield from _doubt(target, match, new, aim)
        elif match and _defines_the_name(match):
            text = f"{target.label} is set here, perhaps for other code, so it was left."
            yield remark(target, (), "warning", text)
        elif match and not is_done(match, new):
            target.rewriting = rewritings[match]
            proposal = fix_or_remark(target, (), aim, partial(edits_of, target.rewriting))
            yield proposal._replace(span=target.span)
        elif not match:
            yield fix_or_remark(target, (), aim, partial(_move, target.imported, target.label, new))


def _edits(rewriting: Rewriting, statements: Collection[Statement]) -> list[Edit]:
    edits = rewriting.edits(statements)
    for edit in import_edits(rewriting.match.program, [rewriting]):
        edit.in_file()  # raises if the text around this code has no room for it
    return edits


def _defines_the_name(match: Match) -> bool:
    return match.pattern.is_a_dotted_name and match.program.syntax.is_stored(match.node)


def _doubt(target: PatternTarget, match: Match, new: NewCode, aim: str) -> Iterator[Proposal]:
    assert match.doubt
    if match.doubt is Doubt.OTHER_FORM and new.keeps(match.pattern):
        return
    if is_done(match, new):
        return
    is_near = match.doubt in (Doubt.ARGUMENTS, Doubt.OTHER_FORM)
    text = aim + _DOUBTS[match.doubt].format(match.unsure_part)
    yield remark(target, (), "warning" if is_near else "unresolved", text)._replace(aim=aim)


def _move(use: ModuleUse | None, old: str, new: NewCode) -> list[Edit]:
    if not use or not new.rewrite or new.before or not new.rewrite.is_a_dotted_name:
        raise CannotEdit("it is imported or looked up here, where the new code cannot stand")
    return use.move(old, new.rewrite.dotted_names[0])


def refusals_around_fixes(proposals: Sequence[Proposal]) -> list[Proposal]:
    """Such a match may be safe to rewrite once the one inside it has been."""
    refused = [each for each in proposals if isinstance(each, Remark) and each.aim]
    if not refused:
        return []
    fixed = {each.span for each in proposals if isinstance(each, Fix)}
    around: list[Proposal] = []
    for each in refused:
        if any(span != each.span and each.span.holds(span) for span in fixed):
            around.append(each)
    return around


def innermost(fixes: Sequence[Fix]) -> list[Fix]:
    """Short of those that would copy or touch another one, which has to be made first."""
    by_source: dict[object, list[Fix]] = {}
    for fix in fixes:
        by_source.setdefault(fix.span.source, []).append(fix)
    waiting: set[Span] = set()
    for group in by_source.values():
        distinct = {fix.span: fix for fix in group}
        around: list[Fix] = []
        for fix in sorted(distinct.values(), key=lambda each: (each.span.start, -each.span.end)):
            around = [each for each in around if each.span.end > fix.span.start]
            waiting.update(outer.span for outer in around if _is_in_the_way(fix, outer))
            around.append(fix)
    return [fix for fix in fixes if fix.span not in waiting]


def _is_in_the_way(inner: Fix, outer: Fix) -> bool:
    rewriting = _rewriting_of(outer)
    changed = [edit.span for edit in outer.edits] + (rewriting.copied if rewriting else [])
    ranges = Ranges((span.start, span.end) for span in changed)
    return any(ranges.touch(edit.span.start, edit.span.end) for edit in inner.edits)


def _rewriting_of(fix: Fix) -> Rewriting | None:
    assert isinstance(fix.target, PatternTarget)
    return fix.target.rewriting


def involves_an_import(fix: Fix) -> bool:
    """One that it needs, or that it may leave without a use."""
    rewriting = _rewriting_of(fix)
    if not rewriting or rewriting.speller.new_imports:
        return True
    return any("." in each.imports for each in rewriting.speller.old_imports)


def with_imports(fixes: Sequence[Fix]) -> list[Fix]:
    """The first fix of each program gets the edits to its imports."""
    made: dict[WalkedProgram, dict[Rewriting, None]] = {}
    first: dict[WalkedProgram, int] = {}
    for index, fix in enumerate(fixes):
        rewriting = _rewriting_of(fix)
        if rewriting:
            made.setdefault(rewriting.match.program, {})[rewriting] = None
            first.setdefault(rewriting.match.program, index)
    result = list(fixes)
    for program, rewritings in made.items():
        for edit in import_edits(program, list(rewritings)):
            with suppress(CannotEdit):  # only an import that goes can fail here, and it may stay
                edit.in_file()
                _add(edit, result, first[program])
    return result


def _add(new: Edit, fixes: list[Fix], index: int) -> None:
    """An import that goes where a fix writes too becomes the start of that edit."""
    is_joined = False
    for number, fix in enumerate(fixes):
        edits = list(fix.edits)
        if new.span == edits[0].span.at_start():
            edits[0] = Edit(edits[0].span, new.text + edits[0].text)
            fixes[number] = fix._replace(edits=edits)
            is_joined = True
    if not is_joined:
        fixes[index] = fixes[index]._replace(edits=[*fixes[index].edits, new])

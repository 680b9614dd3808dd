"""Whether new code would do what the old did, as often and in the same order. Else: CannotEdit."""

import sys
from collections.abc import Collection, Sequence

import libcst as cst

from patcher.errors import CannotEdit
from patcher.languages.python.patterns import effects
from patcher.languages.python.patterns.finding import Match
from patcher.languages.python.patterns.names import Names
from patcher.languages.python.patterns.nodes import Template, descendants, template_of
from patcher.languages.python.patterns.statements import statements_in
from patcher.languages.python.syntax import dotted


def check_effects(match: Match, templates: Sequence[Template]) -> None:
    """The templates are all the code that will be there, in order."""
    acting: dict[cst.CSTNode, str] = {}
    for placeholder, nodes in match.shape.captured.items():
        for node in nodes:
            if effects.has_effects(node, match.program.names):
                acting[node] = placeholder
    if not acting:
        return
    evaluated = effects.in_order_of_evaluation(match.node, with_lambdas=True)
    old_order = list(dict.fromkeys(acting[node] for node in evaluated if node in acting))
    new_order = _placeholders_evaluated(templates, old_order)
    spelled = [dotted(node) for node in template_of(match.pattern).of_kind(cst.Name)]
    for node, placeholder in acting.items():
        what = match.program.syntax.in_short(node)
        if placeholder not in new_order:
            raise CannotEdit(f"{what} would no longer be evaluated")
        if new_order.count(placeholder) > 1:
            raise CannotEdit(f"{what} would not be evaluated just once")
        if spelled.count(placeholder) > 1:
            raise CannotEdit(f"{what} may give another result each time")
    if new_order != old_order:
        raise CannotEdit("its calls would be made in another order")


def check_unused_by(match: Match, before: Template) -> None:
    """For lines that go before a match which stays, and so evaluates its parts again."""
    for placeholder in sorted(before.pattern.placeholders):
        for node in match.shape.captured[placeholder]:
            if effects.has_effects(node, match.program.names):
                what = match.program.syntax.in_short(node)
                raise CannotEdit(f"{what} would not be evaluated just once")


def _placeholders_evaluated(templates: Sequence[Template], wanted: Collection[str]) -> list[str]:
    """In order. One that may be evaluated any number of times is there twice."""
    order = []
    for template in templates:
        module = template.parsed.module
        for node in effects.in_order_of_evaluation(module, with_lambdas=True):
            if isinstance(node, cst.Name) and node.value in wanted:
                is_in_a_block = effects.statement_of(template, node) not in statements_in(module)
                is_uneven = is_in_a_block or effects.why_not_once(template, node)
                order += [node.value] * (2 if is_uneven else 1)
    return order


def check_place_before(match: Match, before: Template) -> None:
    syntax, names = match.program.syntax, match.program.names
    place = effects.why_not_once(syntax, match.node)
    if place:
        raise CannotEdit(f"it stands {place}, where no statement can go before it")
    used: set[str] = set()
    has_effects = False
    for placeholder in before.pattern.placeholders:
        for node in match.shape.captured[placeholder]:
            used.update(each.value for each in descendants(node) if isinstance(each, cst.Name))
            has_effects |= effects.has_effects(node, names)
    for node in effects.in_order_of_evaluation(effects.statement_of(syntax, match.node)):
        if syntax.is_inside(node, match.node):
            return
        if effects.is_an_effect(node, names) and (has_effects or _may_change(node, used, names)):
            raise CannotEdit(f"the new lines would run before {syntax.in_short(node)}")


def _may_change(node: cst.CSTNode, variables: set[str], names: Names) -> bool:
    """Python's own functions cannot, unless they are given one of them."""
    is_given_one = any(dotted(each) in variables for each in descendants(node))
    if is_given_one or not isinstance(node, cst.Call):
        return True
    roots = {name.partition(".")[0] for name in names.full_names(node.func)}
    return not roots or not roots <= sys.stdlib_module_names

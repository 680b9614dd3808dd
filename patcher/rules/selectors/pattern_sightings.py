"""A pattern's names in text that is not parsed. Its arguments are not compared there."""

import ast
from collections.abc import Iterator

from patcher.languages.python_ast.code_patterns import ONE, CodePattern, dotted_text, written_out
from patcher.languages.rough.python_names import api_uses, module_uses
from patcher.languages.rough.text import RoughText
from patcher.rules.pattern_targets import PatternQuery, PatternTarget
from patcher.rules.selectors.api_names import ApiNames
from patcher.tree.nodes import ApiUse, is_within


def sighted_targets(query: PatternQuery, rough: RoughText) -> Iterator[PatternTarget]:
    by_name: dict[str, CodePattern] = {}
    for pattern in query.patterns:
        if not all(word in rough.text for word in pattern.words) or _seems_done(
            query, pattern, rough
        ):
            continue
        if pattern.dotted_names and not isinstance(pattern.expression, ast.Call):
            by_name.setdefault(pattern.label, pattern)
        elif pattern.dotted_names or pattern.members:
            yield from _calls_and_attributes(query, pattern, rough)
    if not by_name:
        return
    tree = module_uses(rough, list(by_name), query.aliases)
    for use in tree.module_uses:
        for name, pattern in by_name.items():
            if is_within(_with_its_library(use.name, name), name):
                no_call = ApiUse(use.span, (), ())
                yield PatternTarget(name, use.span, (), tree, use=no_call, pattern=pattern)


def _seems_done(query: PatternQuery, pattern: CodePattern, rough: RoughText) -> bool:
    new = query.new_code.get(pattern)
    return bool(new and new.keeps(pattern) and all(word in rough.text for word in new.words))


def _with_its_library(sighted: str, name: str) -> str:
    """`?.alias.part` has one of the library's usual aliases."""
    if not sighted.startswith("?."):
        return sighted
    return name.partition(".")[0] + "." + sighted.split(".", 2)[2]


def _calls_and_attributes(
    query: PatternQuery, pattern: CodePattern, rough: RoughText
) -> Iterator[PatternTarget]:
    written = {"names": _globs(query, pattern), "library-only": query.library_only}
    names = ApiNames("names", written, query.aliases)
    tree = api_uses(rough, names.last_steps)
    for use, *_ in names.matches([*tree.api_calls, *tree.api_attributes], tree):
        if all(keyword in use.keywords for keyword in pattern.keywords):
            yield PatternTarget(pattern.label, use.span, (), tree, use=use, pattern=pattern)


def _globs(query: PatternQuery, pattern: CodePattern) -> list[str]:
    if pattern.dotted_names:
        return [pattern.label]
    for node in ast.walk(pattern.module):
        if isinstance(node, ast.Attribute) and node.attr == pattern.label:
            kinds = query.where.get(dotted_text(node.value).removeprefix(ONE), ["*"])
            kinds = written_out(kinds, query.where)
            return [f"{kind}.{pattern.label}" for kind in kinds if kind[0] not in ".?$"]
    return []

"""A whole package that gets another name, so that its imports bind another name too."""

import re
from dataclasses import replace
from functools import partial

from patcher.errors import CannotEdit
from patcher.rules.targets import ModuleTarget
from patcher.text.source import Edit, Source, Span
from patcher.tree.guards import IGNORED
from patcher.tree.nodes import ModuleUse, Tree, is_within
from patcher.tree.release_guards import Attempt

_ALIAS = re.compile(r"\s+as\s")


def is_a_fallback(use: ModuleUse, new: str) -> bool:
    """Whether the old package is only tried, in a file that imports the new one too."""
    if not any(isinstance(guard, Attempt) for guard in use.guards):
        return False
    imports_new = rf"""(?:\b(?:import|from)\s+|import_module\(["']){re.escape(new)}\b"""
    return bool(re.search(imports_new, use.span.source.text))


def without_attempts(target: ModuleTarget) -> ModuleTarget:
    """A `try` that falls back on a third package does not keep this one for an older release."""
    guards = tuple(guard for guard in target.guards if not isinstance(guard, Attempt))
    return replace(target, guards=guards)


def for_a_new_package(target: ModuleTarget) -> ModuleTarget:
    use = target.use
    if _binds_its_root(use):
        use = use._replace(move=partial(_move_with_its_uses, target.tree, use))
    return replace(without_attempts(target), use=use)


def _binds_its_root(use: ModuleUse) -> bool:
    """As `import old.part` does, and neither `import old as other` nor `from old import part`."""
    source, start, end = use.span
    if use.imported or use.span.text != use.name or _ALIAS.match(source.text, end):
        return False
    before = source.text[max(start - 200, 0) : start]
    return bool(re.search(r"(?:\bimport|,)[\s\\]*\Z", before))


def _move_with_its_uses(tree: Tree, use: ModuleUse, old: str, new: str) -> list[Edit]:
    own = [each for each in tree.module_uses if each.span.source.path == use.span.source.path]
    own = [each for each in own if is_within(each.name, old)]
    if _old_name_is_needed(tree, own, old, new):
        if use.name != old:
            raise CannotEdit(f"the file uses the name `{old}` in other ways too")
        return [Edit(use.span, f"{new} as {old}")]

    edits = use.move(old, new)
    for each in own:
        if each.imported == old and re.match(rf"{re.escape(old)}\b", each.span.text):
            edits.append(Edit(each.span.up_to(each.span.start + len(old)), new))
    return edits


def _old_name_is_needed(tree: Tree, uses: list[ModuleUse], old: str, new: str) -> bool:
    """It is if code spells it anywhere but in the imports and chains that can change."""
    name = re.compile(rf"(?<![\w.]){re.escape(old)}\b")
    changing = set()
    for use in uses:
        if IGNORED in use.guards or (_binds_its_root(use) and is_a_fallback(use, new)):
            return True
        first = name.search(use.span.source.text, use.span.start, use.span.end)
        if first:
            changing.add(Span(use.span.source, *first.span()).in_file())

    not_code = [span.in_file() for span in tree.inert]
    not_code += [each.span.in_file() for each in tree.literals if old in each.span.text]
    for source in _python_code(tree, uses):
        for found in name.finditer(source.text):
            mention = Span(source, *found.span()).in_file()
            if mention not in changing and not any(span.holds(mention) for span in not_code):
                return True
    return False


def _python_code(tree: Tree, uses: list[ModuleUse]) -> set[Source]:
    sources = {use.span.source for use in uses}
    paths = {source.path for source in sources}
    for region in tree.regions:
        if region.is_python and region.text.path in paths:
            sources.add(region.text)
    return sources

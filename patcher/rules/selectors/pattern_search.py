"""A pattern rule's targets in the programs that were walked."""

from collections.abc import Iterator

from patcher.languages.python.patterns.finding import Finder, Match, Search
from patcher.languages.python.patterns.program import WalkedProgram, program_of
from patcher.languages.python.patterns.shapes import Doubt
from patcher.languages.python.visits import Visits
from patcher.languages.python_ast.code_patterns import CodePattern
from patcher.rules.pattern_targets import PatternQuery, PatternTarget
from patcher.tree.nodes import ApiUse, Tree, is_within


def sure_targets(query: PatternQuery, tree: Tree) -> Iterator[PatternTarget]:
    for program in _programs(tree):
        taken = set()  # the first of a rule's patterns that fits is the one that counts
        for pattern, finder in _finders(query, program):
            for match in finder.matches():
                if not match.doubt and match.node not in taken:
                    taken.add(match.node)
                    yield from _targets(query, match, tree)
            if pattern.is_a_dotted_name:
                yield from _imports(query, pattern, finder, program, tree)


def doubtful_targets(query: PatternQuery, tree: Tree) -> Iterator[PatternTarget]:
    for program in _programs(tree):
        matches: list[Match] = []
        near: list[Match] = []
        for pattern, finder in _finders(query, program):
            matches += finder.matches()
            for match in finder.near_matches():
                if match.doubt is not Doubt.OTHER_FORM or query.new_code.get(pattern):
                    near.append(match)
        taken = {match.node for match in matches if not match.doubt}
        for match in [*matches, *near]:
            if match.node not in taken:
                taken.add(match.node)
                yield from _targets(query, match, tree)


def _programs(tree: Tree) -> Iterator[WalkedProgram]:
    """A file that this one runs has its own analysis."""
    for visits in tree.python:
        assert isinstance(visits, Visits)
        if visits.parsed.source.path not in {source.path for source in tree.crossed}:
            yield program_of(visits)


def _finders(query: PatternQuery, program: WalkedProgram) -> Iterator[tuple[CodePattern, Finder]]:
    for pattern in query.patterns:
        if not all(word in program.source.text for word in pattern.words[:1]):
            continue
        new = query.new_code.get(pattern)
        is_a_rename = new and new.rewrite and new.rewrite.is_a_dotted_name and not new.before
        renamed_to = new.rewrite.dotted_names[0] if new and new.rewrite and is_a_rename else ""
        search = Search(
            pattern, query.where, query.libraries, query.aliases, query.library_only, renamed_to
        )
        yield pattern, Finder(program, search)


def _targets(query: PatternQuery, match: Match, tree: Tree) -> Iterator[PatternTarget]:
    """One for each visit."""
    calls = tree.api_calls if query.reads_keywords else ()
    use = next((each for each in calls if each.span == match.span), ApiUse(match.span, (), ()))
    pattern, is_unsure = match.pattern, bool(match.doubt)
    for guards in match.program.guards_at(match.node):
        yield PatternTarget(
            pattern.label,
            match.span,
            guards,
            tree,
            is_unsure=is_unsure,
            use=use,
            pattern=pattern,
            match=match,
        )


def _imports(
    query: PatternQuery, pattern: CodePattern, finder: Finder, program: WalkedProgram, tree: Tree
) -> Iterator[PatternTarget]:
    """And the places that look the name up by a string."""
    name, new = pattern.dotted_names[0], query.new_code.get(pattern)
    if new and new.keeps(pattern):
        return
    for use in tree.module_uses:
        if use.imported or use.span.source is not program.source or not is_within(use.name, name):
            continue
        if not new or not finder.goes_with_its_uses(use.span, use.name):
            no_call = ApiUse(use.span, (), ())
            yield PatternTarget(
                name, use.span, use.guards, tree, use=no_call, pattern=pattern, imported=use
            )

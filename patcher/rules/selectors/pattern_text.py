"""The text without which a pattern cannot match."""

import re

from patcher.languages.python_ast.code_patterns import (
    ONE,
    WEAK_CLUES,
    CodePattern,
    is_a_librarys,
    written_out,
)
from patcher.rules.needed_text import (
    Clause,
    NeededText,
    OneOf,
    fixed_part,
    one_of,
    python_name,
)
from patcher.rules.pattern_targets import PatternQuery
from patcher.rules.selectors.function_text import exactly, start_of_a_dotted_name


def text_of_patterns(query: PatternQuery) -> NeededText:
    clauses: list[Clause] = []
    starts: list[OneOf] = []
    for pattern in query.patterns:
        if pattern.dotted_names:
            clauses.append(_of_a_dotted_name(pattern.label, query))
            starts.append(start_of_a_dotted_name(pattern.label, query.aliases))
            continue
        name = one_of([pattern.label], whole_word=True) if pattern.words else one_of([""])
        of_objects = _of_the_objects(pattern, query)
        clause = [name, *of_objects]
        if pattern.members:
            clause.append(one_of([f".{pattern.label}"]))
        clauses.append(clause)
        # Such a rule is about a common name. The walk finds its uses from where the objects are.
        is_only_on_known = query.library_only is False and of_objects and not _has_weak_clue(query)
        starts.append(of_objects[0] if is_only_on_known else name)
    return NeededText(clauses, clauses, starts)


def telling_name(entry: str) -> str:
    """Of an entry in `where`: its longest step after the library's name."""
    steps = re.findall(r"\.([^.(\[]+)", entry)
    return max(map(fixed_part, steps), key=len, default="")


def _of_a_dotted_name(name: str, query: PatternQuery) -> Clause:
    root, *steps = name.split(".")
    library = python_name(root) | one_of(f"{alias}." for alias in query.aliases)
    words = [one_of([step], whole_word=True) for step in steps]
    last = steps[-1]
    spelled = one_of([f".{last}", f'"{last}"', f"'{last}'"]) | exactly([f"from {root}"])
    return [library, *words, spelled]


def _of_the_objects(pattern: CodePattern, query: PatternQuery) -> list[OneOf]:
    """Without the library's name, an object is known only by what makes it or is used on it."""
    needed = []
    for key, written in query.where.items():
        entries = written_out(written, query.where)
        if (
            query.library_only
            or not is_a_librarys(entries)
            or ONE + key not in pattern.placeholders
        ):
            continue
        texts = [telling_name(entry) for entry in entries if entry not in WEAK_CLUES]
        if query.library_only is None or len(texts) < len(entries):
            texts += query.libraries or [""]
        needed.append(one_of(texts))
    return needed


def _has_weak_clue(query: PatternQuery) -> bool:
    return any(clue in entries for entries in query.where.values() for clue in WEAK_CLUES)

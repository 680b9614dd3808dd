"""The imports that rewritten code needs, and those that it has left without a use."""

from collections import Counter
from collections.abc import Iterator, Sequence

import libcst as cst

from patcher.languages.python import elements
from patcher.languages.python.patterns import statements
from patcher.languages.python.patterns.names import ImportedAlias, ImportStatement
from patcher.languages.python.patterns.program import WalkedProgram
from patcher.languages.python.patterns.rewriting import Rewriting, in_one_piece
from patcher.languages.python.patterns.spelling import NewImport
from patcher.languages.python.syntax import alias_span, dotted, module_of
from patcher.text.source import Edit
from patcher.tree.nodes import is_within


def import_edits(program: WalkedProgram, made: Sequence[Rewriting]) -> list[Edit]:
    new: dict[cst.CSTNode, list[NewImport]] = {}
    for each in _once_in_a_block(program, made):
        new.setdefault(each.beside, []).append(each)
    unused: dict[cst.CSTNode, list[ImportedAlias]] = {}
    for imported in _left_unused(program, made):
        unused.setdefault(imported.statement, []).append(imported)
        if _binds_a_root_in_use(program, imported, made):
            root = NewImport("", imported.local_name, imported.local_name, imported.statement)
            new.setdefault(imported.statement, []).insert(0, root)

    going = [
        each for each in unused if len(unused[each]) == len(_aliases(each)) and each not in new
    ]
    edits: list[Edit] = []
    for statement in dict.fromkeys([*new, *unused]):
        if statement in going:
            edits.append(statements.removal(program.syntax, statement, going))
        else:
            edits += _changed(program, statement, unused.get(statement, []), new.get(statement, []))
    return edits


def _once_in_a_block(program: WalkedProgram, made: Sequence[Rewriting]) -> list[NewImport]:
    needed: list[NewImport] = []
    for rewriting in made:
        needed += rewriting.speller.new_imports
    earliest: dict[tuple[cst.CSTNode, str], NewImport] = {}
    for each in sorted(needed, key=lambda each: program.syntax.span(each.beside).start):
        earliest.setdefault((statements.block_of(program.syntax, each.beside), each.code), each)
    return list(earliest.values())


def _aliases(statement: cst.CSTNode) -> Sequence[cst.ImportAlias]:
    assert isinstance(statement, ImportStatement)
    assert not isinstance(statement.names, cst.ImportStar)
    return statement.names


def _uses_replaced(made: Sequence[Rewriting], imported: ImportedAlias, spelling: str) -> int:
    count = 0
    for rewriting in made:
        if rewriting.replaces_the_match and imported in rewriting.speller.old_imports:
            count += sum(
                is_within(dotted(node), spelling) for node, _ in rewriting.match.shape.named
            )
    return count


def _is_still_used(
    program: WalkedProgram, imported: ImportedAlias, spelling: str, made: Sequence[Rewriting]
) -> bool:
    written: Counter[str] = program.names.chains_in(imported.scope)
    if written[spelling] > _uses_replaced(made, imported, spelling):
        return True
    return any(is_within(name, spelling) for each in made for name in each.speller.reused)


def _left_unused(program: WalkedProgram, made: Sequence[Rewriting]) -> Iterator[ImportedAlias]:
    candidates: dict[ImportedAlias, None] = {}
    for rewriting in made:
        pattern, speller = rewriting.match.pattern, rewriting.speller
        for imported in speller.old_imports if rewriting.replaces_the_match else ():
            is_old = any(is_within(name, imported.imports) for name in pattern.dotted_names)
            # The library itself stays, unless another takes its place.
            is_replaced = any(
                not is_within(each.module or each.name, imported.imports)
                for each in speller.new_imports
            )
            if is_old and ("." in imported.imports or is_replaced):
                candidates[imported] = None
    for imported in candidates:
        is_used = _is_still_used(program, imported, imported.spelling, made)
        if not is_used and not program.names.is_exported(imported):
            yield imported


def _binds_a_root_in_use(
    program: WalkedProgram, imported: ImportedAlias, made: Sequence[Rewriting]
) -> bool:
    """`import a.b` may be all that makes `a` known."""
    root = imported.local_name
    if (
        not imported.binds_only_a_root
        or len(program.names.imports_of(root, imported.statement)) > 1
    ):
        return False
    return _is_still_used(program, imported, root, made)


def _changed(
    program: WalkedProgram,
    statement: cst.CSTNode,
    unused: Sequence[ImportedAlias],
    new: Sequence[NewImport],
) -> list[Edit]:
    syntax = program.syntax
    if isinstance(statement, ImportStatement) and not unused:
        return [statements.insert_after(syntax, statement, [each.code for each in new])]
    if not isinstance(statement, ImportStatement):
        text = statements.lines_before(syntax, statement, [each.code for each in new])
        return [Edit(statements.start_of(syntax, statement), text)]

    aliases = list(_aliases(statement))
    row = elements.row([alias_span(program.parsed, each) for each in aliases])
    free = sorted(aliases.index(each.alias) for each in unused)
    module = module_of(statement)
    edits: list[Edit] = []
    further = []
    for each in new:
        if free and each.module == module:
            edits.append(Edit(row[free.pop(0)].span, each.written_name))
        else:
            further.append(each.code)

    if len(free) == len(aliases):
        *first, last = further
        return [
            Edit(syntax.span(statement), statements.lines_before(syntax, statement, first) + last)
        ]
    for first_index, last_index in _runs(free):
        edits.append(row[first_index].remove_elements(row[last_index]))
    if further:
        edits.append(statements.insert_after(syntax, statement, further))
    return in_one_piece(sorted(edits, key=lambda edit: edit.span.start))


def _runs(indexes: Sequence[int]) -> list[tuple[int, int]]:
    """The first and the last of each row of neighbours."""
    runs: list[tuple[int, int]] = []
    for index in indexes:
        if runs and runs[-1][1] == index - 1:
            runs[-1] = runs[-1][0], index
        else:
            runs.append((index, index))
    return runs

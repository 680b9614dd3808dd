"""Which top-level statements can matter to a recipe, going by their text.

A statement matters if it has text that a rule is about, or shares a variable or a function with one
that matters. Each doubt is settled by taking more: a walk of these statements must end in the same
edits and messages as a walk of all. A property test holds that.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from patcher.languages.context import Context
from patcher.languages.project.project_file import names_one_of
from patcher.languages.shell.code import Code
from patcher.languages.shell.statement_texts import FileTexts, StatementText
from patcher.languages.shell.syntax import FunctionDefinition

_WORD_ACROSS_LINES = re.compile(r"\\(?<=\w\\)\r?\n\w")


class _Links:
    """Which statements, of one file or several, share a name."""

    def __init__(self, files: Sequence[FileTexts]) -> None:
        self._files = files
        self.statements: list[StatementText] = []
        for file in files:
            self.statements += file.statements

    def users(self, word: str) -> list[StatementText]:
        users: list[StatementText] = []
        for file in self._files:
            users += file.by_word.get(word, ())
        return users

    def spread(
        self,
        starts: Iterable[StatementText],
        follows: Callable[[StatementText, str], bool] | None = None,
    ) -> set[StatementText]:
        """These statements, and those that a chain of shared names leads to."""
        found = set(starts)
        waiting = list(found)
        seen_words: set[str] = set()
        while waiting:
            words = waiting.pop().words - seen_words
            seen_words |= words
            for word in words:
                users = self.users(word)
                if len(users) == 1 or not _is_shared_name(word, users):
                    continue
                for user in users:
                    if user not in found and (not follows or follows(user, word)):
                        found.add(user)
                        waiting.append(user)
        return found

    def may_be_computed(self, name: str) -> bool:
        """Whether the script has the pieces to put this name together, as in `${chip}_SIZE`."""
        cuts = range(1, len(name))
        has_start = any(self.users(name[:cut]) for cut in cuts)
        return has_start and any(self.users(name[cut:]) for cut in cuts)


def _is_shared_name(word: str, users: Sequence[StatementText]) -> bool:
    if any(word in user.defines for user in users):
        return True
    is_variable = any(word in user.variables for user in users)
    return is_variable and any(word in user.may_set for user in users)


class Relevance(NamedTuple):
    """None stands for all the statements. Both hold only until a sourced file is found."""

    to_walk: set[StatementText] | None
    to_walk_again: set[StatementText] | None  # once it is known that no such file is there


def statements_that_matter(code: Code, context: Context) -> Relevance:
    links = _Links([code.texts])
    linked = _linked_to_rules([code], links, context)
    if linked is None:
        return Relevance(None, None)
    for_sourcing = _deciding_what_is_sourced(links)
    to_walk = None if _reaches_unnamed(for_sourcing, links) else linked | for_sourcing
    # A file that is not there is still reported, if it could have changed a value.
    if any(each.sources for each in _able_to_precede(linked, links)):
        return Relevance(to_walk, to_walk)
    return Relevance(to_walk, linked)


def _able_to_precede(wanted: set[StatementText], links: _Links) -> list[StatementText]:
    """The statements that may run before one of the wanted has finished."""
    if any(each.defines or each.has_any("trap") for each in wanted):
        return links.statements
    earlier = list(links.statements)
    while earlier and earlier[-1] not in wanted:
        earlier.pop()
    return earlier


def functions_that_matter(codes: Sequence[Code], context: Context) -> set[StatementText] | None:
    """After a walk of these files, the statements whose uncalled functions still need one."""
    links = _Links([code.texts for code in codes])
    leaving = []
    for each in links.statements:
        if each.defines and (each.sources or names_one_of(each.text, context.leads)):
            leaving.append(each)
    return _linked_to_rules(codes, links, context, also=leaving)


def _linked_to_rules(
    codes: Sequence[Code], links: _Links, context: Context, also: Sequence[StatementText] = ()
) -> set[StatementText] | None:
    if not context.concerns or any(_WORD_ACROSS_LINES.search(code.source.text) for code in codes):
        return None
    starts = list(also)
    for code in codes:
        starts += code.texts.starting_points(context.concerns, context.board)
    if starts and context.has_releases:
        # After `old || exit 0`, all that follows is under that test.
        for statement in links.statements:
            only_defines = isinstance(statement.statement, FunctionDefinition)
            if statement.has_any("exit", "return") and not only_defines:
                starts.append(statement)

    wanted = links.spread(starts)
    wanted = _with_loading(wanted, links)
    wanted = _with_splitting(wanted, links)
    return None if _reaches_unnamed(wanted, links) else wanted


def _with_loading(wanted: set[StatementText], links: _Links) -> set[StatementText]:
    """`eval` and its like may set any variable, and `lastpipe` lets a pipeline set its own."""
    if not any("$" in each.text for each in wanted):
        return wanted
    loading = [each for each in _able_to_precede(wanted, links) if each.loads]
    loading += links.users("lastpipe")
    if wanted.issuperset(loading):
        return wanted
    return links.spread([*wanted, *loading])


def _with_splitting(wanted: set[StatementText], links: _Links) -> set[StatementText]:
    """Every expansion depends on IFS, without naming it."""
    setting = [each for each in links.users("IFS") if each.sets_splitting]
    if not setting or set(setting).isdisjoint(_able_to_precede(wanted, links)):
        return wanted
    if any("$" in each.text or "`" in each.text for each in wanted):
        return links.spread([*wanted, *setting])
    return wanted


def _reaches_unnamed(wanted: set[StatementText], links: _Links) -> bool:
    """Whether values may pass between these statements and others with no name in common."""
    if any(each.is_indirect for each in wanted):
        return True
    sets_arguments = any(each.sets_arguments for each in links.users("set"))
    if sets_arguments and any(each.reads_arguments or each.sets_arguments for each in wanted):
        return True
    variables: set[str] = set()
    for each in wanted:
        variables |= each.variables
    if not any(map(links.may_be_computed, variables)):
        return False
    return any(each.is_indirect for each in links.statements)


def _deciding_what_is_sourced(links: _Links) -> set[StatementText]:
    """The statements that source a file, and those that set the folder or a part of its path."""
    sourcing = [each for each in links.statements if each.sources]
    if not sourcing:
        return set()
    # Outside a function, only what comes before can decide which file is sourced.
    candidates = links.statements
    if not any(each.defines for each in sourcing):
        candidates = candidates[: candidates.index(sourcing[-1]) + 1]
    moving = [each for each in candidates if each.has_any("cd", "pushd", "popd")]
    earlier = set(candidates)

    def may_set(statement: StatementText, word: str) -> bool:
        return statement in earlier and word in statement.may_set

    return links.spread([*sourcing, *moving], may_set)

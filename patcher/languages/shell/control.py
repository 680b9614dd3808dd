"""Bash's compound statements, in terms of the shared control flow."""

from __future__ import annotations

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase
from functools import cache, partial
from typing import TYPE_CHECKING

from patcher.languages.flow import Branch
from patcher.languages.shell import conditions
from patcher.languages.shell.declarations import DECLARATIONS
from patcher.languages.shell.syntax import (
    Block,
    Case,
    Chain,
    Command,
    For,
    If,
    Parameter,
    Pipeline,
    Statement,
    Substitution,
    Text,
    While,
    Word,
)
from patcher.languages.shell.variables import ARGUMENTS
from patcher.tree.board import Is, Test, holds
from patcher.tree.guards import IGNORED, Guards, Retried, Tested
from patcher.tree.values import BREAK, EMPTY, Literal, Origin, Unknown, Value, concat
from patcher.tree.words import any_word, surely_has_words

if TYPE_CHECKING:
    from patcher.languages.shell.run import Shell

_CANNOT_FAIL = (*DECLARATIONS, "echo", "cd", "pushd", ":", "true", "shift")
_LONG_CHAIN = 30  # as nested `if`s, one with more links would cost their square
_SHIFT = re.compile(r"\bshift\b")
_GENERATES_WORDS = re.compile(r"[*?{]")


def run_block(shell: Shell, block: Block) -> None:
    def body() -> None:
        with shell.redirected(block.redirects, block):
            shell.run(block.body)

    if block.subshell:
        shell.subshell(body)
    elif block.ignored:
        with shell.flow.under(IGNORED):
            body()
    else:
        body()


def run_pipeline(shell: Shell, pipeline: Pipeline) -> None:
    outer = shell.input
    for stage in pipeline.stages[:-1]:
        shell.input = shell.capture([stage])
    shell.subshell(partial(shell.run, pipeline.stages[-1:]))
    shell.input = outer


def _cannot_fail(statement: Statement) -> bool:
    if isinstance(statement, Block):
        return not statement.negated and _cannot_fail(statement.body[-1])
    if not isinstance(statement, Command):
        return False
    if statement.words:
        return statement.words[0].span.text in _CANNOT_FAIL
    return not any(isinstance(p, Substitution) for w in statement.assignments for p in w.parts)


def _chain(links: Sequence[tuple[str, Statement]]) -> Statement:
    first, last = links[0][1], links[-1][1]
    return first if len(links) == 1 else Chain(first.start, last.end, [("", first), *links[1:]])


def _run_until_one_stops(shell: Shell, links: Sequence[tuple[str, Statement]]) -> None:
    for _, link in links:
        shell.run([link])
        shell.flow.attempt(partial(shell.flow.jump, "chain"))


def run_chain(shell: Shell, chain: Chain) -> None:
    """`a && b || c` is run as the `if` that it stands for."""
    links = chain.links
    if len(links) > _LONG_CHAIN and len({operator for operator, _ in links[1:]}) == 1:
        shell.flow.land("chain", partial(_run_until_one_stops, shell, links))
        return
    count = 1
    while count < len(links) - 1 and all(conditions.is_test(links[i][1]) for i in (0, count)):
        count += 1
    condition, operator = _chain(links[:count]), links[count][0]
    stop = next((i for i in range(count, len(links)) if links[i][0] != operator), len(links))
    guarded, rest = _chain(links[count:stop]), links[stop:]
    if operator == "||":
        negated = Block(condition.start, condition.end, [condition], negated=True)
        run_if(shell, If(chain.start, chain.end, [([negated], [guarded])], []))
    elif _cannot_fail(condition):
        shell.run([condition, guarded])
    elif (len(rest) == 1 and all(_cannot_fail(link) for _, link in links[count:stop])) or (
        len(rest) == 1 and conditions.is_test(condition)
    ):
        run_if(shell, If(chain.start, chain.end, [([condition], [guarded])], [rest.pop()[1]]))
    else:
        run_if(shell, If(chain.start, chain.end, [([condition], [guarded])], []))
    for _, link in rest:
        shell.flow.maybe(partial(shell.run, [link]))


def _known(shell: Shell, word: Word) -> str | None:
    match word.parts:
        case [Parameter(operator="", prefix="", subscript=None) as part]:
            value = (
                shell.expand.text(word) if part.name.isdigit() else shell.variables.peek(part.name)
            )
            if isinstance(value, Literal) and value.pinned and not value.doubtful:
                return value.text
    return None


def _arms(
    shell: Shell,
    tests: Sequence[Test],
    bodies: Sequence[Sequence[Statement]],
    guards: Sequence[Guards],
) -> list[Branch]:
    """Every arm is mended, but an argument is not followed into an arm that it rules out."""

    def answer(comparison: Is) -> bool | None:
        return None if comparison.known is None else fnmatchcase(comparison.known, comparison.label)

    def run(body: Sequence[Statement], ruled_out: bool) -> None:
        outer = shell.variables.ruled_out
        shell.variables.ruled_out |= ruled_out
        shell.run(body)
        shell.variables.ruled_out = outer

    branches, settled = [], False
    for test, body, guard in zip(tests, bodies, guards, strict=True):
        result = holds(test, answer)
        branches.append(Branch(test, partial(run, body, settled or result is False), guard))
        settled |= result is True
    return branches


def run_if(shell: Shell, statement: If) -> None:
    flow, calls = shell.flow, shell.flow.tree.calls
    span = shell.span(statement.arms[0][0][0])
    first_try, second_try = Retried(span), Retried(span)
    (condition, _), *later = statement.arms
    tests = [conditions.condition_test(c[-1], partial(_known, shell)) for c, _ in statement.arms]
    start = len(calls)
    with flow.under(first_try):
        shell.run(condition)
    for other, _ in later:
        flow.maybe(partial(shell.run, other))
    second_try.other_side = calls[start:]
    spans = tuple(shell.span(each) for condition, _ in statement.arms for each in condition)
    tested = Tested(span, spans, tuple(call.words for call in second_try.other_side))
    guards: list[Guards] = [(tested,)] * (len(tests) + 1)
    on_failure = 0 if isinstance(condition[-1], Block) and condition[-1].negated else -1
    guards[on_failure] = (tested, second_try)
    bodies = [*(body for _, body in statement.arms), statement.otherwise]
    start = len(calls)
    flow.branch(_arms(shell, [*tests, True], bodies, guards), span)
    if not conditions.is_test(condition[-1]):
        first_try.other_side = [
            call for call in calls[start : start + 50] if second_try in call.guards
        ]


def run_case(shell: Shell, case: Case) -> None:
    subject = shell.expand.text(case.subject)
    patterns = [shell.expand.text(word) for arm in case.arms for word in arm.patterns]
    span = shell.code.span(case.start, case.subject.span.end)
    shell.record_reader(concat([subject, BREAK]), span)
    shell.record_reader(
        concat(v for pattern in patterns for v in (pattern, BREAK)), span, passive=True
    )
    tests = [conditions.case_test(case.subject, arm, partial(_known, shell)) for arm in case.arms]
    bodies = [arm.body for arm in case.arms]
    for index in reversed(range(len(bodies) - 1)):
        if case.arms[index].falls_through:
            bodies[index] = bodies[index] + bodies[index + 1]
    if True not in tests:
        tests, bodies = [*tests, True], [*bodies, []]
    guards = [(Tested(span, (span,), (subject,)),)] * len(tests)
    shell.flow.branch(_arms(shell, tests, bodies, guards), span)


def _blur_if_shifting(shell: Shell, loop: Statement) -> None:
    if _SHIFT.search(shell.code.source.text, loop.start, loop.end):
        shell.variables.blur_arguments()


def run_while(shell: Shell, loop: While) -> None:
    def turn() -> None:
        shell.run(loop.body)
        shell.run(loop.condition)

    _blur_if_shifting(shell, loop)
    shell.run(loop.condition)
    shell.flow.loop(turn, shell.span(loop), at_least_once=False)


def run_for(shell: Shell, loop: For) -> None:
    name, span = loop.variable.span.text, shell.span(loop)
    if not name.isidentifier():
        shell.expand.text(loop.variable)
        words: Value = Unknown("arithmetic", Origin.TRANSFORMED)
    elif loop.words is None:
        words = shell.variables.read(ARGUMENTS)
    else:
        words = concat(_loop_words(shell, word) for word in loop.words)

    @cache
    def each_word() -> Value:
        shell.flow.steps -= words.size // 4
        return any_word(words) or EMPTY

    def turn() -> None:
        if name.isidentifier():
            shell.variables.assign(name, each_word(), span)
        shell.run(loop.body)

    _blur_if_shifting(shell, loop)
    shell.flow.loop(turn, span, at_least_once=surely_has_words(words))


def _loop_words(shell: Shell, word: Word) -> Value:
    value = shell.expand.words([word])
    bare = "".join(part.text for part in word.parts if isinstance(part, Text) and not part.quoted)
    if not _GENERATES_WORDS.search(bare):
        return value
    span = shell.code.span(word.span.start, word.span.end)
    reason = f"the words that {word.span.text[:60]} expands to"
    return concat([Unknown(reason, Origin.TRANSFORMED, span, (value,)), BREAK])

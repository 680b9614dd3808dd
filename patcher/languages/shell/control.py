"""Bash's compound statements, in terms of the shared control flow."""

import re
from collections.abc import Sequence
from functools import cache, partial

from patcher.languages.branches import branches_of
from patcher.languages.shell import conditions, expand, option_loops
from patcher.languages.shell.assignments import assign_text
from patcher.languages.shell.ladder_writing import CaseWriter, ChainWriter, IfWriter
from patcher.languages.shell.named_for_chips import note_rows
from patcher.languages.shell.process import Shell
from patcher.languages.shell.redirections import redirected
from patcher.languages.shell.syntax import (
    DECLARATIONS,
    Block,
    Case,
    Chain,
    Command,
    For,
    If,
    IfArm,
    Link,
    Pipeline,
    Statement,
    Substitution,
    Text,
    While,
    Word,
)
from patcher.languages.shell.variables import ARGUMENTS, IS_OFF, IS_ON, LAST_PIPE
from patcher.languages.shell.version_tests import ordering_test
from patcher.text.source import Span
from patcher.tree.comparisons import Test
from patcher.tree.guards import IGNORED, Guards
from patcher.tree.ladders import ArmWriter
from patcher.tree.nodes import Call
from patcher.tree.release_guards import ArmTest, attempts, tested_arms
from patcher.tree.reliance import Lookup
from patcher.tree.values import (
    EMPTY,
    Origin,
    Unknown,
    Value,
    concat,
    known_text,
    options_of,
)
from patcher.tree.words import any_word, as_words, surely_has_words

_CANNOT_FAIL = (*DECLARATIONS, "echo", "cd", "pushd", ":", "true", "shift")
_LONG_CHAIN = 30  # as nested `if`s, one with more links would cost their square
_LONGEST_FALLBACK = 50  # calls that are looked at, for another try of the same tool
_FAILS = re.compile(r"(?:exit|return) +[1-9]")
_GENERATES_WORDS = re.compile(r"[*?]")


def run_block(shell: Shell, block: Block) -> None:
    def walk() -> None:
        with redirected(shell, block.redirects, block):
            shell.run(block.body)

    if block.subshell:
        shell.subshell(walk)
    elif block.ignored:
        with shell.flow.under(IGNORED):
            walk()
    else:
        walk()


def run_pipeline(shell: Shell, pipeline: Pipeline) -> None:
    outer = shell.input
    for stage in pipeline.stages[:-1]:
        shell.input = shell.capture([stage])
    last = partial(shell.run, pipeline.stages[-1:])
    last_pipe = options_of(shell.variables.peek(LAST_PIPE) or IS_OFF)
    if IS_ON not in last_pipe or len(pipeline.stages) == 1:
        shell.subshell(last)
    elif IS_OFF in last_pipe:
        shell.flow.maybe(last)
    else:
        last()
    shell.input = outer


def run_chain(shell: Shell, chain: Chain) -> None:
    """`a && b || c` is walked as the `if` that it stands for."""
    links = chain.links
    if len(links) > _LONG_CHAIN and len({link.operator for link in links[1:]}) == 1:
        shell.flow.land("chain", partial(_run_until_one_stops, shell, links))
        return

    tests, guarded, rest = _thirds(links)
    condition = _as_one(tests)
    otherwise = []
    if guarded[0].operator == "||":
        condition = Block(condition.start, condition.end, [condition], negated=True)
    elif len(rest) == 1 and not _cannot_fail(condition):
        # `c` is an `else` if it cannot also run because `b` failed, or if that is hardly meant.
        if conditions.is_test(condition) or all(_cannot_fail(link.statement) for link in guarded):
            otherwise = [rest.pop().statement]

    if _cannot_fail(condition):
        shell.run([condition, _as_one(guarded)])
    else:
        arm = IfArm([condition], [_as_one(guarded)])
        run_if(shell, If(chain.start, chain.end, [arm], otherwise, chain=chain))
    for link in rest:
        shell.flow.maybe(partial(shell.run, [link.statement]))


def _thirds(links: list[Link]) -> tuple[list[Link], list[Link], list[Link]]:
    """The condition, the links after it that have one operator, and the rest."""
    start = 1
    if conditions.is_test(links[0].statement):
        while start < len(links) - 1 and conditions.is_test(links[start].statement):
            start += 1
    end = start
    while end < len(links) and links[end].operator == links[start].operator:
        end += 1
    return links[:start], links[start:end], links[end:]


def _as_one(links: Sequence[Link]) -> Statement:
    first, last = links[0].statement, links[-1].statement
    if len(links) == 1:
        return first
    return Chain(first.start, last.end, [Link("", first), *links[1:]])


def _run_until_one_stops(shell: Shell, links: Sequence[Link]) -> None:
    for link in links:
        shell.run([link.statement])
        shell.flow.attempt(partial(shell.flow.jump, "chain"))


def _cannot_fail(statement: Statement) -> bool:
    if isinstance(statement, Block):
        return not statement.negated and _cannot_fail(statement.body[-1])
    if not isinstance(statement, Command):
        return False
    if statement.words:
        return statement.words[0].written in _CANNOT_FAIL
    for word in statement.assignments:
        if any(isinstance(part, Substitution) for part in word.parts):
            return False
    return True


def run_if(shell: Shell, statement: If) -> None:
    calls = shell.flow.tree.calls
    first_condition = statement.arms[0].condition
    span = shell.span(first_condition[0])
    subjects = option_loops.subjects_in(shell)
    tests = [conditions.condition_test(arm.condition[-1], subjects) for arm in statement.arms]

    # In `if ! tool new; then tool old; fi`, each side is the other's second try.
    first_try, second_try = attempts(span)
    asked: list[ArmTest] = []
    ladders_before = len(shell.flow.tree.ladders)
    for arm in statement.arms:
        calls_before = len(calls)
        if asked:
            shell.flow.maybe(partial(shell.run, arm.condition))
        else:
            with shell.flow.under(first_try):
                shell.run(arm.condition)
            first_try.calls = calls[calls_before:]
        asked.append(_arm_test(shell, arm, calls[calls_before:]))
    for ladder in shell.flow.tree.ladders[ladders_before:]:
        ladder.is_in_a_test = shell.span(statement).holds(ladder.span) and isinstance(
            ladder.writer, ChainWriter
        )

    guards: list[Guards] = [(guard,) for guard in tested_arms(asked)]
    is_negated = isinstance(first_condition[-1], Block) and first_condition[-1].negated
    arm_on_failure = 0 if is_negated else -1
    guards[arm_on_failure] += (second_try,)

    calls_before = len(calls)
    bodies = [*(arm.body for arm in statement.arms), statement.otherwise]
    writer: ArmWriter = IfWriter(shell.code, statement, tests)
    if statement.chain:
        writer = ChainWriter(shell.code, statement.chain, span, tests[0])
    _branch(shell, [*tests, True], bodies, guards, span, writer)
    if not conditions.is_test(first_condition[-1]):
        in_arms = calls[calls_before : calls_before + _LONGEST_FALLBACK]
        second_try.calls = [call for call in in_arms if second_try in call.guards]


def _arm_test(shell: Shell, arm: IfArm, calls: Sequence[Call]) -> ArmTest:
    test = ordering_test(shell, arm.condition[-1]) if shell.flow.context.has_releases else None
    return ArmTest(list(map(shell.span, arm.condition)), [call.words for call in calls], test)


def run_case(shell: Shell, case: Case) -> None:
    span = shell.code.span(case.start, case.subject.span.end)
    subject = expand.text(shell, case.subject)
    patterns = []
    for arm in case.arms:
        patterns += [expand.text(shell, word) for word in arm.patterns]
    shell.record_reader(as_words([subject]), span)
    shell.record_reader(as_words(patterns), span, passive=True)

    subjects = option_loops.subjects_in(shell)
    tests = [conditions.case_test(case.subject, arm, subjects) for arm in case.arms]
    if tests and tests[-1] is True and _refuses(shell, case.arms[-1].body):
        keys = {known_text(pattern): pattern for pattern in patterns}
        if not any(_GENERATES_WORDS.search(key or "*") for key in list(keys)[:-1]):
            shell.flow.tree.lookups.append(Lookup(span, subject, keys))
    bodies = [arm.body for arm in case.arms]
    for index in reversed(range(len(bodies) - 1)):
        if case.arms[index].falls_through:
            bodies[index] = bodies[index] + bodies[index + 1]
    if True not in tests:
        tests.append(True)
        bodies.append([])
    tested = tested_arms([ArmTest([span], [subject], None)])[0]
    guards = [(tested,)] * len(tests)
    _branch(shell, tests, bodies, guards, span, CaseWriter(shell.code, case))


def _refuses(shell: Shell, body: Sequence[Statement]) -> bool:
    return bool(body) and bool(_FAILS.match(shell.span(body[-1]).text))


def _branch(
    shell: Shell,
    tests: Sequence[Test],
    bodies: Sequence[Sequence[Statement]],
    guards: Sequence[Guards],
    span: Span,
    writer: ArmWriter,
) -> None:
    walks = [partial(shell.run, body) for body in bodies]
    branches = branches_of(tests, walks, guards, shell.variables, has_default=bool(bodies[-1]))
    # A script that is run has its own analysis too, which takes in the other arms.
    if shell.variables.is_run and not shell.flow.context.board.ladder(tests, span):
        branches = [branch for branch in branches if not branch.is_ruled_out]
    shell.flow.branch(branches, span, writer)


def run_while(shell: Shell, loop: While) -> None:
    def turn() -> None:
        shell.run(loop.body)
        shell.run(loop.condition)

    if option_loops.sort_by_while(shell, loop):
        return
    _blur_if_shifting(shell, loop)
    shell.run(loop.condition)
    shell.flow.loop(turn, shell.span(loop), at_least_once=False)


def run_for(shell: Shell, loop: For) -> None:
    name, span = loop.variable.written, shell.span(loop)
    if name.isidentifier() and option_loops.sort_by_for(shell, loop):
        return
    if not name.isidentifier():  # for ((...))
        expand.text(shell, loop.variable)
        words: Value = Unknown("arithmetic", Origin.TRANSFORMED)
    elif loop.words is None:
        words = shell.variables.read(ARGUMENTS)
    else:
        note_rows(shell, loop.words)
        words = concat([_loop_words(shell, word) for word in loop.words])

    @cache
    def each_word() -> Value:
        shell.flow.spend(words.size // 4)
        word = any_word(words) or EMPTY
        shell.flow.note_turns(options_of(word), span)
        return word

    def turn() -> None:
        if name.isidentifier():
            assign_text(shell, name, each_word(), span)
        shell.run(loop.body)

    _blur_if_shifting(shell, loop)
    shell.flow.loop(turn, span, at_least_once=surely_has_words(words))


def _blur_if_shifting(shell: Shell, loop: Statement) -> None:
    if option_loops.SHIFT.search(shell.code.source.text, loop.start, loop.end):
        shell.variables.blur_arguments()


def _loop_words(shell: Shell, word: Word) -> Value:
    """What a glob expands to is not worked out."""
    value = expand.words(shell, [word])
    bare = "".join(part.text for part in word.parts if isinstance(part, Text) and not part.quoted)
    if not _GENERATES_WORDS.search(bare):
        return value
    reason = f"the words that {word.written[:60]} expands to"
    return as_words([Unknown(reason, Origin.TRANSFORMED, shell.word_span(word), (value,))])

"""Commands: which became which, and what became of their programs."""

from collections.abc import Iterator

from patcher.learn.differences import flag_names, flag_values
from patcher.learn.differences.command_lines import CommandLine, command_lines
from patcher.learn.differences.command_pairs import CommandPair, shell_sample
from patcher.learn.differences.sides import Side
from patcher.learn.guesses import Difference, LearntRule, Rank
from patcher.learn.pairing import changed_pairs, overlap

_SAME_CALL = 0.3  # the overlap of their words, from which two programs are one under two names


def differences(old: Side, new: Side) -> Iterator[Difference]:
    lines = command_lines(old.tree), command_lines(new.tree)
    for before, after in changed_pairs(*lines, key=tuple, likeness=_likeness).pairs:
        renaming = _renaming(before, after)
        if renaming:
            yield renaming
        if before.program == after.program:
            pair = CommandPair(before, after)
            yield from flag_names.differences(pair)
            yield from flag_values.differences(pair)


def _likeness(old: CommandLine, new: CommandLine) -> float:
    shared = overlap(_parts(old), _parts(new))
    if old.program == new.program:
        return 2 + shared
    return shared if shared >= _SAME_CALL and not (old.variable or new.variable) else 0


def _parts(line: CommandLine) -> list[str]:
    return "=".join(line.words).split("=")


def _renaming(old: CommandLine, new: CommandLine) -> Difference | None:
    old_phrase, new_phrase = [old.program, *old.subcommand], [new.program, *new.subcommand]
    # A word that moves behind a new one shows where that goes, so it stays in the rule.
    are_as_long = len(old_phrase) == len(new_phrase)
    while min(len(old_phrase), len(new_phrase)) > 1 and old_phrase[-1] == new_phrase[-1]:
        if not are_as_long and old_phrase[-2] != new_phrase[-2]:
            break
        old_phrase.pop()
        new_phrase.pop()
    if old_phrase == new_phrase or old.variable:
        return None

    phrases = [(old_phrase, new_phrase)]
    if old.program != new.program:
        phrases.append(([old.program], [new.program]))
    elif old_phrase[:2] == new_phrase[:2] or min(len(old_phrase), len(new_phrase)) == 1:
        return None  # more likely a positional word
    guesses = []
    for before, after in phrases:
        selector = {"command": " ".join(before)}
        guesses.append([LearntRule(selector, {"rename": " ".join(after)})])
        if old.program.endswith(".py") and "." in new.program:
            action = {"rename": new.program.rpartition(".")[2], "python-module": new.program}
            guesses.append([LearntRule(selector, action)])
    rank = Rank.PROGRAM, old.is_a_go_between, -len(old_phrase)
    return Difference(rank, guesses, shell_sample(old, old_phrase[1:]))

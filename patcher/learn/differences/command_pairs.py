"""One command before and after a fix: which of its flags stay, go and come."""

import shlex
from collections import Counter
from collections.abc import Sequence
from typing import Any

from patcher.learn.differences.command_lines import CommandLine
from patcher.learn.differences.options import GivenFlag, options_in
from patcher.learn.differences.values import UNKNOWN, is_a_kind
from patcher.learn.guesses import Difference, Guess, Rank, Sample
from patcher.learn.pairing import best_pairs


class CommandPair:
    def __init__(self, old: CommandLine, new: CommandLine) -> None:
        self.line = old
        self.tool = old.tool
        skipped = len(old.subcommand[:1])
        self.old = options_in(old.words[skipped:], self.tool.name_suffixes)
        self.new = options_in(new.words[skipped:], self.tool.name_suffixes)
        old_plain, new_plain = _plain_words(self.old), _plain_words(self.new)
        self.lost_words, self.gained_words = old_plain - new_plain, new_plain - old_plain

        self.kept: list[tuple[GivenFlag, GivenFlag]] = []  # wherever they stand
        for name in dict.fromkeys(flag.name for flag in self.old):
            old_ones = [flag for flag in self.old if flag.name == name]
            new_ones = [flag for flag in self.new if flag.name == name]
            self.kept += best_pairs(old_ones, new_ones, _likeness_of_namesakes).pairs
        paired = {flag for pair in self.kept for flag in pair}
        self.gone = [flag for flag in self.old if flag not in paired]
        self.added = [flag for flag in self.new if flag not in paired]
        for flag in self.gone:
            flag.take_as_its_value(self.lost_words)
        for flag in self.added:
            flag.take_as_its_value(self.gained_words)

    def selector(self, flag: GivenFlag) -> dict[str, Any]:
        return {"command": self.line.command, "flag": flag.name}

    def difference(
        self, rank: tuple[int, ...], guesses: list[Guess], shown: Sequence[str]
    ) -> Difference:
        """`shown`: the words that have the fault, for an example."""
        for guess in guesses:
            for rule in guess:
                rule.variable = self.line.variable
        if self.line.is_an_aside:
            rank = Rank.LAST_RESORT, *rank
        marks = []
        for flag in self.old[1:]:
            is_another = flag.written[0] not in shown
            if is_another and flag.value and is_a_kind(flag.name, flag.value):
                marks.append({"flag": flag.name, "value": flag.value})
        sample = shell_sample(self.line, [*self.line.subcommand[:1], *shown])
        return Difference(rank, guesses, sample, marks)


def shell_sample(line: CommandLine, words: Sequence[str]) -> Sample:
    program = f"${line.variable}" if line.variable else line.program
    quoted = [shlex.quote(word.replace(UNKNOWN, "x")) for word in words]
    return Sample("example.sh", (" ".join([program, *quoted]),))


def _plain_words(flags: Sequence[GivenFlag]) -> Counter[str]:
    words: Counter[str] = Counter()
    for flag in flags:
        words.update(flag.following)
    return words


def _likeness_of_namesakes(old: GivenFlag, new: GivenFlag) -> float:
    return 2 if old.value == new.value else 1

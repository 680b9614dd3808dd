"""The flags and the positional words of one command, before and after."""

import glob
import re
import shlex
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from typing import Any

from patcher.learn.differences.command_lines import CommandLine
from patcher.learn.differences.options import GivenFlag, options_in
from patcher.learn.differences.values import (
    UNKNOWN,
    is_a_file_name,
    is_a_kind,
    item_guesses,
    value_guesses,
)
from patcher.learn.guesses import Difference, Guess, LearntRule, Rank, Sample
from patcher.learn.pairing import best_pairs, changed_pairs


def shell_sample(line: CommandLine, phrase: Sequence[str], words: Sequence[str]) -> Sample:
    texts = [shlex.quote(word.replace(UNKNOWN, "x")) for word in (*phrase, *words)]
    if line.variable:
        texts[0] = f"${line.variable}"
    return Sample("example.sh", (" ".join(texts),))


class FlagComparison:
    def __init__(self, old: CommandLine, new: CommandLine) -> None:
        self._line = old
        self._tool = old.tool
        skipped = len(old.subcommand[:1])
        self._old = options_in(old.words[skipped:], self._tool.name_suffixes)
        self._new = options_in(new.words[skipped:], self._tool.name_suffixes)
        old_plain, new_plain = _plain_words(self._old), _plain_words(self._new)
        # A plain word that comes or goes with a flag is its value.
        self._lost, self._gained = old_plain - new_plain, new_plain - old_plain

    def differences(self) -> Iterator[Difference]:
        kept, gone, added = _by_name(self._old, self._new)
        renamed, gone, added = best_pairs(gone, added, self._likeness)
        for old, new in renamed:
            yield self._difference(old, list(self._renamings(old, new)))
        for old in gone:
            yield self._difference(old, list(self._removals(old)))
        for old, new in kept:
            yield from self._value_changes(old, new)
            yield from self._positional_changes(old, new)
        for new in added:
            yield self._difference(None, list(self._additions(new)))

    def _rule(self, option: GivenFlag, action: dict[str, Any], **more: object) -> LearntRule:
        selector = {"command": self._line.command, "flag": option.name, **more}
        return LearntRule(selector, action)

    def _difference(self, option: GivenFlag | None, guesses: list[Guess]) -> Difference:
        words = self._whole(option, self._lost) if option else []
        if option and option.joined is None and len(words) == 1:
            words += option.following[:1]
        is_short = option is not None and not option.name.startswith("--")
        return self._ranked((Rank.FLAG, False, is_short), guesses, words, option)

    def _ranked(
        self,
        rank: tuple[int, ...],
        guesses: list[Guess],
        words: list[str],
        option: GivenFlag | None,
    ) -> Difference:
        for guess in guesses:
            for rule in guess:
                rule.variable = self._line.variable
        if self._line.is_an_aside:
            rank = Rank.LAST_RESORT, *rank
        marks = []
        for other in self._old[1:]:
            if other is not option and other.value and is_a_kind(other.name, other.value):
                marks.append({"flag": other.name, "value": other.value})
        if option and option.value and any("remove" in guess[0].action for guess in guesses):
            marks.insert(0, {"value": option.value})
        phrase = [self._line.program, *self._line.subcommand[:1]]
        return Difference(rank, guesses, shell_sample(self._line, phrase, words), marks)

    def _value_words(self, option: GivenFlag, moving: Counter[str]) -> list[str]:
        if option.joined is not None:
            return []
        words: list[str] = []
        for word in option.following:
            if moving[word] <= words.count(word):
                break
            words.append(word)
        return words

    def _whole(self, option: GivenFlag, moving: Counter[str]) -> list[str]:
        return [*option.written, *self._value_words(option, moving)]

    def _likeness(self, old: GivenFlag, new: GivenFlag) -> float:
        """Of a flag that went and one that came. Only one in the other's place can stand for it."""
        is_new = all(each.name != new.name for each in self._old)
        is_gone = all(each.name != old.name for each in self._new)
        if not is_new or not is_gone or not self._are_in_one_place(old, new):
            return 0
        alike = SequenceMatcher(None, old.name.lower(), new.name.lower()).ratio()
        if old.value and new.value and new.value.endswith(old.value):
            return 4 + alike
        old_has_one = old.joined is not None or bool(self._value_words(old, self._lost))
        new_has_one = new.joined is not None or bool(self._value_words(new, self._gained))
        if old_has_one == new_has_one:
            return 2 + alike
        return 1 + alike

    def _are_in_one_place(self, old: GivenFlag, new: GivenFlag) -> bool:
        common = {each.name for each in self._old} & {each.name for each in self._new}
        before_old = [each.name for each in self._old[: self._old.index(old)]]
        before_new = [each.name for each in self._new[: self._new.index(new)]]
        return common.intersection(before_old) == common.intersection(before_new)

    def _renamings(self, old: GivenFlag, new: GivenFlag) -> Iterator[Guess]:
        old_words, new_words = self._whole(old, self._lost), self._whole(new, self._gained)
        old_has_one = old.joined is not None or old_words != old.written
        if old.value and new.joined and new.joined != old.value and new.joined.endswith(old.value):
            yield [self._rule(old, {"rename": f"{new.name}={new.joined.removesuffix(old.value)}"})]
        elif old_has_one and old.value is not None and old.value != new.value:
            if new.joined is not None or new_words != new.written:
                yield [self._rule(old, {"rename": new.name, "map": {old.value: new.value}})]
            yield [self._rule(old, {"replace": {old.value: " ".join(new_words)}})]
        elif not old_has_one and (new.joined is not None or new_words != new.written):
            without_a_value: dict[str, object] = {"takes-value": False}
            yield [self._rule(old, {"replace": {"": " ".join(new_words)}}, **without_a_value)]
        yield [self._rule(old, {"rename": new.name})]

    def _removals(self, old: GivenFlag) -> Iterator[Guess]:
        first_words = self._new[0].following[:1]
        is_at_the_start = self._old.index(old) == 1 and not self._old[0].following
        if old.value is not None and first_words == [old.value] != self._old[0].following[:1]:
            if old.joined is not None or not is_at_the_start or self._takes_value(old):
                yield [self._rule(old, {"to-argument": True})]
        count = len(self._value_words(old, self._lost))
        more: dict[str, object] = {}
        if count > 1:
            more["words"] = count
        elif (count or old.joined is not None) and not self._takes_value(old):
            more["takes-value"] = True
        elif not count and old.following and self._takes_value(old) is None:
            more["takes-value"] = False
        rule = self._rule(old, {"remove": True}, **more)
        if any(each.name == old.name for each in self._new) and old.value:
            rule.when = {"value": old.value}
        yield [rule]

    def _takes_value(self, option: GivenFlag) -> bool | None:
        return self._tool.flag(option.name).takes_value

    def _additions(self, new: GivenFlag) -> Iterator[Guess]:
        if any(each.name == new.name for each in self._old):
            if not self._gained and new.joined is None:
                yield [self._rule(new, {"repeat": True})]
            yield [self._rule(new, {"add-another": new.value or ""})]
            return
        value: object = True if new.joined is None else new.joined
        if words := self._value_words(new, self._gained):
            value = words
        rule = self._rule(new, {"add": value})
        if len(new.written) == 1:  # as in -DNAME
            rule.selector["flag"] = new.name.replace(" ", "")
        if self._tool.is_general_purpose and not self._line.subcommand and self._old[1:]:
            # Such a tool has calls of other kinds, which would refuse the flag.
            rule.when = {"word": glob.escape(self._old[1].name.split()[0]) + "*"}
            rule.to_do["when"] = "check that this picks the calls that need it"
        yield [rule]
        yield [replace(rule, action={"add": value, "after": self._phrase_before(new)})]

    def _phrase_before(self, option: GivenFlag) -> str:
        previous = self._new[self._new.index(option) - 1]
        words = [glob.escape(word) for word in previous.written]
        if previous.joined is not None:
            words[-1] = f"{words[-1].partition('=')[0]}=*"
        words += ["*"] * len(previous.following)
        return " ".join(words if previous.name else [self._line.command.split()[-1], *words])

    def _value_changes(self, old: GivenFlag, new: GivenFlag) -> Iterator[Difference]:
        if not old.name or old.value is None or new.value is None:
            return
        flag = self._tool.flag(old.name)
        selector: dict[str, Any] = {"command": self._line.command, "flag": old.name}
        guesses: list[Guess] = []
        is_joined = old.joined is not None
        if old.value != new.value and (is_joined or flag.takes_value is not False):
            guesses += value_guesses(selector, old.value, new.value, flag.separator or (",",))
        is_several = not is_joined and max(len(old.following), len(new.following)) > 1
        is_a_shape = is_several and _are_numbers(old.following[:2])
        if is_several and old.following != new.following:
            several = list(_guesses_for_several(selector, old.following, new.following))
            guesses = several + guesses if is_a_shape else guesses + several
        if guesses:
            found = self._difference(old, guesses)
            if is_a_file_name(old.value) or (old.value == new.value and not is_a_shape):
                found = found._replace(rank=(Rank.LAST_RESORT, *found.rank))
            elif _is_only_a_part(old.value, new.value) and not self._line.is_an_aside:
                found = found._replace(rank=(Rank.FLAG, True))
            yield found

    def _positional_changes(self, old: GivenFlag, new: GivenFlag) -> Iterator[Difference]:
        replaced, gone, _ = changed_pairs(old.following, new.following, str, _likeness_of_words)
        changes: list[tuple[str, dict[str, object]]] = []
        changes += [(word, {"set": other}) for word, other in replaced]
        changes += [(word, {"remove": True}) for word in gone if self._lost[word]]
        for word, action in changes:
            rule = LearntRule({"command": self._line.command, "argument": word}, action)
            rank = Rank.LAST_RESORT if is_a_file_name(word) else Rank.ARGUMENT
            yield self._ranked((rank, Rank.ARGUMENT), [[rule]], [word], None)


def _plain_words(options: Sequence[GivenFlag]) -> Counter[str]:
    return Counter(word for option in options for word in option.following)


def _is_only_a_part(old: str, new: str) -> bool:
    """As where a changed variable also goes into a model's name."""
    return not set(re.split("[_-]", old)).isdisjoint(re.split("[_-]", new))


def _likeness_of_words(old: str, new: str) -> float:
    return 1 + SequenceMatcher(None, old, new).ratio()


def _by_name(
    old: Sequence[GivenFlag], new: Sequence[GivenFlag]
) -> tuple[list[tuple[GivenFlag, GivenFlag]], list[GivenFlag], list[GivenFlag]]:
    """The flags that stay, wherever they stand, those that go, and those that come."""
    kept = []
    for name in dict.fromkeys(option.name for option in old):
        old_ones = [option for option in old if option.name == name]
        new_ones = [option for option in new if option.name == name]
        kept += best_pairs(old_ones, new_ones, lambda one, other: 1 + (one.value == other.value))[0]
    paired = {option for pair in kept for option in pair}
    gone = [option for option in old if option not in paired]
    return kept, gone, [option for option in new if option not in paired]


def _are_numbers(words: Sequence[str]) -> bool:
    return all(word.lstrip("-").replace(".", "", 1).isdecimal() for word in words)


def _guesses_for_several(
    selector: dict[str, Any], old: list[str], new: list[str]
) -> Iterator[Guess]:
    """For a flag whose value may be several words."""
    count = 0
    while count < min(len(old), len(new)) and _are_numbers([old[count], new[count]]):
        count += 1
    if count > 1 and old[:count] != new[:count]:
        yield [
            LearntRule(selector | {"words": count}, {"map": {" ".join(old[:count]): new[:count]}})
        ]
    elif old[1:] != new[1:] and not any(map(is_a_file_name, [*old[1:], *new[1:]])):
        yield from item_guesses(selector | {"words": "many"}, old, new)

"""The words of a command line, sorted into flags and the plain words after each."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from patcher.learn.differences.values import UNKNOWN
from patcher.rules.flags import LOOKS_LIKE_FLAG

_DEFINITION = re.compile(r"(-[A-Z])([A-Z_]\w*(?::\w+)?)=(.*)", re.DOTALL)  # -DNAME=value
_SETTING = re.compile(r"([A-Za-z_][\w.:-]*)=(.*)", re.DOTALL)
_ONE_LETTER = re.compile(r"-[A-Za-z]")


@dataclass(eq=False)
class GivenFlag:
    name: str  # as a rule gives it. It is empty for the words before the first flag.
    written: list[str]  # its own words
    joined: str | None = None  # the value after its `=`
    following: list[str] = field(default_factory=list)  # its value, or positional words, or both
    own_words: list[str] = field(default_factory=list)  # those that are seen to be its value

    @property
    def value(self) -> str | None:
        """As far as the words alone can tell."""
        if self.joined is None and self.following:
            return self.following[0]
        return self.joined

    @property
    def has_a_value(self) -> bool:
        return self.joined is not None or bool(self.own_words)

    @property
    def words(self) -> list[str]:
        return [*self.written, *self.own_words]

    def take_as_its_value(self, words: Counter[str]) -> None:
        """The plain words that came or went with it."""
        for word in self.following:
            if self.joined is not None or words[word] <= self.own_words.count(word):
                return
            self.own_words.append(word)


def options_in(words: Sequence[str], name_suffixes: Sequence[str]) -> list[GivenFlag]:
    options = [GivenFlag("", [])]
    for word in words:
        last = options[-1]
        awaits_a_value = bool(last.name) and last.value is None and not last.name[-1].isdigit()
        name, sign, value = word.partition("=")
        setting = _SETTING.fullmatch(word)
        if found := _DEFINITION.fullmatch(word):
            options.append(GivenFlag(f"{found[1]} {found[2]}", [word], found[3]))
        elif LOOKS_LIKE_FLAG.match(name) and name != "--" and UNKNOWN not in name:
            options.append(GivenFlag(name, [word], value if sign else None))
        elif setting and awaits_a_value and _ONE_LETTER.fullmatch(last.name):
            options[-1] = GivenFlag(f"{last.name} {name}", [last.name, word], value)
        elif setting and not awaits_a_value and not value.startswith("="):
            options.append(GivenFlag(name, [word], value))
        else:
            last.following.append(word)
    for option in options:
        for suffix in name_suffixes:
            option.name = option.name.removesuffix(suffix)
    return options

"""Sorting a caller's words into the options that a program declares, as argparse does."""

from collections.abc import Sequence
from typing import NamedTuple

from patcher.tree.argument_lists import Argument
from patcher.tree.leaves import marked
from patcher.tree.values import Value

ANY_NUMBER = 1_000_000


class Declared(NamedTuple):
    name: str
    flags: tuple[str, ...]  # none for a positional argument
    least: int = 1  # of the words that it takes
    most: int = 1
    is_a_list: bool = False
    subcommand: str = ""


class Sorted(NamedTuple):
    words: dict[str, list[Value]]  # by the option's name
    hidden: list[Value]  # each may be any number of any words


def sort_words(
    declared: Sequence[Declared], subcommands: Sequence[str], words: Sequence[Argument]
) -> Sorted:
    chosen = next((each.text for each in words if each.text in subcommands), "")
    options = [each for each in declared if each.subcommand in ("", chosen)]
    result = Sorted({}, [])
    operands: list[Value] = []
    are_in_place = True  # False once it is not certain which words are operands
    position = 0
    while position < len(words):
        word = words[position]
        position += 1
        if word.may_be_several:
            result.hidden.append(word.value)
            are_in_place = False
        elif word.text == "--":
            operands += [each.value for each in words[position:]]
            break
        elif chosen and word.text == chosen:
            chosen = ""
        elif not _is_a_flag(word):
            operands.append(word.value if are_in_place else marked(word.value, doubtful=True))
        else:
            taken = _take_option(options, word, words[position:], result)
            are_in_place &= taken is not None or "=" in word.text
            position += taken or 0
    _fill_positionals([each for each in options if not each.flags], operands, result)
    return result


def _is_a_flag(word: Argument) -> bool:
    text = word.text
    return text.startswith("-") and len(text) > 1 and not text[1].isdigit() and " " not in text[:3]


def _take_option(
    options: Sequence[Declared], word: Argument, following: Sequence[Argument], result: Sorted
) -> int | None:
    """How many of the following words it takes. None if the flag is not known."""
    flag, equals, _ = word.text.partition("=")
    option = _option_with(options, flag)
    joined = len(flag) + 1 if equals else 0
    if not option and not flag.startswith("--"):  # as in -tVALUE
        option, joined = _option_with(options, flag[:2]), 2
    if not option:
        return None

    values = []
    if joined and option.most:
        values.append(word.after(joined))
    for each in following[: 0 if joined else option.most]:
        if _is_a_flag(each) or each.may_be_several:
            break
        values.append(each.value)
    if values:
        earlier = result.words.get(option.name, []) if option.is_a_list else []
        result.words[option.name] = [*earlier, *values]
    return 0 if joined else len(values)


def _option_with(options: Sequence[Declared], flag: str) -> Declared | None:
    """A long flag may be cut short, as long as only one begins so."""
    fitting = [option for option in options if flag in option.flags]
    if not fitting and flag.startswith("--"):
        fitting = [each for each in options if any(f.startswith(flag) for f in each.flags)]
        if len(fitting) > 1:
            return None
    return fitting[-1] if fitting else None


def _fill_positionals(
    positionals: Sequence[Declared], operands: list[Value], result: Sorted
) -> None:
    """Each takes as many as it can, and leaves the later ones what they need."""
    for index, option in enumerate(positionals):
        needed_later = sum(each.least for each in positionals[index + 1 :])
        count = min(option.most, max(len(operands) - needed_later, option.least))
        if operands[:count]:
            result.words[option.name] = operands[:count]
        operands = operands[count:]

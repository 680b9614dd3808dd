"""The values of a recipe's parameters: what --set may give, and what each value brings with it."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from patcher.errors import PatcherError, suggestion
from patcher.recipe.constants import words_of
from patcher.recipe.keys import Invalid, Strings, Trail
from patcher.recipe.model import Note, Param, ParamValue


class ParamValues(NamedTuple):
    """What the placeholders of a recipe stand for."""

    values: dict[str, ParamValue]  # one that is not known stands for itself, as {name}
    left_out: frozenset[str]  # optional parameters that were not given

    def allow(
        self, only_for: Mapping[str, Strings], not_for: Mapping[str, Strings], trail: Trail
    ) -> bool:
        """One that is left as {name}, for display, may have any value. Raises Invalid."""
        allowed = True
        for name, listed in only_for.items():
            allowed &= self._is_among(name, listed, (*trail, "only-for")) is not False
        for name, listed in not_for.items():
            allowed &= self._is_among(name, listed, (*trail, "not-for")) is not True
        return allowed

    def _is_among(self, name: str, listed: Strings, trail: Trail) -> bool | None:
        if name not in self.values:
            raise Invalid(trail, f"'{name}' is not a parameter.{suggestion(name, self.values)}")
        if name in self.left_out:
            return "" in listed
        if self.values[name] == _placeholder(name):
            return None
        return any(word in listed for word in words_of(self.values[name]))


def arguments(
    recipe: str,
    params: Mapping[str, Param],
    fixed: Mapping[str, ParamValue],
    settings: Mapping[str, str] | None,
) -> ParamValues:
    """Without settings, a parameter that has no default is left as {name}, for display."""
    given = settings or {}
    _check_names(recipe, given, [name for name in params if name not in fixed])

    values = dict(fixed)
    brought: dict[str, ParamValue] = {}
    left_out: set[str] = set()
    for name, param in params.items():
        if name in fixed and not _has_to_be_valid(param):
            continue
        written = fixed.get(name, given.get(name, param.default))
        if written is None and (settings is None or param.optional):
            unknown = [name, *_brought_names(param)]
            brought.update({each: _placeholder(each) for each in unknown})
            if settings is not None:
                left_out.update(unknown)
            continue
        value = _value(recipe, name, param, written)
        values[name] = int(value) if param.range else value
        brought.update(brought_by(param, value))
    return ParamValues(brought | values, frozenset(left_out - values.keys()))


def _placeholder(name: str) -> str:
    return f"{{{name}}}"


def _check_names(recipe: str, given: Mapping[str, str], names: list[str]) -> None:
    unknown = sorted(given.keys() - names)
    if unknown:
        hint = suggestion(unknown[0], names)
        known = f"It has: {', '.join(names)}." if names else "It has none: leave out --set."
        raise PatcherError(f"{recipe} has no parameter '{unknown[0]}'.{hint} {known}")


def _value(recipe: str, name: str, param: Param, written: ParamValue | None) -> str:
    choices = choices_sentence(param)
    meaning = f" {param.help.rstrip('.')}."
    if written is None:
        raise PatcherError(f"{recipe} needs --set {name}=VALUE.{meaning}{choices}")
    value = valid_spelling(param, str(written))
    if value is None:
        raise PatcherError(f"'{written}' is not a valid {name} for {recipe}.{choices or meaning}")
    return value


def valid_spelling(param: Param, value: str) -> str | None:
    if param.range:
        lowest, highest = param.range
        is_valid = re.fullmatch("[0-9]{1,18}", value) and lowest <= int(value) <= highest
        return str(int(value)) if is_valid else None
    if param.values:
        return _listed_value(param, value)
    if param.pattern and not re.fullmatch(param.pattern, value):
        return None
    return value


def _listed_value(param: Param, value: str) -> str | None:
    """The nearer spelling comes first, as `1.10` and `11.0` may both be listed."""
    names = {each: each for each in param.values} | param.aliases
    for simplified in (str, str.lower, _letters_and_digits):
        matches = {names[name] for name in names if simplified(name) == simplified(value)}
        if len(matches) == 1:
            return matches.pop()
    return None


def _letters_and_digits(name: str) -> str:
    """People write a board's name in many ways. A dot between digits is part of a number."""
    return re.sub(r"[ _-]|(?<![0-9])\.", "", name.lower())


def choices_sentence(param: Param) -> str:
    if param.range:
        return f" It is a whole number from {param.range[0]} to {param.range[1]}."
    if not param.values:
        return ""
    sentence = f" It is one of: {', '.join(param.values)}."
    if param.aliases:
        others = ", ".join(f"{alias} ({value})" for alias, value in param.aliases.items())
        sentence += f" Other names: {others}."
    return sentence


def brought_by(param: Param, value: str) -> Mapping[str, ParamValue]:
    """For a valid value."""
    if isinstance(param.values, dict) and param.values:
        return param.values[value]
    found = re.fullmatch(param.pattern, value) if param.pattern else None
    return found.groupdict("") if found else {}


def _brought_names(param: Param) -> list[str]:
    if isinstance(param.values, dict) and param.values:
        return list(next(iter(param.values.values())))
    return list(re.compile(param.pattern).groupindex) if param.pattern else []


def _has_to_be_valid(param: Param) -> bool:
    """`fixed` may go beyond a plain list of values, since nothing else depends on that."""
    return bool(param.range or _brought_names(param))


def check_fixed(param: Param, value: ParamValue, trail: Trail) -> None:
    """Raises Invalid."""
    if _has_to_be_valid(param) and valid_spelling(param, str(value)) is None:
        advice = choices_sentence(param) or f" {param.help.rstrip('.')}."
        raise Invalid(trail, f"'{value}' is not a valid value.{advice}")


def described(param: Param) -> str:
    need = f"default: {param.default}"
    if param.default is None:
        need = "optional" if param.optional else "required"
    return f"{param.help.rstrip('.')} ({need}).{choices_sentence(param)}"


def scoped_text(note: Note) -> str:
    """For a reader who has not given the parameters yet."""
    holds = scope(note.only_for, note.not_for)
    return f"{note.text} ({holds})" if holds else note.text


def scope(only_for: Mapping[str, Strings], not_for: Mapping[str, Strings]) -> str:
    """For which values a rule or a note holds, in words."""
    parts = []
    for word, table in (("only", only_for), ("not", not_for)):
        for name, listed in table.items():
            values = ", ".join(value or "(not given)" for value in listed)
            parts.append(f"{word} for {name} {values}")
    return "; ".join(parts)


def check_param(param: Param, trail: Trail) -> None:
    """Raises Invalid if its keys make no sense together."""
    if sum(map(bool, (param.values, param.range, param.pattern))) > 1:
        raise Invalid(trail, "it has several of values, range and pattern. Keep one.")
    if param.range and (len(param.range) != 2 or not 0 <= param.range[0] <= param.range[1]):
        raise Invalid((*trail, "range"), "expected the lowest and the highest, like [1, 16].")
    if param.optional and param.default is not None:
        raise Invalid((*trail, "optional"), "it has a default too. Keep one of the two.")
    for alias, value in param.aliases.items():
        if value not in param.values:
            problem = f"'{value}' is not among the values.{suggestion(value, param.values)}"
            raise Invalid((*trail, "aliases", alias), problem)
    if isinstance(param.values, dict):
        wanted = _brought_names(param)
        for value, brought in param.values.items():
            if brought.keys() != set(wanted):
                problem = f"each value must bring the same names as the first: {', '.join(wanted)}."
                raise Invalid((*trail, "values", value), problem)

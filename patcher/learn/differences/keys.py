"""The keys of a config file, of a here-document that becomes one, or of a Python dict."""

import glob
import json
import os
from collections.abc import Iterator
from typing import Any, NamedTuple

from patcher import limits
from patcher.learn.differences.sides import Side, is_an_unnamed_ini
from patcher.learn.differences.values import (
    HeldValue,
    changed_values,
    constant_of,
    held_guesses,
    held_values,
    is_a_kind,
)
from patcher.learn.guesses import Difference, Guess, LearntRule, Rank, Sample
from patcher.learn.pairing import best_pairs, overlap
from patcher.tree.entries import Config, Entry, Section

_Path = tuple[str | int, ...]  # a number is a place in a list
_SEPARATORS = (",", ";")


class _SectionPair(NamedTuple):
    path: _Path
    old: Section
    new: Section


def differences(old: Side, new: Side) -> Iterator[Difference]:
    for before, after in best_pairs(old.tree.configs, new.tree.configs, _likeness).pairs:
        comparison = _KeyComparison(before, is_an_unnamed_ini(old.document))
        for place in _places(before, after):
            if not place.old.is_list:
                yield from comparison.differences(place)


def _likeness(old: Config, new: Config) -> float:
    if old.file != new.file:
        return 0
    shared = overlap(list(_entries(old.root)), list(_entries(new.root)))
    return 1 + shared if old.file or len(_entries(old.root)) == 1 else shared


def _entries(section: Section) -> dict[str, Entry]:
    return {entry.name: entry for entry in section.entries()}


def _places(old: Config, new: Config) -> list[_SectionPair]:
    """The sections that both sides have, and that may differ. Aliases do not repeat one."""
    has_variables = bool(old.writer or not old.file)
    places = [_SectionPair((), old.root, new.root)]
    seen = {old.root}
    for place in places:
        new_entries = _entries(place.new)
        if place.old.is_list and len(new_entries) != len(_entries(place.old)):
            continue
        for name, entry in _entries(place.old).items():
            others = new_entries[name].sections() if name in new_entries else ()
            for inner, other in zip(entry.sections(), others, strict=False):
                may_differ = has_variables or inner.span.text != other.span.text
                if may_differ and inner not in seen and len(place.path) < limits.CONFIG_NESTING:
                    seen.add(inner)
                    step = int(name) if place.old.is_list else name
                    places.append(_SectionPair((*place.path, step), inner, other))
    return places


def _values(entry: Entry) -> list[HeldValue]:
    """Without quotes, only a number or a truth is no text."""
    values = held_values(entry, is_a_list=entry.is_list)
    for value in values:
        is_quoted = any(f"{quote}{value.text}{quote}" in entry.span.text for quote in "'\"")
        is_typed = isinstance(constant_of(value.text), int | float) or entry.is_null
        value.is_text = is_quoted or not is_typed
    return values


def _value_key(entry: Entry) -> list[object]:
    return [value.key for value in _values(entry)]


class _KeyComparison:
    def __init__(self, config: Config, needs_a_format: bool) -> None:
        self._config = config
        self._needs_a_format = needs_a_format

    def differences(self, place: _SectionPair) -> Iterator[Difference]:
        old, new = _entries(place.old), _entries(place.new)
        renamed, gone, added = best_pairs(
            [entry for name, entry in old.items() if name not in new],
            [entry for name, entry in new.items() if name not in old],
            lambda one, other: _value_key(one) == _value_key(other),
        )
        for entry, other in renamed:
            yield self._difference(place, entry, {"rename": other.name})
        for entry in gone:
            yield self._difference(place, entry, {"remove": True})
        for entry in added:
            values = _values(entry)
            if values and values[0].constant is not None:
                yield self._difference(place, entry, {"add": values[0].constant})
        for name in filter(new.__contains__, old):
            if old[name].sections() and not old[name].takes_items:  # it is a place of its own
                continue
            before = _values(old[name])
            after = _values(new[name])
            for one, other_value in changed_values(before, after):
                guesses: list[Guess] = []
                for selector in self._selectors((*place.path, name), is_added=False):
                    guesses += held_guesses(selector, one, other_value, _SEPARATORS)
                yield self._with_guesses(place, old[name], guesses)

    def _difference(self, place: _SectionPair, entry: Entry, action: dict[str, Any]) -> Difference:
        selectors = self._selectors((*place.path, entry.name), is_added="add" in action)
        return self._with_guesses(place, entry, [[LearntRule(each, action)] for each in selectors])

    def _with_guesses(self, place: _SectionPair, entry: Entry, guesses: list[Guess]) -> Difference:
        marks = []
        for name, other in _entries(place.old).items():
            values = _values(other)
            if name != entry.name and len(values) == 1 and is_a_kind(name, values[0].text):
                marks.append({"keyword": name, "value": values[0].text})
        return Difference((Rank.KEY,), guesses, self._sample(place, entry.name), marks)

    def _selectors(self, path: _Path, *, is_added: bool) -> list[dict[str, Any]]:
        """For every item of a list, or else for the one that changed."""
        where: dict[str, Any] = {}
        # Every config has a root, so a key would be added to them all.
        if self._needs_a_format or (is_added and len(path) == 1 and self._config.file):
            where["files"] = glob.escape(os.path.basename(self._config.file))
        if self._needs_a_format:
            where["format"] = self._config.format
        for_all = ".".join(glob.escape(step) if isinstance(step, str) else "*" for step in path)
        for_one = ".".join(glob.escape(str(step)) for step in path)
        return [{"key": key, **where} for key in dict.fromkeys([for_all, for_one])]

    def _sample(self, place: _SectionPair, name: str) -> Sample | None:
        """JSON, or YAML in its shape. A key that is to be added gets another beside it."""
        entries = _entries(place.old)
        entry = entries.get(name) or next(iter(entries.values()), None)
        values = _values(entry) if entry else []
        if not entry or not values or values[0].constant is None:
            return None
        file = os.path.basename(self._config.file)
        if self._config.format == "ini":
            return Sample(file, (f"[{place.path[0]}]", f"{entry.name}={values[0].text}"))
        value: object = {entry.name: values[0].constant}
        for step in reversed(place.path):
            value = [value] if isinstance(step, int) else {step: value}
        name = file if self._config.format in ("json", "yaml") else "example.json"
        return Sample(name, (json.dumps(value, ensure_ascii=False),))

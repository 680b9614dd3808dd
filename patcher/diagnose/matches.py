"""From a log to the recipes that may cure it, best first."""

import re
import shlex
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from patcher.diagnose.complaints import Complaint, ComplaintSearch
from patcher.diagnose.log_reading import LogBlock
from patcher.diagnose.logs import LogHit, PatternSearch
from patcher.recipe.catalogue import LoadedRecipe
from patcher.recipe.model import Param, Signature
from patcher.recipe.params import brought_by, valid_spelling
from patcher.recipe.resolve import resolve

_STRENGTHS = ("specific", "general", "hint")


class Sighting(NamedTuple):
    signature: Signature
    hit: LogHit

    def rank(self) -> tuple[int, int]:
        """The lowest is the best."""
        return _STRENGTHS.index(self.signature.strength), self.hit.line

    def explains(self, complaint: Complaint) -> bool:
        """A signature is sighted once, but it may fit later lines too."""
        if re.search(self.signature.regex, complaint.alone):
            return True
        needs_other_lines = not re.search(self.signature.regex, complaint.hit.text)
        lines = range(self.hit.line, self.hit.line + self.hit.text.count("\n") + 1)
        return needs_other_lines and complaint.hit.line in lines


class Cure(NamedTuple):
    recipe: LoadedRecipe
    signature: Signature
    hit: LogHit
    settings: dict[str, str]  # the parameters that the log reveals
    # Those that are required, and that it does not; each with the values that it leaves open.
    missing: dict[str, list[str]]

    def command(self, paths: Sequence[str]) -> str:
        words = ["patcher", "apply", _not_an_option(self.recipe.name)]
        for name, value in self.settings.items():
            words += ["--set", f"{name}={value}"]
        for name in self.missing:
            words += ["--set", f"{name}=VALUE"]
        words += path_words(paths)
        return shlex.join(words)

    @property
    def is_for_a_board(self) -> bool:
        return bool(self.recipe.file.chips)

    def ties_with(self, other: "Cure") -> bool:
        """Among boards, the user's own decides, however strong each sign is."""
        are_boards = self.is_for_a_board and other.is_for_a_board
        if not are_boards and self.signature.strength != other.signature.strength:
            return False
        if self.signature.regex == other.signature.regex:
            return True
        return (self.hit.line, self.signature.cause) == (other.hit.line, other.signature.cause)


class Diagnosis(NamedTuple):
    cures: list[Cure]  # one for each recipe
    red_herrings: list[Sighting]
    complaints: list[Complaint]  # all but the red herrings
    unknown: list[Complaint]  # those of them for which no recipe has more than a hint


def diagnose(log: Iterable[LogBlock], recipes: Sequence[LoadedRecipe]) -> Diagnosis:
    patterns: dict[str, None] = {}
    users: Counter[str] = Counter()  # of each pattern, and of each cause
    for recipe in recipes:
        patterns.update(dict.fromkeys(signature.regex for signature in recipe.file.signature))
        users.update(_marks(recipe))
    labels = _telling_labels(recipes, users)
    search = PatternSearch(patterns, [*labels, *_names_of_values(recipes)])
    complaint_search = ComplaintSearch()
    for block in log:
        search.read(block)
        complaint_search.read(block)
    hits, named = search.hits, search.seen_names

    best: list[tuple[Sighting, LoadedRecipe]] = []
    red_herrings: dict[int, Sighting] = {}  # by line
    sightings = []
    for recipe in recipes:
        real = []
        for sighting in _sightings(recipe, hits):
            sightings.append(sighting)
            if sighting.signature.strength == "red-herring":
                red_herrings[sighting.hit.line] = sighting
            else:
                real.append(sighting)
        if real:
            best.append((min(real, key=Sighting.rank), recipe))

    best.sort(key=lambda each: _rank_among_recipes(*each))
    cures = [_cure(recipe, sighting, named) for sighting, recipe in best]
    cures = _settled_by_boards(cures, {labels[label] for label in named if label in labels})
    complaints = _unexplained(complaint_search.complaints, sightings, "red-herring")
    unknown = _unexplained(complaints, sightings, "specific", "general")
    herrings = [red_herrings[line] for line in sorted(red_herrings)]
    return Diagnosis(cures, herrings, complaints, unknown)


def _unexplained(
    complaints: Sequence[Complaint], sightings: Sequence[Sighting], *strengths: str
) -> list[Complaint]:
    sightings = [each for each in sightings if each.signature.strength in strengths]
    return [each for each in complaints if not any(seen.explains(each) for seen in sightings)]


def _rank_among_recipes(sighting: Sighting, recipe: LoadedRecipe) -> tuple[int, int, bool]:
    """A migration that has the very line knows more of it than one with a pattern for its kind."""
    only_fits_the_pattern = sighting.signature.line not in sighting.hit.text
    return *sighting.rank(), only_fits_the_pattern and not recipe.file.chips


def _marks(recipe: LoadedRecipe) -> set[str]:
    """Recipes that have one of these in common may be offered for the same line."""
    signatures = recipe.file.signature
    return {each.regex for each in signatures} | {each.cause for each in signatures}


def _sightings(recipe: LoadedRecipe, hits: Mapping[str, LogHit]) -> list[Sighting]:
    sighted = [signature for signature in recipe.file.signature if signature.regex in hits]
    return [Sighting(signature, hits[signature.regex]) for signature in sighted]


def _telling_labels(recipes: Sequence[LoadedRecipe], users: Mapping[str, int]) -> dict[str, str]:
    """Among recipes that share a line: the chip labels that only one has, and that one's name."""
    owners: dict[str, list[str]] = {}
    for recipe in recipes:
        shares_a_line = any(users[mark] > 1 for mark in _marks(recipe))
        if shares_a_line and recipe.file.chips:
            for label in recipe.file.chips.labels:
                owners.setdefault(label.lower(), []).append(recipe.name)
    return {label: names[0] for label, names in owners.items() if len(names) == 1}


def _settled_by_boards(cures: Sequence[Cure], named_recipes: set[str]) -> list[Cure]:
    """Where recipes share a line, a board that the log names settles it."""
    named = [cure for cure in cures if cure.recipe.name in named_recipes]
    return [cure for cure in cures if cure in named or not any(map(cure.ties_with, named))]


def _names_of_values(recipes: Sequence[LoadedRecipe]) -> set[str]:
    """Where a line may leave several values open, the log may name one of them elsewhere."""
    names: set[str] = set()
    for recipe in recipes:
        groups: set[str] = set()
        for signature in recipe.file.signature:
            groups.update(re.findall(r"\(\?P<(\w+)>", signature.pattern))
        if groups - recipe.file.params.keys():
            for param in recipe.file.params.values():
                names.update(name.lower() for name in (*param.values, *param.aliases))
    return names | {name.replace(".", "") for name in names}  # as in a host's name


def _values_that_fit(param: Param, groups: Mapping[str, str], named: set[str]) -> list[str]:
    """The values that bring what the line says. If the log names some, only those."""
    fitting = []
    for value in param.values:
        brought = brought_by(param, value)
        agrees = [str(brought[name]) == text for name, text in groups.items() if name in brought]
        if agrees and all(agrees):
            fitting.append(value)
    in_the_log = {valid_spelling(param, name) for name in named}
    return [value for value in fitting if value in in_the_log] or fitting


def _cure(recipe: LoadedRecipe, sighting: Sighting, named: set[str]) -> Cure:
    settings = {}
    missing = {}
    for name, param in resolve(recipe, None).params.items():
        value = valid_spelling(param, sighting.hit.groups.get(name, ""))
        candidates = [value] if value else _values_that_fit(param, sighting.hit.groups, named)
        if len(candidates) == 1:
            settings[name] = candidates[0]
        elif param.is_required:
            missing[name] = candidates
    return Cure(recipe, sighting.signature, sighting.hit, settings, missing)


def path_words(paths: Sequence[str]) -> list[str]:
    """For a command that the user may copy."""
    return [_not_an_option(path) for path in paths or ["PATH"]]


def _not_an_option(path: str) -> str:
    return f"./{path}" if path.startswith("-") else path

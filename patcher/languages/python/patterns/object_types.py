"""Whether a value is what a rule's `where` asks for."""

import builtins
import re
import sys
from collections.abc import Collection, Iterable, Mapping, Sequence
from enum import Enum, auto
from fnmatch import fnmatchcase

from patcher.languages.python.items import items_in
from patcher.languages.python.objects import (
    List,
    Named,
    Object,
    UnseenItem,
    plain_type,
    ways_to,
)
from patcher.languages.python.patterns.program import WalkedProgram
from patcher.languages.python.patterns.type_clues import identity
from patcher.languages.python.visits import live_options
from patcher.languages.python_ast.code_patterns import WEAK_CLUES, written_out
from patcher.tree.crossings import made_by
from patcher.tree.values import Unknown, Value, known_text

_INT = "int()"
_GIVE_A_NUMBER = ("len()", "ord()")
_GIVE_ANYTHING = ("getattr()", "next()", "eval()", "globals()", "vars()", "min()", "max()")
_KEEP_THE_ITEMS = ("reversed()", "sorted()", "iter()", "set()")
_OF_A_CLASS = re.compile(r"\.[A-Z]\w*\(\)\Z")


class Fit(Enum):
    YES = auto()
    NO = auto()
    UNKNOWN = auto()
    FOREIGN = auto()  # another library made it, so it is hardly this one's


class ObjectTypes:
    def __init__(
        self,
        program: WalkedProgram,
        where: Mapping[str, Sequence[str]],
        held: Mapping[str, Sequence[Value]],
        own_names: Collection[str],
        *,
        names_the_library: bool,
    ) -> None:
        """`held`: the values of one match's placeholders.

        `own_names`: those that the pattern spells. They are no clue to what it is used on.
        """
        self._held = held
        self._program = program
        self._where = where
        self._own_names = own_names
        self._names_the_library = names_the_library
        self._fits: dict[tuple[Value, tuple[str, ...]], Fit] = {}

    def fits_of_placeholder(self, key: str) -> set[Fit]:
        """Of each value that it may have or, for a key like `X[]`, of each of their items."""
        fits: set[Fit] = set()
        for value in self._held[key]:
            if key.endswith("[]"):
                fits.update(self.fits_of_items(value, self._where[key]))
            else:
                fits.add(self.fit(value, self._where[key]))
        return fits or {Fit.UNKNOWN}

    def fit(self, value: Value, wanted: Sequence[str]) -> Fit:
        key = value, tuple(wanted)
        if key not in self._fits:
            self._fits[key] = Fit.UNKNOWN  # for a value that leads back to itself
            self._fits[key] = self._work_out(value, written_out(wanted, self._where))
        return self._fits[key]

    def fits_of_items(self, value: Value, wanted: Sequence[str]) -> list[Fit]:
        if isinstance(value, Unknown) and not isinstance(value, Object):
            return [self.fit(UnseenItem(value, value), wanted)]
        if not isinstance(value, List):
            return [Fit.UNKNOWN]
        fits = []
        for item in items_in(value.inputs[0]):
            fits += [self.fit(option, wanted) for option in live_options(item.value)]
        return fits or [Fit.UNKNOWN]

    def _work_out(self, value: Value, wanted: Sequence[str]) -> Fit:
        plain = plain_type(value)
        if plain:
            return Fit.YES if _any_matches([f"{plain}()"], wanted) else Fit.NO
        ways = [way.removeprefix("builtins.") for way in ways_to(value)]
        declared = self._program.clues.declared_types(value)
        if _any_matches([*ways, *declared], wanted) or self._is_derived(value, ways, wanted):
            return Fit.YES
        if isinstance(value, Object) or not isinstance(value, Unknown):
            return Fit.NO
        if self._is_derived(value, ways, [_INT]):
            return Fit.NO
        if len(declared) == 1 and not self._program.is_own_module(min(declared)):
            return Fit.NO
        origin = self._by_origin(value, ways, wanted)
        is_of_a_class = any(map(_OF_A_CLASS.search, [*ways, *declared]))
        if origin is not Fit.NO and not is_of_a_class and self._is_used_as(value, wanted):
            return Fit.YES
        return origin

    def _by_origin(self, value: Unknown, ways: Sequence[str], wanted: Sequence[str]) -> Fit:
        """Of a value that has none of the wanted names."""
        way = ways[0]
        root = way.partition(".")[0]
        if root in ("?", "", "typing") or way in _GIVE_ANYTHING or made_by(value):
            return Fit.UNKNOWN
        if self._program.is_own_module(way):
            return Fit.UNKNOWN
        if "()" not in way and root in sys.stdlib_module_names:
            return Fit.NO
        if any(hasattr(builtins, entry.removesuffix("()")) for entry in wanted):
            return Fit.NO if _is_a_builtin_type(way) else Fit.UNKNOWN
        # A method may well give an object of the same kind.
        if _any_matches([way], [f"{entry}.*" for entry in wanted if entry.endswith(")")]):
            return Fit.UNKNOWN
        is_the_librarys = any(entry.partition(".")[0] == root for entry in wanted)
        return Fit.NO if is_the_librarys or _OF_A_CLASS.search(way) else Fit.FOREIGN

    def _is_used_as(self, value: Value, wanted: Sequence[str]) -> bool:
        if any(name in self._program.defined_names for name in self._own_names):
            return False  # it may be the file's own
        uses = self._program.clues.uses_of(value) - {f".{name}" for name in self._own_names}
        clues = {"?", *uses}.intersection(wanted)
        return bool(clues if self._names_the_library else clues.difference(WEAK_CLUES))

    def _is_derived(self, value: Value, ways: Sequence[str], wanted: Sequence[str]) -> bool:
        if isinstance(value, UnseenItem):
            return self._item_fits(value, wanted)
        if _INT not in wanted or not isinstance(value, Unknown):
            return False
        if self._program.is_arithmetic(value):
            return self._all_fit(value.inputs, wanted)
        return ways[0] in _GIVE_A_NUMBER

    def _item_fits(self, item: UnseenItem, wanted: Sequence[str]) -> bool:
        whole = item.whole
        if isinstance(whole, UnseenItem) and _name_of(whole.whole) == "enumerate()":
            if known_text(item.key) == "0":
                return _INT in wanted
            return self._items_of_argument_fit(whole.whole, wanted)
        if item.key is not None and not self._all_fit([item.key], [_INT]):
            return False
        if plain_type(whole) == "str":
            return "str()" in wanted
        if _name_of(whole) == "range()":
            return _INT in wanted
        if _name_of(whole) in _KEEP_THE_ITEMS:
            return self._items_of_argument_fit(whole, wanted)
        wholes = [entry.removesuffix("[]") for entry in wanted if entry.endswith("[]")]
        for entry in wholes:
            if identity(whole) in map(identity, self._held.get(entry.removeprefix("$"), ())):
                return True
        # Anything that has items is looped over, so that says nothing of another object.
        kinds = [each for each in written_out(wholes, self._where) if each not in WEAK_CLUES]
        return bool(kinds) and self.fit(whole, kinds) is Fit.YES

    def _items_of_argument_fit(self, result: Value, wanted: Sequence[str]) -> bool:
        """The inputs of a call's result are its arguments, and then its callee."""
        assert isinstance(result, Unknown)
        fits: list[Fit] = []
        for argument in result.inputs[:-1]:
            fits += self.fits_of_items(argument, wanted)
        return set(fits) == {Fit.YES}

    def _all_fit(self, values: Iterable[Value], wanted: Sequence[str]) -> bool:
        fits: set[Fit] = set()
        for value in values:
            fits.update(self.fit(option, wanted) for option in live_options(value))
        return fits == {Fit.YES}


def _name_of(value: Value) -> str:
    return value.names[0].removeprefix("builtins.") if isinstance(value, Named) else ""


def _is_a_builtin_type(way: str) -> bool:
    return isinstance(getattr(builtins, way.removesuffix("()"), None), type)


def _any_matches(names: Iterable[str], wanted: Sequence[str]) -> bool:
    globs = [entry.removeprefix("builtins.") for entry in wanted if entry[0] not in ".?$"]
    return any(fnmatchcase(name, glob) for name in names for glob in globs)

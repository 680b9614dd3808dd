"""What lists, dicts and instances hold. It is kept in the flow, so a branch can take it back."""

from collections.abc import Hashable, Iterable

from patcher.languages.flow.control import Flow
from patcher.languages.flow.journal import Writes
from patcher.languages.python.objects import (
    List,
    Nothing,
    Object,
    Record,
    RecordKey,
    Table,
    UnseenItem,
    may_be,
    plain_type,
)
from patcher.text.source import Span
from patcher.tree.leaves import guarded
from patcher.tree.reliance import KeySet
from patcher.tree.values import Literal, Origin, Unknown, Value, either, options_of
from patcher.tree.words import as_words

# Set when a record gets a key and read with its rows, so that a loop sees what it carries.
_KEYS = object()
_ABSENT = Value()
_ITEMS_PER_STEP = 20


def absent_value(key: Hashable) -> Value | None:
    """What marks a record's key on a path that does not set it."""
    return _ABSENT if isinstance(key, RecordKey) else None


class Heap:
    def __init__(self, flow: Flow) -> None:
        self._flow = flow
        self._not_yet_run: dict[object, Writes] = {}  # for each generator's cell, what it used

    def spend_on(self, item_count: int) -> None:
        self._flow.spend(item_count // _ITEMS_PER_STEP)

    # Lists.

    def new_list(self, words: Value, span: Span, *, is_written: bool = False) -> List:
        made = List(words, span, is_written=is_written)
        self.fill(made, words)
        return made

    def list_of(self, values: Iterable[Value], span: Span) -> List:
        return self.new_list(as_words(values), span)

    def fill(self, target: List, words: Value) -> None:
        self._flow.set(target.cell, words)

    def contents(self, source: List) -> Value:
        """As they are stored, to be built on."""
        return self._flow.get(source.cell) or source.inputs[0]

    def words(self, value: Value) -> Value:
        """The items of whatever is iterated."""
        found = []
        for option in options_of(value):
            if isinstance(option, List):
                if option.cell in self._not_yet_run:
                    self._check_generator(option)
                found.append(guarded(self.contents(option), option.guards))
            elif isinstance(option, Table):
                found.append(guarded(as_words(option.keys.values()), option.guards))
            elif not isinstance(option, Nothing):
                found.append(as_words([UnseenItem(self.opaque(option), option).but(many=True)]))
        words = either(found)
        self.spend_on(words.size)
        return words

    def note_generator(self, generator: Value, used: Writes) -> None:
        """Its code is walked where it is made, but runs where it is first read."""
        if isinstance(generator, List) and used:
            self._not_yet_run[generator.cell] = used

    def _check_generator(self, generator: List) -> None:
        for key, then in self._not_yet_run.pop(generator.cell).items():
            if generator.span and then and self._flow.get(key) not in (then, None):
                reason = "this generator runs after a value that it uses has changed"
                self._flow.tree.gaps.append((generator.span, reason))
                return

    # Dicts and instances.

    def get(self, record: Record, key: str | None) -> Value | None:
        value = self._flow.get(RecordKey(record.cell, key))
        if not value:
            return None
        if _ABSENT in options_of(value):
            value = either(option for option in options_of(value) if option is not _ABSENT)
        return guarded(value, record.guards)

    def surely_has(self, record: Record, key: str | None) -> bool:
        value = self._flow.get(RecordKey(record.cell, key))
        return value is not None and _ABSENT not in options_of(value)

    def get_or(self, record: Record, key: str, otherwise: Value | None) -> Value | None:
        """The value, and the other one too if some path leaves the key unset."""
        value = self.get(record, key)
        if value and otherwise and not self.surely_has(record, key):
            return either([value, otherwise])
        return value or otherwise

    def put(self, record: Record, key: str | None, value: Value, written_key: Value) -> None:
        if key not in record.keys:
            record.keys[key] = written_key
            if isinstance(record, Table) and record.span and len(record.keys) == 2:
                self._flow.tree.key_sets.append(KeySet(record.span, record.keys))
            self._flow.set((record.cell, _KEYS), Value())
        place = RecordKey(record.cell, key)
        earlier = self._flow.get(place) if key is None else None
        if earlier:
            value = either([earlier, value])
        self._flow.set(place, value)

    def put_named(self, record: Record, name: str, value: Value, span: Span) -> None:
        """For an attribute or a keyword, whose key is not written as a string."""
        self.put(record, name, value, Literal(name, span))

    def put_unknown_rows(self, record: Record, source: Value) -> None:
        unknown = self.opaque(source)
        self.put(record, None, unknown, unknown)

    def remove(self, record: Record, *keys: str) -> None:
        self.spend_on(len(keys))
        for key in keys:
            self._flow.set(RecordKey(record.cell, key), None)

    def rows(self, record: Record) -> dict[str | None, Value]:
        self.spend_on(len(record.keys))
        self._flow.get((record.cell, _KEYS))
        rows = {}
        for key in record.keys:
            value = self.get(record, key)
            if value:
                rows[key] = value
        return rows

    def note_inputs(self, record: Record) -> None:
        """Let a search through the record's value find what it holds now."""
        record.inputs = tuple(self.rows(record).values())

    # Any value.

    def inside(self, *values: Value) -> tuple[Value, ...]:
        """The values, with what their lists and dicts hold now."""
        found: list[Value] = []
        for value in values:
            for option in options_of(value):
                if isinstance(option, List):
                    found.append(self.words(option))
                elif isinstance(option, Table):
                    found += self.rows(option).values()
                else:
                    found.append(option)
        return tuple(found)

    def opaque(self, value: Value) -> Unknown:
        """Something that was made from the value in a way that is not followed."""
        if isinstance(value, Unknown) and not isinstance(value, Object):
            return Unknown(value.reason, value.origin, value.span, value.inputs, value.guards)
        reason = value.reason if isinstance(value, Unknown) else "a part of a string"
        return Unknown(reason, Origin.TRANSFORMED, None, self.inside(value))

    def text(self, value: Value) -> Value:
        """As `str` gives it."""
        if may_be(value, Object):
            options = options_of(value)
            value = either(self.opaque(one) if isinstance(one, Object) else one for one in options)
        return self.converted(value, "str")

    def converted(self, value: Value, to: str) -> Value:
        """It is followed as the same text, but a pattern may ask for its type."""
        if not self._flow.context.has_patterns:
            return value
        options = []
        for option in options_of(value):
            if isinstance(option, Literal | Unknown) and plain_type(option) != to:
                option = option.but(converted_to=to)
            options.append(option)
        return either(options)

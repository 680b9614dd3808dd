"""The state of a script, and the way back to each earlier one."""

from collections.abc import Hashable

from patcher.tree.values import Value

Writes = dict[Hashable, Value | None]


class Journal:
    def __init__(self) -> None:
        self._values: Writes = {}
        self._replaced: list[tuple[Hashable, Value | None]] = []  # by each write, in order

    def get(self, key: Hashable) -> Value | None:
        return self._values.get(key)

    def set(self, key: Hashable, value: Value | None) -> None:
        self._replaced.append((key, self._values.get(key)))
        self._values[key] = value

    def set_for_good(self, key: Hashable, value: Value | None) -> None:
        """A key that is new gets a value that no roll-back takes away."""
        if self._values.get(key) is None:
            self._values[key] = value
        else:
            self.set(key, value)

    def mark(self) -> int:
        return len(self._replaced)

    def replaced_since(self, mark: int) -> list[tuple[Hashable, Value | None]]:
        return self._replaced[mark:]

    def written_since(self, mark: int) -> Writes:
        """What the keys hold now."""
        return {key: self._values[key] for key, _ in self._replaced[mark:]}

    def held_at(self, mark: int) -> Writes:
        """What the same keys held then."""
        return dict(reversed(self._replaced[mark:]))

    def roll_back(self, mark: int) -> None:
        self._values.update(self.held_at(mark))
        del self._replaced[mark:]

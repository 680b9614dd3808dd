"""What `unwrap` asks of an argument."""

from typing import Protocol, runtime_checkable

from patcher.text.source import Edit


@runtime_checkable
class ListArgument(Protocol):
    def may_be_a_list(self) -> bool: ...

    def unwrap(self) -> list[Edit]:
        """Take away the brackets around its one item."""

"""One search of a file that stands for the searches of many recipes."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import chain

from patcher.rules.text_search import TextSearch


class JointSearch:
    def __init__(self, searches: Sequence[TextSearch]) -> None:
        groups = chain.from_iterable(each.groups for each in searches)
        self._joint = TextSearch(groups, reads_much=True)
        self.search = self._joint.search

    def reader_for(self, own: TextSearch) -> Callable[[int], int]:
        """From what the joint search found, it tells what this one would have found."""
        pairs = [(self._joint.mask([group]), own.mask([group])) for group in own.groups]
        all_its_bits = self._joint.mask(own.groups)

        @lru_cache(maxsize=4096)
        def translated(found: int) -> int:
            own_found = 0
            for joint_bit, own_bit in pairs:
                if found & joint_bit:
                    own_found |= own_bit
            return own_found

        return lambda found: translated(found & all_its_bits)

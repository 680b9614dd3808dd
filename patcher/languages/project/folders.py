"""Where a script's paths may start from, and what is in those folders. All paths are absolute."""

import os
from collections.abc import Callable, Collection, Iterator
from functools import cache
from typing import NamedTuple

_FOLDERS_UP = 2  # outside a repository, and away from the current folder


class Listing(NamedTuple):
    files: frozenset[str] = frozenset()
    folders: frozenset[str] = frozenset()


Lister = Callable[[str], Listing]


class Folders:
    def __init__(self, list_folder: Lister) -> None:
        self.listing = cache(list_folder)
        self.around = cache(self._around)

    def has_file(self, path: str) -> bool:
        folder, name = os.path.split(path)
        return name in self.listing(folder).files

    def has_folder(self, path: str) -> bool:
        folder, name = os.path.split(path)
        return name in self.listing(folder).folders

    def is_package(self, folder: str) -> bool:
        return "__init__.py" in self.listing(folder).files

    def is_repository(self, folder: str) -> bool:
        listing = self.listing(folder)
        return ".git" in listing.folders or ".git" in listing.files

    def _around(self, folder: str) -> list[str]:
        """The folder, and those above it that belong to its project."""
        chain = [folder]
        while chain[-1] != os.path.dirname(chain[-1]):
            chain.append(os.path.dirname(chain[-1]))
        for count, each in enumerate(chain, 1):
            if self.is_repository(each):
                return chain[:count]

        count = chain.index(os.getcwd()) + 1 if os.getcwd() in chain else 1
        count = max(count, _FOLDERS_UP + 1)
        while count < len(chain) and self.is_package(chain[count - 1]):
            count += 1
        return chain[:count]

    def named_by(self, folder: str, words: Collection[str]) -> Iterator[str]:
        """The folders around this one, and those below them whose every step is among the words."""
        waiting = list(self.around(folder))
        seen = set(waiting)
        while waiting:
            current = waiting.pop()
            yield current
            for name in self.listing(current).folders.intersection(words):
                inner = os.path.join(current, name)
                if inner not in seen:
                    seen.add(inner)
                    waiting.append(inner)

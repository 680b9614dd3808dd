"""The files of one piece of work, as they were read."""

import os
from collections.abc import Callable, Sequence
from functools import lru_cache

from patcher.errors import PatcherError
from patcher.text.documents import Document, Reader, decode
from patcher.text.file_kinds import STDIN

Decoder = Callable[[str, bytes, tuple[str, ...]], Document]
# A file that many scripts source then has one `Source`, under which its parse is kept.
_decode_shared = lru_cache(maxsize=16)(decode)


class Workspace:
    def __init__(
        self, read: Reader, text_globs: Sequence[str] = (), decoder: Decoder = decode
    ) -> None:
        self._decode_script = decoder
        self._read = read
        self._text_globs = tuple(text_globs)
        self._by_given_path: dict[str, Document | None] = {}
        self.documents: dict[str, Document] = {}  # by real path

    def script(self, path: str) -> Document:
        document = self._load(path, self._decode_script)
        if document is None:
            raise PatcherError("there is no such file. Check the path.", path)
        return document

    def sourced(self, path: str) -> Document | None:
        return self._load(path, _decode_shared)

    def _load(self, path: str, decoder: Decoder) -> Document | None:
        if path != STDIN:
            path = os.path.normpath(path)
        if path in self._by_given_path:
            return self._by_given_path[path]

        document = None
        found = self._read(path)
        if found:
            real_path, data = found
            if real_path not in self.documents:
                self.documents[real_path] = decoder(real_path, data, self._text_globs)
            document = self.documents[real_path]
        self._by_given_path[path] = document
        return document

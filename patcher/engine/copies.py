"""A Python program that lies in many folders, as in a model zoo, is analysed in only one of them.

While a program is mended, each question about the files around it is noted with its answer. The
result then stands for a file of the same bytes whose own surroundings answer the same.
Whatever is not noted here rules that out. A property test holds the two ways equal.
"""

import os
import re
from collections.abc import Sequence
from hashlib import sha256
from typing import NamedTuple, cast

from patcher.engine.findings import Finding
from patcher.engine.mending import Engine, Mended, RunSetting
from patcher.errors import PatcherError
from patcher.languages.project.module_paths import Located
from patcher.languages.project.project import Project
from patcher.languages.project.project_file import ProjectFile
from patcher.text.documents import Reader, decode
from patcher.text.file_kinds import host_language, is_a_record, script_language

_MOST_PROGRAMS = 1000  # that are remembered
_MOST_SURROUNDINGS = 4  # for each of them
_ASKS_FOR_ITS_PATH = re.compile(rb"\$\{*0|BASH_SOURCE")  # in shell code


class _Question(NamedTuple):
    """Paths, also those in answers, start from the program's folder. Its own is empty."""

    kind: str
    path: str
    name: str = ""


class _Original(NamedTuple):
    path: str
    mended: Mended  # without its documents
    answers: dict[_Question, object]


class Copies:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._originals: dict[tuple[str, bytes], list[_Original]] = {}

    def mend(self, paths: Sequence[str], read: Reader, setting: RunSetting) -> Mended:
        """As the engine's own."""
        witness = self._witness_for(paths, read, setting)
        if not witness:
            return self._engine.mend(paths, read, setting)
        original = self._original_of(witness)
        if original:
            return _for_the_copy(original, witness.path, witness.data)

        watched = setting._replace(project=cast(Project, witness))
        mended = self._engine.mend(paths, witness.read, watched)
        names_itself = any(witness.path in finding.text for finding in mended.findings)
        if witness.has_seen_all and not names_itself:
            self._remember(witness, mended)
        return mended

    def needs_no_analysis(self, paths: Sequence[str], read: Reader, setting: RunSetting) -> bool:
        try:
            witness = self._witness_for(paths, read, setting)
        except PatcherError:
            return False
        return bool(witness and self._original_of(witness))

    def _witness_for(
        self, paths: Sequence[str], read: Reader, setting: RunSetting
    ) -> "_Witness | None":
        """None unless it is one Python program, whose own path has no part in its result."""
        index, path = self._engine.index, paths[0]
        goes_by_paths = index.file_globs or index.config_globs or self._engine.board.is_being_ported
        if goes_by_paths or len(paths) > 1 or setting.opened or not setting.project:
            return None
        if script_language(path) != "python" or path in setting.as_text:
            return None
        found = read(path) if setting.is_named(path) else None
        if not found or found[0] != path or _ASKS_FOR_ITS_PATH.search(found[1]):
            return None
        return _Witness(path, found[1], read, setting.project)

    def _original_of(self, witness: "_Witness") -> _Original | None:
        for original in self._originals.get(witness.key, ()):
            if witness.agrees_with(original.answers):
                return original
        return None

    def _remember(self, witness: "_Witness", mended: Mended) -> None:
        originals = self._originals.setdefault(witness.key, [])
        originals.append(_Original(witness.path, mended._replace(documents={}), witness.answers))
        del originals[:-_MOST_SURROUNDINGS]
        if len(self._originals) > _MOST_PROGRAMS:
            del self._originals[next(iter(self._originals))]


class _Witness:
    """It stands in for the project, and notes what one program's analysis asks."""

    def __init__(self, path: str, data: bytes, read: Reader, project: Project) -> None:
        self.path = path
        self.data = data
        self.key = _telling_name(path), _digest(data)
        self._full_path = os.path.abspath(path)
        self._folder = os.path.dirname(self._full_path)
        self._read = read
        self._project = project
        self.answers: dict[_Question, object] = {}
        self.has_seen_all = True

    def agrees_with(self, answers: dict[_Question, object]) -> bool:
        if self._project.leads(self.path, self.data):
            return False
        return all(self._answer(question) == answer for question, answer in answers.items())

    def _answer(self, question: _Question) -> object:
        path = os.path.normpath(os.path.join(self._folder, question.path or self._full_path))
        if question.kind == "outline":
            return self._digest_of(path)
        ask = self._project.locate if question.kind == "locate" else self._project.member
        located = ask(path, question.name)
        return (self._relative(located.path), located.name) if located else None

    def _relative(self, path: str) -> str:
        return "" if path == self._full_path else os.path.relpath(path, self._folder)

    def _digest_of(self, path: str) -> bytes | None:
        try:
            found = self._read(path)
        except PatcherError:  # the project takes it for empty
            return None
        return _digest(found[1]) if found else None

    def _note(self, kind: str, path: str, name: str = "") -> None:
        question = _Question(kind, self._relative(path), name)
        if question not in self.answers:
            self.answers[question] = self._answer(question)

    def read(self, path: str) -> tuple[str, bytes] | None:
        if path == self.path:
            return path, self.data
        self.has_seen_all = False
        return self._read(path)

    def leads(self, path: str, data: bytes) -> list[ProjectFile]:
        leads = self._project.leads(path, data)
        self.has_seen_all &= not leads
        return leads

    def locate(self, importer: str, name: str) -> Located | None:
        self._note("locate", importer, name)
        return self._project.locate(importer, name)

    def member(self, module: str, name: str) -> Located | None:
        self._note("member", module, name)
        return self._project.member(module, name)

    def outline(self, path: str) -> object:
        self._note("outline", path)
        return self._project.outline(path)

    def __getattr__(self, name: str) -> object:
        self.has_seen_all = False
        return getattr(self._project, name)


def _telling_name(path: str) -> str:
    """Nothing, unless the name has a say in how the file is read, as `__init__.py` has."""
    name = os.path.basename(path)
    is_special = name.startswith("_") or is_a_record(path) or host_language(path)
    return name if is_special or not name.endswith(".py") else ""


def _digest(data: bytes) -> bytes:
    return sha256(data).digest()


def _for_the_copy(original: _Original, path: str, data: bytes) -> Mended:
    """No other file was read, so every path in the result is the program's own."""
    mended = original.mended
    return Mended(
        {path: decode(path, data)},
        {path: list(mended.changes[original.path])} if mended.changes else {},
        [_moved(finding, path) for finding in mended.findings],
        right={path} if mended.right else set(),
        exempt={path} if mended.exempt else set(),
    )


def _moved(finding: Finding, path: str) -> Finding:
    ways = tuple(way._replace(path=path, through=path) for way in finding.ways)
    return finding._replace(path=path, ways=ways)

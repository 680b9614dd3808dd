"""The files at one moment, and their analysis. Edits give a new snapshot, and leave this one."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from patcher import limits
from patcher.engine.idle_rules import idle_rules
from patcher.engine.imports_needed import imports_needed
from patcher.engine.trial import check_trial
from patcher.engine.workspace import Workspace
from patcher.errors import PatcherError
from patcher.languages.context import Context, Revision
from patcher.languages.front_ends import analyse
from patcher.languages.project.project_file import ProjectFile
from patcher.rules.actions.proposals import Fix
from patcher.rules.index import RuleIndex
from patcher.rules.rule import Rule
from patcher.rules.targets import Target
from patcher.text.changes import Change
from patcher.text.documents import Document
from patcher.text.edited_file import EditedFile
from patcher.text.notebooks import searchable, searchable_bytes
from patcher.text.ranges import Ranges
from patcher.text.source import Edit, Source, Span
from patcher.tree.nodes import Tree

if TYPE_CHECKING:
    from patcher.engine.shared_analysis import SharedAnalysis


@dataclass(eq=False, repr=False)
class Job:
    """What all the snapshots of one piece of work share."""

    paths: Sequence[str]
    workspace: Workspace
    index: RuleIndex
    context: Context  # each snapshot gives it its own `load` and `revision`
    shared: SharedAnalysis | None = None  # with other recipes, of the one script as it was read
    has_had_a_trial: bool = False
    opened: dict[str, set[str]] = field(default_factory=dict)  # as in the context; it grows
    leads: dict[str, list[ProjectFile]] = field(default_factory=dict)  # by the scripts' paths
    # Those that are not followed, as the script is too large.
    leads_left: dict[str, list[ProjectFile]] = field(default_factory=dict)


class RuleEdit(NamedTuple):
    rule: Rule
    edit: Edit


class Place(NamedTuple):
    """A range in a file as it was read. It means the same in every snapshot."""

    path: str
    start: int
    end: int


class Snapshot:
    def __init__(
        self,
        job: Job,
        edited: Mapping[str, EditedFile] | None = None,
        revisions: Mapping[str, Revision] | None = None,
    ) -> None:
        """Raises PatcherError if a script cannot be read or parsed, or TrialFailed."""
        self.job = job
        self._edited = edited or {}
        self._analyse(revisions or {})
        for _ in range(limits.IMPORT_ROUNDS):
            if not self._open_needed_imports():
                break
            self._analyse({})
        self._check_trials()

    def _analyse(self, revisions: Mapping[str, Revision]) -> None:
        index = self.job.index
        self._targets: dict[tuple[Rule, Tree], list[Target]] = {}
        self.trees = self._trees(revisions)
        self.gap_count = sum(len(tree.gaps) + tree.unread for tree in self.trees)

        self.found_text = 0  # as the index gives it
        sources: set[Source] = set()
        for tree in self.trees:
            sources.update(tree.sources)
        for source in sources:
            self.found_text |= index.search_script(searchable(source.path, source.text))
        with_text = index.rules_for(self.found_text)
        self.idle = idle_rules(with_text, index, self.found_text, self._all_targets)
        self.rules = {rule: None for rule in with_text if rule not in self.idle}  # they may apply

    def _open_needed_imports(self) -> bool:
        """False if there is none that a new analysis would read."""
        job = self.job
        needed: set[tuple[str, str]] = set()
        for tree in self.trees:
            if tree.has_unread_imports:
                targets = [(rule, self.targets(rule, tree)) for rule in self.rules]
                found = imports_needed(tree, targets, job.index.by_tool)
                needed.update((each.path, each.name) for each in found)
        new = [(path, name) for path, name in needed if name not in job.opened.get(path, ())]
        for path, name in new:
            assert job.context.project
            job.opened.setdefault(path, set()).update(job.context.project.names_with(path, name))
        return bool(new)

    def _check_trials(self) -> None:
        for tree in self.trees:
            if tree.only_sure_in is None:
                continue
            self.job.has_had_a_trial = True
            sure = Ranges(tree.only_sure_in)
            for rule in self.rules:
                check_trial(rule, self.targets(rule, tree), sure)

    def _trees(self, revisions: Mapping[str, Revision]) -> list[Tree]:
        """A file that another one sources is seen through that one, with its values.

        One that is run or imported may also be used by itself, so it keeps its own tree.
        """
        trees: dict[Source, Tree] = {}
        seen: set[Source] = set()
        for path in self.job.paths:
            document = self.job.workspace.script(path)
            source = self._current(document.source)
            if source in seen:
                continue
            context = self.job.context._replace(
                load=self._load_sourced,
                revision=revisions.get(source.path),
                leads=self._leads(document),
                opened=self.job.opened,
            )
            tree = trees[source] = self._tree(source, document, context)
            seen.update([source, *tree.sourced])
            for sourced in tree.sourced:
                trees.pop(sourced, None)
        return list(trees.values())

    def _tree(self, source: Source, document: Document, context: Context) -> Tree:
        if self.job.shared and not self._edited and not self.job.opened:
            return self.job.shared.tree_for(document, context)
        return analyse(source, document.language, context)

    def _leads(self, document: Document) -> list[ProjectFile]:
        path, project = document.source.path, self.job.context.project
        if not project or document.language == "text":
            return []
        if path not in self.job.leads:
            leads = project.leads(path, searchable_bytes(path, document.data))
            is_python = document.language == "python"
            if leads and is_python and project.is_too_large(os.path.abspath(path)):
                self.job.leads_left[path] = list(filter(project.leads_to_a_target, leads))
                leads = []
            self.job.leads[path] = leads
        return self.job.leads[path]

    def _load_sourced(self, path: str) -> Source | None:
        document = self.job.workspace.sourced(path)
        return self._current(document.source) if document else None

    def _current(self, original: Source) -> Source:
        edited = self._edited.get(original.path)
        return edited.current if edited else original

    def targets(self, rule: Rule, tree: Tree) -> list[Target]:
        if (rule, tree) not in self._targets:
            self._targets[rule, tree] = list(rule.selector.select(tree, self.job.context.is_named))
        return self._targets[rule, tree]

    def _all_targets(self, rule: Rule) -> list[Target]:
        targets = []
        for tree in self.trees:
            targets += self.targets(rule, tree)
        return targets

    def changes(self) -> dict[str, list[Change]]:
        return {path: file.changes for path, file in self._edited.items() if file.changes}

    def place(self, span: Span) -> Place:
        span = span.in_file()
        path = span.source.path
        if path not in self._edited:
            return Place(path, span.start, span.end)
        return Place(path, *self._edited[path].original_range(span.start, span.end))

    def has_changed(self, span: Span) -> bool:
        """Whether this text differs from what stood in its place when the file was read."""
        path, start, end = self.place(span)
        if path not in self._edited:
            return False
        return self._edited[path].original.text[start:end] != span.in_file().text

    def places(self, fix: Fix) -> list[Place]:
        return [self.place(edit.span) for edit in fix.edits_in_file]

    def after(self, edits: Sequence[RuleEdit]) -> Snapshot | None:
        return self.with_edits([(rule.id, edit) for rule, edit in edits])

    def with_edits(self, edits: Sequence[tuple[str, Edit]]) -> Snapshot | None:
        """None if the edits would break a file: it could not be saved, or not be read as well."""
        by_path: dict[str, list[Change]] = {}
        for made_by, (span, text) in edits:
            change = Change(span.start, span.end, text, (made_by,))
            by_path.setdefault(span.source.path, []).append(change)

        edited = dict(self._edited)
        try:
            for path, changes in by_path.items():
                document = self.job.workspace.documents[path]
                file = copy(edited[path]) if path in edited else EditedFile(document.source)
                file.edit(changes)
                document.encode(file.current.text)
                edited[path] = file
            result = Snapshot(self.job, edited, self._revisions(by_path))
        except (PatcherError, UnicodeError):
            return None
        return result if result.gap_count <= self.gap_count else None

    def _revisions(self, changes: Mapping[str, list[Change]]) -> dict[str, Revision]:
        revisions = {}
        for tree in self.trees:
            script = tree.sources[0]
            in_order = sorted(changes.get(script.path, ()))
            revisions[script.path] = Revision(script.text, tree.idle, in_order)
        return revisions

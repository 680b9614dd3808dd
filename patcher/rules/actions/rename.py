"""`rename`: a flag or keyword gets another name, and keeps its value."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from patcher.errors import CannotEdit
from patcher.recipe.keys import Key
from patcher.rules.actions.base import Action, ActionSetting, Reach, shown_value
from patcher.rules.actions.flag_words import first_literal, name_pieces
from patcher.rules.actions.map import MapValue
from patcher.rules.actions.proposals import Fix, Proposal, fix_or_remark
from patcher.rules.actions.respell import respell
from patcher.rules.flags import find_flag, searched_name
from patcher.rules.targets import FlagTarget, KeywordTarget
from patcher.text.source import Edit
from patcher.tree.cursor import match
from patcher.tree.values import Literal, text_of
from patcher.tree.word_edits import join_words


class Rename(Action):
    name = "rename"
    keys = {name: Key(str, "The new name; for a flag, '--new=prefix' also starts the value", "")}
    works_on = (FlagTarget, KeywordTarget)
    borrows = MapValue.name
    reach = Reach.WORDS
    condemns_target = True

    def __init__(self, written: Mapping[str, Any], setting: ActionSetting) -> None:
        self._new: str = written["rename"]
        self._new_name, self._equals, self._prefix = self._new.partition("=")
        self._table = written["map"]
        self._map = MapValue(written, setting) if self._table else None
        self.reads_value = bool(self._map or self._equals)
        self.names = [searched_name(self._new_name)]
        self.new_names = [self._new_name.rpartition(" ")[2]]
        if written["keyword"]:
            self.python_names = [self._new]

    def propose(self, targets: Sequence[FlagTarget | KeywordTarget]) -> Iterator[Proposal]:
        for target in targets:
            aim = f"{target.label} should be {self._new}"
            proposal = fix_or_remark(target, name_pieces(target), aim, partial(self._edits, target))
            yield proposal
            # The value changes only together with the name.
            if self._map and isinstance(proposal, Fix):
                yield from self._map.propose([replace(target, guards=proposal.guards)])

    def _edits(self, target: FlagTarget | KeywordTarget) -> list[Edit]:
        if isinstance(target, FlagTarget):
            return self._rename_flag(target)
        if self._new in target.use.keywords:
            raise CannotEdit(f"{target.holder} has {self._new} already")
        return [target.written_keyword().rename(self._new)]

    def _rename_flag(self, target: FlagTarget) -> list[Edit]:
        found, first = target.found, first_literal(target)
        self._check_not_there(target, first)
        # Of `-D NAME`, only the last word changes.
        breaks = [index for index, piece in enumerate(found.name) if piece.has_breaks]
        start = breaks[-1] + 1 if breaks else 0
        words = self._new_name.split(" ")
        name = words[-1] if breaks else "".join(words)
        for suffix in target.on.tool.name_suffixes:
            if text_of(found.name).endswith(suffix):
                name += suffix
        if not self._equals:
            return respell(found.name[start:], name)

        with_prefix = f"{name}={self._prefix}"
        if found.is_joined:
            name_and_sign = match(found.start, text_of(found.name) + "=")[0].pieces
            return respell(name_and_sign[start:], with_prefix)
        if not found.spellings:
            raise CannotEdit("it has no value")
        return [*respell(found.name[start:], with_prefix), join_words(first)]

    def _check_not_there(self, target: FlagTarget, first: Literal) -> None:
        """The new name on another path is no duplicate."""
        new_flag = target.on.tool.flag(self._new_name)
        for other in find_flag(target.on.arguments, new_flag, with_value=False):
            if other.start is not target.found.start and other.name[0].guards == first.guards:
                raise CannotEdit(f"the call has {self._new_name} already")

    def shown(self) -> list[str]:
        if self._map:
            return [f"rename: {self._new} ({shown_value(self._table)})"]
        return [f"rename: {self._new}"]

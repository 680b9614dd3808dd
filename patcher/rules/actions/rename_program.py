"""`rename` on a command: its program and its subcommand get other names."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from patcher.errors import CannotEdit
from patcher.recipe.keys import Invalid, Key, Trail
from patcher.recipe.model import Tool
from patcher.rules.actions.base import Action, ActionSetting
from patcher.rules.actions.proposals import Fix, Proposal, fix_or_remark, remark
from patcher.rules.actions.rename import Rename
from patcher.rules.actions.respell import literals_only, respell
from patcher.rules.program_mentions import Mention, program_mentions
from patcher.rules.targets import CommandTarget, ToolCall, tool_calls
from patcher.rules.tools import KnownTool
from patcher.text.source import Edit, Span
from patcher.tree.cursor import END, Cursor
from patcher.tree.guards import is_for_board
from patcher.tree.nodes import Call, Program, Tree
from patcher.tree.program_names import ProgramWord, is_run_by_python, name_in, program_words
from patcher.tree.values import Break, Literal, Pieces, text_of, unknowns
from patcher.tree.word_edits import add_words, remove_words, replace_words

_MODULE = re.compile(r"\w+(\.\w+)*")


class RenameProgram(Action):
    name = Rename.name
    keys = {
        **Rename.keys,
        "python-module": Key(str, "What `python -m` runs for the new program", "", needs=name),
    }
    works_on = (CommandTarget,)
    condemns_target = True

    def __init__(self, written: Mapping[str, Any], setting: ActionSetting) -> None:
        super().__init__(written, setting)
        words: list[str] = written[self.name].split() or [""]
        self._program, self._subcommand = words[0], words[1:]
        self._old_programs = {command.split()[0] for command in written["command"]}
        self._module: str = written["python-module"]
        self._keeps_last_word = bool(written["subcommand"])
        self.right_value = f"a look, and then {written[self.name]} in its place"
        self.new_names = [self._program]

    def check(self, trail: Trail) -> None:
        if not self._program or "/" in self._program:
            problem = "expected a program's base name, then any subcommand, like 'cc build'."
            raise Invalid((*trail, self.name), problem)

    def propose(self, targets: Sequence[CommandTarget]) -> Iterator[Proposal]:
        by_tree: dict[Tree, list[CommandTarget]] = {}
        for target in targets:
            by_tree.setdefault(target.tree, []).append(target)
        for in_tree in by_tree.values():
            yield from self._in_tree(in_tree)

    def _in_tree(self, targets: Sequence[CommandTarget]) -> Iterator[Proposal]:
        others = _OtherUses(targets)
        fallback = self._lookup_of_new_name(targets[0].tree)
        if fallback and any(each.is_a_lookup for each in others.mentions):
            text = f"left alone, as line {fallback.call.span.line} looks for {self._program} too"
            for target in targets:
                yield remark(target, (), "warning", f"{text}: {target.label} may be its fallback.")
            return

        renamed: list[CommandTarget] = []
        for target in targets:
            if target.mention or not self._changes(target):
                continue
            new = " ".join([self._program, *self._new_subcommand(target)])
            words = program_words(target.on.call, target.on.programs[0])
            for word in words or [ProgramWord((), is_module=False)]:
                aim = f"{_old_words(target)} should be {new}"
                pieces = (*self._old_name(target, word), *_joined(target.subcommand))
                edits = partial(self._edits, target, word, others)
                proposal = fix_or_remark(target, pieces, aim, edits)
                yield proposal
                if not isinstance(proposal, Fix):
                    others.staying.append((target.on.call, target.on.programs[0]))
                elif self._is_old(target.on.programs[0]):
                    renamed.append(target)
        yield from self._for_mentions(targets, renamed, others)

    def _lookup_of_new_name(self, tree: Tree) -> Mention | None:
        for mention in program_mentions(tree, KnownTool([Tool((self._program,))])):
            if mention.is_a_lookup and self._program not in self._old_programs:
                return mention
        return None

    def _changes(self, target: CommandTarget) -> bool:
        old_subcommand = [text_of(word) for word in target.subcommand]
        return self._is_old(target.on.programs[0]) or old_subcommand != self._new_subcommand(target)

    def _is_old(self, program: Program) -> bool:
        """A rule that only changes the subcommand leaves each of the program's names."""
        return self._old_programs != {self._program} and program.name != self._program

    def _new_subcommand(self, target: CommandTarget) -> list[str]:
        """The word that `subcommand` lists only picks the calls."""
        if self._keeps_last_word:
            return [*self._subcommand, text_of(target.subcommand[-1])]
        return self._subcommand

    def _old_name(self, target: CommandTarget, word: ProgramWord) -> Pieces:
        """Empty if it stays."""
        if not self._is_old(target.on.programs[0]):
            return ()
        return name_in(word.pieces)

    def _edits(self, target: CommandTarget, word: ProgramWord, others: "_OtherUses") -> list[Edit]:
        edits = []
        program = target.on.programs[0]
        if self._is_old(program):
            if not program.name or not word.pieces:
                hidden = unknowns(word.pieces)
                origin = f"comes from {hidden[-1].reason}" if hidden else "is no word of its own"
                raise CannotEdit(f"its name {origin}")
            others.check_free_to_rename(program, word.pieces)
            edits += self._program_edits(target.on, word)
        return edits + self._subcommand_edits(target, word)

    def _program_edits(self, on: ToolCall, word: ProgramWord) -> list[Edit]:
        program = on.programs[0]
        if word.is_module:
            module = self._module or self._program
            if not _MODULE.fullmatch(module) or module.endswith(".py"):
                raise CannotEdit(f"`python -m` cannot run {module}")
            return respell(word.pieces, module)
        if not self._leaves_its_folder(program):
            return respell(name_in(word.pieces), self._program)
        if is_run_by_python(on.call, program):
            if not self._module:
                raise CannotEdit(f"{self._program} is no script that Python runs")
            return [_replace_word(word.pieces, program.arguments, ["-m", self._module])]
        if any(not each.name for each in on.call.programs):
            raise CannotEdit("it is not known whether Python runs it here")
        return [_replace_word(word.pieces, program.arguments, [self._program])]

    def _leaves_its_folder(self, program: Program) -> bool:
        """A program that takes the place of a script is installed, and does not lie beside it."""
        return program.path.endswith(".py") and not self._program.endswith(".py")

    def _subcommand_edits(self, target: CommandTarget, word: ProgramWord) -> list[Edit]:
        old, new = target.subcommand, self._new_subcommand(target)
        if not old:
            return [_add_after(word.pieces, target.on.programs[0].arguments, new)] if new else []
        edits = []
        for index, pieces in enumerate(old):
            words = new[index:] if index == len(old) - 1 else new[index : index + 1]
            if not words:
                edits.append(remove_words(literals_only(pieces)[0], 1))
            elif len(words) > 1:
                edits.append(replace_words(literals_only(pieces)[0], 1, words))
            elif words != [text_of(pieces)]:
                edits += respell(pieces, words[0])
        return edits

    def _for_mentions(
        self,
        targets: Sequence[CommandTarget],
        renamed: Sequence[CommandTarget],
        others: "_OtherUses",
    ) -> Iterator[Proposal]:
        """A test for the program goes with its calls. Any other use of its name is reported."""
        chosen = {target.mention for target in targets}
        by_name = {target.on.programs[0].name: target for target in renamed}
        paths = {_plain_path(target.on.programs[0]) for target in renamed}
        for mention in others.mentions:
            program = mention.program
            if mention not in chosen and program.name not in by_name:
                continue
            if not self._is_old(program):
                continue
            call = mention.call
            on = ToolCall(replace(call, programs=[program]), targets[0].on.tool, END, (program,))
            target = CommandTarget(program.path, call.span, call.guards, targets[0].tree, on=on)
            name = name_in(mention.pieces)
            if mention.is_a_lookup and (mention in chosen or _plain_path(program) in paths):
                aim = f"this looks for {program.name}, which should be {self._program}"
                edits = partial(self._lookup_edits, mention, others)
                yield fix_or_remark(target, name, aim, edits)
            else:
                text = f"this names {program.name}, which is now run as {self._program}."
                yield remark(target, name, "warning", f"{text} Check that it still works.")

    def _lookup_edits(self, mention: Mention, others: "_OtherUses") -> list[Edit]:
        for call, program in others.staying:
            if _plain_path(program) == _plain_path(mention.program):
                raise CannotEdit(f"{call.span.place} still runs it")
        if self._leaves_its_folder(mention.program):
            raise CannotEdit("that is not in the script's folder")
        return respell(name_in(mention.pieces), self._program)

    def shown(self) -> list[str]:
        module = f" (python -m {self._module})" if self._module else ""
        return [f"rename: {self._written}{module}"]


class _OtherUses:
    """What else one script does with the programs that a rule renames."""

    def __init__(self, targets: Sequence[CommandTarget]) -> None:
        tree, tool = targets[0].tree, targets[0].on.tool
        self.mentions = list(program_mentions(tree, tool))
        chosen = {(target.on.call, target.on.programs[0]) for target in targets}
        self.staying: list[tuple[Call, Program]] = []
        self._shared: dict[Span, Call] = {}  # by where their programs' names are written
        for on in tool_calls(tree, tool):
            for program in on.programs:
                if (on.call, program) not in chosen:
                    self._note_staying(on.call, program)

    def _note_staying(self, call: Call, program: Program) -> None:
        self.staying.append((call, program))
        for word in program_words(call, program):
            for piece in name_in(word.pieces):
                if isinstance(piece, Literal):
                    self._shared[piece.span.anchor] = call

    def check_free_to_rename(self, program: Program, path: Pieces) -> None:
        for piece in literals_only(name_in(path)):
            if piece.span.anchor in self._shared:
                place = self._shared[piece.span.anchor].span.place
                raise CannotEdit(f"the call at {place} uses that name too, and has to keep it")
        for mention in self.mentions:
            is_the_file = _plain_path(mention.program) == _plain_path(program)
            if is_the_file and not mention.is_a_lookup and is_for_board(mention.call.guards):
                raise CannotEdit(f"{mention.call.span.place} makes or uses a file of that name")


def _plain_path(program: Program) -> str:
    return os.path.normpath(program.path)


def _old_words(target: CommandTarget) -> str:
    name = target.on.programs[0].name
    if not name:
        return target.label
    return " ".join([name, *map(text_of, target.subcommand)])


def _joined(words: Sequence[Pieces]) -> Pieces:
    return tuple(piece for pieces in words for piece in pieces)


def _replace_word(pieces: Pieces, end: Cursor, new: Sequence[str]) -> Edit:
    """At the place where it is used, which may be a variable's name."""
    first = pieces[0]
    if isinstance(first, Literal) and first.embedded and first.word:
        return replace_words(first, 1, new)
    word = end.value.word if isinstance(end.value, Break) else None
    is_one_of_several = any(
        isinstance(piece, Literal) and " " in piece.span.text for piece in pieces
    )
    if not word or not word.siblings or is_one_of_several:
        raise CannotEdit("its path is not written as one word")
    return Edit(word.span, word.element(new))


def _add_after(pieces: Pieces, end: Cursor, new: Sequence[str]) -> Edit:
    if isinstance(end.value, Break) and end.value.word:
        return end.value.word.insert_after(new)
    return add_words(literals_only(name_in(pieces))[-1], new)

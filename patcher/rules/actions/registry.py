"""Every action, in the order in which messages list them."""

from patcher.rules.actions.add import Add
from patcher.rules.actions.add_another import AddAnother
from patcher.rules.actions.add_item import AddItem
from patcher.rules.actions.add_suffix import AddSuffix
from patcher.rules.actions.at_most import AtMost
from patcher.rules.actions.base import Action
from patcher.rules.actions.before import Before
from patcher.rules.actions.end_with_empty_line import EndWithEmptyLine
from patcher.rules.actions.ensure_line import EnsureLine
from patcher.rules.actions.map import MapValue
from patcher.rules.actions.move_to import MoveTo
from patcher.rules.actions.remove import Remove
from patcher.rules.actions.remove_item import RemoveItem
from patcher.rules.actions.rename import Rename
from patcher.rules.actions.rename_program import RenameProgram
from patcher.rules.actions.repeat import Repeat
from patcher.rules.actions.replace import Replace
from patcher.rules.actions.replace_item import ReplaceItem
from patcher.rules.actions.replace_part import ReplacePart
from patcher.rules.actions.report import Unresolved, Warn
from patcher.rules.actions.rewrite import BeforeMatch, RemoveMatch, Rewrite, Rewrites
from patcher.rules.actions.set import SetValue
from patcher.rules.actions.strip_suffix import StripSuffix
from patcher.rules.actions.to_argument import ToArgument
from patcher.rules.actions.to_method import ToMethod
from patcher.rules.actions.unwrap import Unwrap

ACTIONS: list[type[Action]] = [
    SetValue,
    MapValue,
    AtMost,
    ReplacePart,
    ReplaceItem,
    AddItem,
    RemoveItem,
    StripSuffix,
    AddSuffix,
    Rename,
    RenameProgram,
    ToArgument,
    Repeat,
    Replace,
    Remove,
    Unwrap,
    Add,
    AddAnother,
    Before,
    EnsureLine,
    EndWithEmptyLine,
    MoveTo,
    ToMethod,
    Rewrite,
    Rewrites,
    BeforeMatch,
    RemoveMatch,
    Warn,
    Unresolved,
]

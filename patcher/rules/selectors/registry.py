"""Every selector, in the order in which messages list them."""

from patcher.rules.selectors.argument import ArgumentSelector
from patcher.rules.selectors.attribute import AttributeSelector
from patcher.rules.selectors.base import Selector
from patcher.rules.selectors.call import CallSelector
from patcher.rules.selectors.command import CommandSelector
from patcher.rules.selectors.files import FilesSelector
from patcher.rules.selectors.flag import FlagSelector
from patcher.rules.selectors.key import KeySelector
from patcher.rules.selectors.keyword import KeywordSelector
from patcher.rules.selectors.module import ModuleSelector
from patcher.rules.selectors.pattern import PatternSelector, PatternTableSelector
from patcher.rules.selectors.variable import VariableSelector

SELECTORS: list[type[Selector]] = [
    FlagSelector,
    ArgumentSelector,
    CommandSelector,
    VariableSelector,
    KeywordSelector,
    CallSelector,
    AttributeSelector,
    ModuleSelector,
    PatternSelector,
    PatternTableSelector,
    KeySelector,
    FilesSelector,
]

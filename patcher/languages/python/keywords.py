"""The arguments of a library's call, and the edits that rules can make to them."""

import ast
from abc import ABC, abstractmethod

import libcst as cst

from patcher.errors import CannotEdit
from patcher.languages.python.arguments import Arguments
from patcher.languages.python.elements import Element, as_code, usual_quote
from patcher.languages.python.interpreter import Interpreter
from patcher.languages.python.items import items_in
from patcher.languages.python.library_names import spelling_at
from patcher.languages.python.objects import List, Nothing, Scalar, is_string
from patcher.languages.python.strings import Token
from patcher.recipe.constants import Constant
from patcher.text.source import Edit, Span
from patcher.tree.cursor import Cursor
from patcher.tree.leaves import literals
from patcher.tree.library_code import LibraryCode
from patcher.tree.nodes import Keyword
from patcher.tree.spellings import spell
from patcher.tree.values import Literal, Pieces, Value, options_of
from patcher.tree.words import spell_all_words


class NamedValue:
    """What a keyword argument and an entry of a dict have in common."""

    def __init__(self, py: Interpreter, value: Value) -> None:
        self._py = py
        self.value = value
        # A list may change after the call, so its words are taken now.
        lists = [option for option in options_of(value) if isinstance(option, List)]
        self._list_words: dict[Value, Value] = {each: py.heap.words(each) for each in lists}
        self._spelled: dict[Value, tuple[list[Pieces], bool]] = {}

    def is_text(self, option: Value) -> bool:
        return is_string(option) or self._holds_only_a_variable(option)

    def _holds_only_a_variable(self, option: Value) -> bool:
        """As `[name]` does. The string is then edited where it is written, and the list stays."""
        if not isinstance(option, List) or not option.span:
            return False
        words = self._list_words[option]
        is_elsewhere = not any(option.span.holds(each.span) for each in literals(words))
        return is_elsewhere and len(items_in(words)) == 1

    def spellings(self, option: Value) -> tuple[list[Pieces], bool]:
        if option not in self._spelled:
            self._spelled[option] = self._spell(option)
        return self._spelled[option]

    def _spell(self, option: Value) -> tuple[list[Pieces], bool]:
        if isinstance(option, Nothing):
            if option is self.value and option.span:
                return [(Literal("None", option.span, guards=option.guards),)], True
            return [], True
        if isinstance(option, List):
            found, complete = spell_all_words(self._list_words[option])
            return [tuple(map(_inner_list_as_text, pieces)) for pieces in found], complete
        spelled = spell(Cursor(option))
        return spelled.distinct(), spelled.complete

    def _expression(self, option: Value) -> Span:
        """Where the option is written as one piece of code."""
        if isinstance(option, Scalar | Nothing) and option.span:
            return option.span
        if isinstance(option, List) and option.is_written and option.span:
            is_as_written = self._list_words[option] is option.inputs[0]
            if is_as_written or option.guards:  # guards make a copy of the words
                return option.span
        if isinstance(option, Literal) and isinstance(option.word, Token):
            token = option.word
            if option.span == token.body and not token.is_joined:
                return token.written
        raise CannotEdit("it is put together from several parts")

    def equals(self, option: Value, constant: Constant) -> bool:
        try:
            written = ast.literal_eval(self._expression(option).text)
        except (CannotEdit, SyntaxError, ValueError, TypeError):
            return False
        return repr(_with_tuples(written)) == repr(constant)  # as 1 == True

    def assign(self, option: Value, constant: Constant) -> list[Edit]:
        words = [literal.word for literal in literals(option, deep=True)]
        quote = usual_quote([word.written for word in words if isinstance(word, Token)])
        return [Edit(self._expression(option), as_code(constant, quote))]


class _Argument(NamedValue, ABC):
    _call: cst.Call

    @abstractmethod
    def _element(self) -> Element:
        """Raises CannotEdit if it is not written at the call."""

    def may_be_a_list(self) -> bool:
        return bool(self._list_words)

    def unwrap(self) -> list[Edit]:
        written = self._call.args[self._element().index].value
        if not isinstance(written, cst.List | cst.Tuple):
            raise CannotEdit("the list is not written at the call")
        if len(written.elements) != 1 or isinstance(written.elements[0], cst.StarredElement):
            raise CannotEdit("the list does not have just one item")
        whole = self._py.parsed.outer_span(written)
        item = self._py.parsed.outer_span(written.elements[0].value)
        opening, closing = whole.up_to(item.start), item.at_end().up_to(whole.end)
        if "#" in opening.text + closing.text:
            raise CannotEdit("a comment stands in the list")
        return [Edit(opening, ""), Edit(closing, "")]


class KeywordArgument(_Argument):
    def __init__(self, py: Interpreter, call: cst.Call, name: str, value: Value) -> None:
        super().__init__(py, value)
        self._call = call
        self.span = py.span(call)
        self._index: int | None = None  # None if it is passed with **
        for index, argument in enumerate(call.args):
            if argument.keyword and argument.keyword.value == name:
                self._index = index
                self.span = py.span(argument)
                break

    def _element(self) -> Element:
        if self._index is None:
            raise CannotEdit("it is passed with **")
        return self._py.nodes.row(self._call)[self._index]

    def rename(self, name: str) -> Edit:
        span = self._element().span
        old_name = span.text.partition("=")[0].rstrip()
        return Edit(span.up_to(span.start + len(old_name)), name)

    def remove(self) -> Edit:
        return self._element().remove_elements(self._element())


class PositionalArgument(_Argument):
    def __init__(self, py: Interpreter, call: cst.Call, index: int, value: Value) -> None:
        super().__init__(py, value)
        self._call = call
        self._index = index
        self._is_spread = any(argument.star == "*" for argument in call.args[: index + 1])
        self.span = py.span(call if self._is_spread else call.args[index].value)

    def _element(self) -> Element:
        if self._is_spread:
            raise CannotEdit("it is passed with *")
        return self._py.nodes.row(self._call)[self._index]

    def rename(self, name: str) -> Edit:
        raise CannotEdit("it is passed by position")

    def remove(self) -> Edit:
        element = self._element()
        for later in self._call.args[self._index + 1 :]:
            if not later.keyword and later.star != "**":
                raise CannotEdit("the arguments after it would move to other positions")
        return element.remove_elements(element)


def keywords_of(py: Interpreter, arguments: Arguments) -> dict[str, Keyword]:
    keywords: dict[str, Keyword] = {}
    if arguments.node:
        for name, value in arguments.keywords.items():
            keywords[name] = KeywordArgument(py, arguments.node, name, value)
    return keywords


def positional_of(py: Interpreter, call: cst.Call, arguments: Arguments) -> list[Keyword]:
    positional: list[Keyword] = []
    for index, value in enumerate(arguments.positional):
        positional.append(PositionalArgument(py, call, index, value))
    return positional


class KeywordAdder:
    """It is made during the walk, while it is known what is around the call."""

    def __init__(self, py: Interpreter, call: cst.Call) -> None:
        self._py = py
        self._call = call
        self._frame = py.frame
        self._quotes_around = py.quotes_around  # those of the f-strings in which it stands

    def add(self, name: str, value: Constant) -> list[Edit]:
        py, call = self._py, self._call
        if isinstance(value, LibraryCode):
            spelling = spelling_at(py, self._frame, call, value.dotted_name)
            code = spelling.code + value.removeprefix(value.dotted_name)
            return [*_appended(py, call, f"{name}={code}"), *spelling.import_edits]
        quote = usual_quote([py.span(argument.value) for argument in call.args])
        if quote in self._quotes_around:
            quote = "'" if quote == '"' else '"'
        return _appended(py, call, f"{name}={as_code(value, quote)}")


def _appended(py: Interpreter, call: cst.Call, code: str) -> list[Edit]:
    if not call.args:
        before_parenthesis = py.span(call).end - 1
        return [Edit(Span(py.source, before_parenthesis, before_parenthesis), code)]

    last = py.nodes.row(call)[-1]
    argument = call.args[-1].value
    if isinstance(argument, cst.GeneratorExp) and not argument.lpar:
        # Only as the one argument may it share the call's parentheses.
        return [Edit(last.span.at_start(), "("), Edit(last.span.at_end(), f"), {code}")]
    return [last.append_code(code)]


def _inner_list_as_text(piece: Value) -> Value:
    """A list within a list is replaced with it, as a whole."""
    if isinstance(piece, List) and piece.is_written and piece.span:
        return Literal(piece.span.text, piece.span, guards=piece.guards)
    return piece


def _with_tuples(value: object) -> object:
    if isinstance(value, list | tuple):
        return tuple(map(_with_tuples, value))
    return value

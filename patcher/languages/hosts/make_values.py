"""make's variables, and the expansion of its references."""

import re
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple

from patcher import limits
from patcher.errors import CannotEdit
from patcher.languages.embedded import Filled, ValueText
from patcher.languages.hosts.make_syntax import MakeAssignment, masked, references, trimmed_span
from patcher.languages.hosts.walk import HostWalk, with_holes_at
from patcher.languages.shell.process import Shell
from patcher.languages.shell.variables import unset_value
from patcher.text.mapped import MappedText, Run, made_up, unescaped
from patcher.text.source import Quoter, Source, Span
from patcher.tree.guards import Guards
from patcher.tree.leaves import leaves, transform
from patcher.tree.nodes import Call
from patcher.tree.spellings import known_texts
from patcher.tree.values import (
    EMPTY,
    Literal,
    Origin,
    Unknown,
    Value,
    capped,
    concat,
    either,
    known_text,
    options_of,
)
from patcher.tree.words import any_word, as_words, split

_NOT_SET = Value()
_FUNCTION = re.compile(r"\$[({]([a-z-]+)[ \t]+")
_IN_A_VALUE = re.compile(r"(?<![ \t])[ \t]*+\\\n\s*+|\\#|(?<![^\s=,])[-+]?@(?=[\w$./]|\s*\Z)")
_IN_A_RECIPE = re.compile(r"(?<=\\\n)\t")
_TEMPLATE = re.compile(r"\$[({](?:call[ \t]+)?(?P<inside>[\w.-]+[ \t]*(?:,.*)?)[)}]", re.DOTALL)
_DOUBLED_DOLLAR = re.compile(r"\$\$")
_STEPS_PER_REFERENCE = 3
_KEEP_THE_WORDS = ("strip", "abspath", "realpath")
_PRINT = ("info", "warning", "error")
# In a function's last argument, a comma is plain text.
_MOST_ARGUMENTS = {"if": 3, "foreach": 3} | dict.fromkeys((*_KEEP_THE_WORDS, *_PRINT), 1)


class MakeKey(NamedTuple):
    make_variable: str


class Deferred(Value):
    """The text of a variable that is expanded each time that it is used."""

    def __init__(
        self, assignment: MakeAssignment, guards: Guards, known: Mapping[str, Value]
    ) -> None:
        """`known` are the arguments of a template that makes the assignment."""
        super().__init__()
        self.known = known
        self.fixed: Value | None = None  # if it has nothing to expand
        self.assignment = assignment
        self.guards = guards


def unset_in_make(key: Hashable) -> Value | None:
    return _NOT_SET if isinstance(key, MakeKey) else unset_value(key)


class MakeVariables:
    def __init__(self, walk: HostWalk, read_statements: Callable[[Source], None]) -> None:
        self._walk = walk
        self._read_statements = read_statements
        self._templates: dict[Span, Source] = {}
        self._flow = walk.flow
        self.locals: Mapping[str, Value] = {}  # a call's arguments, and automatic variables
        self._expanding: list[Deferred] = []
        self._expanded: dict[Deferred, Value] = {}  # within one expansion
        self._depth = 0
        self.unused_defines: dict[MakeAssignment, Deferred] = {}

    def assign(self, name: str, assignment: MakeAssignment) -> None:
        operator = assignment.operator
        olds = options_of(self._flow.get(MakeKey(name)) or _NOT_SET)
        deferred = Deferred(assignment, self._flow.guards, self.locals)
        if "$" not in assignment.value.text and not assignment.is_define:
            deferred.fixed = self._expand_now(deferred)
        if assignment.is_define:
            self.unused_defines[assignment] = deferred
        if operator == "=":
            value: Value = deferred
        elif operator == "?=":
            value = either(deferred if old is _NOT_SET else old for old in olds)
        elif operator == "+=":
            value = self._appended(olds, deferred)
        elif operator == "!=":
            value = self._output_of(assignment.value)
        else:
            value = self._expand_now(deferred)
        self._flow.set(MakeKey(name), value)

    def _appended(self, olds: Sequence[Value], more: Deferred) -> Value:
        """It is expanded now only if what it is appended to was."""
        set_ones = [old for old in olds if old is not _NOT_SET]
        if not set_ones:
            return more
        old = either(set_ones)
        is_lazy = any(isinstance(leaf, Deferred) for leaf in leaves(old))
        self._flow.spend(old.size // 20)
        added = more if is_lazy else self._expand_now(more)
        if known_text(old) == "":
            return added
        with_blank = concat([old, Literal(" ", more.assignment.span)])
        return concat([either([with_blank, EMPTY]) if _NOT_SET in olds else with_blank, added])

    def read(self, name: str, place: Span) -> Value:
        if name in self.locals:
            return self.locals[name]
        if name == "MAKE":
            return Literal("make", place)

        def expanded(leaf: Value) -> Value:
            if leaf is _NOT_SET:
                return Unknown(f"$({name}), which is set elsewhere", Origin.OUTSIDE)
            return self._expand_now(leaf) if isinstance(leaf, Deferred) else leaf

        value = transform(self._flow.get(MakeKey(name)) or _NOT_SET, expanded)
        self._flow.spend(value.size // 2)
        return self._flow.held(name, value, place)

    def _expand_now(self, deferred: Deferred) -> Value:
        if deferred.fixed:
            return deferred.fixed
        if deferred in self._expanded:
            return self._expanded[deferred]
        assignment = deferred.assignment
        if deferred in self._expanding:
            return Unknown(f"$({assignment.name.text}), which refers to itself", Origin.OUTSIDE)
        self.unused_defines.pop(assignment, None)
        self._expanding.append(deferred)
        with self._flow.under(*deferred.guards), self.with_locals(deferred.known):
            value = self.value(
                assignment.value, _in_a_define if assignment.is_define else _in_a_value
            )
        self._expanding.pop()
        self._expanded[deferred] = value
        if not self._depth:
            self._expanded = {}
        return value

    @contextmanager
    def with_locals(self, names: Mapping[str, Value]) -> Iterator[None]:
        outer = self.locals, self._expanded
        if names:
            self.locals, self._expanded = {**self.locals, **names}, {}
        yield
        self.locals, self._expanded = outer

    def value(self, span: Span, quote: Quoter | None = None) -> Value:
        return self._walk.value(self._parts(span, _IN_A_VALUE, quote or _in_an_argument))

    def used_in(self, span: Span) -> list[Value]:
        """The values that make itself needs there, as in a test or a rule's head."""
        return self.used([self.value(each) for each in references(span)], span)

    def used(self, values: list[Value], span: Span) -> list[Value]:
        self._walk.note_reader(values, span)
        return values

    def recipe_text(self, span: Span) -> ValueText:
        parts = self._parts(span, _IN_A_RECIPE, _in_a_recipe)
        # As in `$(QUIET)if ...`, where the variable is an @ or nothing.
        while len(parts) > 1 and isinstance(parts[0], Filled) and parts[0].value:
            if known_texts(parts[0].value) != ("",):
                break
            del parts[0]
        return ValueText(parts)

    def _parts(self, span: Span, special: re.Pattern[str], quote: Quoter) -> list[Run | Filled]:
        places = []
        position = span.start
        for reference in [*references(span), span.at_end()]:
            for found in special.finditer(span.source.text, position, reference.start):
                places.append(Span(span.source, *found.span()))
            places.append(reference)
            position = reference.end
        self._depth += 1
        parts = with_holes_at(span, places[:-1], self._meaning, quote)
        self._depth -= 1
        if not self._depth:
            self._expanded = {}
        return parts

    def _meaning(self, written: Span) -> Value | str:
        text = written.text
        if text in ("$$", "\\#"):
            return text[1]
        if not text.startswith("$"):
            return " " if "\n" in text else ""  # an @ only keeps make from printing the line
        self._flow.spend(_STEPS_PER_REFERENCE + len(text) // 100)
        if self._flow.is_exhausted or self._depth > limits.CALL_DEPTH:
            return capped()
        if len(text) == 2:
            return self.read(text[1], written)
        inside = Span(written.source, written.start + 2, written.end - 1)
        function = _FUNCTION.match(text)
        if function:
            arguments = inside._replace(start=written.start + function.end())
            return self._function(function[1], arguments, written)
        name_length = len(masked(inside).partition(":")[0])
        value = self._named(inside.up_to(inside.start + name_length), written)
        if name_length == len(inside.text):
            return value
        return self._made_from(
            written, value, self.value(inside._replace(start=inside.start + name_length))
        )

    def _named(self, name: Span, place: Span) -> Value:
        """Its name may be put together, as in $(FLAGS_$(CHIP))."""
        if "$" not in name.text:
            return self.read(name.text, place)
        computed = self._flow.select_by(self.value(name))
        self.used_in(name)
        names = known_texts(computed)
        if not names:
            return Unknown(f"{place.text[:60]}, whose name is not known", Origin.OUTPUT, place)
        return either(self.read(each, place) for each in names)

    def _function(self, name: str, inside: Span, written: Span) -> Value:
        if name == "shell":
            return self._output_of(inside)
        if name == "eval":
            self._evaluate(trimmed_span(inside))
            return EMPTY
        first, *others = _arguments(inside, _MOST_ARGUMENTS.get(name))
        if name == "call":
            with self.with_locals(self._numbered(others, written)):
                return self._named(trimmed_span(first), written)
        if name == "foreach" and len(others) == 2:
            each_word = any_word(split(self.value(others[0]))) or EMPTY
            with self.with_locals({first.text.strip(): each_word}):
                return self.value(others[1])
        values = [self.value(each) for each in (first, *others)]
        if name in ("if", "or"):
            self.used(values[:1], written)
        if name == "if":
            return either([*values[1:3], EMPTY][:2])
        if name == "or" or name in _KEEP_THE_WORDS:
            return either(values)
        if name in _PRINT:
            self._flow.tree.calls.append(
                Call(written, as_words(values), [], self._flow.guards, passive=True)
            )
            return EMPTY
        return self._made_from(written, *values)

    def _numbered(self, arguments: Sequence[Span], call: Span) -> dict[str, Value]:
        """Those that are not given are empty, whatever an outer call has."""
        numbered: dict[str, Value] = dict.fromkeys("123456789", Literal("", call))
        for number, argument in enumerate(arguments, 1):
            numbered[str(number)] = self.value(argument)
        return numbered

    def _evaluate(self, code: Span) -> None:
        """A template's references are expanded where its statements are used, and not first."""
        template = _TEMPLATE.fullmatch(code.source.text, code.start, code.end)
        if not template or len(list(references(code))) != 1:
            self._read_template(code)
            return
        name, *arguments = _arguments(Span(code.source, *template.span("inside")))
        for text in options_of(self._flow.get(MakeKey(name.text.strip())) or EMPTY):
            if isinstance(text, Deferred):
                self.unused_defines.pop(text.assignment, None)
                with self.with_locals(self._numbered(arguments, code)):
                    self._read_template(text.assignment.value)

    def _read_template(self, text: Span) -> None:
        if text not in self._templates:
            runs = unescaped(text, _DOUBLED_DOLLAR, lambda doubled: "$", _in_a_recipe)
            self._templates[text] = MappedText(runs)
        self._flow.enter(text, text, partial(self._read_statements, self._templates[text]))

    def _output_of(self, code: Span) -> Value:
        """It is run as the right side of an assignment, which then holds what it prints."""
        parts = self._parts(code, _IN_A_VALUE, _in_an_argument)
        text = ValueText([made_up("_=$( ", code), *parts, made_up("\n)", code.at_end())])
        outputs: list[Value | None] = []

        def run(shell: Shell) -> None:
            self._walk.run(shell, text)
            outputs.append(shell.variables.peek("_"))

        self._walk.process(run)
        return outputs[0] or Unknown("the output of a command", Origin.OUTPUT, code)

    def _made_from(self, written: Span, *inputs: Value) -> Value:
        reason = f"the expansion {' '.join(written.text[:60].split())}"
        return Unknown(reason, Origin.TRANSFORMED, written, inputs, self._flow.guards)


def _arguments(inside: Span, most: int | None = None) -> list[Span]:
    arguments: list[Span] = []
    start = inside.start
    depth = 0
    for found in re.finditer("[(),]", masked(inside)):
        depth += {"(": 1, ")": -1}.get(found[0], 0)
        if found[0] == "," and not depth and len(arguments) + 1 != most:
            arguments.append(Span(inside.source, start, inside.start + found.start()))
            start = inside.start + found.end()
    return [*arguments, inside._replace(start=start)]


def _in_a_recipe(text: str, span: Span) -> str:
    if "\n" in text or "\r" in text:
        raise CannotEdit("make would end the line at a line break")
    return text.replace("$", "$$")


def _in_a_define(text: str, span: Span) -> str:
    if text.endswith("\\"):
        raise CannotEdit("make may take a backslash at the end for the start of another line")
    return _in_a_recipe(text, span)


def _in_a_value(text: str, span: Span) -> str:
    if "\\#" in text:
        raise CannotEdit(f"{text!r} cannot be written in a variable of make")
    return _in_a_define(text, span).replace("#", "\\#")


def _in_an_argument(text: str, span: Span) -> str:
    if re.search("[(){}#]", text) or ("," in text and "," not in span.text):
        raise CannotEdit(f"{text!r} cannot be written inside a call of one of make's functions")
    return _in_a_define(text, span)

"""Python with placeholders, as a recipe writes it: what it spells, and if it is well formed."""

import ast
import builtins
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from patcher.errors import PatcherError
from patcher.languages.python_ast import parsing
from patcher.languages.python_ast.scopes import name_bound_by
from patcher.text.source import Source

# In the code that is parsed, `$X` is the name ONE + "X", and `$$$X` is `*` before MANY + "X".
ONE = "__one__"
MANY = "__many__"
# In `where`: any object of unknown type, and one that is looped over. They count only in a file
# that names the library.
WEAK_CLUES = ("?", ".__iter__")
STRING_OR_COMMENT = (
    r"""'''(?:\\.|[^\\])*?'''|\"\"\"(?:\\.|[^\\])*?\"\"\"|"""
    r"""'(?:\\.|[^\\'\n])*'|"(?:\\.|[^\\"\n])*"|#[^\n]*"""
)
_PLACEHOLDER = re.compile(rf"{STRING_OR_COMMENT}|(?P<signs>\$+)(?P<name>\w*)", re.DOTALL)
_PLACEHOLDER_NAME = re.compile(r"[A-Z_][A-Z0-9_]*")
_RECEIVERS = ("self", "cls")
_MOST_IN_ONE_LIST = 2  # each further one multiplies the ways to match a list


class BadPattern(Exception):
    """Its text says what is wrong, and what to do."""


class CodePattern:
    def __init__(self, written: str, variables: Collection[str] = ()) -> None:
        """Raises BadPattern. `variables`: those that the rule's earlier code binds."""
        self.written = written.strip()
        self.code = _PLACEHOLDER.sub(_as_a_name, self.written) + "\n"
        self.module = _parse(self.code)
        self.placeholders: set[str] = set()  # as they are named in the code
        self.bound: set[str] = set()  # the names that the code itself gives a value
        self._variables = variables
        self.members: list[str] = []  # the attributes that are no part of a dotted name
        self.keywords: list[str] = []
        self.plain_names: list[str] = []
        self.dotted_names: list[str] = []  # in a library
        for node in ast.walk(self.module):
            self._note_binding(node)
            _check_lists(node)
        self._read(self.module)

    @property
    def expression(self) -> ast.expr | None:
        """If that is all that it is."""
        match self.module.body:
            case [ast.Expr(value=value)]:
                return value
        return None

    @property
    def is_a_dotted_name(self) -> bool:
        return bool(self.expression) and self.dotted_names == [dotted_text(self.expression)]

    @property
    def has_blocks(self) -> bool:
        return any(hasattr(each, "body") or hasattr(each, "cases") for each in self.module.body)

    @property
    def words(self) -> list[str]:
        """Every name that it spells, but for the modules in dotted names."""
        last_steps = [name.rpartition(".")[2] for name in self.dotted_names]
        return [*last_steps, *self.members, *self.plain_names, *self.keywords]

    @property
    def label(self) -> str:
        """How messages name what it matches."""
        return next(iter([*self.dotted_names, *self.members, *self.plain_names]), self.written)

    def is_in_a_library(self, dotted: str) -> bool:
        """Whether a name like a.b.c begins with a module."""
        root, dot, _ = dotted.partition(".")
        if not dot or ONE in dotted:
            return False
        return root not in (*self.bound, *self._variables, *_RECEIVERS) and not hasattr(
            builtins, root
        )

    def _note_binding(self, node: ast.AST) -> None:
        name = node.arg if isinstance(node, ast.arg) else name_bound_by(node)
        if name and not is_placeholder(name):
            self.bound.add(name)

    def _read(self, node: ast.AST) -> None:
        if isinstance(node, ast.Attribute) and self.is_in_a_library(dotted_text(node)):
            self.dotted_names.append(dotted_text(node))
            return
        if isinstance(node, ast.Attribute):
            self._note_name(node.attr, self.members)
        elif isinstance(node, ast.Name) and node.id not in self.bound:
            self._note_name(node.id, self.plain_names)
        elif isinstance(node, ast.keyword) and node.arg:
            self._note_name(node.arg, self.keywords)
        elif isinstance(node, ast.alias):
            self._note_name(node.name, self.plain_names)
        for child in ast.iter_child_nodes(node):
            self._read(child)

    def _note_name(self, name: str, others: list[str]) -> None:
        if is_placeholder(name):
            self.placeholders.add(name)
        else:
            others.append(name)


class NewCode(NamedTuple):
    """What a rule does with a match."""

    rewrite: CodePattern | None = None
    before: CodePattern | None = None
    removes: bool = False

    @property
    def words(self) -> list[str]:
        words = []
        for code in filter(None, [self.before, self.rewrite]):
            words += code.words
        return words

    def keeps(self, pattern: CodePattern) -> bool:
        """Whether the name that the pattern is about is still there afterwards."""
        if not self.rewrite:
            return not self.removes
        return pattern.label in (*self.rewrite.dotted_names, *self.rewrite.members)


def is_placeholder(name: str) -> bool:
    return name.startswith((ONE, MANY))


def is_anonymous(placeholder: str) -> bool:
    """`$_` and `$$$` match anything, each time anew."""
    return placeholder in (f"{ONE}_", MANY, f"{MANY}_")


def as_written(placeholder: str) -> str:
    return placeholder.replace(ONE, "$").replace(MANY, "$$$")


def written_out(entries: Sequence[str], where: Mapping[str, Sequence[str]]) -> list[str]:
    """In `where`, `$E` stands for all that the placeholder E may be."""
    result: list[str] = []
    for entry in entries:
        is_another = entry.startswith("$") and not entry.endswith("[]")
        result += where[entry[1:]] if is_another else [entry]
    return result


def is_a_librarys(entries: Sequence[str]) -> bool:
    """Whether an entry of `where` allows no built-in type."""
    return all("." in entry or entry.startswith(("?", "$")) for entry in entries)


def dotted_text(node: ast.AST | None) -> str:
    """The text of a name like a.b.c, or nothing if the node is not one."""
    steps = []
    while isinstance(node, ast.Attribute):
        steps.append(node.attr)
        node = node.value
    if not isinstance(node, ast.Name):
        return ""
    return ".".join([node.id, *reversed(steps)])


def _as_a_name(found: re.Match[str]) -> str:
    signs, name = found["signs"], found["name"]
    if not signs:
        return found[0]
    is_named = bool(_PLACEHOLDER_NAME.fullmatch(name))
    if signs == "$" and is_named:
        return ONE + name
    if signs == "$$$" and (is_named or not name):
        return f"*{MANY}{name}"
    raise BadPattern(f"{found[0]} is no placeholder. Write $NAME or $$$NAME, in capitals.")


def _parse(code: str) -> ast.Module:
    source = Source("", code)
    try:
        module = parsing.parse(source)
        parsing.check_nesting(source, module.body)
    except PatcherError as error:
        cause = error.text.removesuffix(" Mend that first.").replace("this file", "it")
        raise BadPattern(f"{cause} Write Python, with $NAME for what may vary.") from None
    if not module.body:
        raise BadPattern("it has no code.")
    return module


def _check_lists(node: ast.AST) -> None:
    many = list(_many_in(node))
    is_a_list = isinstance(node, ast.Call | ast.List | ast.Tuple | ast.Set)
    is_in_a_subscript = isinstance(node, ast.Subscript) and any(_many_in(node.slice))
    if is_in_a_subscript or (many and not is_a_list):
        raise BadPattern("$$$ stands only for a call's arguments, or the items of a list or tuple.")
    if len(many) > _MOST_IN_ONE_LIST:
        raise BadPattern(f"one list may have $$$ at most {_MOST_IN_ONE_LIST} times.")


def _many_in(node: ast.AST) -> Iterator[ast.Starred]:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.Starred) and dotted_text(child.value).startswith(MANY):
            if isinstance(child.value, ast.Attribute):
                raise BadPattern("$$$ stands for several things, so it has no attribute.")
            yield child

"""Python's imports, attributes and calls, in a document or in a string."""

import re
from collections.abc import Sequence

from patcher import limits
from patcher.errors import CannotEdit
from patcher.languages.rough.text import RoughText, no_edit, stop_beyond
from patcher.recipe.constants import Constant, as_text
from patcher.text.source import Edit, Span
from patcher.tree.nodes import ApiUse, Keyword, ModuleUse, Tree
from patcher.tree.values import Origin, Pieces, Unknown, Value, text_of
from patcher.tree.words import as_words, spell_all_words

_LONGEST_CALL = 2000
_IMPORT = r"import(?<![\w.]import)[ \t]+(\([\w\s,]{0,2000}\)|[\w., \t]{1,500}|\*)"
_FROM = re.compile(r"\bfrom[ \t]+([\w.]+)[ \t]+\Z")
_STARTS_A_STATEMENT = re.compile(r"""(?:\A|[\n;:"'>`])[ \t]*\Z""")
_RESULT = r"(?<![\w.])(\w++) = [\w.]{0,200}\.(\w+)\("
_ALIAS = re.compile(r"([\w.]+)(?:\s+as\s+(\w+))?")
_CHAIN_BEFORE = re.compile(r"(?:(?<![\w.])[A-Za-z_]\w*(?:\.\w+)*|[)\]])\.\Z")
_PLAIN_VALUE = r"""["'](?P<text>[^"'\n]*)["']|(?P<word>None|True|False|\d+)\b"""
_ARGUMENT = re.compile(
    rf"(?P<name>\w+)[ \t]*=(?!=)\s*(?:{_PLAIN_VALUE})?"
    r"""|"[^"\n]*"|'[^'\n]*'|#[^\n]*|\*\*|\.\.\.|\S"""
)
_POSITIONAL = re.compile(rf"(?:{_PLAIN_VALUE})(?=\s*[,)])|\S")


def module_uses(rough: RoughText, modules: Sequence[str], usual_aliases: Sequence[str]) -> Tree:
    tree = Tree(rough.source)
    roots = {module.partition(".")[0] for module in modules}
    aliases = _imports(rough, tree)
    for alias in usual_aliases:  # an excerpt often leaves out its imports
        if alias not in roots:
            aliases.setdefault(alias, f"?.{alias}")
    wanted = [alias for alias in aliases if aliases[alias].partition(".")[0] in (*roots, "?")]
    stop_beyond(limits.OTHER_NAMES, len(wanted))
    for alias in wanted:
        module = aliases[alias]
        for chain in rough.find(rf"{re.escape(alias)}(?<![\w./]{re.escape(alias)})((?:\.\w+)+)"):
            if rough.may_be_python(chain.start()):
                _add_module(tree, rough.span(*chain.span()), module + chain[1], imported=module)
    if rough.is_python:
        for root in roots:
            for name in rough.find(rf"""(?<=["']){re.escape(root)}(?:\.\w+)*(?=:\w*["']|["'])"""):
                if rough.may_be_python(name.start()):
                    _add_module(tree, rough.span(*name.span()), name[0])
    return tree


def _add_module(tree: Tree, span: Span, name: str, imported: str = "") -> None:
    tree.module_uses.append(ModuleUse(span, name, (), no_edit, imported))
    stop_beyond(limits.SIGHTINGS, len(tree.module_uses))


def _imports(rough: RoughText, tree: Tree) -> dict[str, str]:
    """Notes each in the tree, and gives what each name that they bind stands for."""
    aliases = {}
    for statement in rough.find(_IMPORT):
        before = rough.text[max(statement.start() - 200, 0) : statement.start()]
        parent = _FROM.search(before)
        if parent:
            before = before[: parent.start()]
        if not _STARTS_A_STATEMENT.search(before) or not rough.may_be_python(statement.start()):
            continue
        prefix = f"{parent[1]}." if parent else ""
        for name, alias in _ALIAS.findall(statement[1]) or [("*", "")]:
            _add_module(tree, rough.span(*statement.span()), prefix + name)
            if alias or parent:
                aliases[alias or name] = prefix + name
            else:
                aliases[name.partition(".")[0]] = name.partition(".")[0]
    return aliases


def api_uses(rough: RoughText, last_steps: Sequence[str]) -> Tree:
    """Of the attributes and callables that have one of these names."""
    tree = Tree(rough.source)
    spelled: list[re.Match[str]] = []
    for step in filter(str.isidentifier, last_steps):
        spelled += rough.find(rf"{step}(?<!\w{step})\b")
    spelled = [name for name in spelled if rough.may_be_python(name.start())]
    if not spelled:
        return tree
    stop_beyond(limits.SIGHTINGS, len(spelled))
    aliases = {made[1]: f"?.{made[2]}()" for made in rough.find(_RESULT)}
    aliases |= _imports(rough, Tree(rough.source))
    for name in spelled:
        full_name = _full_name(rough.text, name, aliases)
        if not full_name:
            continue
        use = ApiUse(rough.span(*name.span()), (full_name,), (), add=no_edit, to_method=no_edit)
        if rough.text.startswith("(", name.end()):
            _read_arguments(rough, name.end() + 1, use)
            tree.api_calls.append(use)
        else:
            use.is_assigned = bool(re.compile(r"[ \t]*=(?!=)").match(rough.text, name.end()))
            tree.api_attributes.append(use)
    return tree


def _full_name(text: str, name: re.Match[str], aliases: dict[str, str]) -> str | None:
    chain = _CHAIN_BEFORE.search(text[max(name.start() - 200, 0) : name.start()])
    if not chain:
        is_called = text.startswith("(", name.end())
        return aliases.get(name[0]) if is_called else None
    root, _, rest = chain[0].partition(".")
    if root in ("self", "args") and not rest:
        return None
    if root in aliases:
        return f"{aliases[root]}.{rest}{name[0]}"
    return f"?.{name[0]}"


def _read_arguments(rough: RoughText, start: int, use: ApiUse) -> None:
    keywords: dict[str, Keyword] = {}
    positional: list[Keyword] = []
    unseen = (_not_written_out(),)
    depth = 0
    is_at_start = True
    for token in _ARGUMENT.finditer(rough.text, start, start + _LONGEST_CALL):
        if token[0] in (")", "]", "}") and depth == 0:
            break
        if token[0].startswith("#"):
            continue
        if depth == 0 and is_at_start and token["name"]:
            keywords[token["name"]] = RoughKeyword(rough, token)
        elif depth == 0 and is_at_start:
            use.hidden = unseen
            if token[0] in ("**", "...", "\N{HORIZONTAL ELLIPSIS}"):
                use.unnamed = unseen
            elif token[0] == "*":
                use.unplaced = unseen
            elif not use.unplaced and not use.unnamed:
                value = _POSITIONAL.match(rough.text, token.start())
                positional.append(RoughKeyword(rough, value or token))
        if token[0] in ("(", "[", "{"):
            depth += 1
        elif token[0] in (")", "]", "}"):
            depth -= 1
        is_at_start = token[0] == ","
    else:  # its end was not found
        use.unnamed = unseen
    use.keywords = keywords
    use.positional = positional


def _not_written_out() -> Unknown:
    return Unknown("code that is not parsed", Origin.OUTSIDE)


class RoughKeyword:
    def __init__(self, rough: RoughText, token: re.Match[str]) -> None:
        self.span = rough.span(*token.span())
        self.value: Value = _not_written_out()
        self.is_list = False
        self._is_text = token["text"] is not None
        if self._is_text or token["word"]:
            self.value = rough.literal(*token.span("text" if self._is_text else "word"))

    def hold_items(self, items: Sequence[Value]) -> None:
        self.value = as_words(items)
        self.is_list = True

    def is_text(self, option: Value) -> bool:
        return self._is_text

    def spellings(self, option: Value) -> tuple[list[Pieces], bool]:
        return spell_all_words(option)

    def equals(self, option: Value, constant: Constant) -> bool:
        return text_of(self.spellings(option)[0][0]).lower() == as_text(constant).lower()

    def assign(self, option: Value, constant: Constant) -> list[Edit]:
        return no_edit()

    def rename(self, name: str) -> Edit:
        return self.remove()

    def remove(self) -> Edit:
        raise CannotEdit("this text is not parsed")

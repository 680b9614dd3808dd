"""Whether what a recipe writes and what the user wrote differ only in their layout."""

import ast
import re
import textwrap
from collections.abc import Sequence

from patcher.errors import PatcherError
from patcher.languages.python_ast import parsing
from patcher.languages.python_ast.code_patterns import STRING_OR_COMMENT
from patcher.learn.differences.python_code import PythonCode, shape_of
from patcher.learn.regions import ComparedText
from patcher.text.source import Source

_QUOTE_BEFORE_A_NAME = re.compile(r"""(?<!\S)(["'])(-[\w-]+=)""")
_PLAIN_QUOTATION = re.compile(r"""(["'])([^"'$`\\\n]*)\1""")
_PLAIN_WORD = re.compile(r"[\w./,:=+-]+")
_JOINED_VALUE = re.compile(r"(?<!\S)(--[\w-]+)=")
_WORD_OR_LINE_END = re.compile(r"""\A[ \t]+|(?:"[^"]*"|'[^']*'|\S)+|\n""")


def differs_only_in_blanks(region: ComparedText) -> bool:
    """As many editors change them when they save. After a backslash, a blank has a meaning."""
    return _without_blanks(region.replayed) == _without_blanks(region.wanted)


def _without_blanks(text: str) -> list[str]:
    lines: list[str] = []
    for line in text.split("\n"):
        trimmed = line.rstrip()
        if trimmed.endswith("\\"):
            lines.append(line)
        elif trimmed or (lines and lines[-1].endswith("\\")):
            lines.append(trimmed)
    return lines


def same_words(regions: Sequence[ComparedText]) -> list[ComparedText]:
    """Of those that the recipe edits, in any file but Python."""
    edited = [each for each in regions if each.replayed != each.old]
    return [each for each in edited if _words(each.replayed) == _words(each.wanted)]


def _words(text: str) -> list[str]:
    text = _QUOTE_BEFORE_A_NAME.sub(r"\2\1", text.replace("\\\n", ""))
    text = _PLAIN_QUOTATION.sub(_in_usual_quotes, text)
    return _WORD_OR_LINE_END.findall(_JOINED_VALUE.sub(r"\1 ", text))


def _in_usual_quotes(quotation: re.Match[str]) -> str:
    return quotation[2] if _PLAIN_WORD.fullmatch(quotation[2]) else f"'{quotation[2]}'"


def same_code(regions: Sequence[ComparedText], replayed: str, wanted: str) -> list[ComparedText]:
    """A library's names may be imported in another way, and so be spelled in another."""
    programs = PythonCode(replayed), PythonCode(wanted)
    imports = [each for each in regions if _are_imports(each.replayed, each.wanted)]
    has_edited_imports = any(each.replayed != each.old for each in imports)
    found = imports if has_edited_imports and _differ_only_in_use(*programs) else []
    for region in regions:
        is_touched = region.replayed != region.old or has_edited_imports
        is_respelled = region.replayed != region.old or _shape(region.old) != _shape(region.wanted)
        if region not in imports and is_touched and is_respelled:
            meaning = _meaning(region.replayed, programs[0])
            if meaning and meaning == _meaning(region.wanted, programs[1]):
                found.append(region)
    return found


def _are_imports(*texts: str) -> bool:
    statements = []
    for text in texts:
        module = _parsed(text)
        if not module:
            return False
        statements += module.body
    if not statements or len(set(map(_comments, texts))) > 1:
        return False
    return all(isinstance(each, ast.Import | ast.ImportFrom) for each in statements)


def _differ_only_in_use(one: PythonCode, other: PythonCode) -> bool:
    """An import that only one side has must serve its code, which is compared by itself."""
    for code, rest in ((one, other), (other, one)):
        used = {node.id for node in ast.walk(code.module) if isinstance(node, ast.Name)}
        if any(each.local not in used for each in code.imports if each not in rest.imports):
            return False
    return True


def _meaning(text: str, program: PythonCode) -> tuple[object, ...]:
    module = _parsed(text)
    if not module:
        return ()
    indent = text[: len(text) - len(text.lstrip(" \t"))]
    return indent, _comments(text), shape_of(program.resolved(module))


def _shape(text: str) -> str:
    return shape_of(_parsed(text))


def _comments(code: str) -> tuple[str, ...]:
    found = re.findall(STRING_OR_COMMENT, code, re.DOTALL)
    return tuple(each for each in found if each.startswith("#"))


def _parsed(code: str) -> ast.Module | None:
    code = textwrap.dedent(code)
    try:
        return parsing.parse(Source("", code + " pass" if code.endswith(":\n") else code))
    except PatcherError:
        return None

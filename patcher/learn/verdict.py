"""What the finished recipe does to the old files, against what the fix did."""

import ast
import re
import textwrap
from collections.abc import Iterator, Sequence

from patcher.engine.findings import Finding
from patcher.errors import PatcherError
from patcher.languages.python_ast import parsing
from patcher.languages.python_ast.code_patterns import STRING_OR_COMMENT
from patcher.learn.differences.python_code import imports_in, shape_of
from patcher.learn.hand_fix import Contents, HandFix, document
from patcher.learn.pairing import differing_blocks
from patcher.learn.regions import ComparedText
from patcher.learn.replay import regions_of
from patcher.text.source import Source

_LONGEST_QUOTE = 60
# Where the shell reads the same either way. A flag's value may follow an `=` or a blank.
_NEEDLESS_QUOTES = re.compile(r"""(["'])([\w./,:=+-]+)\1""")
_QUOTE_BEFORE_A_NAME = re.compile(r"""(?<!\S)(["'])(-[\w-]+=)""")
_JOINED_VALUE = re.compile(r"(?<!\S)(--[\w-]+)=")


class Verdict:
    def __init__(self, fix: HandFix, replayed: Contents) -> None:
        self._fix = fix
        self.findings = list(fix.findings)
        self.notes: list[str] = []
        for path in fix.old:
            found = regions_of(path, fix.old, replayed, fix.new)
            is_python = document(path, fix.old).language == "python"
            for region in _with_imports_pooled(found) if is_python else found:
                self._judge(path, region, is_python)

    @property
    def missed(self) -> int:
        return sum(finding.level == "unresolved" for finding in self.findings)

    @property
    def extras(self) -> int:
        return sum(finding.level == "warning" for finding in self.findings)

    def _judge(self, path: str, region: ComparedText, is_python: bool) -> None:
        if region.replayed == region.wanted:
            return
        shown = self._fix.shown_as.get(path, path)
        first_line = region.line - self._fix.added_lines
        if region.old == region.wanted:
            for line, text in _changed_lines(region.wanted, region.replayed, is_on_new=False):
                text = f"the recipe also makes this edit, which the fix did not: {text}"
                self.findings.append(Finding(shown, max(1, first_line + line), "warning", text))
        elif region.replayed != region.old and _mean_the_same(region, is_python):
            text = "the recipe makes this change, in another layout."
            self.notes.append(f"{shown}:{max(1, first_line)}: {text}")
        else:
            is_begun = region.replayed != region.old
            start = "not learnt, beyond the recipe's own edit" if is_begun else "not learnt"
            for line, text in _changed_lines(region.replayed, region.wanted, is_on_new=True):
                text = f"{start}: {text}"
                self.findings.append(Finding(shown, max(1, first_line + line), "unresolved", text))


def _changed_lines(old_text: str, new_text: str, *, is_on_new: bool) -> Iterator[tuple[int, str]]:
    """Each with its place, counted from 0 in one of the two."""
    old, new = old_text.removesuffix("\n").split("\n"), new_text.removesuffix("\n").split("\n")
    old, new = old if old_text else [], new if new_text else []
    if old == new:
        yield len(new) - 1, "the line end at the end of the file changes"
    for block in differing_blocks(old, new):
        own = block.new if is_on_new else block.old
        for step in range(max(len(block.old), len(block.new))):
            line = own.start + min(step, max(len(own) - 1, 0))
            if step >= len(block.old):
                yield line, f"{_quoted(new[block.new[step]])} is added"
            elif step >= len(block.new):
                yield line, f"{_quoted(old[block.old[step]])} is removed"
            else:
                yield line, _change_between(old[block.old[step]], new[block.new[step]])


def _change_between(old: str, new: str) -> str:
    if old.split() == new.split():
        return f"the blanks in {_quoted(new)} change"
    same = differing_blocks(old, new)[0].old.start
    if same > _LONGEST_QUOTE // 2:  # the part that differs must show
        start = same - _LONGEST_QUOTE // 4
        old, new = f"...{old[start:]}", f"...{new[start:]}"
    return f"{_quoted(old)} becomes {_quoted(new)}"


def _quoted(line: str) -> str:
    text = line.strip()
    if len(text) > _LONGEST_QUOTE:
        text = f"{text[:_LONGEST_QUOTE]}..."
    return f"`{text}`" if text else "an empty line"


def _mean_the_same(region: ComparedText, is_python: bool) -> bool:
    texts = region.replayed, region.wanted
    modules = list(map(_parsed, texts))
    if is_python and modules[0] and modules[1]:
        return len({(shape_of(_parsed(text)), *_comments_and_indent(text)) for text in texts}) == 1
    return not is_python and _shell_words(region.replayed) == _shell_words(region.wanted)


def _shell_words(text: str) -> list[str]:
    """A run of blanks in quotes stays in its word."""
    text = _QUOTE_BEFORE_A_NAME.sub(r"\2\1", text.replace("\\\n", ""))
    text = _JOINED_VALUE.sub(r"\1 ", _NEEDLESS_QUOTES.sub(r"\2", text))
    return re.findall(r"""\A[ \t]+|(?:"[^"]*"|'[^']*'|\S)+|\n""", text)


def _comments_and_indent(code: str) -> list[str]:
    found = re.findall(STRING_OR_COMMENT, code, re.DOTALL)
    indent = code[: len(code) - len(code.lstrip(" \t"))]
    return [indent, *(each for each in found if each.startswith("#"))]


def _parsed(code: str) -> ast.Module | None:
    code = textwrap.dedent(code)
    try:
        return parsing.parse(Source("", code + " pass" if code.endswith(":\n") else code))
    except PatcherError:
        return None


def _with_imports_pooled(regions: Sequence[ComparedText]) -> list[ComparedText]:
    """The recipe may put an import on another line than the user did, to the same effect."""
    others = []
    replayed: set[object] = set()
    wanted: set[object] = set()
    for region in regions:
        imports = [_only_imports(text) for text in (region.old, region.replayed, region.wanted)]
        if imports[1] is None or imports[2] is None or not any(imports):
            others.append(region)
        else:
            replayed.update(imports[1])
            wanted.update(imports[2])
    has_edited_imports = any(each.replayed != each.old for each in regions if each not in others)
    return others if has_edited_imports and replayed == wanted else list(regions)


def _only_imports(code: str) -> list[object] | None:
    module = _parsed(code)
    if not module or "#" in code:
        return None
    if not all(isinstance(each, ast.Import | ast.ImportFrom) for each in module.body):
        return None
    return list(imports_in(module))

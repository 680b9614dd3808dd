"""INI, as configparser reads it. A comment after a value is kept, as most other readers have it."""

import configparser
import re
from collections.abc import Iterator, Sequence

from patcher.errors import CannotEdit, PatcherError
from patcher.languages.config.nodes import UNTYPED, ConfigNode, Group, Notation, Setting
from patcher.recipe.constants import Constant, as_text
from patcher.text.mapped import plain_run
from patcher.text.source import Source, Span

_LINE = re.compile(r"^[ \t]*(\S(?:.*\S)?)", re.MULTILINE)
_OPTION = re.compile(r"(?P<key>[^=:]*?)[ \t]*[=:][ \t]*|(?P<alone>.*)")
_VALUE = re.compile(r"""(?P<quote>["'])[^"']*(?P=quote)(?=[ \t]+[#;]|\Z)|.*?(?=[ \t]+[#;]|\Z)""")
# Readers differ on a % and on a comment in a value, so no spelling is right for all.
_NOT_IN_A_VALUE = re.compile(r"%|(?:\A|\s)[#;]|[^\S ]")
_LOOKS_LIKE_A_KEY = re.compile(r"[\w.-]+[ \t]*=(?!=)")
_PLAIN_KEY = re.compile(r"[^\s=:#;\[\]](?:[^\n\r=:\[\]]*[^\s=:\[\]])?")


class _IniNotation(Notation):
    sign = "="

    def string(self, text: str, quotes: str, *, in_brackets: bool) -> str:
        would_change = text != text.strip() or text[:1] in ("'", '"')
        if (would_change and not quotes) or (quotes and re.search("[\"']", text)):
            raise CannotEdit(f"{text!r} cannot be written as a value there")
        return quotes + _inside_a_value(text) + quotes

    def key(self, name: str, quotes: str, *, in_brackets: bool) -> str:
        if not _PLAIN_KEY.fullmatch(name):
            raise CannotEdit(f"{name!r} cannot be a key there")
        return name

    def constant(self, value: Constant, quotes: str, *, in_brackets: bool) -> str:
        return self.string(as_text(value), quotes, in_brackets=in_brackets)


NOTATION = _IniNotation()


def _inside_a_value(text: str, span: Span | None = None) -> str:
    if _NOT_IN_A_VALUE.search(text):
        raise CannotEdit(f"not every reader of INI files would take {text!r} as it is")
    return text


class _OptionFinder(configparser.RawConfigParser):
    """Notes the lines on which it finds an option."""

    def __init__(self) -> None:
        super().__init__(strict=False, allow_no_value=True)
        self.option_lines: set[Span] = set()
        self._line: Span | None = None

    def lines_of(self, lines: Sequence[Span]) -> Iterator[str]:
        yield "[keys before the first section]"
        for line in lines:
            self._line = line
            yield line.source.text[line.source.line_start(line.start) : line.end]
        self._line = None

    def optionxform(self, optionstr: str) -> str:
        if self._line:
            self.option_lines.add(self._line)
        return optionstr


def read(source: Source) -> list[ConfigNode]:
    lines = [Span(source, *line.span(1)) for line in _LINE.finditer(source.text)]
    lines = [line for line in lines if source.text[line.start] not in "#;"]
    finder = _OptionFinder()
    try:
        finder.read_file(finder.lines_of(lines))
    except (AttributeError, configparser.Error):  # the first is for more lines after a bare key
        raise PatcherError("this is not a valid INI file.", source.path) from None

    top = Span(source, 0, 0)
    root = section = Group(top, is_list=False, in_brackets=False, tail=top)
    indent = None  # of the option that more lines may belong to
    for line in lines:
        column = line.start - source.line_start(line.start)
        header = finder.SECTCRE.match(source.text, line.start, line.end)
        if line in finder.option_lines:
            _add_option(section, line)
            indent = column
        elif header and (indent is None or column <= indent):
            section = _add_section(root, line, Span(source, *header.span("header")))
            indent = None
        elif section.members:
            _continue_option(section, line)
        section.tail = line.at_end()
        if section.holder:
            section.holder.span = section.span = section.span.up_to(line.end)
    root.takes_no_keys = all(isinstance(each.node, Group) for each in root.members)
    return [root]


def _add_section(root: Group, line: Span, name: Span) -> Group:
    section = Group(line, is_list=False, in_brackets=False, ignores_case=True)
    root.append(line, Setting(name, [plain_run(name)]), section)
    return section


def _add_option(section: Group, line: Span) -> None:
    source = line.source
    option = _OPTION.match(source.text, line.start, line.end)
    assert option
    key = Span(source, *option.span("key" if option["alone"] is None else "alone"))
    found = _VALUE.match(source.text, option.end(), line.end)
    assert found
    value, quotes = Span(source, *found.span()), found["quote"] or ""
    body = Span(source, value.start + len(quotes), value.end - len(quotes))
    setting = Setting(value, [plain_run(body, _inside_a_value)], quotes, UNTYPED)
    if option["alone"] is not None:
        setting.unseen = "a key with no value"
    section.append(line.up_to(value.end), Setting(key, [plain_run(key)]), setting)
    section.margin = source.text[source.line_start(line.start) : line.start]


def _continue_option(section: Group, line: Span) -> None:
    member = section.members[-1]
    setting = member.node
    assert isinstance(setting, Setting)
    if setting.runs[0].text and _LOOKS_LIKE_A_KEY.match(line.text):
        problem = "readers of INI files disagree on whether this indented line is a key."
        raise PatcherError(problem, line.source.path, line.line)
    gap = setting.span.at_end().up_to(line.start)
    if gap.text.strip() or setting.quotes:
        setting.unseen = "a value that has comments or quotes among its lines"
    setting.runs += [plain_run(gap)._replace(text="\n"), plain_run(line, _inside_a_value)]
    setting.span = setting.span.up_to(line.end)
    member.span = member.span.up_to(line.end)

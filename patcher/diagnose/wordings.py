"""The usual words in which a program says that it does not know a name."""

import re
from typing import Literal, NamedTuple

Subject = Literal["flag", "value", "command", "keyword", "module", "import", "attribute"]

_OPEN = "['\"`\u2018]"
_CLOSE = "['\"`\u2019]"
_FLAG_NAME = r"[A-Za-z](?:[\w.-]{0,100}\w)?"
FLAG = rf"--?{_FLAG_NAME}"
_DOTTED = r"[^\W\d]\w{0,100}(?:\.\w{1,100}){0,20}"
_QUOTED_NAME = r"'(?P<name>\w{1,100})'"
_DASHED_FLAG = rf"s?:? {_OPEN}?(?P<name>{FLAG})"
_ANY_FLAG = rf"s?:? (?:{_OPEN}|(?=-))(?P<name>-?-?{_FLAG_NAME})"
_LETTER = rf" -- {_OPEN}?(?P<name>[A-Za-z])\b"
_FUNCTION = r"(?:(?P<maker>\w+)\.__(?:init|new)__|(?P<owner>\w+))\Z"
_TYPE = r"(?P<owner>[\w.]+)\Z"


class Wording(NamedTuple):
    subject: Subject
    after: re.Pattern[str]  # matches right after the cue; its group `name` is what is unknown
    before: re.Pattern[str] | None  # is searched for in the line up to the cue


# By their cues: fixed texts, which can all be looked for at once.
WORDINGS: dict[str, list[Wording]] = {}


def _add(subject: Subject, cue: str, after: str, before: str = "") -> None:
    wording = Wording(subject, re.compile(after), re.compile(before) if before else None)
    for spelling in {cue, cue[0].upper() + cue[1:]}:
        WORDINGS.setdefault(spelling, []).append(wording)


# argparse
_add("flag", "unrecognized arguments: ", r"(?P<words>[^\r\n]{1,2000})")
_add(
    "value",
    "invalid choice: ",  # click says so too, before its version 8
    r"'?(?P<name>[^\r\n]{1,100}?)['.]? \((?:choose from|maybe you meant)",
    rf"(?:(?<![\w-])(?P<owner>{FLAG}){_CLOSE}?)?: \Z",
)
# click, and optparse
_add("flag", "no such option", _DASHED_FLAG)
_add("command", "no such command ", rf"{_OPEN}(?P<name>[\w.:-]{{1,100}}){_CLOSE}")
_add(
    "value",
    "invalid value for ",
    rf"(?:'{FLAG}' / )*'(?:(?P<owner>{FLAG})|[^'\n]{{1,100}})': "
    r"'(?P<name>[^\r\n']{1,100})' is not (?:one of )?'",
)
# getopt, absl, build tools, compilers and their like
for _adjective in ("unknown", "unrecognized", "unrecognised", "invalid", "illegal"):
    _add("flag", f"{_adjective} option", _LETTER)
for _adjective in ("unknown", "unrecognized", "unrecognised"):
    for _where in ("", "command line ", "command-line "):
        _add("flag", f"{_adjective} {_where}option", _ANY_FLAG)
        _add("flag", f"{_adjective} {_where}flag", _ANY_FLAG)
        _add("flag", f"{_adjective} {_where}argument", _DASHED_FLAG)
_add("flag", "unexpected argument", _DASHED_FLAG)
_add("flag", "GetoptError: option ", rf"(?P<name>{FLAG}) not recognized")
# Python
_add("keyword", "() got an unexpected keyword argument ", _QUOTED_NAME, _FUNCTION)
_add(
    "keyword",
    "' is an invalid keyword argument for ",
    r"(?:(?P<owner>\w+)\(\))?",
    r"'(?P<name>\w+)\Z",
)
_add("module", "no module named ", rf"'?(?P<name>{_DOTTED})(?='|;|[ \t]*(?:[\r\n]|\Z))")
_add("import", "cannot import name ", rf"{_QUOTED_NAME}(?: from '(?P<owner>{_DOTTED})')?")
_add("attribute", "' has no attribute ", _QUOTED_NAME, _TYPE)
_add("attribute", "' object has no attribute ", _QUOTED_NAME, _TYPE)

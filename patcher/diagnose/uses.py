"""How the name that a log complains of is written in code."""

import re
from collections.abc import Iterator

from patcher.diagnose.complaints import Complaint

_FROM_IMPORT = re.compile(
    r"\bfrom[ \t]+(?P<module>[\w.]+)[ \t]+import\b[ \t]*"
    r"(?P<names>\([^()]*|(?:[^\n\\#;]|\\\r?\n)*)"
)
# A dash belongs to the word, but for the one in `${NAME:-default}`.
_WORD_START = r"(?:(?<![\w-])|(?<=:-))"


def needed_word(complaint: Complaint) -> str:
    """Every use has this text."""
    if complaint.subject == "module":
        return complaint.name.rpartition(".")[2]
    if complaint.subject == "flag":
        return "-" + complaint.name.lstrip("-")
    return complaint.name


def uses(complaint: Complaint, text: str) -> list[int]:
    """Their offsets, in order."""
    pattern = re.compile(_pattern(complaint))
    offsets: set[int] = set()
    # To look for plain text first is many times faster.
    for rest_of_line in re.finditer(re.escape(needed_word(complaint)) + ".*", text):
        start = text.rfind("\n", 0, rest_of_line.start()) + 1
        for found in pattern.finditer(text, start, rest_of_line.end()):
            offsets.add(found.start("use"))
    if complaint.subject == "module":
        package, _, last = complaint.name.rpartition(".")
        if package:
            offsets.update(_imports(text, package, last))
    elif complaint.subject in ("import", "attribute"):
        offsets.update(_imports(text, complaint.owner, complaint.name))
    return sorted(offsets)


def _pattern(complaint: Complaint) -> str:
    name = re.escape(complaint.name)
    if complaint.subject == "flag" and len(complaint.name) == 2:  # but not the `-x` of arithmetic
        return rf"(?:(?<![^\s'\"])|(?<==\()|(?<=:-))(?P<use>{name})(?![^\s'\"=)}};\\])"
    if complaint.subject == "flag":  # many programs take one dash or two, and name it with none
        return rf"{_WORD_START}(?P<use>-?{re.escape(needed_word(complaint))})(?![\w-])"
    if complaint.subject == "keyword":  # it may also come from a dict, or from a config
        return rf"(?<![\w.-])(?P<use>{name})(?:[ \t]*[=:](?!=)|(?<=['\"]{name})['\"])"
    if complaint.subject == "attribute":
        return rf"(?:\.|attr\([^,\n]{{1,100}}, *['\"])(?P<use>{name})(?!\w)"
    if complaint.subject == "import":
        module = re.escape(complaint.owner.rpartition(".")[2])
        return rf"\b{module}\.(?P<use>{name})(?!\w)"
    if complaint.subject == "module" and "." in complaint.name:
        return rf"(?<![\w.])(?P<use>{name})(?!\w)"
    if complaint.subject == "module":  # one plain word is a module only in these places
        imported = r"(?:^|[;:'\"])[ \t]*import[ \t]+(?:[\w. ]{1,100},){0,50} *"
        run = r"(?<![\w-])-m['\", \t]+"
        looked_up = r"(?:import_module|__import__|find_spec)\(['\"]"
        source = rf"\bfrom[ \t]+(?={name}[\w.]*[ \t]+import\b)"
        return rf"(?m)(?:{imported}|{run}|{looked_up}|{source})(?P<use>{name})(?![\w-])"
    return rf"{_WORD_START}(?<!\w\.)(?P<use>{name})(?!\w|[.-]\w)"


def _imports(text: str, module: str, name: str) -> Iterator[int]:
    """Of `from module import name`. Without a module, from any."""
    whole_name = re.compile(rf"(?<!\bas )\b{re.escape(name)}\b")
    for statement in _FROM_IMPORT.finditer(text):
        written = statement["module"]
        if not module or written == module or _may_be_relative_to(written, module):
            for found in whole_name.finditer(text, *statement.span("names")):
                yield found.start()


def _may_be_relative_to(written: str, module: str) -> bool:
    tail = written.lstrip(".")
    return tail != written and (not tail or module.endswith(f".{tail}"))

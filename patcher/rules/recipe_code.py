"""The Python code in a rule's keys: its parameters filled in, and its faults named."""

import re
from collections.abc import Collection, Mapping

from patcher.languages.python_ast.code_patterns import STRING_OR_COMMENT, BadPattern, CodePattern
from patcher.recipe.keys import Invalid, Trail
from patcher.recipe.templates import PLACEHOLDER, fill, names_in

_NUMBER_OR_NAME = re.compile(r"-?[0-9]+(\.[0-9]+)?|[^\W\d]\w*(\.[^\W\d]\w*)*")


def pattern_in(text: str, trail: Trail) -> CodePattern:
    """Raises Invalid. It is never written anywhere, so its parameters are simply filled in."""
    try:
        return CodePattern(text)
    except BadPattern:  # it may be for one that has no value yet, as in `patcher show`
        return code_in(text, {name: f"{{{name}}}" for name in names_in(text)}, trail)


def code_in(
    template: str, params: Mapping[str, str], trail: Trail, variables: Collection[str] = ()
) -> CodePattern:
    """Raises Invalid."""
    try:
        return CodePattern(_filled(template, params), variables)
    except BadPattern as problem:
        raise Invalid(trail, str(problem)) from None


def _filled(template: str, params: Mapping[str, str]) -> str:
    """A parameter's value never becomes code. Outside a string it is a number or a name."""
    if "{" not in template:
        return template
    parts = []
    position = 0
    for text in re.finditer(STRING_OR_COMMENT, template, re.DOTALL):
        prefix = re.split(r"\W", template[position : text.start()])[-1].lower()
        parts.append(_in_code(template[position : text.start()], params))
        parts.append(
            fill(text[0], {name: _in_text(params[name], prefix) for name in names_in(text[0])})
        )
        position = text.end()
    return "".join([*parts, _in_code(template[position:], params)])


def _in_code(code: str, params: Mapping[str, str]) -> str:
    values = {}
    for name in names_in(code):
        values[name] = params[name]
        if PLACEHOLDER.fullmatch(params[name]):  # it has no value yet, as in `patcher show`
            values[name] = name.replace("-", "_")
        elif not _NUMBER_OR_NAME.fullmatch(params[name]):
            problem = f"{{{name}}} is {params[name]!r}, which is neither a number nor a name."
            raise BadPattern(f"{problem} Put it in quotes.")
    return fill(code, values)


def _in_text(value: str, prefix: str) -> str:
    escaped = "".join(f"\\{each}" if each in "'\"" else repr(each)[1:-1] for each in value)
    if "r" in prefix and escaped != value:
        raise BadPattern(f"{value!r} cannot be written in a raw string. Use a plain one.")
    return escaped.replace("{", "{{").replace("}", "}}") if "f" in prefix else escaped

"""`{name}` in a recipe's text. `${name}` is the shell's, and `{{name}}` is a plain `{name}`."""

import re
from collections.abc import Mapping

PLACEHOLDER = re.compile(r"\{(?P<plain>\{[A-Za-z_][\w-]*\})\}|(?<!\$)\{(?P<name>[A-Za-z_][\w-]*)\}")


def fill(template: str, params: Mapping[str, str]) -> str:
    return PLACEHOLDER.sub(lambda found: found["plain"] or params[found["name"]], template)


def placeholders(template: str) -> list[str]:
    return [found["name"] for found in PLACEHOLDER.finditer(template) if found["name"]]

"""One file, before or after a fix."""

import re
from typing import NamedTuple

from patcher.engine.whole_tree import config_formats
from patcher.text.documents import Document
from patcher.tree.nodes import Tree

_INI_START = re.compile(r"(?:\s|[#;].*)*+\[[^\]\n]+\][ \t]*\n")


class Side(NamedTuple):
    document: Document
    tree: Tree


def is_an_unnamed_ini(document: Document) -> bool:
    """Its extension does not say so, but it begins with a section."""
    if config_formats(document.source.path) or document.language not in ("text", "shell"):
        return False
    return bool(_INI_START.match(document.source.text))

"""Writing more text at the end of a word, at the place where the word is used."""

import re

from patcher.errors import CannotEdit
from patcher.languages.python.elements import Element, as_code, usual_quote
from patcher.text.source import Edit, Span
from patcher.tree.written_words import WrittenWord

_ENDS_WITH_A_STRING = re.compile(r"""(?:\A|\A[\w.]+\s*\+\s*)f?(?:"[^"\n]*"|'[^'\n]*')\Z""")
_NAME = re.compile(r"[\w.]+")
_IS_TEXT = re.compile(r"""str\([^()]*\)|f?(?:"[^"\n]*"|'[^'\n]*')\s*\+\s*[\w.]+""")


def add_ending(word: WrittenWord, text: str) -> Edit:
    if isinstance(word, Element):
        return _to_expression(word, text)
    return word.append(text)


def _to_expression(element: Element, text: str) -> Edit:
    """It may be a path object, which cannot be added to."""
    source, _, end = span = element.span
    quote = usual_quote([each.span for each in element.siblings])
    ending = as_code(text, quote)
    if span.text.startswith("*") or re.search(r"""["'{}\\]""", ending[1:-1]):
        raise CannotEdit(f"{text!r} cannot be added to that expression")
    if _ENDS_WITH_A_STRING.search(span.text):
        return Edit(Span(source, end - 1, end - 1), text)
    if _NAME.fullmatch(span.text):
        return Edit(span, f"f{quote}{{{span.text}}}{text}{quote}")
    if _IS_TEXT.fullmatch(span.text):
        return Edit(span.at_end(), f" + {ending}")
    return Edit(span, f"str({span.text}) + {ending}")

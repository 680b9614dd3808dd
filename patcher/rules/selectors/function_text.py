"""The text that a file has if it calls a function of a module, like `kit.load`.

Most files that use a library have such a word for other reasons, as in `json.load`.
"""

from collections.abc import Sequence

from patcher.rules.needed_text import Clause, Needle, OneOf, one_of

# Around a module's name where it gets another one, or is handed on. Not in a plain `import kit`.
_AFTER_A_MODULE = (" as ", " if ", " or ", ",", ")", "]", "}", ";", "\\", " .")
_BEFORE_A_WORD = " \t\n(,=[{.:\"'"
_BEFORE_A_MODULE = ("=", "= ", ": ", ", ", "(", "  ", "\t", "return ", "else ", "or ")
_LINE_ENDS = ("\n", "\r", " #", "  ")
# Around a name in `from kit import ...`.
_BEFORE_A_NAME = ("import ", ",", ", ", "(", "( ", "  ", "\t", "\n", "\\n")
_IMPORTS = ("import", " ", "\\")  # after its module and a blank
_AFTER_A_NAME = "(),]}; \r\n\\"


def ways_to_spell(function: str, library: OneOf, aliases: Sequence[str]) -> list[Clause]:
    """`library` finds the library's name, and `aliases` are its usual short names."""
    module, _, name = function.rpartition(".")
    last_step = module.rpartition(".")[2]
    in_full = one_of([f"{each}.{name}" for each in (last_step, *aliases)])

    imports_from_it = exactly([f"{sign}{last_step} {end}" for sign in " ." for end in _IMPORTS])
    imported = exactly(["import *", "import*", *(before + name for before in _BEFORE_A_NAME)])

    renamings = [f'"{module}"', f"'{module}'", f'"{last_step}"', f"'{last_step}'"]
    for before in _BEFORE_A_WORD:
        renamings += [before + last_step + after for after in _AFTER_A_MODULE]
    for spelling in {module, last_step}:
        for before in _BEFORE_A_MODULE:
            renamings += [before + spelling + end for end in _LINE_ENDS]
    member = exactly([f".{name}{after}" for after in _AFTER_A_NAME])
    member |= exactly([f'"{name}"', f"'{name}'", f'"{name}\\"'])

    word = one_of([name], whole_word=True)
    return [
        [library, word, in_full],
        [library, word, imports_from_it, imported],
        [library, word, exactly(renamings), member],
    ]


def start_of_a_dotted_name(name: str, aliases: Sequence[str]) -> OneOf:
    """For strings, and for code inside other text. A selector's `dotted_names` pick statements."""
    root, first_step, *_ = name.split(".")
    spelled = one_of([f"{alias}.{first_step}" for alias in (root, *aliases)], whole_word=True)
    return spelled | exactly([f"from {root}", f"import {root}", f"{root} as "])


def with_usual_aliases(names: Sequence[str], aliases: Sequence[str]) -> list[str]:
    """An excerpt, or a file that gets its library from another, may have no import of it."""
    found = list(names)
    for name in names:
        found += [f"{alias}.{name.partition('.')[2]}" for alias in aliases]
    return found


def exactly(texts: Sequence[str]) -> OneOf:
    """With their blanks."""
    return frozenset(Needle(text.encode(), any_case=False, whole_word=False) for text in texts)

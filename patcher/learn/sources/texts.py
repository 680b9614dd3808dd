"""A fix as two command lines, or two lines of Python."""

import ast
import builtins
import os
import re

from patcher.errors import PatcherError
from patcher.languages.python_ast import parsing
from patcher.languages.python_ast.scopes import name_bound_by
from patcher.learn.hand_fix import HandFix
from patcher.recipe.catalogue import built_in_names, find
from patcher.text.file_kinds import script_language
from patcher.text.source import Source

_PROMPT = re.compile(r"\A\$ ")
# Much shell is valid Python too, like `Q=F16` and `cc --fast`. This is not shell.
_ONLY_IN_PYTHON = re.compile(r"(?m)^(?:import|from) |[\w\]]\(| = |^\w+(?:\.\w+)+$")
_PLACEHOLDER = re.compile(r"<[A-Za-z][\w ./-]*(?<! )>")
_LONGEST_ALIAS = 3


def between(before: str, after: str) -> HandFix:
    old, new = _as_a_file(before), _as_a_file(after)
    if not old.strip():
        raise PatcherError("--before is empty. Give the line as it was.")
    if old.split() == new.split():
        raise PatcherError("--before and --after do not differ. Give the fixed line as --after.")
    fix = HandFix(is_on_disk=False)
    path = "example.sh"
    if _is_python(old) and (parsing.is_valid(new) or _ONLY_IN_PYTHON.search(new)):
        path = "example.py"
        old, new = _with_imports(old, new, fix)
    elif _is_python(old) or (_is_python(new) and not parsing.is_valid(old)):
        raise PatcherError("one text is Python, and the other is not. Give two of a kind.")
    elif _PLACEHOLDER.search(old + new):  # only a guide may have those
        path = "example.md"
        old, new = f"```sh\n{old}```\n", f"```sh\n{new}```\n"
        fix.added_lines = 1
    fix.add(path, os.fsencode(old), os.fsencode(new))
    fix.shown_as[path], fix.old_paths[path] = "--after", "--before"
    return fix


def _as_a_file(text: str) -> str:
    text = _PROMPT.sub("", text.strip().replace("\r\n", "\n"))
    return f"{text}\n" if text else ""


def _is_python(text: str) -> bool:
    is_a_script_name = bool(script_language(text.strip()))
    return bool(_ONLY_IN_PYTHON.search(text)) and not is_a_script_name and parsing.is_valid(text)


def _with_imports(old: str, new: str, fix: HandFix) -> tuple[str, str]:
    """A line from a forum has none, so the first step of each dotted name is taken for a module."""
    modules = [parsing.parse(Source("--before", old)), parsing.parse(Source("--after", new))]
    roots: dict[str, None] = {}
    variables = {"self", *dir(builtins)}
    for module in modules:
        owners = {node.value for node in ast.walk(module) if isinstance(node, ast.Attribute)}
        for node in ast.walk(module):
            if isinstance(node, ast.Name) and node in owners:
                roots[node.id] = None
            else:
                variables.add(node.id if isinstance(node, ast.Name) else name_bound_by(node) or "")

    imports = ""
    for root in roots:
        if root not in variables:
            library = _library_known_as(root)
            imports += f"import {library} as {root}\n" if library else f"import {root}\n"
            fix.notes.append(
                f"{root} is taken for the module {library or root}. If it is something else, "
                "begin both texts with the lines that make it."
            )
    fix.added_lines = imports.count("\n")
    return imports + old, imports + new


def _library_known_as(alias: str) -> str:
    """A migration lists its library's usual short name just after the full one."""
    if len(alias) <= _LONGEST_ALIAS:
        for recipe in built_in_names():
            names = list(find(recipe).file.release)
            if names[1:2] == [alias]:
                return names[0]
    return ""

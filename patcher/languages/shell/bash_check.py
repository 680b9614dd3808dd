"""Asking Bash whether a script parses. `bash -n` reads it and runs nothing."""

import os
import re

from patcher.errors import PatcherError
from patcher.text.source import BOM, Source

# Slips that the parsers let through and Bash may not.
_PASSES_THE_PARSERS = re.compile(
    r"""(?<![^\s;&|(){`])(?:
        (?:\w++|(?<=\())\[[^\]\n]{0,500}+$                     # a subscript that is left open
      | (?!\w++(?:\[[^\]\n]{0,500}+\])?\+?=\()[^\s;&|(){`]*?=\(  # an array with no plain name
      | (?:do|then|else)[ \t]*+[;&|]                            # a keyword with nothing after it
      | for(?:[ \t]++\w++[ \t]++in)?[ \t]*+[\r\n]
    )
    | (?:^|[;&|])[ \t]*+\]\] | (?:[&|]|;;)[ \t]*+(?:do|then)\b  # one out of place
    | (?:\$\{|<<\w*+)\$[({] | \)\w++\+?=\( | =\w++\( | \r(?!\n)""",
    re.MULTILINE | re.VERBOSE,
)
# Each of those has one of these.
_HINT_OF_A_SLIP = re.compile(
    r"""\[[^\]\n]{0,500}+(?!\]) | =\w*+\( | \r(?!\n) | \$\{\$ | << | \]\]
    | for(?:[ \t]++\w++[ \t]++in)?[ \t]*+[\r\n]
    | do[ \t]*+[;&|] | then[ \t]*+[;&|] | else[ \t]*+[;&|]
    | &[ \t]*+(?:do|then) | \|[ \t]*+(?:do|then) | ;;[ \t]*+(?:do|then)""",
    re.VERBOSE,
)


def find_slip(text: str) -> int | None:
    """The offset of something that Bash should be asked about, though the parsers take it."""
    checked_up_to = 0
    # The full pattern is slow by the character, so it is tried only on the lines that may hold one.
    for hint in _HINT_OF_A_SLIP.finditer(text):
        if hint.start() < checked_up_to:
            continue
        line_start = text.rfind("\n", 0, hint.start()) + 1
        checked_up_to = text.find("\n", hint.start()) + 1 or len(text)
        slip = _PASSES_THE_PARSERS.search(text, line_start, checked_up_to)
        if slip:
            return slip.start()
    return None


def ask_bash(source: Source, offset: int) -> None:
    """Where a parser stumbles says nothing of whether a script is broken. Raises if it is."""
    import subprocess

    text = source.text.removeprefix(BOM).replace("\r\n", "\n")
    try:
        check = subprocess.run(
            ["bash", "-O", "extglob", "-n"],
            input=text.encode(errors="surrogateescape"),
            capture_output=True,
            env={"PATH": os.environ.get("PATH", os.defpath), "LC_ALL": "C"},
        )
    except OSError:
        raise PatcherError(
            "this may be a syntax error, and bash is not here to say. Install bash and run again.",
            source.path,
            source.line(offset),
        ) from None
    if check.returncode == 0:
        return

    line, complaint = source.line(offset), "a syntax error"
    said = re.search(r"line (\d+): (?!warning)(.*)", check.stderr.decode(errors="replace"))
    if said:
        line, complaint = int(said[1]), said[2]
    raise PatcherError(
        f"bash cannot parse this script: {complaint}. Mend that first (`bash -n` checks it).",
        source.path,
        min(line, source.line(len(source.text) - 1)),
    )

"""What a conditional of make tests."""

import re
from glob import escape

from patcher.languages.hosts.make_syntax import Directive, masked
from patcher.languages.hosts.make_values import MakeVariables
from patcher.text.source import Span
from patcher.tree.comparisons import AnyOf, Is, Not, Test
from patcher.tree.release_guards import ArmTest

_SIDES = re.compile(r"""\(([^,]*),(.*)\)|["']([^"']*)["']\s+["']([^"']*)["']""")
_AMONG = re.compile(r"\$\((?P<function>filter|findstring)\s+(?P<one>[^,]*),(?P<other>[^,]*)\)")


def arm_test(variables: MakeVariables, directive: Directive) -> tuple[Test, ArmTest]:
    """As a comparison with a chip's name, and as one that may be about a release."""
    reads = variables.used_in(directive.rest)
    if directive.word.endswith("def"):
        reads += variables.used(
            [variables.read(directive.rest.text, directive.span)], directive.span
        )
    test = _equality(directive.rest) if directive.word.endswith("eq") else None
    if test and directive.word == "ifneq":
        test = Not(test)
    return test, ArmTest([directive.span], reads, None)


def _equality(rest: Span) -> Test:
    found = _SIDES.fullmatch(masked(rest))
    if not found:
        return None
    groups = (1, 2) if found[1] is not None else (3, 4)
    sides = [rest.text[found.start(group) : found.end(group)].strip(' "') for group in groups]
    label, subject = sorted(sides, key=lambda side: "$" in side)
    among = _AMONG.fullmatch(subject)
    if among:
        words, subject = sorted(among.group("one", "other"), key=lambda side: "$" in side)
        around = "*" if among["function"] == "findstring" else ""
        globs = [around + escape(word).replace("%", "*") + around for word in words.split()]
        is_among = AnyOf([Is(subject.strip(), glob) for glob in globs])
        return is_among if label else Not(is_among)
    return Is(subject, escape(label)) if "$" in subject and "$" not in label else None

"""What g520 should do to the calls of a generated script, worked out without the engine.

Each call in such a script has the argument `@LINE`, so a logged call tells where it is written.
A message excuses its own line, and no other.
"""

import re

FIXED_ITEMS = {"mvpu2.5": "tflite_cpu", "mdla5.5": "mdla5.3"}
_FLAGS = ("--arch", "--num-mdla")


def with_line_numbers(script):
    lines = script.split("\n")
    return "\n".join(line.replace("@LINE", f"@{number}") for number, line in enumerate(lines, 1))


def judge(before, after, findings, calls_of):
    """Asserts that each fault is mended or reported, and that nothing else changes unreported.

    `calls_of` runs a script. True if all faults were mended, and None if there was none.
    """
    old_calls, new_calls = calls_of(before), calls_of(after)
    warned = {finding.line for finding in findings if "also reads" in finding.text}
    assert len(new_calls) == len(old_calls), findings
    for old, new in zip(old_calls, new_calls, strict=True):
        if warned.isdisjoint(_lines_of(old)):
            assert _reading(new, fixed=True) == _reading(old, fixed=True), (old, new)

    if not any(map(_is_faulty, new_calls)):
        return True if any(map(_is_faulty, old_calls)) else None
    reported = {finding.line for finding in findings if "also reads" not in finding.text}
    for call in calls_of(_mended_by_hand(after, reported)):
        assert not _is_faulty(call) or reported & _lines_of(call), (call, reported)
    return False


def _mended_by_hand(script, numbers):
    """The faults that these lines have or load go, and so do the flags that may carry others."""
    lines = script.split("\n")
    for number in numbers:
        line = lines[number - 1]
        for old, new in FIXED_ITEMS.items():
            line = line.replace(old, new)
        line = line.replace("../settings", "/dev/null")
        lines[number - 1] = re.sub("--(arch|num-mdla)", r"--checked-\1", line)
    return "\n".join(lines)


def _lines_of(call):
    """A call that a wrapper makes has the wrapper's line too."""
    return {int(word[1:]) for word in call if word.startswith("@")}


def _is_faulty(call):
    return _reading(call, fixed=False) != _reading(call, fixed=True)


def _reading(call, *, fixed):
    """The call's words, with the value of each of the tool's flags in a plain form."""
    if call[0] != "ncc-tflite":
        return call
    words = []
    for previous, word in zip(["", *call], call, strict=False):
        flag, _, value = word.partition("=")
        if flag in _FLAGS and value:
            words.append((flag, _value(flag, value, fixed)))
        elif previous in _FLAGS and not word.startswith("--"):
            words.append(_value(previous, word, fixed))
        else:
            words.append(word)
    return words


def _value(flag, text, fixed):
    if flag == "--num-mdla":
        return "1" if fixed else text
    items = set(text.split(","))  # as an edit may drop a duplicate
    if fixed:
        return {FIXED_ITEMS.get(item, item) for item in items}
    return items

"""Whether a script writes out the values of some flags, told from its bytes without parsing it."""

import re
from collections.abc import Sequence

_PLAIN_VALUE = rb"""["']?((?:[\w.,?+-]|\$\w+|\$\{\w+\})++)["']?(?:[\s;)]|\Z)"""
_SLIPS = (b"\\ ", b"\xc2\xa0")  # a space after a backslash, and a no-break space


def values_are_plain(data: bytes, flags: Sequence[bytes]) -> bool:
    """Each is written at the flag, or in assignments that have no expansion."""
    values = []
    for flag in flags:
        if flag in data:
            values += re.findall(rb"%s(?:[= ]%s)?" % (re.escape(flag), _PLAIN_VALUE), data)
    if not values or not all(values) or any(slip in data for slip in _SLIPS):
        return False
    for name in set(re.findall(rb"\$\{?(\w+)", b" ".join(values))):
        # Any other way to set the variable matches with an empty value.
        assigned = re.findall(rb"%s(?:=%s|\+?=|\s+in\s)" % (name, _PLAIN_VALUE), data)
        if not assigned or not all(assigned) or b"$" in b"".join(assigned):
            return False
    return True

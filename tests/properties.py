"""Property tests that fail if the tool keeps its promises only by doing nothing."""

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

_LEAST_WITH_WORK = 10


def mostly_mended(*strategies, always=None):
    """Like `given`, and more than half of the examples that have a fault must be mended.

    The test returns True if its example was mended, False if not, and None if it had no fault.
    `always` is an example to try besides the drawn ones.
    """

    def decorate(check):
        @pytest.mark.hypothesis
        def test():
            verdicts = []

            @given(st.tuples(*strategies))
            def try_example(arguments):
                verdicts.append(check(*arguments))

            if always:
                try_example = example(always)(try_example)
            try_example()
            mended, left = verdicts.count(True), verdicts.count(False)
            print(f"{mended} mended, {left} left, {verdicts.count(None)} without a fault")
            assert mended + left >= _LEAST_WITH_WORK
            assert mended > left

        return test

    return decorate


def has_edits(before, result):
    """A verdict, for a test that compares two runs: reported faults are those not mended."""
    if result.files != before:
        return True
    if any(finding.level == "unresolved" for finding in result.findings):
        return False
    return None

"""`unwrap`."""

import pytest

from tests.helpers import check_python, rule

UNWRAP = rule('call = "kit.f" & keyword = "k" & position = 2 & unwrap = true')


@pytest.mark.parametrize(
    "code",
    [
        "kit.f(k=«[|»'a'«]|»)",
        "kit.f(k=«(|»chip«,)|», j=['b'])",
        "kit.f(a, «[\n    |»chip.lower()«,\n]|»)",
        "kit.f(k='a')\nkit.f(k=chip)\nkit.f(**more)",
    ],
)
def test_a_list_of_one_becomes_its_item(code):
    check_python(f"import kit\n{code}\n", recipe=UNWRAP)


@pytest.mark.parametrize(
    ("code", "says"),
    [
        ("kit.f(k=['a', 'b'])", "just one item"),
        ("kit.f(k=[*chips])", "just one item"),
        ("chips = ['a']; kit.f(k=chips)", "not written at the call"),
        ("kit.f(**{'k': ['a']})", "passed with **"),
        ("kit.f(k=['a',  # the only one\n])", "a comment"),
    ],
)
def test_any_other_list_is_reported(code, says):
    check_python(f"import kit\n{code}\n", f"2 unresolved: {says}", recipe=UNWRAP)

"""Which files are parsed for an object's member whose name is a common word."""

import pytest

from tests.helpers import is_parsed, mend, rule

RECIPE = rule(
    'attribute = ["kit.Part().size", "kit.*.get_part().size", "kit.*.add_*().size"]'
    ' & library-only = false & unresolved = "It is gone."'
)


@pytest.mark.parametrize(
    "code",
    [
        "import kit\nkit.Part().size",
        "from kit import Part as P\nP().size",
        "import kit\ndef f(part: kit.Part):\n    return part.size",
        "import kit\nget = kit.Box().get_part\nget(0).size",
        "import kit\ngetattr(kit.Box(), 'get_part')(0).size",
        "import kit\nkit.Box().add_lid().size",
    ],
)
def test_each_way_to_make_the_object_is_parsed(code):
    assert any("It is gone." in each.text for each in mend({"a.py": code}, RECIPE).findings)
    assert is_parsed(code, RECIPE)


@pytest.mark.parametrize(
    "code", ["print('kit', picture.size)", "import kit\nkit.Box().get_parts().size"]
)
def test_the_library_and_the_word_are_not_enough(code):
    assert mend({"a.py": code}, RECIPE).findings == []
    assert not is_parsed(code, RECIPE)

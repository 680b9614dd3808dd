"""Which files are parsed for a function whose name is a common word."""

import pytest

from tests.helpers import is_parsed, mend, rule

RECIPE = rule(
    'call = ["kit.load", "kit.part.save"] & library-only = false'
    ' & keyword = "k" & position = "keyword-only" & add = 1'
)


@pytest.mark.parametrize(
    "code",
    [
        "import kit\nkit.load(a)",
        "import kit\n(kit\n    .load(a))",
        "import kit\nkit\\\n    .load(a)",
        "import os, kit as k\nk.load(a)",
        "from kit import load\nload(a)",
        "from kit import a,load as read\nread(a)",
        "from kit import (\n\ta,\n\tload,\n)\nload(a)",
        "from kit import *\nload(a)",
        "from kit import part\npart.save(a)",
        "from kit import part as p\np.save(a)",
        "from kit.part import save\nsave(a)",
        "import kit\np = kit.part\np.save(a)",
        "import kit\nk = kit  # short\nk.load(a)",
        "import kit\ndef get():\n    return kit\nget().load(a)",
        "import kit\ndef read(library):\n    library.load(a)\nread(kit)",
        "import kit\ngetattr(kit, 'load')(a)",
        "import importlib\nimportlib.import_module('kit').load(a)",
    ],
)
def test_each_way_to_call_it_is_parsed(code):
    assert "k=1" in mend({"a.py": code}, RECIPE).files["a.py"]
    assert is_parsed(code, RECIPE)


@pytest.mark.parametrize(
    "code",
    [
        "import json\nimport kit\nkit.run(json.load(a))",
        "from kit import part\ndef load(a):\n    return kit.other.load(a)",
    ],
)
def test_the_word_alone_is_not_enough(code):
    assert not is_parsed(code, RECIPE)


def test_values_that_were_not_followed_do_not_concern_a_rule_that_only_adds():
    code = "import kit\nx = 1\nlater = (x for _ in y)\nx = 2\nkit.load(list(later))\n"
    assert mend({"a.py": code}, RECIPE).findings == []
    removes = rule('call = "kit.load" & library-only = false & keyword = "k" & set = 1')
    assert any("not followed" in each.text for each in mend({"a.py": code}, removes).findings)

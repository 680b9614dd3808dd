"""A program that lies in several folders gets what its own analysis would give it."""

from unittest.mock import patch

import pytest
from helpers import files_in_memory, load, shapes
from hypothesis import strategies as st
from properties import mostly_mended

from patcher.engine.copies import Copies
from patcher.engine.mending import Engine, RunSetting

RECIPE = """
summary = "test"

[[rule]]
id = "flag"
why = "Because."
command = "tool"
flag = "--chip"
set = "new"

[[rule]]
id = "name"
why = "Because."
pattern = "kit.old"
rewrite = "kit.new"

[[rule]]
id = "method"
why = "Because."
pattern = "$M.save()"
where = { M = "kit.Model()" }
rewrite = "$M.store()"
"""
START = "import os, sys, kit, near\nfrom near import CHIP, build, make\n"
LINE = shapes(
    *["os.system('tool --chip=old')", "print(kit.old)", "kit.Model().save()"] * 2,
    "os.system(f'tool --chip={<<value>>}')",
    "os.system('tool --chip=$(dirname $0)')",
    "os.system('. ./env.sh; tool --chip=$CHIP')",
    "os.system('tool --chip=old')  # patcher: ignore",
    "def go(chip): os.system('tool --chip=' + chip)",
    "build(<<value>>)",
    "make().save()",
    "print(near.kit.old)",
    "from kit import old; print(old)",
    "other('print(kit.old)')",
    value=st.sampled_from(["CHIP", "near.CHIP", "sys.argv[1]", "input()"]),
)
NAME = st.sampled_from([*["main.py"] * 3, "other.py", "near.py", "__init__.py", "history.py"])
NEIGHBOURS = st.sampled_from(
    [
        {},
        {"near.py": "import kit\n"},
        {"near.py": "kit = None\n"},
        {"near.py": "CHIP = 'old'\n"},
        {"near/__init__.py": "CHIP = 'new'\ndef make(): pass\n"},
        {"near.py": "import os\ndef build(chip): os.system('tool --chip=' + chip)\n"},
        {"env.sh": "CHIP=old\n"},
    ]
)


def mend_each(files, *, as_copies):
    read, list_folder = files_in_memory({path: text.encode() for path, text in files.items()})
    engine = Engine(load(RECIPE))
    setting = RunSetting(files.__contains__, project=engine.project(read, list_folder))
    mender = Copies(engine) if as_copies else engine
    results = []
    for path in filter(lambda each: files[each].startswith(START), files):
        mended = mender.mend([path], read, setting)
        texts = {name: document.source.text for name, document in mended.documents.items()}
        seen = {"with_callers": set(mended.with_callers), "sourced": set(mended.sourced)}
        results.append(mended._replace(documents=texts, unparsed=list(mended.unparsed), **seen))
    return results


PLACES = st.lists(st.tuples(NAME, NEIGHBOURS), min_size=2, max_size=3)


@mostly_mended(st.lists(LINE, min_size=1, max_size=4), PLACES)
def test_a_copy_gets_what_its_own_analysis_gives(lines, places):
    files = {}
    for number, (own_name, neighbours) in enumerate([*places, places[0]]):
        for name, text in {**neighbours, own_name: START + "\n".join(lines)}.items():
            files[f"zoo/{number}/{name}"] = text
    alone = mend_each(files, as_copies=False)
    assert mend_each(files, as_copies=True) == alone
    return any(each.changes for each in alone)


@pytest.mark.parametrize(
    ("other_files", "analyses"),
    [
        ({}, 1),
        ({"b/near.py": "import kit\n"}, 2),
        ({"b/main.py": START + "print(kit.old, 2)\n"}, 2),
    ],
)
def test_only_a_copy_in_the_same_surroundings_is_spared(other_files, analyses):
    program = START + "print(kit.old)\n"
    files = {"a/main.py": program, "b/main.py": program} | other_files
    with patch.object(Engine, "mend", autospec=True, side_effect=Engine.mend) as mend:
        results = mend_each(files, as_copies=True)
    assert [list(each.changes) for each in results] == [["a/main.py"], ["b/main.py"]]
    assert mend.call_count == analyses


@pytest.mark.parametrize(
    ("line", "second_name", "neighbours"),
    [
        ("from kit import old; print(old)", "__init__.py", {}),
        ("os.system(f'tool --chip={CHIP}')", "main.py", {"near.py": "CHIP = '{}'\n"}),
        ("os.system('. ./env.sh; tool --chip=$CHIP')", "main.py", {"env.sh": "CHIP={}\n"}),
    ],
)
def test_a_name_or_a_neighbours_text_may_make_the_difference(line, second_name, neighbours):
    files = {"a/main.py": START + line, f"b/{second_name}": START + line}
    for name, text in neighbours.items():
        files |= {f"a/{name}": text.format("old"), f"b/{name}": text.format("new")}
    assert mend_each(files, as_copies=True) == mend_each(files, as_copies=False)

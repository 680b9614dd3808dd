"""`move-to` on a whole package, whose plain import then binds another name."""

import json

import pytest

from tests.helpers import check, check_python, rule

MOVE = rule('module = "old" & move-to = "new"', 'release = ["old"]')
TRY = "try:\n    {}\nexcept ImportError:\n    {}\n"


@pytest.mark.parametrize(
    "code",
    [
        "import «old|new»\n«old|new».f(«old|new».part.g())  # old.f",
        '"""Uses old."""\nimport os, «old|new».part\ndef f():\n return «old|new».part.g("so old")',
        "import «old|new»\nimport «old|new».part\nprint(f'{«old|new».version}', self.old)",
        "import «old|new» as o\no.f()",
        "import «old|new»\nfrom «old|new».part import g\nfrom «old|new» import *\n«old|new».f()",
        "import «|new as »old\nprint(old)\nold.f()",
        "import «|new as »old\nold.f()  # patcher: ignore",
        "import «|new as »old\ndef f(old):\n    return old.size",
        TRY.format("import «|new as »old", "old = None") + "if old:\n    old.f()",
        TRY.format("from «old|new».part import F", "from third.part import F"),
        TRY.format("from new.part import F", "from old.part import F"),
        TRY.format("import old.part as p", "import new.part as p") + "p.f()",
        TRY.format("import new as old", "import old") + "old.f()",
        TRY.format("from new import F", "pass") + TRY.format("from old import F", "pass"),
        TRY.format("from new import F", "from old import F") + "from «old|new» import G",
    ],
)
def test_the_names_that_an_import_binds_follow_it(code):
    check_python(f"{code}\n", recipe=MOVE)


@pytest.mark.parametrize(
    ("code", "says"),
    [("import old.part\nprint(old)", "in other ways"), ("import old\nnew = old.f()", "else")],
)
def test_an_import_stays_where_its_name_cannot_follow(code, says):
    check_python(f"{code}\n", f"1 unresolved: {says}", recipe=MOVE)


def test_the_cells_of_a_notebook_follow_the_import():
    sources = ["!pip install old\nimport «old|new»", "«old|new».f()"]
    cells = [{"cell_type": "code", "metadata": {}, "source": [each]} for each in sources]
    notebook = json.dumps({"cells": cells, "metadata": {}, "nbformat": 4}, ensure_ascii=False)
    check(notebook, name="a.ipynb", recipe=MOVE)


def test_code_in_a_shell_script_follows_its_import():
    check('python3 -c "import «old|new»; «old|new».f()"\n', recipe=MOVE)

"""`as-code` beside `add`."""

import pytest

from patcher.errors import PatcherError
from tests.helpers import check, check_python, load, rule

ON_TOOL = 'call = "kit.Tool" & keyword = "k" & position = 2'
ADD = rule(f'{ON_TOOL} & add = "kit.modes()" & as-code = true')


@pytest.mark.parametrize(
    "code",
    [
        "import kit\nkit.Tool(a«|, k=kit.modes()»)",
        "import kit\ndef f():\n    import kit as k\n    k.Tool(a«|, k=k.modes()»)",
        "import kit as k\nmake = k.Tool\nmake(a«|, k=k.modes()»)",
        "from kit import Tool«|, modes»\nTool(a«|, k=modes()»)\nTool(b«|, k=modes()»)",
        "from kit import modes, Tool\nTool(a«|, k=modes()»)",
        "from kit import Tool as T«|, modes», other\nT(a«|, k=modes()»)",
        "from kit import (  # a Tool\n    Tool«|,\n    modes»,\n)\nTool(a«|, k=modes()»)",
        "import kit\nfrom kit import Tool\nmodes = 1\nTool(a«|, k=kit.modes()»)",
        "from kit import Tool«|, modes»\nclass Own(Tool): ...\nOwn(a«|, k=modes()»)",
        "from kit import Tool\nTool(a, b)",
    ],
)
def test_code_is_written_with_the_files_own_imports(code):
    check_python(f"{code}\n", recipe=ADD)


def test_code_in_a_shell_script():
    check('python3 -c "from kit import Tool«|, modes»; Tool(a«|, k=modes()»)"\n', recipe=ADD)


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("from kit import Tool\nmodes = Tool(a)", "2 unresolved: kit is not imported here"),
        ("import kit\nmake = kit.Tool\ndef f(kit): make(a)", "3 unresolved: not imported here"),
        ("import kit\nkit.Tool(**more)", "2 warning: needs k=kit.modes()."),
    ],
)
def test_code_that_cannot_be_written_is_reported(code, message):
    check_python(f"{code}\n", message, recipe=ADD)


@pytest.mark.parametrize(
    ("keys", "says"),
    [
        (f'{ON_TOOL} & add = "kit.f(1)" & as-code = true', "give a dotted name"),
        (f"{ON_TOOL} & add = 1 & as-code = true", "give a dotted name"),
        ('key = "a.b" & add = "kit.f()" & as-code = true', "beside 'call'"),
    ],
)
def test_bad_code_is_refused(keys, says):
    with pytest.raises(PatcherError, match=says):
        load(rule(keys))

"""Actions on a library's API."""

import pytest
from helpers import check_python, rule


def on_keyword(action):
    return rule(f'call = "lib.Tool().config" & keyword = "k" & {action}')


SET, ADD = on_keyword('set = "new"'), on_keyword('add = "v"')
REMOVE = on_keyword("remove = true")
HEAD = "import lib\nt = lib.Tool()\n"

KEYWORDS = [
    (SET, "t.config(k='«old|new»', other='old')"),
    (SET, "K = '«old|new»'\nt.config(k=K)"),
    (SET, "o = {'k': '«old|new»'}\nt.config(**o)"),
    (SET, "o = dict(j=1)\no['k'] = '«old|new»'\nt.config(**o)"),
    (SET, "t.config(k=«['a', 'b']|'new'»)"),
    (SET, 't.config(k=«None|"new"»)'),
    (SET, "from lib import Tool as T\nT().config(k='«old|new»')"),
    (SET, "class C(lib.Tool):\n    def go(self):\n        self.config(k='«old|new»')"),
    (SET, "def go(x):\n    x.config(k='«old|new»')\ngo(t)"),
    (SET, "with lib.Tool() as u:\n    u.config(k='«old|new»')"),
    (SET, "t.build(k='old')\nlib.config(k='old')"),
    (on_keyword("set = 2"), "N = «1|2»\nt.config(k=N)"),
    (on_keyword("set = false"), "t.config(k=«True|False»)"),
    (on_keyword("set = [[0, 1.5]]"), "t.config(k=«[[1, 1]]|[[0, 1.5]]»)"),
    (on_keyword("map = { old = 'new' }"), "t.config(k='«old|new»')\nt.config(k='other')"),
    (on_keyword("add-item = 'x'"), "t.config(k=['a'«|, 'x'»])"),
    (on_keyword("remove-item = 'x'"), "t.config(k=[«'x', |»'a'])"),
    (on_keyword("rename = 'j'"), "t.config(«k|j» = 1)"),
    (ADD, 't.config(«|k="v"»)'),
    (ADD, "t.config(j='a'«|, k='v'»)"),
    (ADD, 't.config(\n    j=1,\n«|    k="v",\n»)'),
    (ADD, "t.config(**{'k': 1})"),
    (REMOVE, "t.config(«k=1|»)"),
    (REMOVE, "t.config(«k=1, |»j=2)"),
    (REMOVE, "t.config(\n    j=2,\n«    k=(1,\n       2),\n|»)"),
]


@pytest.mark.parametrize(("recipe", "code"), KEYWORDS, ids=[code for _, code in KEYWORDS])
def test_a_keyword(recipe, code):
    check_python(f"{HEAD}{code}\n", recipe=recipe)


@pytest.mark.parametrize(
    ("recipe", "code", "message"),
    [
        (SET, "t.config(**load())", "3 warning: **"),
        (ADD, "t.config(**load())", "3 warning: **"),
        (REMOVE, "t.config(**{'k': 1})", "3 unresolved: **"),
        (SET, "def go(x): x.config(k='old')", "3 unresolved: if this object is the library's"),
    ],
)
def test_a_keyword_that_cannot_be_seen(recipe, code, message):
    check_python(f"{HEAD}{code}\n", message, recipe=recipe)


@pytest.mark.parametrize("other", ["'model.bin'", "['a']", "{'a': 1}"])
def test_an_object_that_is_plain_data_on_another_path(other):
    code = f"{HEAD}x = {other}\nif wanted():\n    x = t\nx.config(k='old')\n"
    check_python(code, "6 unresolved", recipe=SET)


def test_a_method_of_plain_data_is_not_the_librarys():
    check_python(f"{HEAD}x = 'a' if wanted() else ['a']\nx.config(k='old')\n", recipe=SET)


@pytest.mark.parametrize(
    "code",
    [
        "import openvino«.runtime|»\nopenvino«.runtime|».Core()",
        "import openvino as ov\ndef f(m: ov«.runtime|».Model): ov«.runtime|».op.Constant()",
        "from openvino«.runtime|».opset8 import (a,\n    b)",
        "from openvino«.runtime|» import *",
        "«from openvino import runtime|import openvino as runtime»\nruntime.Core()",
        "«|import openvino as rt\n»from openvino import «runtime as rt, |»Core",
        "import importlib\nimportlib.import_module('openvino«.runtime|»')",
        "import openvino.runtime_tools\nprint('openvino.runtime')  # openvino.runtime",
        "import other as openvino\nopenvino.runtime.Core()",
    ],
)
def test_a_module_moves(code):
    check_python(code + "\n", recipe="openvino-2026")


CONFIG = "import tensorrt\nb = tensorrt.Builder(log)\nc = b.create_builder_config()\n"


def test_an_assignment_becomes_a_call():
    new = "set_memory_pool_limit(tensorrt.MemoryPoolType.WORKSPACE, "
    check_python(f"{CONFIG}c.«max_workspace_size = |{new}»(1 << 30)«|)»  # 1 GB\n", recipe="trt10")


@pytest.mark.parametrize(
    "line", ["c.max_workspace_size *= 2", "print(c.max_workspace_size)", "b.max_workspace_size = 1"]
)
def test_other_uses_of_the_attribute_are_unresolved(line):
    check_python(f"{CONFIG}{line}\n", "4 unresolved", recipe="trt10")

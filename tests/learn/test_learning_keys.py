"""What is learnt from configs."""

import pytest
from helpers import check
from learning import check_learnt


@pytest.mark.parametrize(
    ("name", "marked", "rule"),
    [
        ("c.yaml", "npu:\n  arch: «a|b»\n", '"npu.arch" & map = { a = "b" }'),
        ("c.yaml", "npu:\n  fast: «true|false»\n", '"npu.fast" & map = { true = false }'),
        ("c.yaml", "npu:\n  «old|new»: 3\n", '"npu.old" & rename = "new"'),
        ("c.yaml", "npu:\n«  old: 3\n|»  a: 1\n", '"npu.old" & remove = true'),
        ("c.yaml", "npu:\n  a: 1\n«|  new: 5\n»", '"npu.new" & add = 5'),
        ("c.yaml", "a: 1\n«|new: x\n»", '"new" & files = "c.yaml" & add = "x"'),
        ("c.yaml", "ops: [a, «b|c»]\n", '"ops" & replace-item = { b = "c" }'),
        ("c.yaml", "size: [1, 3, «8|9»]\n", '"size" & map = { "1 3 8" = [1, 3, 9] }'),
        ("c.yaml", "all:\n- a: «x|y»\n- a: x\n", '"all.0.a" & map = { x = "y" }'),
        ("c.json", '{"all": [{"id": «43|57»}]}', '"all.*.id" & map = { 43 = 57 }'),
        ("c.json", '{"id": "«43|57»"}', '"id" & map = { 43 = "57" }'),
        ("c.json", '{"a*": "«x|y»", "ab": "x"}', '"a[*]" & map = { x = "y" }'),
        ("c.toml", '[npu]\narch = "«a|b»"\n', '"npu.arch" & map = { a = "b" }'),
        ("c.ini", "[npu]\narch=«a|b»\n", '"npu.arch" & map = { a = "b" }'),
        (
            "infer.txt",
            "# mine\n[npu]\nmode=«0|2»\n",
            '"npu.mode" & files = "infer.txt" & format = "ini" & map = { 0 = 2 }',
        ),
        ("a.py", 'config = {"npu": {"arch": "«a|b»"}}\n', '"npu.arch" & map = { a = "b" }'),
        ("a.sh", 'cat > c.json <<E\n{"arch": "«a|b»"}\nE\n', '"arch" & map = { a = "b" }'),
    ],
)
def test_a_key(name, marked, rule):
    check_learnt(marked, f"key = {rule}", name=name)


def test_it_then_works_in_another_format():
    rule = 'key = "npu.arch" & map = { a = "b" }'
    recipe = check_learnt("npu:\n  arch: «a|b»\n", rule, name="c.yaml").stdout
    check('{"npu": {"arch": "«a|b»"}, "arch": "a"}', name="other.json", recipe=recipe)

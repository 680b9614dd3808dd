"""Users replace a built-in rule by its id, so an id that was released stays."""

import re
import tomllib

import pytest
from helpers import ROOT, check, load, patcher, rule

from patcher.errors import PatcherError

RELEASED = tomllib.loads((ROOT / "fixtures/formats/rule-ids.toml").read_text())


@pytest.mark.parametrize("name", RELEASED)
def test_show_gives_each_released_id(name):
    shown = re.findall(r"(?m)^  ([\w-]+): ", patcher("show", name).stdout)
    assert [each for each in RELEASED[name] if each not in shown] == []


@pytest.mark.parametrize(
    ("board", "its_id"), [("jetson-nano", "own-architecture"), ("jetson-orin", "cmake")]
)
def test_a_shared_rule_is_replaced_by_the_id_that_its_board_gives_it(board, its_id):
    keys = 'command = "cmake" & flag = "-D CUDA_ARCH_BIN" & add-item = "6.1"'
    recipe = rule(keys, f'include = ["{board}"]').replace('"r"', f'"{its_id}"')
    check("cmake -DCUDA_ARCH_BIN=«7.2|7.2,6.1» ..\n", recipe=recipe)


def test_ids_for_a_rule_that_is_not_there():
    with pytest.raises(PatcherError, match=r"no included rule .* 'bridge'") as e:
        load('summary = "a"\ninclude = ["genio-no-mvpu"]\nids = { brige = "b" }\n')
    assert (e.value.path, e.value.line) == ("own.toml", 3)

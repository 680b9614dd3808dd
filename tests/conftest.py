import os
import sys

import pytest
from hypothesis import HealthCheck, Phase, settings

from patcher import limits

# The engine raises it, and hypothesis objects to that in the middle of a test.
sys.setrecursionlimit(limits.RECURSION)

_COMMON = {
    "deadline": None,
    "database": None,
    "suppress_health_check": list(HealthCheck),
    # Shrinking takes many minutes where each example starts processes.
    "phases": [Phase.explicit, Phase.generate],
}
settings.register_profile("quick", max_examples=60, derandomize=True, **_COMMON)
settings.register_profile("long", max_examples=int(os.environ.get("EXAMPLES", 5000)), **_COMMON)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """Each test works in an empty folder, with an undo history of its own."""
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.delenv("NO_COLOR", raising=False)
    return tmp_path / "work"

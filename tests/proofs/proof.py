"""What all kinds of proof share."""

import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from patcher.recipe.proofs import PassedProof
from proofs.environments import Environment

SCRIPTS = Path(__file__).parent / "scripts"


class NotProven(Exception):
    pass


def require(holds, failure, output=""):
    if not holds:
        raise NotProven(f"{failure}\n{output}")


def run_patcher(*arguments, folder):
    command = [sys.executable, "-m", "patcher", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


@dataclass
class Proof:
    """A subclass has an `extent`, and a `check` that raises NotProven."""

    recipe: str
    pins: str
    packages: list  # those of the pins that the record names

    is_light = False

    def run(self, folder):
        environment = Environment(self.pins)
        self.check(environment, folder)
        return PassedProof(self.extent, {name: environment.version(name) for name in self.packages})

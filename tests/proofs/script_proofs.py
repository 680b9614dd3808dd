"""The proofs that run the scripts in scripts/RECIPE/."""

import json
import shutil
from dataclasses import dataclass, field

from click.testing import CliRunner

from patcher.cli import main
from proofs.environments import Environment
from proofs.proof import SCRIPTS, NotProven, Proof, require, run_patcher


@dataclass
class Script:
    name: str
    shows: list  # before the recipe: each error, the first one first; or the chip that it is for
    pins: str = ""  # it runs on these, and not on its proof's
    other_pins: str = ""  # it also needs these, whose Python it gets as $OTHER_PYTHON
    warning: str = ""  # apply must say this, as its edits leave something to the user


class ScriptCopy:
    """A script and the files beside it, in a new folder, so that no run sees another's results."""

    def __init__(self, recipe, script, environment, folder):
        self.recipe, self.script, self.folder = recipe, script, folder
        self.environment = Environment(script.pins) if script.pins else environment
        shutil.copytree(SCRIPTS / "shared", folder)
        shutil.copytree(SCRIPTS / recipe, folder, dirs_exist_ok=True)

    def run(self, *, carry_on=False):
        if self.script.name.endswith(".py"):
            program = ["python", "carry_on.py"] if carry_on else ["python"]
        else:
            program = ["bash"] if carry_on else ["bash", "-e"]
        variables = {"SOURCES": str(self.environment.sources)}
        if self.script.other_pins:
            variables["OTHER_PYTHON"] = str(Environment(self.script.other_pins).python)
        return self.environment.run([*program, self.script.name], self.folder, **variables)

    def mend(self, *options):
        apply = ["apply", self.recipe, self.script.name, *options]
        before = self.text()
        first = run_patcher(*apply, folder=self.folder)
        require(first.returncode == 0, "apply did not mend it all", first.stdout + first.stderr)
        require(self.text() != before, "apply changed nothing", first.stderr)
        require(self.script.warning in first.stderr, "apply does not warn", first.stderr)
        second = run_patcher(*apply, "--check", folder=self.folder)
        require(second.returncode == 0, "a second run has work", second.stdout + second.stderr)

    def text(self):
        return (self.folder / self.script.name).read_text()

    def require_success(self):
        done = self.run()
        require(done.returncode == 0, f"this fails:\n{self.text()}", done.stdout)
        return done.stdout

    def require_diagnosis(self, log):
        # There are many errors, and a process for each would take most of a proof's time.
        done = CliRunner().invoke(main, ["diagnose", "-", "--format=json"], input=log)
        require(done.exit_code == 0, f"diagnose names no recipe for this: {done.stderr}", log)
        named = [match["recipe"] for match in json.loads(done.stdout)["matches"]]
        require(self.recipe in named, f"diagnose names only {named} for this:", log)


@dataclass
class ScriptProof(Proof):
    """A subclass has `check_script`, which gets the script and a function that makes a copy."""

    scripts: list
    is_light: bool = field(default=False, kw_only=True)

    def check(self, environment, folder):
        require(self.scripts, "the proof has no script")
        failures = []
        for script in self.scripts:

            def copy(stage, script=script):
                return ScriptCopy(self.recipe, script, environment, folder / script.name / stage)

            try:
                self.check_script(script, copy)
            except NotProven as failure:
                failures.append(f"{self.recipe}/{script.name}: {failure}")
        require(not failures, "\n".join(failures))


class ErrorOnly(ScriptProof):
    extent = "error"

    def check_script(self, script, copy):
        faulty = copy("faulty")
        done = faulty.run()
        require(done.returncode != 0, "it does not fail before the recipe", done.stdout)
        require(script.shows[0] in done.stdout, f"no {script.shows[0]!r} in this:", done.stdout)
        faulty.require_diagnosis(done.stdout)

        # Users meet the errors one by one, so each must lead to the recipe by itself.
        output = done.stdout
        if not all(error in output for error in script.shows):
            output = copy("all-errors").run(carry_on=True).stdout
        for error in script.shows:
            lines = [line for line in output.splitlines() if error in line]
            require(lines, f"no {error!r} in this:", output)
            faulty.require_diagnosis(lines[0])


class WholeWay(ErrorOnly):
    extent = "whole-way"

    def check_script(self, script, copy):
        super().check_script(script, copy)
        mended = copy("mended")
        mended.mend()
        mended.require_success()


@dataclass
class CompilerBuilds(ScriptProof):
    """Each script ends by printing the chip that it reads from the compiled model."""

    target: str

    extent = "builds"

    def check_script(self, script, copy):
        self._require_chip(copy("faulty"), script.shows[0])
        mended = copy("mended")
        mended.mend("--set", f"target={self.target}")
        self._require_chip(mended, self.target)

    def _require_chip(self, copy, chip):
        output = copy.require_success()
        lines = output.splitlines()
        require(f"The model is for the {chip}" in lines, f"it is not for the {chip}", output)

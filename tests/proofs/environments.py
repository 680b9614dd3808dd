"""A virtual environment for each file in pins/, kept in the user's cache folder."""

import fcntl
import os
import subprocess
import sys
import venv
from importlib import metadata
from pathlib import Path

from platformdirs import user_cache_path

PINS = Path(__file__).parent / "pins"
CACHE = user_cache_path("patcher") / "proofs"

# Several of the packages report their use unless told not to.
_NO_TELEMETRY = {
    "DO_NOT_TRACK": "1",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "ORT_DISABLE_TELEMETRY": "1",
}
_SOURCE = " # source"  # ends the pin of a package that is downloaded, and not built


def _pins(name):
    lines = (PINS / f"{name}.txt").read_text().splitlines()
    return [line for line in lines if line and not line.startswith("#")]


def pinned(name):
    """The version of each package in a file of pins."""
    return dict(pin.removesuffix(_SOURCE).split("==") for pin in _pins(name))


class Environment:
    """Making one installs it, unless the cache has it with the same pins and Python."""

    def __init__(self, name):
        self.name = name
        self.folder = CACHE / name
        self.python = self.folder / "bin/python"
        self.sources = self.folder / "sources"
        self.packages = self.folder / "lib/python{}.{}/site-packages".format(*sys.version_info)
        CACHE.mkdir(parents=True, exist_ok=True)
        with open(CACHE / f"{name}.lock", "w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)  # checkouts share the cache
            self._install()

    def _install(self):
        stamp = self.folder / "installed.txt"
        pins = _pins(self.name)
        wanted = "\n".join([sys.base_prefix, sys.version, *pins])
        if stamp.exists() and stamp.read_text() == wanted:
            return
        venv.create(self.folder, clear=True, symlinks=True)
        self._pip("install", "--no-compile", *[pin for pin in pins if not pin.endswith(_SOURCE)])
        for pin in pins:
            if pin.endswith(_SOURCE):
                package, version = pin.removesuffix(_SOURCE).split("==")
                wanted_source = ["--no-binary", package, f"{package}=={version}"]
                self._pip("download", "--dest", self.sources, *wanted_source)
        stamp.write_text(wanted)

    def _pip(self, *arguments):
        # The pins are complete, so nothing is left for pip to choose.
        options = ["--no-deps", "--quiet", "--disable-pip-version-check"]
        command = [sys.executable, "-m", "pip", "--python", self.python, *arguments, *options]
        done = subprocess.run(command, capture_output=True, text=True)
        if done.returncode != 0:
            raise RuntimeError(
                f"not run: pip could not install pins/{self.name}.txt. "
                f"docs/proofs.md says what it needs.\n{done.stderr}"
            )

    def version(self, package):
        """That of the files which are really there."""
        for archive in self.sources.glob(f"{package.replace('-', '_')}-*.tar.gz"):
            return archive.name.removesuffix(".tar.gz").rpartition("-")[2]
        (installed,) = metadata.distributions(name=package, path=[str(self.packages)])
        return installed.version

    def run(self, command, folder, **variables):
        """Runs it without the user's variables and home, and so without their tokens."""
        home = folder / "home"
        (home / "intel").mkdir(parents=True, exist_ok=True)
        (home / "intel/openvino_telemetry").write_text("0")  # as `opt_in_out --opt_out` does
        path = f"{self.python.parent}{os.pathsep}{os.defpath}"
        variables |= {"PATH": path, "HOME": str(home), "LANG": "C.UTF-8", **_NO_TELEMETRY}
        return subprocess.run(
            command,
            cwd=folder,
            env=variables,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
            timeout=600,
        )

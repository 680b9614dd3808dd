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


def pinned(name):
    """The version of each package in a file of pins."""
    versions = {}
    for line in (PINS / f"{name}.txt").read_text().splitlines():
        if line and not line.startswith("#"):
            package, version = line.split("==")
            versions[package] = version
    return versions


class Environment:
    """Making one installs it, unless the cache has it with the same pins and Python."""

    def __init__(self, name):
        self.name = name
        self.folder = CACHE / name
        self.python = self.folder / "bin/python"
        self.packages = self.folder / "lib/python{}.{}/site-packages".format(*sys.version_info)
        CACHE.mkdir(parents=True, exist_ok=True)
        with open(CACHE / f"{name}.lock", "w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)  # checkouts share the cache
            self._install()

    def _install(self):
        stamp = self.folder / "installed.txt"
        wanted = f"{sys.base_prefix}\n{sys.version}\n{sorted(pinned(self.name).items())}\n"
        if stamp.exists() and stamp.read_text() == wanted:
            return
        venv.create(self.folder, clear=True, symlinks=True)
        pip = [sys.executable, "-m", "pip", "--python", self.python, "install"]
        # The pins are complete, so nothing is left for pip to choose.
        options = ["--no-deps", "--no-compile", "--quiet", "--disable-pip-version-check"]
        pins = PINS / f"{self.name}.txt"
        done = subprocess.run([*pip, *options, "-r", pins], capture_output=True, text=True)
        if done.returncode != 0:
            raise RuntimeError(
                f"not run: pip could not install {pins.name}. docs/proofs.md says what it needs.\n"
                f"{done.stderr}"
            )
        stamp.write_text(wanted)

    def version(self, package):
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

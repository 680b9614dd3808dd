"""The ordinary code that faults are planted in: public files, or what is at hand."""

import random
import subprocess
import sysconfig
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

_LARGE_PROGRAM_BYTES = 135_000
_LEAST_CLASSES = 5
_BLOCKS = (
    '# Fetch the weights, unless they are here.\nURL="https://example.com/models/@.tar.gz"\n'
    'if [ ! -f "@.tar.gz" ]; then\n    curl -L "$URL" -o @.tar.gz\n    tar xzf @.tar.gz\nfi\n',
    'for size in 224 320 640; do\n    python3 export.py \\\n        --weights "@.pt" \\\n'
    '        --size "$size" \\\n        --output "out/@_${size}.onnx"\ndone\n',
    'prepare_@() {\n    local folder=${1:-build}\n    mkdir -p "$folder/@"\n'
    '    cp -r data/* "$folder/@" || echo "no data for @" >&2\n}\nprepare_@ "$OUT"\n',
    'case "$MODE" in\n    fp16) BITS=16 ;;\n    int8) BITS=8 ;;\n    *) exit 2 ;;\nesac\n',
    'VERSION=$(cat version.txt | tr -d v)\necho "Building @ $VERSION" | tee -a build.log\n',
)


class Samples(NamedTuple):
    scripts: Sequence[bytes]
    programs: Sequence[Path]
    repositories: Sequence[Path] = ()  # whole ones, with every kind of file
    numpy_tree: Path | None = None  # real Python that uses NumPy

    def large_program(self) -> Path | None:
        """The file of classes that is nearest to the size that the benchmark asks for."""
        for path in sorted(self.programs, key=_distance_from_large):
            if path.read_bytes().count(b"\nclass ") >= _LEAST_CLASSES:
                return path
        return None


def _distance_from_large(path: Path) -> int:
    return abs(path.stat().st_size - _LARGE_PROGRAM_BYTES)


def public_samples(folder: Path) -> Samples:
    scripts = []
    for path in _files(folder, "*.sh"):
        data = path.read_bytes()
        if _bash_accepts(data):
            scripts.append(data)
    random.Random(0).shuffle(scripts)  # so that a small tree has scripts from all of the folder
    return Samples(scripts, _files(folder, "*.py"))


def _files(folder: Path, pattern: str) -> list[Path]:
    return sorted(path for path in folder.rglob(pattern) if path.is_file())


def _bash_accepts(script: bytes) -> bool:
    check = subprocess.run(["bash", "-n"], input=script, capture_output=True)
    return not check.returncode and not check.stderr


def samples_at_hand() -> Samples:
    """Generated scripts, and the modules of Python's own library."""
    library = Path(sysconfig.get_path("stdlib"))
    programs = []
    for path in _files(library, "*.py"):
        if not {"site-packages", "test", "tests"} & set(path.relative_to(library).parts):
            programs.append(path)
    chance = random.Random(0)
    return Samples([_generated_script(chance) for _ in range(1000)], programs)


def _generated_script(chance: random.Random) -> bytes:
    """An ordinary build script, of about the mean size of those in public repositories."""
    blocks = ["#!/bin/bash\nset -e\n"]
    for _ in range(chance.randint(2, 22)):
        blocks.append(chance.choice(_BLOCKS).replace("@", f"net{chance.randrange(10_000)}"))
    return "\n".join(blocks).encode()

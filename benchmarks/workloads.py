"""The scripts and logs that the benchmark runs on."""

import random
from collections.abc import Iterator, Sequence
from itertools import cycle
from pathlib import Path

FAULTS = (
    b"ncc-tflite --arch=mdla5.3,mvpu2.5 model.tflite\n",
    b'TARGETS=mdla5.3,mvpu2.5\n$NCC_TFLITE --arch "$TARGETS" model.tflite\n',
    b'FLAGS=(--arch=mdla5.3,mvpu2.5 -O3)\nncc-tflite "${FLAGS[@]}" model.tflite\n',
)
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


def generated_scripts() -> list[bytes]:
    """Ordinary build scripts, of about the mean size of those in public repositories."""
    chance = random.Random(0)
    return [
        "\n".join(
            ["#!/bin/bash\nset -e\n"]
            + [
                chance.choice(_BLOCKS).replace("@", f"net{chance.randrange(10_000)}")
                for _ in range(chance.randint(2, 22))
            ]
        ).encode()
        for _ in range(1000)
    ]


def write_tree(root: Path, scripts: Sequence[bytes], count: int, faulty_every: int) -> Path:
    faults: Iterator[bytes] = cycle(FAULTS)
    for number, script in zip(range(count), cycle(scripts)):
        path = root / f"kit{number // 2000}" / f"model{number // 20}" / f"build{number}.sh"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(script if number % faulty_every else script + b"\n" + next(faults))
    return root


def calls(count: int) -> bytes:
    call = "A{0}=mdla5.3,mvpu2.5\nncc-tflite --arch=$A{0} model{0}.tflite\n"
    return "".join(map(call.format, range(count))).encode()


def optional_flags(count: int) -> bytes:
    flags = "".join(map('[ "$O{0}" ] && F="$F --option{0}"\n'.format, range(count)))
    return f"F=--arch=mvpu2.5\n{flags}ncc-tflite $F\n".encode()


HOSTILE = {
    "A value that doubles 60 times": b"A=mvpu2.5\n" + b"A=$A,$A\n" * 60 + b"ncc-tflite --arch=$A\n",
    "Recursion": b"f() { g; f; }\ng() { ncc-tflite --arch=mvpu2.5; f; g; }\nf\n",
    "A file that sources itself": b". script.sh\nncc-tflite --arch=mvpu2.5\n. script.sh\n",
}


def write_log(path: Path, size: int) -> Path:
    noise = (
        b"03-02 10:15:07.102  2291  2291 I \x1b[32mrunner\x1b[0m : layer 17 took 0.31 ms\n" * 1000
    )
    with path.open("wb") as log:
        log.writelines([noise] * (size // len(noise)))
        log.write(b"W neuron : Cannot create device for MVPU_2_5\n")
    return path

"""The scripts, programs, recipes and logs that the benchmark runs on."""

import ast
import base64
import json
import random
import shutil
from collections.abc import Sequence
from itertools import cycle
from pathlib import Path

from patcher.recipe.migrations import shortlist

FAULTS = (
    b"ncc-tflite --arch=mdla5.3,mvpu2.5 model.tflite\n",
    b'TARGETS=mdla5.3,mvpu2.5\n$NCC_TFLITE --arch "$TARGETS" model.tflite\n',
    b'FLAGS=(--arch=mdla5.3,mvpu2.5 -O3)\nncc-tflite "${FLAGS[@]}" model.tflite\n',
)
_LADDER_EVERY = 170
# It calls the tool and has no fault, but only an analysis can tell.
_LADDER = b"""#!/bin/bash
set -e
MODEL=${1:?name a .tflite file}
PLATFORM=${2:-MT8371}
SDK=${3:-$HOME/neuron_sdk}

case "$PLATFORM" in
    MT6899) ARCH="mdla5.5,edma3.6"; L1=2048; CORES=2 ;;
    MT6991) ARCH="mdla5.5,edma3.6"; L1=7168; CORES=4 ;;
    MT8371) ARCH="mdla5.3,edma3.6"; L1=256; CORES=1 ;;
    *) echo "unknown platform: $PLATFORM" >&2; exit 1 ;;
esac

NCC="$SDK/host/bin/ncc-tflite"
if [ ! -x "$NCC" ]; then
    echo "no compiler in $SDK" >&2
    exit 1
fi
export LD_LIBRARY_PATH="$SDK/host/lib:$LD_LIBRARY_PATH"
OUT="${MODEL%.tflite}_$PLATFORM.dla"

echo "Compiling $MODEL for $ARCH"
"$NCC" --arch="$ARCH" --l1-size-kb="$L1" --num-mdla="$CORES" \\
    --relax-fp32 --opt-footprint -O3 \\
    -d "$OUT" "$MODEL" 2>&1 | tee "$OUT.log"
ls -lh "$OUT"
"""
# Three rules of g520 mend this call.
_PYTHON_CALL = (
    'subprocess.run(["ncc-tflite", "--arch=mdla5.3,mvpu2.5", "--l1-size-kb=7168", '
    '"--num-mdla", {cores}, {model}], check=True)\n'
)
OLD_TENSORRT = b"""import tensorrt as trt

config = trt.Builder(trt.Logger()).create_builder_config()
config.max_workspace_size = 1 << 30
"""
OLD_NUMPY = b"import numpy as np\n\nLIMIT = np.Infinity\n"
# Bodies of a function. Most are healthy, as in a real tree.
_NUMPY_BODIES = (
    *["return np.clip(np.asarray(values, dtype=np.float32) / @, 0, np.inf).mean(axis=0)"] * 200,
    "return np.asarray(values, dtype=np.float_) + @",
    "return np.where(values > @, np.NaN, np.NINF)",
    "return np.product(values.shape) * @",
    "return np.alltrue(np.round_(values) < @)",
    "return np.trapz(np.row_stack(values), dx=@)",
    "return np.in1d(values, [@])",
)
HOSTILE = {
    "A value that doubles 60 times": b"A=mvpu2.5\n" + b"A=$A,$A\n" * 60 + b"ncc-tflite --arch=$A\n",
    "Recursion": b"f() { g; f; }\ng() { ncc-tflite --arch=mvpu2.5; f; g; }\nf\n",
    "A file that sources itself": b". script.sh\nncc-tflite --arch=mvpu2.5\n. script.sh\n",
}


def notebook(picture_bytes: int) -> bytes:
    """A hundred cells, of which the last has a fault."""
    picture = base64.b64encode(random.Random(0).randbytes(picture_bytes // 100 * 3 // 4)).decode()
    output = {"output_type": "display_data", "data": {"image/png": picture}, "metadata": {}}
    sources = [f"plot(run({number}))" for number in range(99)] + ["!" + FAULTS[0].decode()]
    cells = [{"cell_type": "code", "outputs": [output], "source": [each]} for each in sources]
    return json.dumps({"cells": cells, "nbformat": 4}, indent=1).encode()


def write(path: Path, data: bytes) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
    return path


def write_tree(root: Path, scripts: Sequence[bytes], count: int, faulty_every: int) -> Path:
    """A fault goes on the first line, so that it comes before all that the script does."""
    faults = cycle(FAULTS)
    for number, script in zip(range(count), cycle(scripts)):
        if number % _LADDER_EVERY == 1:
            script = _LADDER
        if number % faulty_every == 0:
            script = next(faults) + script
        write(root / f"kit{number // 2000}" / f"model{number // 20}" / f"build{number}.sh", script)
    return root


def write_python_tree(root: Path, programs: Sequence[Path]) -> Path:
    write(root / "planted.py", OLD_TENSORRT)
    for number, program in enumerate(programs):
        folder = root / f"package{number // 20}"
        folder.mkdir(exist_ok=True)
        shutil.copyfile(program, folder / f"module{number}.py")
    return root


def write_fault_of_each_migration(root: Path) -> list[str]:
    """Those that `scan` runs without --versions, each in a folder of its name. Gives the names."""
    names = []
    for recipe, _ in shortlist(None).to_run:
        example = next(each for each in recipe.file.example if each.after)
        write(root / recipe.name / example.file, example.before.encode())
        names.append(recipe.name)
    return names


def write_numpy_tree(root: Path, original: Path | None) -> Path:
    """The Python files of a folder, or else generated ones, and one that surely has a fault."""
    write(root / "planted.py", OLD_NUMPY)
    if original:
        for path in original.rglob("*.py"):
            if path.is_file():
                write(root / "tree" / path.relative_to(original), path.read_bytes())
        return root
    chance = random.Random(0)
    for number in range(1000):
        program = "import numpy as np\n"
        for step in range(chance.randint(2, 20)):
            body = chance.choice(_NUMPY_BODIES).replace("@", str(step + 1))
            program += f"\n\ndef step{step}(values):\n    {body}\n"
        write(root / f"package{number // 20}" / f"module{number}.py", program.encode())
    return root


def with_call_at_end(program: bytes) -> bytes:
    call = _PYTHON_CALL.format(cores='"4"', model="model")
    return program + f"\n\nimport subprocess\n\n\ndef compile_model(model):\n    {call}".encode()


def with_call_in_class(program: bytes, cores: str) -> bytes:
    """The call is in a new method of the longest class, and takes its model from `self`.

    `cores` is the code of one flag's value. The class gets an attribute of that name.
    """
    classes = [node for node in ast.parse(program).body if isinstance(node, ast.ClassDef)]
    longest = max(classes, key=lambda node: (node.end_lineno or 0) - node.lineno)
    indent = " " * longest.body[0].col_offset
    call = _PYTHON_CALL.format(cores=cores, model="self.name")
    method = (
        f"\n{indent}def compile_model(self):\n{indent * 2}import subprocess\n{indent * 2}{call}"
    )
    method += f'\n{indent}cores = "4"\n'
    lines = program.splitlines(keepends=True)
    lines.insert(longest.end_lineno or 0, method.encode())
    return b"".join(lines)


def write_library_users(root: Path, unused_functions: int) -> Path:
    """100 faulty scripts that source one library."""
    library = "OUT=build\n"
    for number in range(unused_functions):
        library += (
            f'step{number}() {{\n    local folder=${{1:-"$OUT"}}\n'
            f'    if [ -d "$folder" ]; then\n        cp data/{number}/* "$folder"\n'
            '    else\n        echo "no $folder" >&2\n    fi\n}\n'
        )
    write(root / "library.sh", library.encode())
    for number, fault in zip(range(100), cycle(FAULTS)):
        write(root / f"build{number}.sh", b'source "$(dirname "$0")/library.sh"\n' + fault)
    return root


def write_importers(root: Path, count: int) -> Path:
    """Each gives the tool a faulty constant of one shared module. Every tenth only reads it."""
    write(root / "settings.py", b'ARCH = "mdla5.3,mvpu2.5"\n')
    for number in range(count):
        use = f'subprocess.run(["ncc-tflite", "--arch", settings.ARCH, "m{number}.tflite"])'
        if number % 10 == 0:
            use = "print(settings.ARCH)"
        program = f"import subprocess\n\nimport settings\n\n{use}\n"
        write(root / f"model{number}.py", program.encode())
    return root


def recipe_with_idle_rules(count: int) -> bytes:
    """genio-no-mvpu, and rules of four kinds that find nothing in the benchmark's files."""
    kinds = (
        'command = "ncc-tflite"\nflag = "--old-option-@"\nrename = "--new-option-@"\n',
        'command = "ncc-tflite"\nflag = "--arch"\nreplace-item = { "mvpu9.@" = "tflite_cpu" }\n',
        'command = "converter@"\nflag = "--target"\nmap = { chip@a = "chip@b" }\n',
        'call = "oldkit@.export"\nkeyword = "legacy@"\nremove = true\n',
    )
    recipe = 'summary = "Many rules"\nevidence = "derived"\ninclude = ["genio-no-mvpu"]\n'
    for number, kind in zip(range(count), cycle(kinds)):
        rule = f'\n[[rule]]\nid = "idle-@"\nwhy = "It does not apply."\n{kind}'
        recipe += rule.replace("@", str(number))
    return recipe.encode()


def doubling_functions(count: int) -> bytes:
    """Each function calls the one before it twice."""
    script = 'f0() { ncc-tflite --arch=mdla5.3,mvpu2.5 "$1"; }\n'
    for number in range(1, count):
        script += f'f{number}() {{ f{number - 1} "$1"; f{number - 1} "$1"; }}\n'
    return f"{script}f{count - 1} model.tflite\n".encode()


def calls(count: int) -> bytes:
    script = ""
    for number in range(count):
        script += f"A{number}=mdla5.3,mvpu2.5\nncc-tflite --arch=$A{number} model{number}.tflite\n"
    return script.encode()


def optional_flags(count: int) -> bytes:
    script = "F=--arch=mvpu2.5\n"
    for number in range(count):
        script += f'[ "$O{number}" ] && F="$F --option{number}"\n'
    return f"{script}ncc-tflite $F\n".encode()


def write_log(path: Path, size: int) -> Path:
    line = b"03-02 10:15:07.102  2291  2291 I \x1b[32mrunner\x1b[0m : layer 17 took 0.31 ms\n"
    noise = line * 1000
    with path.open("wb") as log:
        log.writelines([noise] * (size // len(noise)))
        log.write(b"W neuron : Cannot create device for MVPU_2_5\n")
    return path

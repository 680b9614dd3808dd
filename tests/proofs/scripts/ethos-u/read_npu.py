"""Prints the NPU that a compiled model names in its command stream, where the driver looks."""

import struct
import sys
from pathlib import Path

model = Path(sys.argv[1]).read_bytes()
_, _, config = struct.unpack_from("<3I", model, model.index(b"COP1"))
family = ("u55", "u65", "u85")[config >> 28]
print(f"The model is for the ethos-{family}-{2 ** (config & 0xF)}")

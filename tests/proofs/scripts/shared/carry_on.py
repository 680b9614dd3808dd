"""Runs a script as a notebook would: a statement that fails shows its error, and the next runs."""

import ast
import sys
import traceback
from pathlib import Path

path = sys.argv.pop()
variables = {"__name__": "__main__"}
for statement in ast.parse(Path(path).read_text()).body:
    try:
        exec(compile(ast.Module([statement], []), path, "exec"), variables)
    except Exception:
        traceback.print_exc()

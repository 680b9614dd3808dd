"""Prints each public name of the installed bindings, its kind, and whether it is inherited.

A property that can be assigned is listed once more, as `Class.name=`.
"""

from types import ModuleType

import tensorrt_bindings


def is_public(name):
    return not name.startswith("_") or name in ("__len__", "__getitem__")


def print_names(owner, prefix):
    # An enumeration's other attributes are those of every enumeration.
    for name in filter(is_public, getattr(owner, "__members__", dir(owner))):
        value = getattr(owner, name, None)
        origin = "own" if name in vars(owner) else "inherited"
        if isinstance(value, ModuleType):
            continue
        if isinstance(value, type):
            print(prefix + name, "constant", origin)
            print_names(value, f"{prefix}{name}.")
        elif isinstance(value, property):
            print(prefix + name, "property", origin)
            if value.fset:
                print(f"{prefix}{name}=", "assignment", origin)
        elif callable(value) and prefix:
            print(prefix + name, "method", origin)
        else:
            print(prefix + name, "constant", origin)


print_names(tensorrt_bindings, "")

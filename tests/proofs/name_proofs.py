"""Holds a TensorRT recipe against the names in the real bindings of two releases.

Each name of either release gets a file that uses it, and the recipe runs on them all. So the proof
sees what the recipe does, however its rules are written.
"""

import ast
import json
from dataclasses import dataclass
from typing import NamedTuple

from proofs.environments import Environment
from proofs.proof import SCRIPTS, Proof, require, run_patcher

_SETUP = """\
import tensorrt as trt
builder = trt.Builder(logger)
network = builder.create_network()
engine = trt.Runtime(logger).deserialize_cuda_engine(plan)
"""
# How scripts come by an object. One of any other class is an annotated parameter.
_MAKERS = {
    "Builder": "builder",
    "IBuilderConfig": "builder.create_builder_config()",
    "IConvolutionLayer": "network.add_convolution_nd(tensor, 8, (3, 3), weights)",
    "ICudaEngine": "engine",
    "IDeconvolutionLayer": "network.add_deconvolution_nd(tensor, 8, (3, 3), weights)",
    "IExecutionContext": "engine.create_execution_context()",
    "ILayer": "network.get_layer(0)",
    "INetworkDefinition": "network",
    "INormalizationLayer": "network.add_normalization(tensor, scale, bias, 1)",
    "IOptimizationProfile": "builder.create_optimization_profile()",
    "IPaddingLayer": "network.add_padding_nd(tensor, (1, 1), (1, 1))",
    "IPluginRegistry": "trt.get_plugin_registry()",
    "IPoolingLayer": "network.add_pooling_nd(tensor, kind, (2, 2))",
    "ISliceLayer": "network.add_slice(tensor, start, shape, steps)",
    "ITensor": "network.get_input(0)",
    "OnnxParser": "trt.OnnxParser(network, logger)",
    "Refitter": "trt.Refitter(engine, logger)",
}
# A rewrite may depend on the arguments, so each method is called in all these ways.
_ARGUMENTS = ["0", '"input"', "0, 1", '0, "input"', "bindings=buffers, stream_handle=stream"]
_OTHER_USES = {
    "__len__": "len(owner)",
    "__getitem__": 'owner["input"]',
    "EXPLICIT_BATCH": "1 << int(trt.NetworkDefinitionCreationFlag.EXPLICIT_BATCH)",
}


class Name(NamedTuple):
    kind: str
    is_inherited: bool


def _names_in(environment, folder):
    folder.mkdir()
    done = environment.run(
        ["bash", SCRIPTS / "tensorrt/list_names.sh", environment.packages], folder
    )
    require(done.returncode == 0, f"the bindings of {environment.name} do not import", done.stdout)
    names = {}
    for line in (folder / "names.txt").read_text().splitlines():
        name, kind, origin = line.split()
        names[name] = Name(kind, origin == "inherited")
    return names


def _script_that_uses(name, kind):
    owner, _, member = name.rpartition(".")
    if member in _OTHER_USES:
        uses = [f"print({_OTHER_USES[member]})"]
    elif kind == "constant":
        uses = [f"print(trt.{name})"]
    elif kind == "property":
        uses = [f"print(owner.{member})"]
    elif kind == "assignment":
        uses = [f"owner.{member.removesuffix('=')} = value"]
    else:
        uses = [f"owner.{member}({arguments})" for arguments in _ARGUMENTS]

    if kind == "constant":
        head = "def use():"
    elif owner in _MAKERS:
        head = f"def use():\n    owner = {_MAKERS[owner]}"
    else:
        head = f"def use(owner: trt.{owner}):"
    return _SETUP + "\n    ".join([head, *uses]) + "\n"


def _names_used(script, owner):
    """Each attribute in the script, as the bindings list it. The class of `owner` is given."""
    classes = {"trt": "", "owner": f"{owner}.", "owner.engine": "ICudaEngine."}
    classes |= {maker: f"{kind}." for kind, maker in _MAKERS.items()}
    for node in ast.walk(ast.parse(script)):
        if isinstance(node, ast.Attribute):
            base = ast.unparse(node.value)
            prefix = classes.get(base, f"{base.removeprefix('trt.')}.")
            yield prefix + node.attr + ("=" if isinstance(node.ctx, ast.Store) else "")


@dataclass
class NamesOnly(Proof):
    old_pins: str
    left: dict  # removed names that the recipe may overlook, by the reason
    changed: dict  # names that both releases have and the recipe may touch, by the reason

    extent = "names"

    def check(self, environment, folder):
        old = _names_in(Environment(self.old_pins), folder / "old")
        new = _names_in(environment, folder / "new")
        removed = set()
        for name in old.keys() - new.keys():
            # A script meets a removed class before any of its members.
            owner = name.rpartition(".")[0]
            if not old[name].is_inherited and (not owner or owner in new):
                removed.add(name)
        require(removed, "the two releases have the same names")

        kept = {name for name in new if not new[name].is_inherited}
        touched, mended = self._apply({name: (old | new)[name] for name in removed | kept}, folder)
        left = {name for names in self.left.values() for name in names.split()}
        changed = {name for names in self.changed.values() for name in names.split()}
        faults = {
            "removed, and neither rewritten nor reported": removed - touched - left,
            "rewritten or reported, though the new release has it": (kept & touched) - changed,
            "written, though the new release lacks it": self._lacking(mended, new),
            "excused, though not removed": left - removed,
        }
        lines = [f"{fault}: {' '.join(sorted(names))}" for fault, names in faults.items() if names]
        require(not lines, "\n".join(lines))

    def _apply(self, names, folder):
        """The names that get an edit or a message; and for each edited one, its two scripts."""
        uses = folder / "uses"
        uses.mkdir()
        scripts = {}
        for number, name in enumerate(sorted(names)):
            path = uses / f"use_{number}.py"
            scripts[path.name] = (name, _script_that_uses(name, names[name].kind))
            path.write_text(scripts[path.name][1])
        done = run_patcher("apply", self.recipe, ".", "--format=json", folder=uses)
        require(done.returncode in (0, 1), "apply failed", done.stderr)

        touched, mended = set(), {}
        for file in json.loads(done.stdout)["files"]:
            name, before = scripts[file["path"].removeprefix("./")]
            if file["edits"] or file["messages"]:
                touched.add(name)
            if file["edits"]:
                mended[name] = (before, (uses / file["path"]).read_text())
        require(mended, "the recipe rewrites nothing")
        return touched, mended

    def _lacking(self, mended, new):
        written = set()
        for name, (before, after) in mended.items():
            owner = name.rpartition(".")[0]
            written |= set(_names_used(after, owner)) - set(_names_used(before, owner))
        return written - new.keys()

"""A script inside a notebook or a workflow is mended as it is alone, and its host stays valid."""

import json

import nbformat
import yaml
from helpers import mend, shapes
from hypothesis import strategies as st
from notebooks import code_cell, notebook
from properties import mostly_mended

FLAGS = st.lists(
    st.sampled_from(
        [
            "--explicitBatch",
            "--workspace 1",
            "--minTiming=$N",
            '--onnx="a b"',
            "--buildOnly",
            "é\\\\",
        ]
    ),
    min_size=1,
    max_size=4,
    unique=True,
)


@st.composite
def commands(draw):
    gap = draw(st.sampled_from([" ", " \\\n  ", " \\\n\t"]))
    return gap.join(["trtexec", *draw(FLAGS)])


SCRIPTS = shapes(
    "<<command>>",
    "<<command>>\n",
    "# 编译 😀\nN=2\n<<command>>\necho 'done: \"x\"'\n",
    "if true; then\n  <<command>>\nfi\n\n<<command>>",
    "F='--fp16 --explicitBatch'\n<<command>> $F\n",
    command=commands(),
)
OUTPUT = {"output_type": "stream", "name": "stdout", "text": ["trtexec --explicitBatch\n"]}


def mended_alone(script):
    return mend({"a.sh": script}, "trt10").files["a.sh"]


def without_sources(text):
    data = json.loads(text)
    sources = ["".join(cell.pop("source")) for cell in data["cells"]]
    return data, sources


@mostly_mended(SCRIPTS, st.sampled_from([None, 1, 2]), st.booleans(), st.booleans())
def test_only_a_notebooks_sources_differ(script, indent, is_one_string, is_escaped):
    cell = code_cell(f"%%bash\n{script}", [OUTPUT])
    if is_one_string:
        cell["source"] = "".join(cell["source"])
    data = json.loads(notebook("x = 1", cell))
    text = json.dumps(data, indent=indent, ensure_ascii=is_escaped)
    after = mend({"n.ipynb": text}, "trt10").files["n.ipynb"]
    nbformat.validate(nbformat.reads(after, as_version=4))
    rest, sources = without_sources(after)
    assert rest == without_sources(text)[0]
    assert sources == ["x = 1", f"%%bash\n{mended_alone(script)}"]
    return True if after != text else None


@mostly_mended(SCRIPTS, st.sampled_from([None, "'", '"', "|", ">"]), st.sampled_from([30, 200]))
def test_only_a_workflows_script_differs(script, style, width):
    def dumped(run):
        steps = [{"run": run}, {"name": "trtexec --explicitBatch"}]
        return {"jobs": {"a": {"steps": steps}}}

    text = yaml.safe_dump(dumped(script), default_style=style, width=width, allow_unicode=True)
    if yaml.safe_load(text) != dumped(script):  # PyYAML folds a long indented line wrongly
        return None
    result = mend({"a.yml": text}, "trt10")
    if result.files["a.yml"] == text and mended_alone(script) == script:
        return None
    assert yaml.safe_load(result.files["a.yml"]) == dumped(mended_alone(script)), text
    return True

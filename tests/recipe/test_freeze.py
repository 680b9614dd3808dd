"""Reading `pip freeze`, and which migrations its packages call for."""

import pytest
from helpers import load, rule
from packaging.specifiers import SpecifierSet

from patcher.errors import PatcherError
from patcher.recipe.catalogue import built_in_names, find
from patcher.recipe.freeze import read_freeze
from patcher.recipe.migrations import built_in_migrations, shortlist
from patcher.recipe.resolve import resolve


def listed(text, encoding="utf-8"):
    packages = read_freeze(text.encode(encoding), "f.txt")
    return [f"{each.name} {each.version}" for each in packages]


@pytest.mark.parametrize(
    ("text", "package"),
    [
        ("Kit_Tools==1.2", "kit-tools 1.2"),
        ("kit==2.1.0+cu121", "kit 2.1.0"),
        ("kit==8.6.1.post1  # via other", "kit 8.6.1"),
        ("kit==2.6.0a0+ecf3bae40a.nv25.1", "kit 2.6.0"),
        ("kit[all] == 2 ; python_version < '3.12'", "kit 2"),
        ("kit==2.0 \\\n    --hash=sha256:ab \\\n    --hash=sha256:cd", "kit 2.0"),
        ("kit===0.23ubuntu1", "kit None"),
        ("kit==0.23ubuntu1", "kit None"),
        ("kit @ file:///w/kit-2.1.0a0%2Bnv23.6-cp38-cp38-linux_aarch64.whl#sha256=ab", "kit 2.1.0"),
        ("kit @ file:///croot/kit_1708/work", "kit None"),
        ("kit @ git+https://example.org/kit.git@0a1b", "kit None"),
        ("-e git+https://example.org/kit.git@0a1b#egg=kit&subdirectory=py", "kit None"),
        ("# Editable install with no version control (kit==3.1)\n-e /home/me/my kit", "kit 3.1"),
        ("## The following were added:\n\n--extra-index-url https://example.org\nkit==1", "kit 1"),
    ],
)
def test_lines_that_freezes_have(text, package):
    assert listed(text) == [package]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_as_windows_saves_it(encoding):
    assert listed("\ufeffa==1\r\nb==2\r\n", encoding) == ["a 1", "b 2"]


@pytest.mark.parametrize(
    "line",
    [
        "kit",
        "kit>=2",
        "kit==2.*",
        "kit==",
        "kit==soon",
        "kit 1.2",
        "kit=1.2=py_0",
        "-r b.txt",
        "\0",
    ],
)
def test_other_lines_are_refused(line):
    with pytest.raises(PatcherError, match="pip freeze") as raised:
        listed(f"a==1\n{line}\n")
    assert (raised.value.path, raised.value.line) == ("f.txt", 2)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("numpy==1.23.5", ""),
        ("numpy==1.26.4", "numpy-aliases"),
        ("NumPy==2.0.0rc1", "numpy-2 numpy-aliases"),
        ("numpy @ file:///work", "numpy-2 numpy-aliases"),
        ("numpydoc==2.0\ntensorflow-datasets==4.9\ntensorrt-llm==0.9", ""),
        ("torch==2.5.1+cu121", "torch-onnx-keywords"),
        ("torch==2.6.0", "torch-load torch-onnx-keywords"),
        ("tensorrt==8.6.1.post1", ""),
        ("tensorrt_cu12_bindings==10.3.0", "trt10"),
        ("onnxruntime-gpu==1.16.3", "ort-providers ort-quantize"),
        ("onnxruntime==1.17.0", "ort-quantize"),
        ("tflite-runtime==2.14.0", ""),
        ("ai-edge-litert==1.2", "litert"),
        ("cmake==4.1\ncuda==13.0", "cmake-4 cuda-13"),
        ("llama.cpp==4000", "llama-cmake llama-programs"),
    ],
)
def test_what_packages_call_for(text, names):
    chosen = shortlist(read_freeze(text.encode(), "f.txt"))
    assert [each.recipe.name for each in chosen.to_run] == names.split()


def test_migrations_are_for_releases_and_not_for_boards():
    migrations = {each.recipe.name: each.migration for each in built_in_migrations()}
    for name in built_in_names():
        if find(name).file.release:
            assert name in migrations
        if resolve(find(name), None).chips.pattern:
            assert name not in migrations
    for migration in migrations.values():
        assert [SpecifierSet(each) for each in migration.packages.values()]


def test_a_migration_cannot_need_a_setting():
    head = (
        'params.size.help = "The size"\nmigration = { needed-by = "Kit 2", packages.kit = ">=2" }'
    )
    with pytest.raises(PatcherError, match="no value for the parameter 'size'"):
        load(rule('command = "kit" & flag = "--size" & set = "{size}"', head), size="1")

"""Our positions of nodes are those that libcst's own provider gives."""

import argparse
from pathlib import Path

import libcst as cst
import pytest
from libcst.metadata import MetadataWrapper, PositionProvider

from patcher.languages.python.positions import Positions

ODD = (
    "@d\rdef f(a, *, b=(1,)):\r\n\tx = f'''{a!r:>{b}}\n''' \\\n 'é'  # c\nmatch a:\n case [*_]: ..."
)


@pytest.mark.parametrize("text", [ODD, Path(argparse.__file__).read_text()], ids=["odd", "long"])
def test_each_node_is_where_libcst_says(text):
    module = cst.parse_module(text)
    theirs = MetadataWrapper(module, unsafe_skip_copy=True).resolve(PositionProvider)
    ours = Positions(module)
    assert list(ours) == list(theirs)
    for node, place in theirs.items():
        assert ours.start(node) == (place.start.line, place.start.column)
        assert ours.end(node) == (place.end.line, place.end.column)

"""A log is known to be packed by its content."""

import bz2
import gzip
import lzma
import tracemalloc
from io import BytesIO

import pytest
from helpers import patcher, write

from patcher.diagnose.log_reading import BLOCK, blocks

LOG = "start\nW neuron : Cannot create device for MVPU_2_5\n"
PACKED = gzip.compress(LOG.encode())


@pytest.mark.parametrize(
    "data",
    [
        PACKED,
        gzip.compress(LOG.encode("utf-16")),
        gzip.compress(LOG[:20].encode()) + gzip.compress(LOG[20:].encode()),
    ],
    ids=["plain", "utf-16", "two members"],
)
def test_gzip_in_a_file_and_on_stdin(data):
    write({"board.log": data})
    for result in (patcher("diagnose", "board.log"), patcher("diagnose", "-", stdin=data)):
        assert ":2: W neuron" in result.stdout
        assert result.exit_code == 0


@pytest.mark.parametrize(
    ("data", "says"),
    [
        (PACKED[:-12], "is cut off"),
        (PACKED[:2], "is cut off"),
        (PACKED[:10] + b"\xff" * 30, "is damaged"),
        (PACKED[:-8] + bytes(8), "is damaged"),
        (lzma.compress(LOG.encode()), "packed with xz"),
        (bz2.compress(LOG.encode()), "packed with bzip2"),
    ],
)
def test_one_that_cannot_be_read(data, says):
    write({"board.gz": data})
    result = patcher("diagnose", "board.gz")
    assert (result.exit_code, result.stdout) == (2, "")
    assert result.stderr.startswith("board.gz: error: ") and says in result.stderr


def test_it_is_never_unpacked_whole():
    stream = BytesIO(gzip.compress(b"x" * BLOCK) * 40)
    tracemalloc.start()
    try:
        size = sum(len(block.text) for block in blocks(stream, "-"))
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert size >= 40 * BLOCK > 4 * peak

"""What is written out for speed gives what the usual way gives."""

import os
import re

from hypothesis import given
from hypothesis import strategies as st

from patcher.text.file_kinds import extension
from patcher.text.splitting import words_made_of


@given(st.text("aZ9_-? \n\x1cé٣\udc80"))
def test_words_are_those_that_a_regex_finds(text):
    assert words_made_of("_")(text) == re.findall(r"\w+", text, re.ASCII)


@given(st.text("aB./"))
def test_an_extension_is_that_of_splitext(path):
    assert extension(path) == os.path.splitext(path)[1].lower()

"""Rounds of edits come to one list of changes to the text that was read."""

from hypothesis import given
from hypothesis import strategies as st

from patcher.text.changes import Change, apply_changes
from patcher.text.edited_file import EditedFile
from patcher.text.source import Source

TEXT = st.text("ab\n", max_size=12)


@given(TEXT, st.data())
def test_the_changes_give_the_text_that_the_rounds_give(text, draws):
    file = EditedFile(Source("a", text))
    expected = text
    for _ in range(3):
        offsets = st.lists(st.integers(0, len(expected)), min_size=2, max_size=2)
        start, end = sorted(draws.draw(offsets))
        new = draws.draw(TEXT)
        file.edit([Change(start, end, new, ("r",))])
        expected = expected[:start] + new + expected[end:]
        assert file.current.text == expected == apply_changes(text, file.changes)


def test_lines_keep_the_numbers_that_the_user_sees():
    file = EditedFile(Source("a", "one\ntwo\n"))
    file.edit([Change(0, 0, "new\nnewer\n", ("r",))])
    assert file.current.line(file.current.text.index("two")) == 2


def test_an_edit_that_is_taken_back_leaves_no_change():
    file = EditedFile(Source("a", "one"))
    file.edit([Change(0, 3, "two", ("r",))])
    file.edit([Change(0, 3, "one", ("s",))])
    assert file.changes == []

"""A value is a graph of choices, and its spellings are the paths through it."""

from patcher import limits
from patcher.text.source import Source, Span
from patcher.tree.cursor import Cursor
from patcher.tree.spellings import spell
from patcher.tree.values import Literal, concat, either, text_of


def choices(count):
    """Like {a0,b0}{a1,b1}... in a shell."""
    source = Source("a", " " * 2 * count)
    parts = []
    for number in range(count):
        first = Literal(f"a{number}", Span(source, 2 * number, 2 * number + 1))
        second = Literal(f"b{number}", Span(source, 2 * number + 1, 2 * number + 2))
        parts.append(either([first, second]))
    return concat(parts)


def test_a_few_are_all_listed():
    spelled = spell(Cursor(choices(2)))
    assert spelled.complete
    assert [text_of(each) for each in spelled.distinct()] == ["a0a1", "a0b1", "b0a1", "b0b1"]


def test_of_too_many_there_is_a_sample_that_has_every_piece():
    spelled = spell(Cursor(choices(40)))
    assert not spelled.complete
    assert len(spelled.found) < limits.SPELLINGS
    assert len(set().union(*spelled.distinct())) == 80

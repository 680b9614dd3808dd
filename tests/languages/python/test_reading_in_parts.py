"""A file that is read one top-level statement at a time has the same nodes in the same places."""

from functools import partial

from hypothesis import given
from hypothesis import strategies as st

from patcher.languages.python.patterns.nodes import descendants
from patcher.languages.python.reading import read_in_parts, read_whole
from patcher.languages.python.syntax import Parsed
from patcher.languages.python_ast import parsing
from patcher.text.source import Source

STATEMENT = st.sampled_from(
    [
        "a = 1",
        "a = 1; b = (2,\n  3)  # beside",
        "é = '''one\n# two\n''' 'é'",
        "(a\n)",
        "a = 1 \\\n\nb = 2",
        "a = 1; \\\nb = 2",
        "",
        "# alone",
        "@d\n# between\n@e\ndef f(x):\n\treturn f'{x!r:>{x}}'\n\t# after",
        "class K:\n  a = 1\n\n  def f(self): pass\n    # after",
        "if a: b\nelse:\n        c",
        "match a:\n   case 1: b",
    ]
)
PROGRAM = st.lists(STATEMENT, max_size=6)


def layout(parsed):
    nodes = list(descendants(parsed.module))
    assert len(set(nodes)) == len(nodes), "a node stands in two places"
    spans = [(type(node), parsed.span(node)) for node in nodes]
    return spans, parsed.comments, parsed.module.default_indent


@given(PROGRAM, PROGRAM, st.sampled_from(["\n", "\r\n"]), st.sampled_from(["", "\n"]))
def test_parts_are_where_the_whole_has_them(earlier, later, newline, ending):
    for statements in (earlier, later, later + earlier):
        source = Source("a.py", ("\n".join(statements) + ending).replace("\n", newline))
        if not parsing.is_valid(source.text):
            continue
        module = parsing.parse(source)
        in_parts = Parsed(source, module, (), partial(read_in_parts, statements=module.body))
        assert layout(in_parts) == layout(Parsed(source, module, (), read_whole))


def test_a_statement_that_has_not_changed_is_not_parsed_again():
    bodies = []
    for text in ("a = 1\ndef f(): pass\n", "a = (\n2)\ndef f(): pass\n"):
        statements = parsing.parse(Source("a.py", text)).body
        bodies.append(read_in_parts(text, statements).module.body)
    assert bodies[0][0] is not bodies[1][0]
    assert bodies[0][1] is bodies[1][1]

"""However a call is laid out, `add` changes nothing but its keywords."""

import ast

from hypothesis import given
from hypothesis import strategies as st

from tests.helpers import mend, rule

ADD = rule('call = "kit.f" & keyword = "k" & position = "keyword-only" & add = 1')
GAPS = st.sampled_from(
    ["", " ", "\n", "\n    ", "\n\t", "  # a, b)\n    ", " \\\n  ", "\n\n  # c\n"]
)
POSITIONAL = ["a", "(a)", "(\n  a\n)", "'é#'", "'''a\n  b'''", "*more", "lambda: a", "(a := 1)"]
KEYWORDS = ["{}=a", "{} = (a,\n  b)", "{}={{\n  1: 2,\n}}", "**{{'{}': 1}}"]


@st.composite
def calls(draw):
    arguments = draw(st.lists(st.sampled_from(POSITIONAL), max_size=3))
    for name in "ij"[: draw(st.integers(0, 2))]:
        arguments.append(draw(st.sampled_from(KEYWORDS)).format(name))
    inside = ",".join(draw(GAPS) + argument + draw(GAPS) for argument in arguments)
    if arguments and draw(st.booleans()):
        inside += ","
    code = f"import kit\nkit.f({inside}{draw(GAPS)})\n"
    return code.replace("\n", draw(st.sampled_from(["\n", "\r\n"])))


@given(calls())
def test_the_call_gains_the_keyword_and_keeps_its_comments(before):
    expected = ast.parse(before)
    expected.body[1].value.keywords.append(ast.keyword("k", ast.Constant(1)))
    after = mend({"a.py": before}, ADD).files["a.py"]
    assert ast.dump(ast.parse(after)) == ast.dump(expected)
    assert after.count("#") == before.count("#")
    assert "\r" not in before or after.count("\r\n") == after.count("\n")

"""Generated scripts, run in real Bash before and after."""

import shlex
from pathlib import Path
from unittest.mock import patch

from helpers import mend, shapes
from hypothesis import example, given
from hypothesis import strategies as st
from standins import assert_mended, calls_of, install

RECIPES = ["g520", "genio-no-mvpu"]
NAME = st.sampled_from("ABC")
ITEM = st.sampled_from(["mvpu2.5", "mvpu2.5", "mdla5.3", "tflite_cpu", "mdla5.3,mvpu2.5"])
PIECE = shapes(
    *["<<item>>", "$<<name>>", "${<<name>>}"] * 3,
    "$1",
    "${2:-<<item>>}",
    "${U:-<<item>>}",
    "${<<name>>:+<<item>>}",
    "${<<name>>:-<<item>>}",
    "${L[1]}",
    "${<<name>>%x}",
    "$(echo $<<name>>)",
    "$(pick <<item>>)",
    item=ITEM,
    name=NAME,
)
VALUE = shapes("<<p>>", '"<<p>>"', "<<p>>,<<p>>", "'<<item>>'", p=PIECE, item=ITEM)
TOOL = st.sampled_from(
    ["ncc-tflite", "ncc-tflite", "$CC", "env X=1 ncc-tflite", "time ncc-tflite", "run ncc-tflite"]
)
ARGUMENTS = shapes(
    "--arch=<<v>>", "--arch <<v>>", "-o <<v>> --arch=<<v>>", "$F", '"${G[@]}"', '"$@"', v=VALUE
)
TEST = st.sampled_from(['[ -n "$X" ]', "[[ $Y ]]", "! test $X"])


def statements(*calls):
    simple = shapes(
        *["<<name>>=<<v>>", "<<tool>> <<arguments>> m"] * 4,
        "<<name>>+=,<<v>>",
        "export <<name>>=<<v>>",
        "declare <<name>>=<<v>>",
        "unset <<name>>",
        "<<name>>=<<v>> <<tool>> <<arguments>>",
        'F="-O --arch <<p>>"',
        'F="$F --arch=<<p>>"',
        "G=(--arch <<v>>)",
        "G+=(--arch=<<v>>)",
        "L=(<<v>> <<v>>)",
        "L[1]=<<v>>",
        "shift",
        "set -- <<v>> <<v>>",
        "other <<v>>",
        "echo --arch=<<v>>",
        "out=$(ncc-tflite <<arguments>>)",
        'eval "ncc-tflite --arch=<<p>>"',
        "bash -c <<quoted>>",
        "read -r <<name>> < <(echo <<v>>)",
        "<<test>> && <<name>>=<<v>>",
        "<<test>> || <<name>>=<<v>>",
        *calls * 3,
        name=NAME,
        v=VALUE,
        p=PIECE,
        tool=TOOL,
        arguments=ARGUMENTS,
        test=TEST,
        quoted=shapes("ncc-tflite --arch=<<v>>", v=VALUE).map(shlex.quote),
    )

    def compound(inner):
        return shapes(
            "if <<test>>; then\n<<body>>\nfi",
            "if <<test>>; then\n<<body>>\nelse\n<<body>>\nfi",
            "case $X in\n1) <<body>> ;;\n*) <<body>> ;;\nesac",
            "for <<name>> in <<v>> <<v>>; do\n<<body>>\ndone",
            "for i in 1 2 3; do\n<<body>>\n<<test>> && <<jump>>\n<<body>>\ndone",
            "( <<body>> )",
            "{ <<body>>\n} | cat",
            body=st.lists(inner, min_size=1, max_size=3).map("\n".join),
            test=TEST,
            name=NAME,
            v=VALUE,
            jump=st.sampled_from(["break", "continue"]),
        )

    statement = st.recursive(simple, compound, max_leaves=6)
    return st.lists(statement, min_size=1, max_size=6).map("\n".join)


LOCAL = ("local <<name>>=<<v>>", "<<test>> && return")
SCRIPT = shapes(
    """CC=ncc-tflite A=<<item>> B=<<item>> C=<<item>> F= G=() L=(a b)
unset U; set -- a
run() { "$@"; }
pick() { echo "$1"; }; export -f pick
g() {\n<<g>>\n}
f() {\n<<f>>\n}
<<main>>
<<tool>> <<arguments>>
""",
    item=ITEM,
    g=statements(*LOCAL),
    f=statements(*LOCAL, "g <<v>>", 'g "$@"'),
    main=statements("f <<v>> <<v>>", "g --arch <<v>>", "<<name>>=<<v>> f"),
    tool=TOOL,
    arguments=ARGUMENTS,
)


@given(SCRIPT)
@example("A=$(echo mvpu2.5)\nncc-tflite --arch=$A\n")
def test_bash_passes_the_fixed_arguments(script):
    install("ncc-tflite", "other")
    result = mend({"a.sh": script})
    Path("before.sh").write_text(script)
    Path("after.sh").write_text(result.files["a.sh"])
    for x, y in (("", ""), ("1", ""), ("", "1"), ("1", "1")):
        before, after = (
            calls_of(["bash", name], X=x, Y=y)[0] for name in ("before.sh", "after.sh")
        )
        assert_mended(before, after, result.findings)


@given(statements("source b.sh", "f() { ncc-tflite --arch=$A; }", "f"), st.sampled_from(RECIPES))
def test_passing_over_statements_changes_nothing(script, recipe):
    files = {"a.sh": script, "b.sh": "B=mvpu2.5"}
    with patch("patcher.languages.shell.front.statements_that_matter", return_value=None):
        whole = mend(files, recipe)
    assert mend(files, recipe) == whole

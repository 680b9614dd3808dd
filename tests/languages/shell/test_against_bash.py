"""Generated scripts, run in real Bash before and after."""

import shlex
from pathlib import Path
from unittest.mock import patch

from g520_oracle import judge, with_line_numbers
from helpers import mend, shapes, write
from hypothesis import strategies as st
from properties import has_edits, mostly_mended
from standins import calls_of, install

from patcher.languages.shell.relevance import Relevance

RECIPES = ["g520", "genio-no-mvpu"]
NAME = st.sampled_from("ABC")
ITEM = st.sampled_from(["mvpu2.5", "mdla5.5", "mdla5.3", "tflite_cpu", "mdla5.5,mvpu2.5"])
CORES = st.sampled_from(["", "", " --num-mdla=4", " --num-mdla $N"])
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
    "$R",
    "${T[k]:-<<item>>}",
    "$(printf %s,%s <<item>> $<<name>>)",
    "$({ echo <<item>> >&3; } 3>&1)",
    "$(pick <<item>> 2>&1 >&2)",
    item=ITEM,
    name=NAME,
)
VALUE = shapes("<<p>>", '"<<p>>"', "<<p>>,<<p>>", "'<<item>>'", p=PIECE, item=ITEM)
BY_WRAPPER = "run ncc-tflite @3"  # the line of `run` in SCRIPT
WRAPPER = st.sampled_from(
    [
        "env X=1",
        "time",
        "env -vuZ -u Y --",
        "env --chd .",
        "timeout -vk5 -s KILL 60",
        "nice -n1 stdbuf -oL -e 0",
        "xargs -0a ../one -L 1",
        "flock -sw 60 ../one",
        "bash -oc pipefail +x '\"$@\"' _",
    ]
)
PROGRAM = shapes(
    "ncc-tflite", "ncc-tflite", "$CC", BY_WRAPPER, *["<<wrapper>> ncc-tflite"] * 2, wrapper=WRAPPER
)
TOOL = shapes("<<program>> @LINE<<cores>>", program=PROGRAM, cores=CORES)
ARGUMENTS = shapes(
    *["--arch=<<v>>", "--arch <<v>>", "-o <<v>> --arch=<<v>>", "$F", '"${G[@]}"', '"$@"'] * 2,
    "--arch={<<item>>,$<<name>>}",
    "--arch=mvpu{2.5,3.0}",
    v=VALUE,
    item=ITEM,
    name=NAME,
)
TEST = st.sampled_from(['[ -n "$X" ]', "[[ $Y ]]", "! test $X"])

# The less usual ways to set a variable. The file `settings` gives a faulty value to A.
UNUSUAL = shapes(
    "declare -n R=<<name>>",
    "<<test>> && declare -n R=<<name>>",
    "R=<<v>>",
    'eval "$(cat ../settings)"',
    "export $(cat ../settings)",
    'while IFS== read -r k v; do export "$k=$v"; done < ../settings',
    'n=<<name>>; <<test>> && n=<<name>>; printf -v "$n" %s <<v>>',
    "printf -v F -- '-O --arch=%s' <<v>>",
    "shopt -s lastpipe",
    ": | <<name>>=<<v>>",
    "declare -g <<name>>=<<v>>",
    "<<test>> && h() { <<name>>=<<v>>; }",
    "h",
    "unset -f h",
    "T[k]=<<v>>",
    "unset 'T[k]'",
    "L=<<v>>",
    "G=-O",
    "trap '<<name>>=<<item>>' USR1",
    "kill -USR1 $$",
    name=NAME,
    v=VALUE,
    item=ITEM,
    test=TEST,
)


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
        "N=2",
        "other @LINE <<v>>",
        "echo --arch=<<v>>",
        "out=$(ncc-tflite @LINE <<arguments>>)",
        'eval "ncc-tflite @LINE --arch=<<p>>"',
        "bash -c <<quoted>>",
        "read -r <<name>> < <(echo <<v>>)",
        "<<test>> && <<name>>=<<v>>",
        "<<test>> || <<name>>=<<v>>",
        *["<<unusual>>"] * 8,
        *calls * 3,
        unusual=UNUSUAL,
        name=NAME,
        v=VALUE,
        p=PIECE,
        tool=TOOL,
        arguments=ARGUMENTS,
        test=TEST,
        quoted=shapes("ncc-tflite @LINE --arch=<<v>>", v=VALUE).map(shlex.quote),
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
    """CC=ncc-tflite A=<<item>> B=<<item>> C=<<item>> N=4 F= G=() L=(a b)
unset U; set -- a; R=a; declare -A T=([k]=a); trap : USR1; h() { :; }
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
).map(with_line_numbers)


def calls_on_every_path(script):
    Path("a.sh").write_text(script)
    write({"../settings": "A=mvpu2.5\n", "../one": "m"})
    calls = []
    for x, y in (("", ""), ("1", ""), ("", "1"), ("1", "1")):
        calls += calls_of(["bash", "a.sh"], X=x, Y=y)[0]
    return calls


@mostly_mended(SCRIPT, always=["A=$(echo mvpu2.5)\nncc-tflite @2 --arch=$A\n"])
def test_bash_passes_the_fixed_arguments(script):
    install("ncc-tflite", "other")
    result = mend({"a.sh": script}, "g520")
    return judge(script, result.files["a.sh"], result.findings, calls_on_every_path)


# Most of these have nothing to do with the tool, and some seem not to.
BYSTANDERS = (
    "source b.sh",
    "source missing.sh",
    "f() { ncc-tflite --arch=$A; }",
    "f",
    "IFS=,",
    "cd /tmp && ls # A=$B\nls",
    "ls; D=1",
    "tflite_cpu=1",
    "trap 'ncc-tflite --arch=$B' EXIT",
)
SETTINGS = ("BACKEND=<<v>>", "ncc-tflite --arch=$BACKEND --disallow-bridge", "NUM_MDLA=$N")
HERE_DOCUMENT = st.sampled_from(["", "cat <<E; ls\n$A\nE\nls\n", "ls\ncat <<E\nls\nE\n"])


@mostly_mended(
    statements(*BYSTANDERS),
    HERE_DOCUMENT,
    statements(*BYSTANDERS),
    st.sampled_from(RECIPES),
)
def test_passing_over_statements_changes_nothing(start, middle, end, recipe):
    files = {"a.sh": f"{start}\n{middle}{end}", "b.sh": "B=mvpu2.5\nunused() { C=mdla5.5; }"}
    front = "patcher.languages.shell.front"
    with (
        patch(f"{front}.statements_that_matter", return_value=Relevance(None, None)),
        patch(f"{front}.functions_that_matter", return_value=None),
    ):
        whole = mend(files, recipe)
    assert mend(files, recipe) == whole
    return has_edits(files, whole)


@mostly_mended(statements(*SETTINGS), TOOL, ARGUMENTS)
def test_sharing_an_analysis_changes_nothing(script, tool, arguments):
    files = {"a.sh": f"A=mdla5.5 B=mvpu2.5 N=4\n{script}\n{tool} {arguments}\n"}
    with patch("patcher.engine.pending_edits.PendingEdits.surely_affect", return_value=True):
        one_by_one = mend(files, "g520")
    assert mend(files, "g520") == one_by_one
    return has_edits(files, one_by_one)

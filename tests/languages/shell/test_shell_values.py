"""Which assignments reach a call."""

import pytest
from helpers import before_and_after, check, mend

MENDED = [
    # Keys and indexes that vary.
    "A=(a FIX mvpu2.5); k=0; f && k=1; ncc-tflite --arch ${A[$k]}",
    "A=(a FIX); k=0; v=a; while f; do v=${A[$k]}; k=1; done; ncc-tflite --arch $v",
    "declare -A A=([x]=a [y]=FIX [z]=mvpu2.5); k=x; f && k=y; ncc-tflite --arch ${A[$k]}",
    "A=(a FIX); i=0; ((++i)); ncc-tflite --arch ${A[$i]}",
    "A=(a FIX); i=0; let ++i; ncc-tflite --arch ${A[$i]}",
    "A=(a FIX); unset 'A[0]'; A=(${A[@]}); ncc-tflite --arch=${A[0]}",
    "A=(a); A[5]=FIX; A[2]=b; ncc-tflite --arch=${A[5]}",
    # On the command itself.
    "ncc-tflite --arch=mdla5.3,FIX m",
    "ncc-tflite --arch FIX,mdla5.3 m",
    "ncc-tflite -arch 'mdla5.3,FIX' m",
    'ncc-tflite "--arch=mdla5.3,FIX" m',
    "ncc-tflite --arch=$'mdla5.3,FIX' m",
    "ncc-tflite --arch=mdla5.3,\\\nFIX m",
    "ncc-tflite m >log 2>&1 --arch=FIX",
    "ncc-tflite --arch=tflite_cpu«,mvpu2.5|» m",
    "ncc-tflite --arch=«mvpu2.5,|»tflite_cpu m",
    "ncc-tflite --arch=FIX«,mvpu2.5|» m",
    # Assignments.
    "A=FIX; ncc-tflite --arch=$A",
    "export A=FIX; ncc-tflite --arch=${A}",
    'readonly A="FIX"; ncc-tflite --arch "$A"',
    "declare -r A=FIX B=mvpu2.5; ncc-tflite --arch=$A",
    "A=FIX; B=mdla5.3,$A; C=$B; ncc-tflite --arch=$C",
    "A=mvpu2.5; A=FIX; ncc-tflite --arch=$A; A=mvpu2.5",
    "A=mdla5.3; A+=,FIX; ncc-tflite --arch=$A",
    'A=mdla5.3; A="$A,FIX"; ncc-tflite --arch=$A',
    "A=FIX; (A=mvpu2.5); ncc-tflite --arch=$A",
    "A=FIX; A=mvpu2.5 | cat; ncc-tflite --arch=$A",
    "A=FIX; A=mvpu2.5 & ncc-tflite --arch=$A",
    "A=FIX; A=mvpu2.5 ncc-tflite --arch=$A",
    "A=FIX; { B=$A; }; ncc-tflite --arch=$B",
    "A=FIX; N=A; ncc-tflite --arch=${!N}",
    "A=FIX; declare -n R=A; ncc-tflite --arch=$R",
    "printf -v A %s FIX; ncc-tflite --arch=$A",
    "A=$(echo FIX); ncc-tflite --arch=$A",
    "A=$(echo -n FIX); B=$(echo $A); ncc-tflite --arch=$B",
    # Branches and loops.
    "if [ -f x ]; then A=FIX; else A=mdla5.3,FIX; fi; ncc-tflite --arch=$A",
    "A=FIX; [ -f x ] && A=edma3.6; ncc-tflite --arch=$A",
    "A=mvpu2.5; if x; then A=a; else A=b; fi; ncc-tflite --arch=$A",
    "case $1 in fp) A=FIX ;; int) A=mdla5.3,FIX ;; *) exit 1 ;; esac; ncc-tflite --arch=$A",
    "A=a; if x; then A=mvpu2.5; exit 1; fi; ncc-tflite --arch=$A,FIX",
    "for a in mdla5.3 FIX; do ncc-tflite --arch=$a; done",
    'L="mdla5.3 FIX"; for a in $L; do ncc-tflite --arch=$a; done',
    "A=a; for i in 1 2; do ncc-tflite --arch=$A; A=FIX; done",
    "A=a; B=b; while x; do ncc-tflite --arch=$A; A=$B; B=FIX; done",
    "A=a; while x; do y && A=b; ncc-tflite --arch=$A; A=FIX; done",
    "A=a B=a C=a D=a E=a F=a G=a; while x; do ncc-tflite --arch=$A\n"
    "A=$B; B=$C; C=$D; D=$E; E=$F; F=$G; G=FIX; done",
    "A=mvpu2.5 && " + "x && " * 40 + "A=FIX && ncc-tflite --arch=$A",
    "A=a; until x; do A=FIX; break; A=mvpu2.5; done; ncc-tflite --arch=$A",
    "for ((i = 0; i < 2; i++)); do ncc-tflite --arch=FIX m$i; done",
    "select a in FIX b; do ncc-tflite --arch=$a; done",
    # Functions.
    "f() { ncc-tflite --arch=$1; }; f FIX",
    "function f { ncc-tflite --arch=$2 $1; }; f mvpu2.5 FIX",
    'f() { local m=$1; shift; ncc-tflite "$@" $m; }; f mvpu2.5 --arch FIX',
    "f() { shift 2; ncc-tflite --arch=$1; }; f mvpu2.5 mvpu2.5 FIX",
    'g() { ncc-tflite --arch=$1; }; f() { g "$2"; }; f mvpu2.5 FIX',
    "f() { local A=mvpu2.5; }; A=FIX; f; ncc-tflite --arch=$A",
    "f() { A=FIX; }; A=mvpu2.5; f; ncc-tflite --arch=$A",
    "g() { ncc-tflite --arch=$A; }; f() { local A=FIX; g; }; A=mvpu2.5; f",
    "f() { ncc-tflite --arch=$A; }; A=FIX f",
    "f() { export A=FIX; }; A=a; A=b f; ncc-tflite --arch=$A",
    "f() { if x; then local A=mvpu2.5; else A=FIX; fi; }; A=a; f; ncc-tflite --arch=$A",
    "f() { x && local A=FIX; ncc-tflite --arch=$A; }; A=a,FIX; f",
    "f() { unset A; ncc-tflite --arch=$A; }; A=FIX; A=a f",
    "f() { ncc-tflite --arch=${1:-FIX}; }; f",
    "f() { ncc-tflite --arch=${1:-mvpu2.5}; }; f FIX",
    "f() { ncc-tflite --arch=FIX; }",
    'g() { ncc-tflite --arch=$*,a; }; f() { g "$@"; }; f FIX',
    'f() { ncc-tflite --arch="$@"; }; f FIX',
    'targets() { echo "mdla5.3,FIX"; }; ncc-tflite --arch="$(targets)"',
    'f() { ncc-tflite "${@:2}"; }; f mvpu2.5 --arch=FIX',
    'run() { echo "+ $*"; "$@"; }; run ncc-tflite --arch=FIX',
    "set -- a; x && set -- a b; ncc-tflite --arch=${2:-FIX}",
    "set -- FIX m; ncc-tflite --arch=$1 $2",
    "f() { ncc-tflite --arch=FIX; f; }; f",
    # Arrays, and strings of flags.
    'F=(--arch FIX -O); ncc-tflite "${F[@]}"',
    'F=(); F+=("--arch=FIX"); ncc-tflite "${F[@]}"',
    'C=(ncc-tflite\n  --arch=FIX # not mvpu2.5\n  m); "${C[@]}"',
    "T=(mvpu2.5 FIX); ncc-tflite --arch=${T[1]}",
    'T=(mdla5.3 FIX); IFS=,; ncc-tflite --arch="${T[*]}"',
    'T=(mdla5.3 FIX); A=$(IFS=,; echo "${T[*]}"); ncc-tflite --arch=$A',
    'T=(tflite_cpu« "mvpu2.5"|»); A=$(IFS=,; echo "${T[*]}"); ncc-tflite --arch=$A',
    'T=(a FIX); for t in "${T[@]}"; do ncc-tflite --arch=$t; done',
    "declare -A T=([fp]=FIX [int]=mvpu2.5); ncc-tflite --arch=${T[fp]}",
    'declare -A T; T[fp]=FIX; ncc-tflite --arch="${T[$1]}"',
    'F="--arch mdla5.3,FIX -O"; ncc-tflite $F m',
    'F="-O"; F="$F --arch=FIX"; ncc-tflite $F m',
    'C="ncc-tflite --arch=FIX"; $C m',
    "FLAG=--arch; ncc-tflite $FLAG FIX",
    # Defaults and alternates.
    "A=; ncc-tflite --arch=${A:-FIX}",
    "A=a; ncc-tflite --arch=${A:-mvpu2.5}",
    "ncc-tflite --arch=mdla5.3${WITH:+,FIX}",
    "ncc-tflite ${WITH:+--arch FIX} m",
    "unset A; : ${A:=FIX}; ncc-tflite --arch=$A",
    "A=FIX; ncc-tflite --arch=${A:?needed}",
    "A=a; builtin export A=FIX; ncc-tflite --arch=$A",
    "f() { echo -n a,; printf %s b,; echo FIX; }; ncc-tflite --arch=$(f)",
    # Code that runs later, or was not found.
    "A=a; trap 'ncc-tflite --arch=$A' EXIT; A=FIX",
    ". /sdk/env.sh; A=FIX; ncc-tflite --arch=$A",
    "A=FIX; . venv/bin/activate; ncc-tflite --arch=$A",
    "A=FIX\n. /sdk/env.sh # patcher: ignore\nncc-tflite --arch=$A",
    "M=m\n. /sdk/env.sh\nncc-tflite --arch=FIX $M",
]

UNTOUCHED = [
    "# ncc-tflite --arch=mvpu2.5",
    "echo ncc-tflite --arch=mvpu2.5",
    'printf "%s\\n" "usage: ncc-tflite --arch=mvpu2.5" >&2',
    "cat <<EOF\nncc-tflite --arch=mvpu2.5\nEOF",
    ": <<'EOF'\nncc-tflite --arch=mvpu2.5\nEOF",
    "ncc-tflite --arch=mdla5.3 -o mvpu2.5 model_mvpu2.5.tflite",
    "ncc-tflite --arch=mvpu2.55,xmvpu2.5,mvpu205",
    "ncc-tflite --arch=?",
    "ncc-tflite --archive=mvpu2.5",
    "A=mvpu2.5; ncc-tflite --arch=mdla5.3",
    "A=mvpu2.5; ncc-tflite --arch='$A'",
    "A=mvpu2.5; mkdir $A",
    "command -v ncc-tflite",
]


@pytest.mark.parametrize("script", MENDED + UNTOUCHED)
def test_the_value_is_mended_where_it_is_written(script):
    check(script + "\n")


@pytest.mark.parametrize(
    ("script", "origin"),
    [
        ("ncc-tflite --arch=$1", "$1"),
        ("ncc-tflite --arch=$ARCH", "$ARCH"),
        ("ncc-tflite --arch=${1:-FIX}", "$1"),
        ("A=${A:-${B:-FIX}}; ncc-tflite --arch=a,$A", "$A"),
        ("ncc-tflite --arch=$(cat targets.txt)", "cat"),
        ("A=$(<targets.txt); ncc-tflite --arch=$A", "a file's contents"),
        ('A=FIX; source "$CONFIG"; ncc-tflite --arch=$A', "not found"),
        ("A=a; . local.conf; ncc-tflite --arch=$A", "not found"),
        ("read -r A; ncc-tflite --arch=$A", "read"),
        ('ncc-tflite "$@"', "arguments"),
        ("ncc-tflite $FLAGS m", "$FLAGS"),
        ("f() { ncc-tflite --arch=$1; }", "$1"),
        ("A=FIX; while getopts a: o; do A=$OPTARG; done; ncc-tflite --arch=$A", "getopts"),
    ],
)
def test_a_value_from_outside_is_a_warning(script, origin):
    before, after = before_and_after(script)
    result = mend({"a.sh": before})
    assert result.files == {"a.sh": after}
    assert {finding.level for finding in result.findings} == {"warning"}
    assert origin in result.findings[0].text
    assert not result.right


@pytest.mark.parametrize(
    "script",
    [
        "A=mvpu2.5x; B=mvpu2.5,x; ncc-tflite --arch=${B%,x}",
        "A=mvpu2.5; ncc-tflite --arch=${A/x/y}",
        "bash -c 'ncc-tflite --arch=tflite_cpu,${B:-mvpu2.5}'",
        'mapfile -t F <<< --arch=mvpu2.5; ncc-tflite "${F[@]}"',
        "ncc-tflite --$1=mvpu2.5",
        'ncc-tflite "$1" mvpu2.5',
        "V=2.5; ncc-tflite --arch=mdla5.3,mvpu$V",
        "ncc-tflite --arch=mdla5.3, mvpu2.5",
        "A=mvpu2.5; ncc-tflite --arch=${A,,}",
        "ncc-tflite --arch=$(echo mvpu2.5 | tr -d x)",
        "read -r A <<< mvpu2.5; ncc-tflite --arch=$A",
        "echo mvpu2.5 | while read a; do ncc-tflite --arch=$a; done",
        "echo mvpu2.5 > t; ncc-tflite --arch=$(cat t)",
        "echo mvpu2.5 | xargs -I{} ncc-tflite --arch={} m",
        "echo --arch=mvpu2.5 | xargs ncc-tflite",
        "for a in {mdla5.3,mvpu2.5}; do ncc-tflite --arch=$a; done",
        'A=$(printf "%s,%-7s" mdla5.3 mvpu2.5); ncc-tflite --arch=$A',
        "f() { while [ $# -gt 0 ]; do A=$1; shift; done; ncc-tflite --arch=$A; }; f mvpu2.5",
        "A=a; printf -v $1 %s mvpu2.5; ncc-tflite --arch=$A",
        "A=a; for n in A B; do eval $n=mvpu2.5; done; ncc-tflite --arch=$A",
        "f() { ncc-tflite --arch=$1 || f $2 mvpu2.5; }; f a b",
        'F="-O --arch=mvpu2.5"; ncc-tflite "$F"',
    ],
)
def test_a_way_that_is_not_followed_is_unresolved(script):
    result = mend({"a.sh": script})
    assert result.files == {"a.sh": script}
    assert (1, "unresolved") in [finding[1:3] for finding in result.findings]


def test_a_duplicate_stays_where_a_list_that_is_not_followed_needs_it():
    script = "A=a,FIX\nncc-tflite --arch=$A,tflite_cpu\nncc-tflite --arch=${A%x}\n"
    before, after = before_and_after(script)
    assert mend({"a.sh": before}).files == {"a.sh": after}


def test_another_reader_is_named():
    script = """
        A=FIX
        echo "building for $A"
        ncc-tflite --arch=$A m
        upload --target "$A"
        [ "$A" = mvpu2.5 ] && x
    """
    check(script, "4 warning: also reads", "5 warning: also reads")


def test_the_tools_output_is_not_the_value():
    check('A=FIX\nout=$(ncc-tflite --arch=$A)\ngrep error <<< "$out"\n')


def test_the_value_of_a_known_flag_is_not_taken_for_hidden_flags():
    check("mo --input_model $1 --output_dir $2\n", recipe="openvino-2023")


def test_the_tool_may_read_it_twice():
    check("A=FIX\nncc-tflite --arch=$A --name $A\n", "2 warning: also reads")


def test_an_unknown_program_with_the_flag_is_a_warning():
    check("./compile.sh --arch=mdla5.3,mvpu2.5\n", "1 warning: compile.sh")
    check("$COMPILER --arch mvpu2.5\n", "1 warning: an unknown program")


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("ncc-tflite m \\ \n  --arch=mvpu2.5\n", "space after the backslash"),
        ("ncc-tflite m\xa0--arch=mvpu2.5\n", "no-break"),
        ("ncc-tflite\xa0--arch=mvpu2.5\n", "no-break"),
        ("ncc-tflite m \\\n  # -O \\\n  --arch=mvpu2.5\n", "comment"),
        ("ncc-tflite m\n  --arch=mvpu2.5\n", "backslash"),
    ],
)
def test_a_command_that_is_cut_short(script, cause):
    result = mend({"a.sh": script})
    assert result.files == {"a.sh": script}
    assert any(f.level == "unresolved" and cause in f.text for f in result.findings)


def test_only_values_that_were_followed_are_called_right():
    assert mend({"a.sh": "A=mdla5.3; ncc-tflite --arch=$A"}).right == {"a.sh"}
    assert not mend({"a.sh": "ls"}).right


@pytest.mark.parametrize(
    "script",
    [
        "# patcher: ignore\nncc-tflite --arch=mvpu2.5\nncc-tflite --arch=FIX\n",
        "ncc-tflite --arch=mvpu2.5 # patcher: ignore\nncc-tflite --arch=FIX\n",
        "ncc-tflite \\\n  --arch=mvpu2.5 \\\n  m  # patcher: ignore\n",
        "A=mvpu2.5  # patcher: ignore\nncc-tflite --arch=$A,edma3.6\n",
        "A=mvpu2.5\n# patcher: ignore\nncc-tflite --arch=$A\n",
        "# patcher: ignore\nfor m in a b; do\n  ncc-tflite --arch=mvpu2.5 $m\ndone\n",
        "# patcher: ignore\n\nncc-tflite --arch=FIX\n",
        "echo '# patcher: ignore'\nncc-tflite --arch=FIX\n",
    ],
)
def test_ignore(script):
    check(script)

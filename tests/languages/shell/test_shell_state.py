"""The less usual ways in which Bash sets a variable, and code that may set any."""

from pathlib import Path

import pytest
from helpers import before_and_after, check, mend, rule
from standins import calls_of, install

USE = "ncc-tflite --arch=$A"
FOLLOWED = [
    # Name references.
    "B=FIX; C=a; if [ -z $1 ]; then declare -n A=B; else declare -n A=C; fi; USE",
    "B=FIX; C=a; n=B; [ $1 ] && n=C; declare -n A=$n; USE",
    "B=FIX; declare -n R=B; declare -n A=R; USE",
    "B=FIX; declare -n A; A=B; USE",
    "f() { local -n out=$1; out=FIX; }; A=mvpu2.5; f A; USE",
    "B=mvpu2.5; declare -n A=B; unset -n A; A=FIX; USE",
    # Names that are worked out.
    'A=FIX; n=B; [ $1 ] && n=A; export "$n=a"; USE',
    'A=a; n=A; [ $1 ] && n=B; printf -v "$n" FIX; USE',
    'S="B=mvpu2.5 A=FIX"; export $S; USE',
    'A=FIX; f() { local "$1=mvpu2.5"; }; f A; USE',
    'A=a; n=A; declare "$n+=,FIX"; USE',
    'A=; n=A; : "${!n:=FIX}"; USE',
    # printf.
    "A=$(printf '%s,%s' mdla5.3 FIX); USE",
    "printf -v A 'FIX,%s' a; USE",
    "A=$(printf 'a,%s\\n' FIX); USE",
    "A=$(printf %s, a FIX)b; USE",
    "printf -v C 'ncc-tflite --arch=FIX -o %s %d%%' out 3; $C",
    "printf -v C '%q ' ncc-tflite --arch FIX 'a b'; eval \"$C\"",
    "printf '%s --arch=%s\\n' ncc-tflite a ncc-tflite FIX | sh",
    "printf -v 'T[1]' %s FIX; ncc-tflite --arch=${T[1]}",
    # Scopes.
    "shopt -s lastpipe\nA=mvpu2.5\n: | A=FIX\nUSE",
    "[ $1 ] || shopt -s lastpipe\nA=a,FIX\n: | A=FIX\nUSE",
    "shopt -s lastpipe; shopt -u lastpipe; A=FIX; : | A=mvpu2.5; USE",
    "g() { declare -g A=FIX; }; f() { local A=a; g; }; A=a; f; USE",
    "g() { declare -g A=mvpu2.5; }; f() { local A=FIX; g; USE; }; f",
    "g() { unset A; }; f() { local A=mvpu2.5; g; USE; }; A=FIX; f",
    "g() { unset A; A=FIX; }; f() { local A=a; g; }; A=a; f; USE",
    "g() { unset A; USE; }; f() { local A=a; g; }; e() { local A=FIX; f; }; A=mvpu2.5; e",
    # Functions that may not be there.
    "f() { A=a; }; A=FIX; unset -f f; f; USE",
    "f() { A=a; }; A=FIX; unset f; f; USE",
    "A=FIX; if [ $1 ]; then f() { A=a; }; fi; f; USE",
    "if [ $1 ]; then env() { :; }; fi; env sh -c 'ncc-tflite --arch=FIX'",
    # Arrays.
    "declare -A T=([k]=mvpu2.5); unset 'T[k]'; ncc-tflite --arch=${T[k]:-FIX}",
    "declare -A T=([k]=a); k=k; unset 'T[$k]'; ncc-tflite --arch=${T[k]:-FIX}",
    "declare -A T=([k]=a); ncc-tflite --arch=${T[x$1]:-FIX}",
    "T=(a b); unset 'T[0]'; ncc-tflite --arch=${T[0]:-FIX}",
    "T=(mvpu2.5 FIX); T=a; ncc-tflite --arch=${T[1]}",
    'T=(-a --arch=FIX); T=-b; ncc-tflite "${T[@]}"',
    "A=(a b); A+=,FIX; USE",
    "T=(a FIX); for T in b; do :; done; ncc-tflite --arch=${T[1]}",
    "declare -A T=([k]=FIX); T=a; ncc-tflite --arch=${T[k]}",
    # Output.
    "A=$( { echo FIX >&3; } 3>&1 ); USE",
    "A=$(exec 3>&1; echo FIX >&3); USE",
    "f() { echo FIX >&2; }; A=$(f 2>&1); USE",
    "f() { echo FIX >&2; echo mvpu2.5; }; A=$(f 2>&1 >/dev/null); USE",
    "A=$(echo FIX >/dev/stdout; echo mvpu2.5 >&2); USE",
    "A=$(sh -c 'echo FIX'); USE",
    # Traps.
    "trap 'A=FIX' USR1; A=a; kill -USR1 $$; USE",
    "f() { A=FIX; }; A=a; trap f ERR; false; USE",
    "trap 'A=mvpu2.5' EXIT; trap 'A=mvpu2.5; exit' INT; A=FIX; USE",
    # Braces.
    "B=FIX; ncc-tflite --arch={a,$B}",
]


@pytest.mark.parametrize("script", FOLLOWED)
def test_the_value_is_mended_and_bash_agrees(script):
    script = script.replace("USE", USE) + "\n"
    check(script)
    install("ncc-tflite")
    passed = []
    for text in before_and_after(script):
        Path("a.sh").write_text(text)
        passed.append(str(calls_of(["bash", "a.sh"])[0]))
    assert "mvpu2.5" in passed[0]
    assert passed[1] == passed[0].replace("mvpu2.5", "tflite_cpu")


@pytest.mark.parametrize(
    "script",
    [
        "ncc-tflite --arch={mdla5.3,mvpu2.5}",
        "ncc-tflite --arch=mvpu{2.5,3.0}",
        "ncc-tflite --arch=mvpu2.{4..6}",
        "ncc-tflite {--arch=mvpu2.5,-O}",
        "ncc-tflite --arch={a..c},mvpu2.5",
        'T=(mvpu2.{0,5}); for A in "${T[@]}"; do USE; done',
        "A=$( { B=$(echo mvpu2.5 >&3); } 3>&1 ); USE",
        "A=$(echo mvpu2.5 >&$fd); USE",
        "A=a; trap f USR1; f() { A=mvpu2.5; }; USE",
        "shopt -s lastpipe; A=a; echo mvpu2.5 | read A; USE",
        "A=$(printf '%-3s' mvpu2.5); USE",
        "A=a; declare -n R=$1; R=mvpu2.5; USE",
        'A=a; export "$1=mvpu2.5"; USE',
    ],
)
def test_what_cannot_be_mended_is_unresolved(script):
    script = script.replace("USE", USE)
    result = mend({"a.sh": script})
    assert result.files == {"a.sh": script}
    assert (1, "unresolved") in [finding[1:3] for finding in result.findings]


LOADINGS = [
    "export $(grep -v '^#' .env | xargs)",
    "export `cat .env`",
    'eval "$(cat settings)"',
    "eval $(./settings.py)",
    'eval "$1"',
    ': "${!name:=a}"',
    'eval "if x; then $(cat settings); fi"',
    'eval "$(cat settings) && x"',
    'eval "$1=$2"',
    'eval "export $line"',
    'while IFS== read -r k v; do export "$k=$v"; done <.env',
    'declare -x B=1 "$k=1"',
    'IFS= read -rp "Value: " "$name"',
    'mapfile -t "$name" < list',
    'printf -v "$name" %s a',
    'printf -v "A$rest" %s a',
    "declare -n R=$1; R=a",
    "source <(./settings.py)",
    'set -a; . "$f"; set +a',
    'load() { eval "$(cat "$1")"; }; load x',
    'eval "$(cat settings)"; x && A=a',
    'eval "$(cat settings)"; A+=,b',
    'eval "$(cat settings)"; A=${A:-b}',
    'eval "$(cat settings)"; f() { local A=b; }; f',
    'x && (eval "$(cat one)"); eval "$(cat two)"',
]


@pytest.mark.parametrize("line", LOADINGS)
def test_code_that_may_set_any_variable_makes_a_value_unsure(line):
    check(f"A=FIX\n{line}\n{USE}\n", "2 warning: not checked")
    assert not mend({"a.sh": f"A=mdla5.3\n{line}\n{USE}\n"}).right


def test_each_loading_that_may_replace_the_value_is_named():
    script = f'eval "$1"\nA=a\nx && eval "$2"\neval "$3"\n{USE}\nf() {{ eval "$4"; }}\n'
    check(script, "3 warning", "4 warning")


def test_settings_that_env_is_given_may_replace_an_exported_value():
    check(f"export A=FIX\nenv $(cat .env) sh -c '{USE}'\n", "2 warning: not checked")


def test_an_unknown_value_takes_two_turns_to_reach_the_call():
    check(f"A=a B=b\nwhile more; do\n{USE}\nA=$B\nB=$(next)\ndone\n", "3 warning: not checked")


def test_a_value_moves_down_an_array_turn_by_turn():
    check('A=(a b c)\nwhile more; do\nncc-tflite --arch=$A\nA=(${A[1]} "${A[2]}" FIX)\ndone\n')


def test_a_later_turn_of_a_loop_sees_what_was_loaded():
    check(f'A=a\nfor f in a b; do\n{USE}\neval "$(cat $f)"\ndone\n', "4 warning: not checked")


@pytest.mark.parametrize(
    "line",
    [
        'eval "$(conda shell.bash hook)"',
        "hook=\"$('/opt/conda/bin/conda' 'shell.bash' 'hook' 2> /dev/null)\"; eval \"$hook\"",
        'eval "$("$CONDA_EXE" shell.bash hook)"',
        "eval $(ssh-agent -s)",
        "export $(dbus-launch)",
        "source <(kubectl completion bash)",
        'eval "$(cat settings)"; A=mdla5.3',
        '(eval "$(cat settings)")',
        'cat .env | while read -r line; do export "$line"; done',
        'if x; then eval "$(cat settings)"; exit; fi',
        'export "CFG_$k=$v"',
        'eval set -- "$(getopt a "$@")"',
        'eval "ls $dir"',
        'eval "$LS -l"',
        'declare -p "$name"; export -f "$name"',
        'read -rp "$prompt" answer',
        'eval "$(cat settings)" # patcher: ignore',
    ],
)
def test_code_that_leaves_the_variable_alone_is_no_reason_to_warn(line):
    result = mend({"a.sh": f"A=mdla5.3\n{line}\n{USE}\n"})
    assert (result.findings, result.right) == ([], {"a.sh"})


def test_text_in_a_format_stays_text():
    recipe = rule('command = "tool" & flag = "-d" & set = "5%"')
    check("printf -v C 'tool -d «a|5%%» %s' m; $C\n", recipe=recipe)


@pytest.mark.parametrize(
    "script",
    [
        "printf -v C 'tool --old=%s %s' a m; $C",
        "tool {--old=a,m}",
        'printf -v F -- --old=a; tool "$F"',
    ],
)
def test_a_removal_does_not_take_other_words_with_it(script):
    result = mend({"a.sh": script}, rule('command = "tool" & flag = "--old" & remove = true'))
    assert result.files["a.sh"] == script
    assert "unresolved" in [finding.level for finding in result.findings]


def test_references_may_lead_in_a_circle():
    check(f"B=FIX; declare -n A=B R=B; x && declare -n A=R R=A; {USE}\n")

"""Calls that do not look like calls, and sourced files."""

import pytest
from helpers import check, check_files


@pytest.mark.parametrize(
    "program",
    [
        "/opt/sdk/bin/ncc-tflite",
        '"$SDK/host/bin/ncc-tflite"',
        "\\ncc-tflite",
        "$NCC_TFLITE",
        '"${NCC_TFLITE}"',
        "${CC:-ncc-tflite}",
        "$(which ncc-tflite)",
        "`command -v ncc-tflite`",
        'CC=$(realpath bin/ncc-tflite); "$CC"',
        "CC='sudo ncc-tflite'; $CC",
        "time -p ncc-tflite",
        "! ncc-tflite",
        "LD_LIBRARY_PATH=lib ncc-tflite",
        "exec ncc-tflite",
        "sudo -E -u me ncc-tflite",
        "$SUDO ncc-tflite",
        "env -i A=1 ncc-tflite",
        "nice -n 10 nohup ncc-tflite",
        "timeout -k 5 10m ncc-tflite",
        "/usr/bin/time -v ncc-tflite",
        "taskset -c 0-3 ncc-tflite",
        "ls | xargs -n 1 -P 4 ncc-tflite",
        'docker run --rm -v "$PWD:/w" -w /w sdk:1 ncc-tflite',
        "docker exec -it box ncc-tflite",
        "docker run --rm --entrypoint ncc-tflite sdk:1",
        "docker --context lab run --entrypoint=/sdk/ncc-tflite sdk:1",
        "conda run -n sdk ncc-tflite",
        "ssh -p 22 host ncc-tflite",
        "adb shell ncc-tflite",
        "adb -s 0123 shell ncc-tflite",
        "eval ncc-tflite",
        "shopt -s expand_aliases; alias ncc=ncc-tflite\nncc",
    ],
)
def test_the_program_is_found(program):
    check(f"{program} --arch=mdla5.3,FIX m\n")


@pytest.mark.parametrize(
    "script",
    [
        "find . -name '*.tflite' -exec ncc-tflite --arch=FIX {} \\;",
        "find . -exec sh -c 'ncc-tflite --arch=FIX \"$1\"' _ {} \\;",
        "out=$(ncc-tflite --arch=FIX m 2>&1)",
        "out=`ncc-tflite --arch=FIX m`",
        'echo "$(ncc-tflite --arch=FIX m)"',
        "diff <(ncc-tflite --arch=FIX m) x",
        "if ! ncc-tflite --arch=FIX m | tee log; then exit 1; fi",
        "bash -c 'ncc-tflite --arch=FIX m'",
        'A=FIX; bash -ec "cd x && ncc-tflite --arch=$A m"',
        "export A=FIX; sh -c 'ncc-tflite --arch=$A m'",
        "bash -c 'ncc-tflite --arch=$1' _ FIX",
        "docker run -e A=FIX sdk bash -c 'ncc-tflite --arch=$A'",
        'C="ncc-tflite --arch=FIX \'a b\'"; echo "$C"; eval "$C"',
        "f() { bash -c 'ncc-tflite --arch=$A m'; }; A=FIX f",
        "eval 'A=FIX'; ncc-tflite --arch=$A",
        "bash <<EOF\nncc-tflite --arch=FIX m\nEOF",
        "A=FIX\nssh host <<-EOF\n\tncc-tflite --arch=$A m\n\tEOF",
        "docker run -i sdk bash -s <<'EOF'\nA=FIX\nncc-tflite --arch=$A m\nEOF",
        "cat <<EOF | bash\nncc-tflite --arch=FIX m\nEOF",
        "echo 'ncc-tflite --arch=FIX m' | sh",
        "bash <<< 'ncc-tflite --arch=FIX m'",
        "trap 'ncc-tflite --arch=FIX m' EXIT",
        "parallel ncc-tflite --arch=FIX ::: a b",
        "x=$((1 << 2)); [[ $x -gt 1 && -f m ]] && ncc-tflite --arch=FIX m",
        "ncc-tflite --arch=FIX - <<EOF\nmvpu2.5\nEOF",
    ],
)
def test_the_call_is_found(script):
    check(script + "\n")


def test_a_script_that_is_written_out_is_reported():
    check("cat > job.sh <<EOF\nncc-tflite --arch=mvpu2.5 m\nEOF\nbash job.sh\n", "2 warning")
    check("echo ncc-tflite --arch=mvpu2.5 | tee job.sh\n", "1 warning")
    check("echo ncc-tflite --arch=mvpu2.5 | tee build.log\n")


@pytest.mark.parametrize(
    "line",
    [
        "source env.sh",
        ". ./env.sh",
        'source "$(dirname "$0")/env.sh"',
        'source "${0%/*}/env.sh"',
        'source "${BASH_SOURCE%/*}/env.sh"',
        'D=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd); . "$D/env.sh"',
        'D="$( cd -- "$( dirname -- "${BASH_SOURCE[0]}" )" &> /dev/null && pwd )"; . "$D"/env.sh',
        'D=$(dirname "$(readlink -f "$0")"); source $D/../kit/env.sh',
        'cd "$(dirname "$0")"; source env.sh',
        "[ -f env.sh ] && source env.sh || A=mdla5.3",
    ],
)
def test_a_sourced_file_is_found(line):
    check_files({"kit/a.sh": f"{line}\nncc-tflite --arch=$A\n", "kit/env.sh": "A=FIX\n"})


def test_a_sourced_file_that_was_not_named_is_not_written():
    files = {"a.sh": ". env.sh\nncc-tflite --arch=$A\n", "env.sh": "# targets\nA=mvpu2.5\n"}
    check_files(files, "2 unresolved: env.sh:2", named=["a.sh"])


def test_two_scripts_edit_a_shared_file_once():
    script = ". env.sh\nncc-tflite --arch=$A\n"
    check_files({"a.sh": script, "b.sh": script, "env.sh": "A=mdla5.3,FIX\n"})


def test_a_sourced_function_gets_its_arguments():
    check_files({"a.sh": ". lib.sh\nf FIX\n", "lib.sh": "f() { ncc-tflite --arch=$1; }\n"})


def test_files_that_source_each_other():
    check_files({"a.sh": ". a.sh; . b.sh\nncc-tflite --arch=$A\n", "b.sh": ". a.sh\nA=FIX\n"})


def test_a_broken_sourced_file_is_named():
    files = {"a.sh": ". env.sh\nncc-tflite --arch=FIX\n", "env.sh": "if then\n"}
    check_files(files, "1 unresolved: env.sh", named=["a.sh"])


def test_the_tool_is_found_among_more_programs_than_are_spelled_in_full():
    others = " ".join(f"tool{number}" for number in range(600))
    script = f"for cc in {others} ncc-tflite; do $cc --arch=FIX; done\n"
    check(script, "1 warning: tool0 or tool1 or tool2 or another program")

"""Programs that start others: their options, and which flags are their own."""

import pytest
from helpers import check, check_python, rule

from patcher.languages.shell.wrappers import WRAPPERS


@pytest.mark.parametrize(
    "wrapper",
    [
        "sudo -Eu bob",
        "sudo -Eubob",
        "sudo -nu bob -- A=1",
        "sudo --user bob --preserve-env",
        "sudo --us bob",
        "ls | xargs -0I {}",
        "ls | xargs -rn1 -P4",
        "ls | xargs -i",
        "ls | xargs -l -e",
        "ls | xargs --replace",
        "docker exec -itu root box",
        "docker exec -w/src -eA=1 box",
        "docker run -dp 80:80 --rm -- sdk",
        "docker run --entrypoint '' sdk",
        'docker run "$GPUS" --rm sdk',
        "docker $CONTEXT run sdk",
        "docker compose -f a.yml run --remove-orphans --use-aliases sdk",
        "podman run --replace --name x sdk",
        "uv run --with-requirements r.txt",
        "uv run -qw onnx --no-sync --",
        "uvx --from sdk",
        "srun --gres gpu:1 --exclusive -K",
        "kubectl exec --context lab -it pod -c sdk --",
        "kubectl -n lab exec -f pod.yml --",
        "ssh -tti key host",
        "ssh host -p 22 --",
        "runuser -u bob --",
        "env - A=1",
        "env -iu HOME",
        "nice -10",
        "timeout -vk5 10",
        "flock -xw 5 lock",
        "chroot --userspec a:b /sdk",
        "micromamba run -r /opt -n sdk",
        "watch -dn1 -x",
        "python3 -Bum",
        "unshare -rn",
        # Options that no manual has.
        "sudo --new",
        "sudo --new bob",
        "srun --new 1 --newer -Y x",
        "docker run --new sdk",
        "docker run --new value sdk",
        "docker run -itZ value --newer sdk",
    ],
)
def test_the_program_behind_the_options_is_found(wrapper):
    check(f"{wrapper} ncc-tflite --arch=mdla5.3,FIX m\n")


@pytest.mark.parametrize(
    "script",
    [
        "bash -c -x 'ncc-tflite --arch=FIX'",
        "bash -c -- 'ncc-tflite --arch=FIX'",
        "bash -oe pipefail +x -O extglob -c 'ncc-tflite --arch=FIX'",
        "bash -co pipefail 'ncc-tflite --arch=$1' _ FIX",
        "bash --norc -se -- FIX <<< 'ncc-tflite --arch=$1'",
        "su - bob -lc 'ncc-tflite --arch=FIX'",
        "su --command='ncc-tflite --arch=FIX' bob",
        "runuser -l bob -c 'ncc-tflite --arch=FIX'",
        "flock -n lock -c 'ncc-tflite --arch=FIX'",
        "script -qec 'ncc-tflite --arch=FIX' /dev/null",
        "env -S 'ncc-tflite --arch=FIX'",
        "sudo -iu bob <<E\nncc-tflite --arch=FIX\nE",
        "sudo su <<E\nncc-tflite --arch=FIX\nE",
        "docker run --env=A=FIX sdk sh -c 'ncc-tflite --arch=$A'",
        "docker run --entrypoint sh sdk -c 'ncc-tflite --arch=FIX'",
        'f() { set -oe pipefail; ncc-tflite "$@"; }; f --arch=FIX',
        'f() { set +x -o errexit +o nounset; ncc-tflite "$@"; }; f --arch=FIX',
        "set +x -- FIX; ncc-tflite --arch=$1",
        "set - FIX; ncc-tflite --arch=$1",
        "printf -vA %s FIX; ncc-tflite --arch=$A",
        "alias l=ls ncc=ncc-tflite\nncc --arch=FIX",
        "alias l=ls s=sudo\ns ncc-tflite --arch=FIX",
        "alias s='sudo ' ncc=ncc-tflite\ns ncc --arch=FIX",
        "alias ncc='cc -O' cc=ncc-tflite ncc-tflite='ncc-tflite -v'\nncc --arch=FIX",
    ],
)
def test_shells_and_builtins_take_their_options(script):
    check(script + "\n")


@pytest.mark.parametrize(
    "command",
    [
        "sudo -Eu ncc-tflite other",
        "sudo -l ncc-tflite",
        "sudo --new grep ncc-tflite",
        "srun --new ./log.sh ncc-tflite",
        "uv run --new ncc-tflite bench.py",
        "docker run --remove-orphans ncc-tflite other",
        "docker run --new sdk grep ncc-tflite",
    ],
)
def test_a_word_that_only_names_the_tool_is_no_call(command):
    check(f"{command} --arch=mvpu2.5\n", "1 warning: so it was left")


def test_no_option_is_listed_in_two_ways():
    for name, wrapper in WRAPPERS.items():
        listed = f"{wrapper.valued} {wrapper.switches} {wrapper.optional}".split()
        assert len(listed) == len(set(listed)), name
        with_value = f"{wrapper.assigns} {wrapper.code} {wrapper.entry} {wrapper.module}"
        assert set(with_value.split()) <= set(wrapper.valued.split()), name
        others = f"{wrapper.for_operand} {wrapper.idle} {wrapper.clears} {wrapper.quotes}"
        assert set(others.split()) <= set(listed), name


RUNTIME = rule('command = "docker run" & flag = "--runtime" & add = "x"')


@pytest.mark.parametrize(
    "script",
    [
        "docker run --rm«| --runtime=x» sdk python3 a.py --source 0",
        "docker run«| --runtime=x» sdk tool --runtime y --help",
        'sudo docker run -itu root«| --runtime=x» "$IMAGE" tool "$@"',
        "docker run«| --runtime=x» --rm $IMAGE tool --runtime y",
        "docker run --rm«| --runtime=x» --new a sdk tool -v",
        "docker run --new«| --runtime=x» sdk --runtime y",
        "docker run --entrypoint tool«| --runtime=x» sdk -v",
        'I="a b"; x && I=c; docker run --rm«| --runtime=x» $I -v',
        'ssh host "docker run --rm«| --runtime=x» sdk tool -v"',
        'C="docker run --rm«| --runtime=x» sdk tool"; $C -v',
        "docker run --new a --runtime y sdk",
        "docker run $MORE --runtime y sdk",
    ],
)
def test_an_added_flag_goes_before_the_image(script):
    check(script + "\n", recipe=RUNTIME)


@pytest.mark.parametrize(
    ("command", "flag", "script"),
    [
        ("sudo", "-E", "sudo -u bob«| -E» A=1 make -E"),
        ("sudo", "-E", "sudo«| -E» -- make"),
        ("sudo", "-E", "sudo -Eu bob make"),
        ("ssh", "-A", "ssh -p 22«| -A» host ls -A"),
        ("ssh", "-A", "ssh host -A ls"),
        ("env", "-i", "env«| -i» A=1 sed -i x"),
        ("timeout", "-v", "timeout -k 1«| -v» 5 ls -v"),
        ("python3", "-u", "python3«| -u» -m tool -u"),
        ("bash", "-e", "bash -x«| -e» job.sh -e"),
        ("gdb", "-q", "gdb«| -q» --args tool -q"),
        ("kubectl exec", "-q", "kubectl exec«| -q» pod -- ls -q"),
        ("tool", "-v", "tool a«| -v» -- b -v"),
        ("tool", "-v", 'tool«| -v» -- "$@"'),
        ("docker build", "--pull", "docker build -t a .«| --pull»"),
    ],
)
def test_an_added_flag_is_the_wrappers_own(command, flag, script):
    check(script + "\n", recipe=rule(f'command = "{command}" & flag = "{flag}" & add = true'))


def test_an_added_flag_goes_before_the_image_in_a_list():
    program = 'subprocess.run(["docker", "run", "--rm"«|, "--runtime=x"», image, "tool", *more])'
    check_python(f"import subprocess\n{program}\n", recipe=RUNTIME)


def test_arguments_that_may_hold_the_flag_keep_it_from_being_added():
    check('docker run --rm "$@"\n', "1 warning: not checked", recipe=RUNTIME)


def test_a_flag_of_the_started_command_is_left():
    recipe = rule('command = "docker run" & flag = "--gpus" & set = "all"')
    check("docker run --gpus «1|all» sdk train --gpus 2\n", recipe=recipe)
    check("docker run sdk --gpus 2\n", recipe=recipe)

"""Programs that start other programs, and where among its words each names the one it starts."""

import re
from itertools import product
from typing import NamedTuple


class Wrapper(NamedTuple):
    valued: str = ""  # options whose value is the next word
    operands: int = 0  # words between the options and the command
    switches: str = ""  # if given, every other option takes a value
    assigns: str = ""  # options whose value is NAME=value
    code: str = ""  # the option whose value is shell code
    entry: str = ""  # the option that names the program, whose arguments follow the operands
    joins: bool = False  # the command's words are joined and read as shell code
    fresh: bool = False  # the command does not get this shell's environment

    def takes_value(self, option: str) -> bool:
        if not self.switches:
            return option in self.valued.split()
        has_no_value_attached = re.fullmatch(r"-\w|--[\w-]+", option)
        return bool(has_no_value_attached) and option not in self.switches.split()


_CONTAINER = Wrapper(
    operands=1,
    switches="-d -i -t -T -P -q -it -ti -dt -td -di -id -dit -itd -dti -tid --rm --init --tty "
    "--interactive --detach --privileged --read-only --quiet --no-deps --no-healthcheck "
    "--oom-kill-disable --publish-all --sig-proxy --service-ports --build",
    assigns="-e --env",
    entry="--entrypoint",
    fresh=True,
)
_CONTAINER_ENGINES = ("docker", "podman", "nerdctl", "nvidia-docker", "docker-compose")
_CONTAINER_VERBS = ("run", "exec", "container run", "container exec", "compose run", "compose exec")
_IMAGE = Wrapper("-B --bind --env --pwd -H --home -o --overlay", 1, assigns="--env")
_CONDA = Wrapper("-n --name -p --prefix --cwd")
_SHELL = Wrapper("-o +o -O +O --rcfile", code="-c")
SHELLS = ("bash", "sh", "dash", "zsh", "ksh", "ash")
WRAPPERS = {
    **dict.fromkeys(SHELLS, _SHELL),
    **dict.fromkeys(("builtin", "command", "nohup", "setsid", "unbuffer", "busybox"), Wrapper()),
    **dict.fromkeys(("fakeroot", "valgrind", "ccache", "poetry run", "pipenv run"), Wrapper()),
    **dict.fromkeys(("conda run", "mamba run", "micromamba run"), _CONDA),
    **dict.fromkeys(map(" ".join, product(_CONTAINER_ENGINES, _CONTAINER_VERBS)), _CONTAINER),
    "apptainer exec": _IMAGE,
    "singularity exec": _IMAGE,
    "adb shell": Wrapper(joins=True, fresh=True),
    "chroot": Wrapper(operands=1),
    "chrt": Wrapper(operands=1),
    "doas": Wrapper("-u -C", fresh=True),
    "env": Wrapper("-u --unset -C --chdir"),
    "exec": Wrapper("-a"),
    "flock": Wrapper("-w --timeout -E", 1, code="-c"),
    "gdb --args": Wrapper(),
    "gosu": Wrapper(operands=1),
    "ionice": Wrapper("-c --class -n --classdata"),
    "kubectl exec": Wrapper("-c --container -n --namespace", 1, fresh=True),
    "ltrace": Wrapper("-e -o -s"),
    "nice": Wrapper("-n --adjustment"),
    "numactl": Wrapper("-N -m -C -i -p"),
    "parallel": Wrapper("-j --jobs -a -n -N -I -S --joblog --colsep --halt", joins=True),
    "python": Wrapper("-W -X"),
    "runuser": Wrapper("-u -g -s", code="-c", fresh=True),
    "srun": Wrapper("-n -N -c -p -t -J -A -o -e -w"),
    "ssh": Wrapper("-p -i -l -o -F -J -L -R -D -E -b -c -m -S", 1, joins=True, fresh=True),
    "sshpass": Wrapper("-p -f"),
    "stdbuf": Wrapper("-i -o -e"),
    "strace": Wrapper("-e -o -s -p -u -E"),
    "su": Wrapper("-s -g", 1, code="-c", fresh=True),
    "sudo": Wrapper("-u --user -g --group -C -D -h -p -R -r -T -t -U", fresh=True),
    "taskset": Wrapper(operands=1),
    "time": Wrapper("-f --format -o --output"),
    "timeout": Wrapper("-s --signal -k --kill-after", 1),
    "uv run": Wrapper("--with -p --python --project --directory --extra --group --env-file"),
    "watch": Wrapper("-n --interval", joins=True),
    "xargs": Wrapper("-I -n -P -L -d -a -s -E --max-args --max-procs --delimiter --arg-file"),
    "xvfb-run": Wrapper("-n -s -e -f"),
}
# Each of those names, and the words with which it begins.
PHRASES = {name.rsplit(" ", dropped)[0] for name, dropped in product(WRAPPERS, range(3))}

"""Programs that start other programs, and their options, as their manuals have them.

An option that is not listed is read both ways, with a value and without. So a list need not be
whole, but what it says must be true.
"""

from itertools import product
from typing import NamedTuple


class Wrapper(NamedTuple):
    """Options are parted by spaces. Each is in one of the first three fields."""

    valued: str = ""  # its value is attached, or else is the next word
    switches: str = ""  # it has no value, or only one after `=`
    optional: str = ""  # a letter whose value is the rest of its word, if there is any
    operands: int = 0  # words between the options and the command
    # What some of those options mean.
    assigns: str = ""  # the value is NAME=value
    code: str = ""  # the value is shell code
    entry: str = ""  # the value is the program, whose arguments follow the operands
    module: str = ""  # the value is the program, whose arguments follow at once
    for_operand: str = ""  # it takes the place of the operand
    idle: str = ""  # no program is started
    clears: str = ""  # the command does not get this shell's environment
    quotes: str = ""  # the words are not joined after all
    # How it starts the command.
    permutes: bool = False  # options may also follow an operand
    joins: bool = False  # the command's words are joined and read as shell code
    fresh: bool = False  # the command does not get this shell's environment
    reads: bool = False  # with no command, it starts a shell that reads its input


_CONTAINER = Wrapper(
    valued="""-a -c -e -h -l -m -p -u -v -w --add-host --annotation --attach --authfile
    --blkio-weight --blkio-weight-device --cap-add --cap-drop --cgroup-parent --cgroupns --cgroups
    --cidfile --cpu-count --cpu-percent --cpu-period --cpu-quota --cpu-rt-period --cpu-rt-runtime
    --cpu-shares --cpus --cpuset-cpus --cpuset-mems --detach-keys --device --device-cgroup-rule
    --device-read-bps --device-read-iops --device-write-bps --device-write-iops --dns --dns-option
    --dns-search --domainname --entrypoint --env --env-file --env-from-file --expose --gidmap --gpus
    --group-add --health-cmd --health-interval --health-retries --health-start-interval
    --health-start-period --health-timeout --hostname --index --ip --ip6 --ipc --isolation
    --kernel-memory --label --label-file --link --link-local-ip --log-driver --log-opt --mac-address
    --memory --memory-reservation --memory-swap --memory-swappiness --mount --name --net --network
    --network-alias --oom-score-adj --os --pid --pids-limit --platform --pod --publish --pull
    --restart --runtime --secret --security-opt --shm-size --stop-signal --stop-timeout
    --storage-opt --sysctl --timeout --tmpfs --tz --uidmap --ulimit --umask --user --userns --uts
    --volume --volume-driver --volumes-from --workdir""",
    switches="""-d -i -P -q -T -t --build --detach --disable-content-trust --env-host --http-proxy
    --init --interactive --no-deps --no-healthcheck --no-hosts --no-TTY --no-tty --oom-kill-disable
    --privileged --publish-all --quiet --quiet-build --quiet-pull --read-only --remove-orphans
    --replace --rm --rmi --rootfs --service-ports --sig-proxy --tls-verify --tty --use-aliases
    --use-api-socket""",
    operands=1,
    assigns="-e --env",
    entry="--entrypoint",
    fresh=True,
)
_CONTAINER_ENGINES = ("docker", "podman", "nerdctl", "nvidia-docker", "docker-compose")
_CONTAINER_VERBS = ("run", "exec", "container run", "container exec", "compose run", "compose exec")
_IMAGE = Wrapper(
    "-B -H -o -W --bind --cwd --env --env-file --home --mount --overlay --pwd --workdir",
    "-C -c -e -f -w --cleanenv --contain --containall --fakeroot --no-home --nv --rocm --writable",
    operands=1,
    assigns="--env",
    clears="-C -e --cleanenv --containall",
)
_CONDA = Wrapper(
    "-a -e -n -p -r --attach --cwd --env --label --name --prefix --root-prefix",
    "-d -v --clean-env --debug-wrapper-scripts --detach --dev --live-stream --no-capture-output",
    assigns="-e --env",
    clears="--clean-env",
)
_SU = Wrapper(
    """-c -G -g -s -u -w --command --group --session-command --shell --supp-group --user
    --whitelist-environment""",
    "- -f -l -m -P -p --fast --login --preserve-environment --pty",
    operands=1,
    code="-c --command --session-command",
    for_operand="-u --user",  # only runuser has it
    permutes=True,
    fresh=True,
    reads=True,
)
_UV = Wrapper(
    """-C -f -i -P -p -w --allow-insecure-host --cache-dir --color --config-file --config-setting
    --default-index --directory --env-file --exclude-newer --extra --extra-index-url --find-links
    --fork-strategy --from --group --index --index-strategy --index-url --keyring-provider
    --link-mode --no-binary-package --no-build-isolation-package --no-build-package --no-extra
    --no-group --only-group --package --prerelease --project --python --python-platform
    --refresh-package --reinstall-package --resolution --upgrade-package --with --with-editable
    --with-requirements""",
    """-m -n -q -s -U -v --active --all-extras --all-groups --all-packages --compile-bytecode
    --exact --frozen --gui-script --isolated --locked --managed-python --module --no-binary
    --no-build --no-build-isolation --no-cache --no-config --no-default-groups --no-dev
    --no-editable --no-env-file --no-index --no-managed-python --no-progress --no-project
    --no-python-downloads --no-sources --no-sync --offline --only-dev --quiet --refresh --reinstall
    --script --upgrade --verbose""",
)
# A shell's letters are not read as other programs' are, so only its long options are here.
_SHELL = Wrapper(
    "--init-file --rcfile",
    "--debug --debugger --login --noediting --noprofile --norc --posix --restricted --verbose",
    reads=True,
)
SHELLS = ("bash", "sh", "dash", "zsh", "ksh", "ash")
WRAPPERS = {
    **dict.fromkeys(SHELLS, _SHELL),
    **dict.fromkeys(("builtin", "busybox", "ccache", "nohup", "valgrind"), Wrapper()),
    **dict.fromkeys(("emcmake", "emconfigure", "emmake"), Wrapper()),
    **dict.fromkeys(("gdb --args", "pdm run", "pipenv run", "pixi run", "poetry run"), Wrapper()),
    **dict.fromkeys(("conda run", "mamba run", "micromamba run"), _CONDA),
    **dict.fromkeys(map(" ".join, product(_CONTAINER_ENGINES, _CONTAINER_VERBS)), _CONTAINER),
    **dict.fromkeys(("apptainer exec", "singularity exec"), _IMAGE),
    **dict.fromkeys(("runuser", "su"), _SU),
    **dict.fromkeys(("uv run", "uv tool run", "uvx"), _UV),
    "adb shell": Wrapper("-e", "-n -T -t -x", joins=True, fresh=True, reads=True),
    "chroot": Wrapper("--groups --userspec", "--skip-chdir", operands=1, reads=True),
    "chrt": Wrapper(
        "-D -P -T --sched-deadline --sched-period --sched-runtime",
        """-a -b -d -f -i -m -o -p -R -r -v --all-tasks --batch --deadline --fifo --idle --max
        --other --pid --reset-on-fork --rr --verbose""",
        operands=1,
        idle="-m -p --max --pid",
    ),
    "command": Wrapper(switches="-p -V -v", idle="-V -v"),
    "doas": Wrapper("-a -C -u", "-L -n -s", idle="-C -L", fresh=True, reads=True),
    "env": Wrapper(
        "-a -C -S -u --argv0 --chdir --split-string --unset",
        """- -0 -i -v --block-signal --debug --default-signal --ignore-environment --ignore-signal
        --list-signal-handling --null""",
        code="-S --split-string",
        clears="- -i --ignore-environment",
    ),
    "exec": Wrapper("-a", "-c -l", clears="-c"),
    "fakeroot": Wrapper("-b -i -l -s --faked --fd-base --lib", "-u --unknown-is-real", reads=True),
    "flock": Wrapper(
        "-c -E -w --command --conflict-exit-code --timeout --wait",
        """-e -F -n -o -s -u -x --close --exclusive --nb --no-fork --nonblock --shared --unlock
        --verbose""",
        operands=1,
        code="-c --command",
        permutes=True,
    ),
    "gosu": Wrapper(operands=1),
    "ionice": Wrapper(
        "-c -n -P -p -u --class --classdata --pgid --pid --uid",
        "-t --ignore",
        idle="-P -p -u --pgid --pid --uid",
    ),
    "kubectl exec": Wrapper(
        """-c -f -n -s -v --as --as-group --as-uid --cache-dir --certificate-authority
        --client-certificate --client-key --cluster --container --context --filename --kubeconfig
        --namespace --password --pod-running-timeout --profile --request-timeout --server
        --tls-server-name --token --user --username""",
        "-i -q -t --disable-compression --insecure-skip-tls-verify --quiet --stdin --tty",
        operands=1,
        for_operand="-f --filename",
        permutes=True,
        fresh=True,
    ),
    "ltrace": Wrapper(
        "-A -a -D -e -F -l -n -o -p -s -u -w -x --align --debug --indent --library --output",
        "-b -C -c -f -i -L -r -S -T -t --demangle --no-signals",
    ),
    "nice": Wrapper("-n --adjustment"),
    "nsenter": Wrapper(
        "-G -S -t -W --setgid --setuid --target",
        """-a -F -Z --all --cgroup --follow-context --ipc --mount --net --no-fork --pid
        --preserve-credentials --root --time --user --uts --wd""",
        "-C -i -m -n -p -r -T -U -u -w",
        reads=True,
    ),
    "numactl": Wrapper(
        """-C -i -m -N -P -p --cpunodebind --interleave --membind --physcpubind --preferred
        --preferred-many""",
        "-a -b -l --all --balancing --localalloc",
    ),
    "parallel": Wrapper(
        """-a -C -d -E -I -J -j -L -N -n -P -S -s --arg-file --basefile --block --colsep --delay
        --delimiter --env --halt --header --joblog --jobs --load --max-args --max-procs --memfree
        --nice --results --retries --return --sshlogin --sshloginfile --tagstring --timeout --tmpdir
        --workdir""",
        """-0 -k -m -q -r -t -u -v -X --bar --cleanup --dry-run --eta --gnu --group --keep-order
        --lb --line-buffer --link --no-run-if-empty --null --pipe --plus --progress --quote --resume
        --resume-failed --shuf --tag --ungroup --verbose --will-cite""",
        quotes="-q --quote",
        joins=True,
    ),
    "python": Wrapper(
        "-c -m -W -X --check-hash-based-pycs",
        "-B -b -d -E -I -i -O -P -q -S -s -u -v -x",
        module="-m",
        code="-c",
        reads=True,
    ),
    "script": Wrapper(
        """-B -c -E -I -m -O -o -T --command --echo --log-in --log-io --log-out --log-timing
        --logging-format --output-limit""",
        "-a -e -f -q --append --flush --force --quiet --return --timing",
        "-t",
        operands=1,
        code="-c --command",
        permutes=True,
    ),
    "setsid": Wrapper(switches="-c -f -w --ctty --fork --wait"),
    "srun": Wrapper(
        """-A -B -b -C -c -D -d -e -F -G -i -J -L -M -m -N -n -o -p -q -r -S -T -t -W -w -x
        --account --begin --chdir --clusters --comment --constraint --container --cores-per-socket
        --cpu-bind --cpu-freq --cpus-per-gpu --cpus-per-task --deadline --dependency --distribution
        --epilog --error --exclude --export --gpu-bind --gpu-freq --gpus --gpus-per-node
        --gpus-per-socket --gpus-per-task --gres --gres-flags --hint --input --job-name --jobid
        --licenses --mail-type --mail-user --mem --mem-bind --mem-per-cpu --mem-per-gpu --mincpus
        --mpi --network --nodefile --nodelist --nodes --ntasks --ntasks-per-core --ntasks-per-gpu
        --ntasks-per-node --ntasks-per-socket --open-mode --output --partition --prefer --priority
        --prolog --qos --reservation --signal --sockets-per-node --task-epilog --task-prolog
        --threads-per-core --time --time-min --tmp --wait""",
        """-E -H -l -O -Q -s -u -v -X -Z --bcast --contiguous --disable-status --exact --exclusive
        --hold --immediate --kill-on-bad-exit --label --nice --no-kill --overcommit --overlap
        --oversubscribe --preserve-env --propagate --pty --quiet --spread-job --unbuffered --verbose
        --x11""",
        "-I -K -k",
    ),
    "ssh": Wrapper(
        "-B -b -c -D -E -e -F -I -i -J -L -l -m -O -o -P -p -Q -R -S -W -w",
        "-4 -6 -A -a -C -f -G -g -K -k -M -N -n -q -s -T -t -V -v -X -x -Y -y",
        operands=1,
        permutes=True,
        joins=True,
        fresh=True,
        reads=True,
    ),
    "sshpass": Wrapper("-d -f -P -p", "-v", "-e"),
    "stdbuf": Wrapper("-e -i -o --error --input --output"),
    "strace": Wrapper(
        "-a -b -E -e -I -O -o -P -p -S -s -U -u -X --attach --env --output --trace --user",
        "-A -C -c -D -d -f -i -k -n -q -r -T -t -v -w -x -Y -y -Z -z --follow-forks --seccomp-bpf",
        assigns="-E --env",
    ),
    "sudo": Wrapper(
        """-a -C -c -D -g -h -p -R -r -T -t -U -u --auth-type --chdir --chroot --close-from
        --command-timeout --group --host --login-class --other-user --prompt --role --type
        --user""",
        """-A -B -b -E -e -H -i -k -l -N -n -P -S -s --askpass --background --bell --edit --list
        --login --no-update --non-interactive --preserve-env --preserve-groups --reset-timestamp
        --set-home --shell --stdin""",
        idle="-e -l --edit --list",
        fresh=True,
        reads=True,
    ),
    "taskset": Wrapper(
        switches="-a -c -p --all-tasks --cpu-list --pid", operands=1, idle="-p --pid"
    ),
    "time": Wrapper(
        "-f -o --format --output", "-a -p -q -v --append --portability --quiet --verbose"
    ),
    "timeout": Wrapper(
        "-k -s --kill-after --signal",
        "-f -p -v --foreground --preserve-status --verbose",
        operands=1,
    ),
    "unbuffer": Wrapper(switches="-p"),
    "unshare": Wrapper(
        "-G -R -S -w --map-group --map-user --propagation --root --setgid --setuid --wd",
        """-C -c -f -i -m -n -p -r -T -U -u --cgroup --fork --ipc --keep-caps --kill-child
        --map-current-user --map-root-user --mount --mount-proc --net --pid --time --user --uts""",
        reads=True,
    ),
    "watch": Wrapper(
        "-n -q --equexit --interval",
        """-b -c -e -g -p -t -w -x --beep --chgexit --color --differences --errexit --exec
        --no-title --no-wrap --precise""",
        "-d",
        quotes="-x --exec",
        joins=True,
    ),
    "xargs": Wrapper(
        """-a -d -E -I -L -n -P -s --arg-file --delimiter --max-args --max-chars --max-procs
        --process-slot-var""",
        """-0 -o -p -r -t -x --eof --exit --interactive --max-lines --no-run-if-empty --null
        --open-tty --replace --show-limits --verbose""",
        "-e -i -l",
    ),
    "xvfb-run": Wrapper(
        """-e -f -n -p -s -w --auth-file --error-file --server-args --server-num --wait
        --xauth-protocol""",
        "-a -l --auto-servernum --listen-tcp",
    ),
}
# Each of those names, and the words with which it begins.
PHRASES = {name.rsplit(" ", dropped)[0] for name, dropped in product(WRAPPERS, range(3))}

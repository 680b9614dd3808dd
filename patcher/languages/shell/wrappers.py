"""Programs that start other programs, and how to find the one that is started."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from patcher.tree.cursor import (
    Cursor,
    Spelling,
    cut,
    is_word,
    next_words,
    spell,
    word_ends,
    word_starts,
)
from patcher.tree.nodes import Program
from patcher.tree.values import Holder, Literal, Pieces, Unknown, concat, text_of
from patcher.tree.words import vanishes


class Wrapper(NamedTuple):
    valued: str = ""  # options whose value is the next word
    operands: int = 0  # words between the options and the command
    switches: str = ""  # if given, every other option takes a value
    assigns: str = ""  # options whose value is NAME=value
    code: str = ""  # the option whose value is shell code
    entry: str = ""  # the option that names the program, whose arguments follow the operands
    joins: bool = False  # the command's words are joined and read as shell code
    fresh: bool = False  # the command does not get this shell's environment


_CONTAINER = Wrapper(
    operands=1,
    switches="-d -i -t -T -P -q -it -ti -dt -td -di -id -dit -itd -dti -tid --rm --init --tty "
    "--interactive --detach --privileged --read-only --quiet --no-deps --no-healthcheck "
    "--oom-kill-disable --publish-all --sig-proxy --service-ports --build",
    assigns="-e --env",
    entry="--entrypoint",
    fresh=True,
)
_IMAGE = Wrapper("-B --bind --env --pwd -H --home -o --overlay", 1, assigns="--env")
_CONDA = Wrapper("-n --name -p --prefix --cwd")
_SHELL = Wrapper("-o +o -O +O --rcfile", code="-c")
SHELLS = ("bash", "sh", "dash", "zsh", "ksh", "ash")
WRAPPERS = {
    **dict.fromkeys(SHELLS, _SHELL),
    **dict.fromkeys(("builtin", "command", "nohup", "setsid", "unbuffer", "busybox"), Wrapper()),
    **dict.fromkeys(("fakeroot", "valgrind", "ccache", "poetry run", "pipenv run"), Wrapper()),
    **dict.fromkeys(("conda run", "mamba run", "micromamba run"), _CONDA),
    **{
        f"{engine} {verb}": _CONTAINER
        for engine in ("docker", "podman", "nerdctl", "nvidia-docker", "docker-compose")
        for verb in (
            "run",
            "exec",
            "container run",
            "container exec",
            "compose run",
            "compose exec",
        )
    },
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
_PHRASES = {phrase.rsplit(" ", count)[0] for phrase in WRAPPERS for count in range(3)}
_FIND_ACTIONS = ("-exec", "-execdir", "-ok", "-okdir")
_PYTHON = re.compile(r"python[0-9.]*")
_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*=")
PRINTERS = ("echo", "printf")


class Started(NamedTuple):
    """Shell code that a command runs."""

    code: Pieces | None  # None: it is read from standard input, or is the words joined
    after: Cursor
    joined: bool
    fresh: bool


@dataclass
class Launch:
    """All that one command may start."""

    programs: list[Program] = field(default_factory=list)
    code: list[Started] = field(default_factory=list)
    assignments: list[Pieces] = field(default_factory=list)
    fresh: bool = False
    _entry: Pieces = ()
    _seen: set[tuple[object, ...]] = field(default_factory=set)

    def _first_time(self, *state: object) -> bool:
        known = len(self._seen)
        self._seen.add(state)
        return len(self._seen) > known

    def command(self, cursor: Cursor, *, guess: bool = False, direct: bool = False) -> None:
        if not self._first_time(cursor):
            return
        for pieces, after in _words(cursor):
            text = text_of(pieces)
            if _ASSIGNMENT.match(text):
                self.assignments.append(pieces)
            if _ASSIGNMENT.match(text) or vanishes(*pieces):
                self.command(after, guess=guess, direct=direct)
            else:
                self._program(pieces, after, guess=guess, direct=direct and "/" not in text)

    def _program(self, pieces: Pieces, after: Cursor, *, guess: bool, direct: bool) -> None:
        holder = pieces[-1].variable if isinstance(pieces[-1], Holder) else None
        name = re.split(r"[/\\\0]", text_of(pieces))[-1].removesuffix(".exe") or None
        kind = "python" if name and _PYTHON.fullmatch(name) else name
        wraps = kind in _PHRASES or name == "find"
        self.programs.append(Program(name, holder, after, wraps, guess, direct))
        if kind and kind in _PHRASES:
            self._phrase(kind, after, guess=guess)
        elif name == "find":
            for start in word_starts(after):
                if any(is_word(start, action) for action in _FIND_ACTIONS):
                    for end in word_ends(start):
                        self.command(end, guess=True)
        elif not name and not holder:
            # $SUDO may be nothing at all, and "$PYTHON" shows what it is by what follows.
            if _may_be_several(pieces):
                self.command(after, guess=True)
            following = _words(after) if self._first_time("python", after) else ()
            if any(re.search(r"^-m$|\.py$", text_of(word)) for word, _ in following):
                self._options("python", after, 0, guess=True)

    def _phrase(self, phrase: str, cursor: Cursor, *, guess: bool) -> None:
        if phrase in WRAPPERS:
            self.fresh |= WRAPPERS[phrase].fresh
            self._options(phrase, cursor, WRAPPERS[phrase].operands, guess=guess)
            return
        for pieces, after in _words(cursor) if self._first_time(phrase, cursor) else ():
            text = text_of(pieces)
            if f"{phrase} {text}" in _PHRASES:
                self._phrase(f"{phrase} {text}", after, guess=guess)
            elif text.startswith("-"):  # the program's own option, with or without a value
                for rest in (after, *(end for _, end in _words(after))):
                    self._phrase(phrase, rest, guess=guess)

    def _options(self, name: str, cursor: Cursor, operands: int, *, guess: bool) -> None:
        wrapper = WRAPPERS[name]
        if not self._first_time(name, cursor, operands):
            return
        if name in SHELLS and not next_words(cursor):
            self.code.append(Started(None, cursor, False, self.fresh))
        if name == "ssh" and not operands and not next_words(cursor):
            self.code.append(Started(None, cursor, False, True))
        for start in next_words(cursor):
            for pieces, after in dict.fromkeys(spell(start)[0]):
                text = text_of(pieces)
                if text.startswith("-") or text in wrapper.valued.split():
                    self._option(name, pieces, after, operands, guess=guess)
                    continue
                if _may_be_several(pieces):
                    self._options(name, after, operands, guess=True)
                if vanishes(*pieces) or (guess and operands and text in PRINTERS):
                    continue
                if operands and self._entry:
                    self.command(Cursor(concat([*self._entry, after.remainder()])), guess=guess)
                elif operands:
                    self._options(name, after, operands - 1, guess=guess)
                elif wrapper.joins:
                    self.code.append(Started(None, start, True, self.fresh))
                else:
                    self.command(start, guess=guess)

    def _option(
        self, name: str, option: Pieces, after: Cursor, operands: int, *, guess: bool
    ) -> None:
        wrapper, text = WRAPPERS[name], text_of(option)
        if wrapper.entry and text.startswith(f"{wrapper.entry}="):
            self._entry = cut(option, len(wrapper.entry) + 1)
        letters = text[1:] if name in SHELLS and text[1:].isalpha() else ""
        if text == wrapper.code or "c" in letters:
            self.code += [Started(code, end, False, self.fresh) for code, end in _words(after)]
        elif "s" in letters:
            self.code.append(Started(None, after, False, self.fresh))
        elif (name, text) in (("command", "-v"), ("command", "-V"), ("python", "-c")):
            pass
        elif _takes_value(wrapper, text) or letters.endswith("o"):
            for value, end in _words(after):
                if text in wrapper.assigns.split() and _ASSIGNMENT.match(text_of(value)):
                    self.assignments.append(value)
                if text == wrapper.entry:
                    self._entry = value
                self._options(name, end, operands, guess=guess)
        else:
            self._options(name, after, operands, guess=guess)


def _takes_value(wrapper: Wrapper, option: str) -> bool:
    if wrapper.switches:
        is_bare = re.fullmatch(r"-\w|--[\w-]+", option)
        return bool(is_bare) and option not in wrapper.switches.split()
    return option in wrapper.valued.split()


def _words(cursor: Cursor) -> Iterable[Spelling]:
    return dict.fromkeys(spell(*next_words(cursor))[0])


def _may_be_several(pieces: Pieces) -> bool:
    """Whether a word may turn out to be none, or more than one."""
    return all(
        (isinstance(piece, Unknown) and (piece.split or piece.many))
        or (isinstance(piece, Literal) and vanishes(piece))
        for piece in pieces
    )


def launch(words: Cursor) -> Launch:
    found = Launch()
    found.command(words, direct=True)
    return found

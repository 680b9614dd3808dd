"""Markdown. Its shell blocks are one session, and its Python blocks one program."""

import re
from collections.abc import Hashable, Sequence
from functools import partial

from patcher.languages.context import Context
from patcher.languages.embedded import Filled, ValueText
from patcher.languages.hosts import transcripts
from patcher.languages.hosts.cells import CellProgram
from patcher.languages.hosts.code_blocks import CodeBlock, code_blocks
from patcher.languages.hosts.walk import HostWalk, with_holes
from patcher.languages.shell.process import Shell
from patcher.languages.shell.variables import LAST_FOLDER
from patcher.text.mapped import Run, made_up, plain_lines
from patcher.text.source import Source, Span
from patcher.tree.guards import IGNORED, Guards
from patcher.tree.nodes import Tree
from patcher.tree.values import Origin, Unknown, Value

_CONSOLES = ("console", "shell-session", "shellsession", "sh-session", "bash-session", "terminal")
_SHELLS = ("sh", "bash", "shell", "zsh", "shell-script", "shellscript", "commandline", *_CONSOLES)
_PYTHONS = ("python", "python3", "py", "pycon", "ipython", "ipython3")

_LOOKS_LIKE_PYTHON = re.compile(
    r"^[ \t]*(?:import \w|from \S+ import |def \w|class \w|>>> |[\w.]+ = |[\w.]+\(|[!%][a-z])",
    re.MULTILINE,
)
_LOOKS_LIKE_A_COMMAND = re.compile(r"^[\w./-]+[ \t\\\n]+--?[A-Za-z]", re.MULTILINE)
_PLACEHOLDER = re.compile(
    r"(?<!<)<\w(?:[^<>\n]{0,80}[^<>\s])?>"
    r"|(?<![$@])\{[A-Za-z][\w-]*\}|(?<=[ =])\[[A-Za-z][\w |/-]*\w\]"
)
_ASSIGNED = re.compile(r"[ \t]*(?:export[ \t]+)?(\w+)=\S*\s*(?:#.*\s*)?")
_QUOTED_OR_COMMENT = re.compile(r""""[^"]*"|'[^']*'|<[^<>]*>|(?<!\S)#.*""")
_USAGE = re.compile(r"\s\[--?[A-Za-z]")
_NO_COMMAND = re.compile(
    r"\s(?:an|are|has|is|not|takes|the|was|will)\s|\s[a-z]+[.:]\s*\Z"
    r"|\A\s*(?!(?:do|done|else|esac|fi|then)\b)[A-Za-z][\w.-]*\s*\Z"
)
_FIRST_WORD = re.compile(r"[ \t]*\S*")


def analyse(source: Source, context: Context) -> Tree:
    walk = HostWalk(source, context)
    blocks = list(code_blocks(plain_lines(source)))
    walk.process(_Session(walk, blocks).run)
    return walk.tree


class _Session:
    def __init__(self, walk: HostWalk, blocks: Sequence[CodeBlock]) -> None:
        self._walk = walk
        self._blocks = blocks
        self._program = CellProgram(walk)
        self._arms = self._sections_for_chips()

    def _sections_for_chips(self) -> dict[Hashable, Guards]:
        names = {}
        for block in self._blocks:
            for heading in block.headings[1:] or block.headings:  # a title is about it all
                names[heading] = heading, heading.span, heading.text
        return self._walk.arms(names.values())

    def run(self, shell: Shell) -> None:
        for block in self._blocks:
            extent = block.lines[0].up_to(block.lines[-1].end)
            if block.is_exempt or block.language in ("diff", "patch"):
                self._walk.tree.inert.append(extent)
            if not self._took_as_python(block) and block.language in ("", *_SHELLS, *_PYTHONS):
                with self._walk.flow.under(*self._guards(block)):
                    self._run_shell(shell, block)
        shell.position = None
        self._program.run(shell)

    def _guards(self, block: CodeBlock) -> Guards:
        guards: Guards = (IGNORED,) if block.is_exempt else ()
        for heading in block.headings:
            guards += self._arms.get(heading, ())
        return guards

    def _took_as_python(self, block: CodeBlock) -> bool:
        """A label often says Python of a shell command, and the other way round."""
        text = "".join(line.text for line in block.lines)
        if not _LOOKS_LIKE_PYTHON.search(text):
            if block.language not in _PYTHONS or _LOOKS_LIKE_A_COMMAND.search(text):
                return False
        if block.language not in ("", *_SHELLS, *_PYTHONS):
            return False
        return block.is_exempt or self._program.add(self._python_in(block.lines))

    def _python_in(self, lines: Sequence[Span]) -> Source:
        if any(line.text.lstrip().startswith(">>> ") for line in lines):
            typed = [transcripts.after(transcripts.PYTHON_PROMPT, line) for line in lines]
            self._note_output([line for line, code in zip(lines, typed, strict=True) if not code])
            lines = list(filter(None, typed))
        return transcripts.as_text(_dedented(lines))

    def _run_shell(self, shell: Shell, block: CodeBlock) -> None:
        prompt = _prompt_of(block)
        commands, output = transcripts.transcript(block.lines, prompt)
        self._note_output(output)
        is_surely_code = bool(prompt or block.language in _SHELLS)
        commands = [each for each in commands if _is_a_command(each[0].text, is_surely_code)]
        run = partial(self._run_commands, shell, commands)
        shell.variables.write(LAST_FOLDER, None)  # a reader may start each block in a new terminal
        if _is_an_alternative(shell, commands):
            self._walk.flow.maybe(run)
        else:
            run()

    def _run_commands(self, shell: Shell, commands: Sequence[Sequence[Span]]) -> None:
        """One line that is no code does not cost the others."""
        if not commands or self._walk.run(shell, _shell_text(commands), takes_lines=True):
            return
        if len(commands) > 1:
            for command in commands:
                self._walk.run(shell, _shell_text([command]), takes_lines=True)

    def _note_output(self, lines: Sequence[Span]) -> None:
        """A line that begins with a tool's name may be a command that lacks its prompt."""
        for source, start, end in lines:
            first_word = _FIRST_WORD.match(source.text, start, end)
            assert first_word
            self._walk.tree.inert.append(Span(source, first_word.end(), end))


def _prompt_of(block: CodeBlock) -> re.Pattern[str] | None:
    prompts = [transcripts.SHELL_PROMPT]
    if block.language in _CONSOLES:
        prompts.append(transcripts.ROOT_PROMPT)
    for prompt in prompts:
        if any(transcripts.after(prompt, line) for line in block.lines):
            return prompt
    return None


def _is_a_command(line: str, is_surely_code: bool) -> bool:
    """A block with no label may hold a sentence, a log or a list of files. Any may hold a usage."""
    bare = _QUOTED_OR_COMMENT.sub("''", line)
    if _USAGE.search(bare):
        return False
    return is_surely_code or not _NO_COMMAND.search(bare)


def _is_an_alternative(shell: Shell, commands: Sequence[Sequence[Span]]) -> bool:
    """A block that only gives other values to variables, as after "or, for the large model"."""
    lines = [command[0].text for command in commands if command[0].text.strip()[:1] not in "#"]
    assignments = list(map(_ASSIGNED.fullmatch, lines))
    return all(found and shell.variables.peek(found[1]) for found in assignments)


def _dedented(lines: Sequence[Span]) -> list[Span]:
    indents = [len(line.text) - len(line.text.lstrip(" ")) for line in lines if line.text.strip()]
    indent = min(indents, default=0)
    return [
        line._replace(start=line.start + indent) if line.text.strip() else line for line in lines
    ]


def _shell_text(commands: Sequence[Sequence[Span]]) -> Source:
    parts: list[Run | Filled] = []
    last_end = 0
    for command in commands:
        for line in command:
            skips_a_line = bool(parts) and last_end < line.source.line_start(line.start)
            if skips_a_line:  # an empty run that nothing joins, so that no edit reaches across
                parts.append(made_up("", line))
            parts += with_holes(line, _PLACEHOLDER, _placeholder, transcripts.margin_quoter(line))
            last_end = line.end
    return ValueText(parts)


def _placeholder(written: Span) -> Value:
    unknown = Unknown(f"the placeholder {written.text}", Origin.OUTSIDE, written)
    return unknown.but(is_placeholder=True)

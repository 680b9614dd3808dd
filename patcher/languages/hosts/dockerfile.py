"""Dockerfiles: RUN, CMD and ENTRYPOINT, with the ARG and ENV values of their stage."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

import tree_sitter_containerfile
from tree_sitter import Language, Node, Parser

from patcher.errors import PatcherError
from patcher.languages.config import json_format
from patcher.languages.config.items import words_of_list
from patcher.languages.config.nodes import Group, ascii_mask
from patcher.languages.config.syntax_trees import span_of
from patcher.languages.context import Context
from patcher.languages.embedded import ValueText
from patcher.languages.exemptions import exemption
from patcher.languages.hosts import docker_values
from patcher.languages.hosts.docker_values import docker_value, on_one_line
from patcher.languages.hosts.walk import HostWalk, with_holes
from patcher.languages.python import inside
from patcher.languages.shell.commands import invoke
from patcher.languages.shell.written_files import read_config
from patcher.text.mapped import MappedText, Run, as_it_is, excerpt, plain_lines, plain_run
from patcher.text.source import Source, Span
from patcher.tree.guards import Guards
from patcher.tree.leaves import guarded, literals
from patcher.tree.nodes import Tree
from patcher.tree.values import EMPTY, Value, concat

_PARSER = Parser(Language(tree_sitter_containerfile.language()))
_COMMENT_OR_CONTINUATION = re.compile(r"^[ \t]*#.*|\\[ \t]*\n(?:[ \t]*(?:#.*)?\n)*", re.MULTILINE)
_OTHER_ESCAPE = re.compile(r"(?:#.*\n)*?#[ \t]*escape[ \t]*=[ \t]*`", re.IGNORECASE)
_LINE = re.compile(
    r"(?P<dropped>^[ \t]*(?:#.*)?\n)|(?P<text>.*?)(?:(?P<goes_on>\\)[ \t]*\n|$)", re.MULTILINE
)
_ONLY_A_HERE_DOCUMENT = re.compile(r"""<<-?(["']?)\w+\1""")
_RUNS_ITS_ARGUMENTS = re.compile(r"\.sh\b|entrypoint|\btini\b|-init\b")
_NO_POSIX_SHELL = re.compile(r"powershell|pwsh|\bcmd\b|python", re.IGNORECASE)


@dataclass(eq=False, repr=False)
class _Stage:
    arguments: dict[str, Value] = field(default_factory=dict)
    environment: dict[str, Value] = field(default_factory=dict)
    entry_point: Node | None = None
    has_posix_shell: bool = True

    @property
    def variables(self) -> dict[str, Value]:
        return self.arguments | self.environment


def analyse(source: Source, context: Context) -> Tree:
    walk = HostWalk(source, context)
    text = plain_lines(source)
    if _OTHER_ESCAPE.match(text.text):
        walk.tree.note_failure(PatcherError("its escape character is a backtick.", source.path))
        return walk.tree
    _Build(walk, text).run(_PARSER.parse(_masked(text).encode() + b"\n").root_node.named_children)
    return walk.tree


def _masked(text: Source) -> str:
    """The grammar stumbles on much that a continued line starts with, and on a # in a command."""
    mask = _COMMENT_OR_CONTINUATION.sub(lambda found: " " * len(found[0]), ascii_mask(text))
    return mask.replace("#", "x")


class _Build:
    def __init__(self, walk: HostWalk, text: Source) -> None:
        self._walk = walk
        self._text = text
        self._global = self._stage = _Stage()  # before the first FROM
        self._by_name: dict[str, _Stage] = {}

    def run(self, nodes: Sequence[Node]) -> None:
        stages: list[list[Node]] = [[]]
        names = []
        for node in nodes:
            if node.type == "from_instruction":
                stages.append([])
                names.append((node, self._span(node), self._field(node, "as")))
            stages[-1].append(node)
        arms = self._walk.arms(names)
        for stage in filter(None, stages):
            with self._walk.flow.under(*arms.get(stage[0], ())):
                self._run_stage(stage)

    def _run_stage(self, nodes: Sequence[Node]) -> None:
        at_start = []  # these run in the finished image
        for node in nodes:
            if node.type == "from_instruction":
                self._note_uses(node, self._global.arguments)
                self._start_stage(node)
            elif node.has_error:
                self._walk.tree.unread += 1
            elif node.type in ("cmd_instruction", "entrypoint_instruction"):
                at_start.append(node)
            else:
                with self._walk.flow.under(*self._exemption(node)):
                    self._instruction(node)
        self._start_container(at_start)

    def _start_stage(self, node: Node) -> None:
        images = [self._span(each).text for each in node.children if each.type == "image_spec"]
        base = self._by_name.get("".join(images).lower(), _Stage())
        self._stage = replace(
            base, arguments=dict(base.arguments), environment=dict(base.environment)
        )
        self._by_name[self._field(node, "as").lower()] = self._stage

    def _instruction(self, node: Node) -> None:
        match node.type:
            case "arg_instruction":
                for pair in _children(node, "arg_pair"):
                    self._stage.arguments.update(self._assignment(pair, self._stage.variables))
            case "env_instruction":
                before = self._stage.variables  # the pairs of one ENV do not see each other
                for pair in _children(node, "env_pair"):
                    self._stage.environment.update(self._assignment(pair, before))
            case "run_instruction":
                self._command(node, self._stage.variables)
            case "cmd_instruction":
                self._command(node, self._stage.environment)
            case "copy_instruction" | "add_instruction":
                self._copy(node)
                self._note_uses(node, self._stage.variables)
            case "shell_instruction":
                self._stage.has_posix_shell = not _NO_POSIX_SHELL.search(self._span(node).text)
            case "onbuild_instruction" | "healthcheck_instruction":
                self._instruction(node.named_children[-1])
            case "workdir_instruction" | "user_instruction" | "volume_instruction":
                self._note_uses(node, self._stage.variables)

    def _note_uses(self, node: Node, variables: Mapping[str, Value]) -> None:
        bodies = _children(node, "heredoc_block")
        span = self._span(node).up_to(bodies[0].start_byte) if bodies else self._span(node)
        names = [
            each["bare"] or each["name"] for each in docker_values.VARIABLES.finditer(span.text)
        ]
        self._walk.note_reader([variables[name] for name in names if name in variables], span)

    def _assignment(self, pair: Node, variables: Mapping[str, Value]) -> dict[str, Value]:
        name, span = self._field(pair, "name"), self._span(pair)
        signs = _children(pair, "=")
        written = pair.children_by_field_name("value")
        if not signs and not written:
            inherited = self._global.arguments.get(name)
            return {name: inherited} if inherited else {}
        start = signs[0].end_byte if signs else written[0].start_byte
        text = Span(self._text, start, start + len(self._text.text[start : span.end].rstrip()))
        value = docker_value(self._walk, text, variables, takes_blanks=not signs)
        self._walk.bind(name, span, value)
        return {name: value}

    def _start_container(self, nodes: Sequence[Node]) -> None:
        """CMD in brackets gives the arguments of an ENTRYPOINT in brackets."""
        stage = self._stage
        for node in nodes:
            if node.type == "entrypoint_instruction":
                stage.entry_point = node
        entry = stage.entry_point
        first_words = self._words(entry) if entry else None
        if entry and _RUNS_ITS_ARGUMENTS.search(self._span(entry).text):
            first_words = None
        has_arguments = any(each.type == "cmd_instruction" and self._words(each) for each in nodes)
        for node in nodes:
            if node is entry and first_words and has_arguments:
                continue
            before = first_words if node.type == "cmd_instruction" else None
            with self._walk.flow.under(*self._exemption(node)):
                self._command(node, stage.environment, before or EMPTY)

    def _command(self, node: Node, variables: Mapping[str, Value], before: Value = EMPTY) -> None:
        walk = self._walk
        words = self._words(node)
        if words:
            words = concat([before, words])
            walk.tree.literals += literals(words)
            walk.process(partial(invoke, words=words, span=self._span(node)), variables)
            return
        commands = _children(node, "shell_command")
        if not commands or not self._stage.has_posix_shell:
            return
        command, bodies = self._span(commands[0]), _children(node, "heredoc_block")
        if not _ONLY_A_HERE_DOCUMENT.fullmatch(command.text.strip()) or len(bodies) != 1:
            runs = _lines(command, keeps_breaks=True)
            if bodies:
                runs.append(plain_run(command.at_end().up_to(bodies[-1].end_byte)))
            walk.run_alone(MappedText(runs), variables)
            return
        script = excerpt(self._body(bodies[0]))
        if re.match(r"#!.*python", script.text):
            walk.process(partial(inside.follow, script, inserts={}), variables)
        else:
            walk.run_alone(script, variables, takes_lines=True)

    def _words(self, node: Node) -> Value | None:
        """Of an instruction in brackets, which no shell reads."""
        for array in _children(node, "json_string_array"):
            try:
                [group] = json_format.read(
                    MappedText(_lines(self._span(array), keeps_breaks=False))
                )
            except PatcherError:
                return None
            assert isinstance(group, Group)
            return guarded(words_of_list(group, json_format.NOTATION), self._exemption(node))
        return None

    def _copy(self, node: Node) -> None:
        paths, bodies = _children(node, "path"), _children(node, "heredoc_block")
        if len(paths) != 2 or len(bodies) != 1:
            return
        body = self._body(bodies[0])
        text: Source = excerpt(body)
        if not re.search("[\"']", self._span(paths[0]).text):
            meaning = partial(docker_values.meaning_of, self._walk, self._stage.variables)
            text = ValueText(with_holes(body, docker_values.VARIABLES, meaning, as_it_is))
        read_config(self._walk.flow, text, self._span(paths[1]).text, self._span(node))

    def _body(self, block: Node) -> Span:
        source, start, end = self._span(block)
        return Span(source, source.text.find("\n", start) + 1, source.line_start(end))

    def _exemption(self, node: Node) -> Guards:
        return exemption(self._span(node))

    def _span(self, node: Node) -> Span:
        return span_of(self._text, node)

    def _field(self, node: Node, name: str) -> str:
        child = node.child_by_field_name(name)
        return self._span(child).text if child else ""


def _children(node: Node, kind: str) -> list[Node]:
    return [child for child in node.children if child.type == kind]


def _lines(span: Span, *, keeps_breaks: bool) -> list[Run]:
    """Docker drops the comments and the empty lines among those of one instruction."""
    source = span.source
    runs = []
    follows_a_comment = False
    for line in _LINE.finditer(source.text, span.start, span.end):
        if line["dropped"]:
            follows_a_comment = True
            continue
        end = line.end("goes_on") if line["goes_on"] and keeps_breaks else line.end("text")
        if line.start() < end:
            runs.append(
                plain_run(Span(source, line.start(), end), on_one_line, is_apart=follows_a_comment)
            )
            follows_a_comment = False
        if line["goes_on"] and keeps_breaks:
            runs.append(Run("\n", Span(source, end, line.end()), on_one_line))
    return runs or [plain_run(span.at_start())]

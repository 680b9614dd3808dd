"""GitLab CI: each job's `script`, with `variables`, `extends` and `parallel:matrix`."""

import re
from collections.abc import Sequence
from functools import partial

from patcher.languages.config.nodes import ConfigNode, Group, Setting
from patcher.languages.embedded import Filled
from patcher.languages.exemptions import exemption
from patcher.languages.hosts.ci_nodes import (
    arms_by_name,
    arms_by_text,
    at,
    filled,
    members,
    other_settings,
    settings_in,
)
from patcher.languages.hosts.walk import HostWalk
from patcher.languages.shell.process import Shell
from patcher.languages.shell.quoting import layered
from patcher.text.mapped import MappedText, Run
from patcher.text.source import Span
from patcher.tree.values import Origin, Unknown, Value, either

_VARIABLE = re.compile(r"\$\$|\$\w+|\$\{\w+\}")
_SCRIPTS = ("before_script", "script", "after_script")
_MOST_EXTENDED = 50


class GitLabPipeline:
    def __init__(self, walk: HostWalk, root: Group) -> None:
        self._walk = walk
        self._root = root
        self._jobs = {member.name: member for member in members(root)}
        self._defaults = [at(root, "default") or root]
        self._texts: dict[Setting, MappedText] = {}  # of the lines that have run

    def run(self) -> None:
        shared = self._variables([self._root], {})
        jobs = [job for job in self._jobs.values() if job.name not in ("default", "variables")]
        arms = arms_by_name(self._walk, jobs)
        # A job whose name begins with a dot is a template. Other files may still extend it.
        for job in sorted(jobs, key=lambda each: each.name.startswith(".")):
            if self._walk.flow.is_exhausted:
                self._walk.give_up(job.span)
                return
            with self._walk.flow.under(*arms.get(job, ()), *exemption(job.span)):
                self._job(job.node, shared, is_template=job.name.startswith("."))
        self._job(self._defaults[0], shared, is_template=True)

    def _job(self, job: ConfigNode, shared: dict[str, Value], *, is_template: bool) -> None:
        chain = self._with_extended(job)
        own_lines: list[Setting] = []
        for name in _SCRIPTS:
            own_lines += _nearest(chain, name)
        if not own_lines or (is_template and all(line in self._texts for line in own_lines)):
            return
        with_defaults = [*chain, *self._defaults]
        before, script, after = [_nearest(with_defaults, name) for name in _SCRIPTS]
        variables = self._variables(chain, shared)
        variables |= self._matrix(chain, variables)
        for each in chain if job is not self._root else ():
            self._note_uses(each, variables)
        for lines in filter(None, (before + script, after)):
            self._walk.process(partial(self._session, lines), variables)

    def _note_uses(self, job: ConfigNode, variables: dict[str, Value]) -> None:
        """As in its `rules` or its `image`."""
        settings = other_settings(job, read=(*_SCRIPTS, "variables", "parallel"))
        self._walk.flow.spend(len(settings))
        for setting in settings:
            names = [name.strip("${}") for name in _VARIABLE.findall(setting.text)]
            used = [variables[name] for name in names if name in variables]
            self._walk.note_reader(used, setting.span)

    def _with_extended(self, job: ConfigNode) -> list[ConfigNode]:
        """The nearest first."""
        chain: list[ConfigNode] = []
        waiting = [job]
        while waiting and len(chain) < _MOST_EXTENDED:
            chain.append(waiting.pop())
            names = [each.text for each in settings_in(at(chain[-1], "extends"))]
            waiting += [self._jobs[name].node for name in names if name in self._jobs]
        return chain

    def _session(self, lines: Sequence[Setting], shell: Shell) -> None:
        self._walk.flow.spend(len(lines))
        for line in lines:
            text = self._texts.setdefault(line, MappedText(line.runs))
            with self._walk.flow.under(*exemption(line.span)):
                self._walk.run(shell, text, takes_lines=True)

    def _variables(self, chain: Sequence[ConfigNode], shared: dict[str, Value]) -> dict[str, Value]:
        variables = dict(shared)
        for job in reversed(chain):
            for member in members(at(job, "variables")):
                settings = settings_in(at(member.node, "value") or member.node)
                settings += settings_in(at(member.node, "options"))
                if settings:
                    with self._walk.flow.under(*exemption(member.span)):
                        values = [self._value(each, variables) for each in settings]
                        variables[member.name] = either(values)
                        self._walk.bind(member.name, member.span, variables[member.name])
        self._walk.flow.spend(len(variables))
        return variables

    def _matrix(self, chain: Sequence[ConfigNode], variables: dict[str, Value]) -> dict[str, Value]:
        matrices = list(filter(None, [at(job, "parallel", "matrix") for job in chain]))
        rows = members(matrices[0]) if matrices else []
        arms = arms_by_text(self._walk, rows)
        options: dict[str, list[Value]] = {}
        for row in rows:
            with self._walk.flow.under(*arms.get(row, ()), *exemption(row.span)):
                for member in members(row.node):
                    values = [self._value(each, variables) for each in settings_in(member.node)]
                    self._walk.note_alternatives(values, member.span)
                    options.setdefault(member.name, []).extend(values)
                    self._walk.bind(member.name, member.span, either(values))
        return {name: either(values) for name, values in options.items()}

    def _value(self, setting: Setting, variables: dict[str, Value]) -> Value:
        self._walk.flow.spend(1)
        parts = filled(setting, _VARIABLE, partial(_variable, variables))
        return self._walk.value([_with_doubled_dollars(part) for part in parts])


def _nearest(chain: Sequence[ConfigNode], name: str) -> list[Setting]:
    for job in chain:
        if at(job, name):
            return settings_in(at(job, name))
    return []


def _variable(variables: dict[str, Value], written: Span) -> Value | str:
    name = written.text.strip("${}")
    if not name:
        return "$"
    return variables.get(name) or Unknown(f"${name}, which is set elsewhere", Origin.OUTSIDE)


def _with_doubled_dollars(part: Run | Filled) -> Run | Filled:
    if not isinstance(part, Run) or not part.quote:
        return part
    return part._replace(quote=layered(lambda text, span: text.replace("$", "$$"), part.quote))

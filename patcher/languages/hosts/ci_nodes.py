"""Finding things in a CI file, where any key may be missing or hold something else."""

import re
from collections.abc import Callable, Container, Hashable, Sequence

from patcher.languages.config.nodes import ConfigNode, Group, Member, Setting
from patcher.languages.embedded import Filled, hole
from patcher.languages.hosts.walk import HostWalk
from patcher.text.mapped import MappedText, Run
from patcher.text.source import Span
from patcher.tree.guards import Guards
from patcher.tree.values import Value


def at(node: ConfigNode | None, *names: str) -> ConfigNode | None:
    for name in names:
        node = node.get(name) if isinstance(node, Group) else None
    return node


def members(node: ConfigNode | None) -> list[Member]:
    return node.all_members() if isinstance(node, Group) else []


def text_at(node: ConfigNode | None, *names: str) -> str:
    found = at(node, *names)
    return found.text if isinstance(found, Setting) else ""


def settings_in(node: ConfigNode | None) -> list[Setting]:
    """One value, or those of a list and of the lists in it. Each counts once."""
    settings = []
    waiting, seen = [node], set()
    while waiting:
        node = waiting.pop()
        if node in seen:
            continue
        seen.add(node)
        if isinstance(node, Setting) and not node.unseen:
            settings.append(node)
        elif isinstance(node, Group) and node.is_list:
            waiting += [member.node for member in reversed(node.members)]
    return settings


def other_settings(node: ConfigNode | None, read: Container[str]) -> list[Setting]:
    """All that lie in it, short of those under the keys that are `read` as code or as variables."""
    settings = []
    nodes, seen = [node], {node}
    for each in nodes:
        if isinstance(each, Setting):
            settings.append(each)
        inner = [
            member.node for member in members(each) if each is not node or member.name not in read
        ]
        nodes += [other for other in dict.fromkeys(inner) if other not in seen]
        seen.update(inner)
    return settings


def arms_by_name(walk: HostWalk, jobs: Sequence[Member]) -> dict[Hashable, Guards]:
    return walk.arms((job, job.span, job.name) for job in jobs)


def arms_by_text(walk: HostWalk, rows: Sequence[Member]) -> dict[Hashable, Guards]:
    """For the rows of a matrix. Where the rules set the chip's own name, it is theirs to mend."""
    if walk.flow.context.board.is_set_by_rules:
        return {}
    return walk.arms((row, row.span, row.span.text) for row in rows if isinstance(row.node, Group))


def filled(
    setting: Setting, pattern: re.Pattern[str], value_of: Callable[[Span], Value | str]
) -> list[Run | Filled]:
    """Its runs, with a hole for each match. `value_of` gets that as YAML has read it."""
    text = MappedText(setting.runs)
    parts: list[Run | Filled] = []
    position = 0
    for found in pattern.finditer(text.text):
        parts += text.runs_of(position, found.start())
        meaning = value_of(Span(text, *found.span()))
        written, quote = text.outer_span(*found.span()), setting.runs[0].quote
        if isinstance(meaning, str):
            parts.append(Run(meaning, written, quote))
        else:
            parts.append(hole(meaning, written, quote))
        position = found.end()
    return [*parts, *text.runs_of(position, len(text.text))] or [*setting.runs]

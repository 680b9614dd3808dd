"""YAML that runs commands: a GitHub workflow or action, or a GitLab pipeline.

It is known by its keys, not by its path, since either may include a file of any name.
"""

import re

from patcher.errors import PatcherError
from patcher.languages.context import Context
from patcher.languages.hosts.walk import HostWalk
from patcher.text.mapped import plain_lines
from patcher.text.source import Source
from patcher.tree.nodes import Tree

_MAY_BE_CI = re.compile(r"""(?:\brun|script|\bjobs|\bvariables)["']?[ \t]*:""")


def analyse(source: Source, context: Context) -> Tree:
    walk = HostWalk(source, context)
    if not _MAY_BE_CI.search(source.text):
        return walk.tree
    # Most YAML files are no such thing, and need no parser.
    from patcher.languages.config import yaml_format
    from patcher.languages.config.nodes import Group
    from patcher.languages.hosts.github import Workflow
    from patcher.languages.hosts.gitlab import GitLabPipeline

    try:
        documents = yaml_format.read(plain_lines(source))
    except PatcherError as error:
        walk.tree.note_failure(error)
        return walk.tree
    for root in documents:
        if not isinstance(root, Group):
            continue
        if root.get("jobs") or root.get("runs"):
            Workflow(walk, root).run()
        else:
            GitLabPipeline(walk, root).run()
    return walk.tree

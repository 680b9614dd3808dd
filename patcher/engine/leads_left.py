"""Report where Python code that is too large to follow may hand a value on to a rule's call."""

import ast
import os
from collections.abc import Sequence

from patcher.engine.findings import Report
from patcher.languages.exemptions import exemption
from patcher.languages.project.project_file import ProjectFile, uses_one_of
from patcher.languages.python_ast import parsing
from patcher.languages.python_ast.statement_words import StatementWords
from patcher.text.source import Source, Span


def report_leads_left(source: Source, leads: Sequence[ProjectFile], report: Report) -> None:
    line_starts = parsing.line_offsets(source)
    for statement in ast.walk(parsing.parse(source)):
        if not isinstance(statement, ast.stmt) or _only_names_it(statement):
            continue
        words = StatementWords(statement)
        start = line_starts[statement.lineno]
        span = Span(source, start, start)
        used = [lead for lead in leads if uses_one_of(words, lead.leading_names, [lead])]
        if used and not exemption(span):
            name = os.path.relpath(used[-1].path)
            text = f"with its imports, this program is too large to follow into {name}."
            report.add(span, "warning", f"{text} Check by hand what it passes there.")


def _only_names_it(statement: ast.stmt) -> bool:
    """An import under another name stands for the uses of that name."""
    if isinstance(statement, ast.Import | ast.ImportFrom):
        return not any(each.asname for each in statement.names)
    return False

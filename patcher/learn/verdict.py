"""What the finished recipe does to the old files, against what the fix did."""

from collections.abc import Iterator

from patcher.engine.findings import Finding, Level
from patcher.learn import layout
from patcher.learn.hand_fix import Contents, HandFix, document, have_the_same_cells
from patcher.learn.pairing import common_start, differing_blocks
from patcher.learn.regions import ComparedText
from patcher.learn.replay import regions_of

_LONGEST_QUOTE = 60


class Verdict:
    def __init__(self, fix: HandFix, replayed: Contents) -> None:
        self._fix = fix
        self._replayed = replayed
        self.findings = list(fix.findings)
        self.notes: list[str] = []
        result = {**fix.old, **replayed}
        for path in fix.old:
            if not have_the_same_cells(path, result[path], fix.new[path]):
                self._judge_file(path, result)

    @property
    def missed(self) -> int:
        return sum(finding.level == "unresolved" for finding in self.findings)

    @property
    def extras(self) -> int:
        return sum(finding.level == "warning" for finding in self.findings)

    def _judge_file(self, path: str, result: Contents) -> None:
        fix = self._fix
        regions = regions_of(path, fix.old, result, fix.new)
        replayed, wanted = document(path, result), document(path, fix.new)
        if wanted.language == "python":
            alike = layout.same_code(regions, replayed.source.text, wanted.source.text)
        else:
            alike = layout.same_words(regions)
        has_other_blanks = False
        for region in regions:
            if region.replayed == region.wanted:
                continue
            if self._replayed and layout.differs_only_in_blanks(region):
                has_other_blanks = True
            elif region in alike:
                place = f"{fix.shown_as.get(path, path)}:{max(1, region.line - fix.added_lines)}"
                self.notes.append(f"{place}: the recipe writes this in another layout.")
            elif region.old == region.wanted:
                start = "the recipe also makes this edit, which the fix did not"
                self._name_each_line(path, region, "warning", start)
            elif region.replayed == region.old:
                self._name_each_line(path, region, "unresolved", "not learnt")
            else:
                self._name_each_line(
                    path, region, "unresolved", "not learnt, after the recipe's edit"
                )
        if has_other_blanks:
            text = "empty lines, and blanks at the ends of lines, are not learnt."
            self.notes.append(f"{fix.shown_as.get(path, path)}: {text}")

    def _name_each_line(self, path: str, region: ComparedText, level: Level, start: str) -> None:
        """Lines are numbered as in the file that has the fix."""
        if level == "warning":
            lines = _changed_lines(region.wanted, region.replayed, is_on_new=False)
        else:
            lines = _changed_lines(region.replayed, region.wanted, is_on_new=True)
        shown = self._fix.shown_as.get(path, path)
        for offset, text in lines:
            line = max(1, region.line + offset - self._fix.added_lines)
            self.findings.append(Finding(shown, line, level, f"{start}: {text}"))


def _changed_lines(old_text: str, new_text: str, *, is_on_new: bool) -> Iterator[tuple[int, str]]:
    """Each with its place, counted from 0 in one of the two."""
    old, new = old_text.removesuffix("\n").split("\n"), new_text.removesuffix("\n").split("\n")
    old, new = old if old_text else [], new if new_text else []
    if old == new:
        yield len(new) - 1, "the line end at the end of the file changes"
    for block in differing_blocks(old, new):
        own = block.new if is_on_new else block.old
        for step in range(max(len(block.old), len(block.new))):
            line = own.start + min(step, max(len(own) - 1, 0))
            if step >= len(block.old):
                yield line, f"{_quoted(new[block.new[step]])} is added"
            elif step >= len(block.new):
                yield line, f"{_quoted(old[block.old[step]])} is removed"
            else:
                yield line, _change_between(old[block.old[step]], new[block.new[step]])


def _change_between(old: str, new: str) -> str:
    if old.split() == new.split():
        return f"the blanks in {_quoted(new)} change"
    same = common_start(old, new)
    if same > _LONGEST_QUOTE // 2:  # the part that differs must show
        start = same - _LONGEST_QUOTE // 4
        old, new = f"...{old[start:]}", f"...{new[start:]}"
    return f"{_quoted(old)} becomes {_quoted(new)}"


def _quoted(line: str) -> str:
    text = line.strip()
    if len(text) > _LONGEST_QUOTE:
        text = f"{text[:_LONGEST_QUOTE]}..."
    return f"`{text}`" if text else "an empty line"

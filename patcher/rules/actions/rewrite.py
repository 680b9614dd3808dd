"""`rewrite`, `rewrites`, `before` and `remove`, on the code that a pattern matches."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

from patcher.languages.python_ast.code_patterns import (
    CodePattern,
    NewCode,
    as_written,
    is_anonymous,
)
from patcher.recipe.keys import Invalid, Key, Trail
from patcher.recipe.templates import fill
from patcher.rules.actions.base import Action, ActionSetting, Reach
from patcher.rules.actions.proposals import Fix, Proposal
from patcher.rules.pattern_targets import PatternTarget
from patcher.rules.recipe_code import code_in

REWRITES = Key(
    dict[str, str], "Patterns of Python code, each with the code that takes its place", {}
)
_BEFORE = Key(str, "Shell lines to run before the command, or Python before the match", "")


class CodeAction(Action):
    """It has new code for each of its rule's patterns."""

    works_on = (PatternTarget,)
    is_on_code = True

    def __init__(self, written: Mapping[str, Any], setting: ActionSetting) -> None:
        super().__init__(written, setting)
        self._setting = setting
        self._rule_id: str = written["id"]
        self.new_code: dict[CodePattern, NewCode] = {}

    def prepare(self, patterns: Mapping[str, CodePattern], trail: Trail) -> None:
        """Raises Invalid. The patterns are by their text in the rule."""
        for text, pattern in patterns.items():
            self.new_code[pattern] = new = self._new_code(text, pattern, trail)
            self.new_names = [*self.new_names, *sorted({*new.words} - {*pattern.words})]

    def _new_code(self, text: str, pattern: CodePattern, trail: Trail) -> NewCode:
        template = self._setting.unfilled.get("before")
        return NewCode(
            before=self._code(template, pattern, (*trail, "before")) if template else None
        )

    def _code(
        self, template: str, pattern: CodePattern, trail: Trail, before: CodePattern | None = None
    ) -> CodePattern:
        variables = pattern.bound | (before.bound if before else set())
        code = code_in(template, self._setting.params, trail, variables)
        for placeholder in sorted(code.placeholders):
            if placeholder not in pattern.placeholders or is_anonymous(placeholder):
                problem = f"{as_written(placeholder)} is not a named placeholder of"
                raise Invalid(trail, f"{problem} `{pattern.written}`. Use one of those.")
        return code

    def aim(self, target: PatternTarget) -> str:
        new = self.new_code[target.pattern]
        if new.removes:
            return f"{target.label} should go"
        if new.rewrite and "\n" not in new.rewrite.written:
            return f"{target.label} should become `{new.rewrite.written}`"
        return f"{target.label} needs the code that `patcher show` gives for '{self._rule_id}'"

    # `pattern_fixes` loads libcst, which a run on shell scripts does without.

    def propose(self, targets: Sequence[PatternTarget]) -> Iterator[Proposal]:
        from patcher.rules.actions.pattern_fixes import proposals

        return proposals(targets, self.new_code, self.aim)

    def refusals_to_hold_back(self, proposals: Sequence[Proposal]) -> list[Proposal]:
        from patcher.rules.actions.pattern_fixes import refusals_around_fixes

        return refusals_around_fixes(proposals)

    def first_round(self, fixes: list[Fix]) -> list[Fix]:
        from patcher.rules.actions.pattern_fixes import innermost

        return innermost(fixes)

    def with_imports(self, fixes: list[Fix]) -> list[Fix]:
        from patcher.rules.actions.pattern_fixes import with_imports

        return with_imports(fixes)

    def may_change_imports(self, fixes: Sequence[Fix]) -> bool:
        from patcher.rules.actions.pattern_fixes import involves_an_import

        return any(map(involves_an_import, fixes))

    def shown(self) -> list[str]:
        new = next(iter(self.new_code.values()))
        lines = ["remove"] if new.removes else []
        for title, code in (("run first:", new.before), ("rewrite:", new.rewrite)):
            if code:
                lines += [title, *(f"| {line}" for line in code.written.split("\n"))]
        return lines


class BeforeMatch(CodeAction):
    name = "before"
    keys = {name: _BEFORE}


class RemoveMatch(CodeAction):
    name = "remove"
    keys = {name: Key(bool, "The flag, word, keyword or statement goes", False)}

    def _new_code(self, text: str, pattern: CodePattern, trail: Trail) -> NewCode:
        return NewCode(removes=True)


class Rewrite(CodeAction):
    name = "rewrite"
    keys = {name: Key(str, "The Python code that takes the match's place", "")}
    borrows = BeforeMatch.name
    reach = Reach.MATCH

    def _new_code(self, text: str, pattern: CodePattern, trail: Trail) -> NewCode:
        before = super()._new_code(text, pattern, trail).before
        template = self._setting.unfilled[self.name]
        return NewCode(self._code(template, pattern, (*trail, self.name), before), before)


class Rewrites(CodeAction):
    name = "rewrites"
    keys = {name: REWRITES}
    reach = Reach.MATCH

    def _new_code(self, text: str, pattern: CodePattern, trail: Trail) -> NewCode:
        if text not in self._templates:
            raise Invalid(
                (*trail, self.name), "a parameter that is a list cannot be a pattern here."
            )
        return NewCode(self._code(self._templates[text], pattern, (*trail, self.name, text)))

    @cached_property
    def _templates(self) -> dict[str, str]:
        unfilled, params = self._setting.unfilled[self.name], self._setting.params
        return {fill(pattern, params): template for pattern, template in unfilled.items()}

    def shown(self) -> list[str]:
        lines = ["rewrite:"]
        for pattern, new in self.new_code.items():
            assert new.rewrite
            lines += [
                f"| {line}" for line in f"{pattern.written} -> {new.rewrite.written}".split("\n")
            ]
        return lines

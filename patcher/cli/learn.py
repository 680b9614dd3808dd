"""`patcher learn`."""

import sys

import click

from patcher.cli import output
from patcher.cli.arguments import ANY_PATH
from patcher.learn.hand_fix import HandFix

_WAYS = "Give OLD and NEW, or --since REV, or --before and --after."
_NARROWED = "a rule has a `when`, so that it leaves some calls as they are. Check it."


@click.command(short_help="Make a recipe from a fix that you made by hand.")
@click.argument("paths", metavar="[OLD NEW | PATH...]", nargs=-1, type=ANY_PATH)
@click.option("--since", "revision", metavar="REV", help="Learn what changed in git since this.")
@click.option("--before", metavar="TEXT", help="A command line, or Python code, as it was.")
@click.option("--after", metavar="TEXT", help="The same, with the fix.")
def learn(
    paths: tuple[str, ...], revision: str | None, before: str | None, after: str | None
) -> None:
    """Print a recipe that makes a fix which you made by hand. No file is written.

    The recipe is replayed first. Each change that it does not make is named, and so is each edit
    that it makes beyond yours.

    \b
    Examples:
      patcher learn --since HEAD > fix.toml
      patcher learn compile.sh.orig compile.sh > fix.toml
      patcher learn --before 'npuc --cores=4' --after 'npuc --cores=2' > fix.toml
      patcher apply fix.toml .

    \b
    Exit: 0 the recipe makes every change; 1 it does not; 2 an error.
    """
    from patcher.learn.lesson import learn_from

    fix = _fix(paths, revision, before, after)
    recipe, rules, verdict = learn_from(fix)
    output.write(recipe.encode())
    for finding in verdict.findings:
        output.finding(finding)
    notes = [*fix.notes, *verdict.notes]
    if any("when" in rule.to_do for rule in rules):
        notes.append(_NARROWED)
    for note in notes:
        output.say(f"note: {output.visible(note)}")
    output.say(_summary(len(rules), verdict.missed, verdict.extras))
    sys.exit(1 if verdict.missed else 0)


def _fix(
    paths: tuple[str, ...], revision: str | None, before: str | None, after: str | None
) -> HandFix:
    if before is not None and after is not None and revision is None and not paths:
        from patcher.learn.sources import texts

        return texts.between(before, after)
    if before is not None or after is not None:
        raise click.UsageError(f"--before and --after go together, and alone. {_WAYS}")
    if revision is not None:
        from patcher.learn.sources import git

        return git.since(revision, paths)
    if len(paths) != 2:
        raise click.UsageError(_WAYS)
    from patcher.learn.sources import paths as on_disk

    return on_disk.between(*paths)


def _summary(rules: int, missed: int, extras: int) -> str:
    if not rules:
        return (
            "No rule was learnt. A recipe changes commands, variables, config keys and the use of "
            "Python libraries, and nothing else."
        )
    text = f"{output.counted(rules, 'rule')} learnt. Replayed, the recipe"
    text += f" misses {output.counted(missed, 'change')}" if missed else " makes every change"
    if extras:
        text += f", and makes {output.counted(extras, 'more edit')}"
    return f"{text}. Fill in its TODOs before you share it."

"""What `patcher diagnose` says of errors that no recipe knows."""

import shlex
from collections.abc import Sequence

from patcher.diagnose.complaints import Complaint
from patcher.diagnose.matches import path_words
from patcher.diagnose.places import Whereabouts

_MOST_COMPLAINTS = 10
_NOUNS = {"import": "name"}


def as_json(whereabouts: Whereabouts) -> dict[str, object]:
    complaint = whereabouts.complaint
    places = []
    for place in whereabouts.places:
        entry = {"path": place.path, "line": place.line, "text": place.text}
        if place.cell:
            entry["cell"] = place.cell
        places.append(entry)
    return {
        "kind": complaint.subject,
        "name": complaint.name,
        "line": complaint.hit.line,
        "text": complaint.hit.text,
        "places": places,
        "count": whereabouts.count,
    }


def paragraphs(
    everything: Sequence[Whereabouts], log: str, paths: Sequence[str]
) -> list[list[str]]:
    shown = everything[-_MOST_COMPLAINTS:]
    result = []
    if len(shown) < len(everything):
        result.append([f"The log has more complaints. These are its last {len(shown)}."])
    last_line = 0
    for each in shown:
        hit = each.complaint.hit
        if hit.line != last_line:
            result.append([f"{log}:{hit.line}: {hit.text}"])
        last_line = hit.line
        result[-1] += _where(each, paths)

    written = [each.complaint for each in shown if each.places]
    if written:
        result.append(_way_on(written[-1], paths))
    elif shown and not paths:
        command = shlex.join(["patcher", "diagnose", log if log == "-" else path_words([log])[0]])
        result.append([f"To see where that is written, give your scripts' paths: {command} PATH"])
    return result


def _where(whereabouts: Whereabouts, paths: Sequence[str]) -> list[str]:
    complaint = whereabouts.complaint
    what = f"{_NOUNS.get(complaint.subject, complaint.subject)} {complaint.name}"
    if not paths:
        return [f"  It complains of the {what}."]
    if whereabouts.places:
        lines = [f"  The {what} is written at:"]
    else:
        lines = [
            f"  The {what} is not written in these paths. "
            "It may be put together from parts, or come from a library or another folder."
        ]
    for place in whereabouts.places:
        cell = f"cell {place.cell}: " if place.cell else ""
        lines.append(f"    {place.path}:{place.line}: {cell}{place.text}")
    if whereabouts.count > len(whereabouts.places):
        lines.append(f"    and {whereabouts.count - len(whereabouts.places):,} more")
    if complaint.subject == "module":
        lines.append("  If the module is only not installed, install it instead.")
    return lines


def _way_on(complaint: Complaint, paths: Sequence[str]) -> list[str]:
    return [
        "Fix one place by hand, and make a recipe of that change:",
        "    patcher learn --since HEAD > fix.toml",
        "Or, without git, give a command line before and after the fix:",
        f"    patcher learn {shlex.join(_before_and_after(complaint))} > fix.toml",
        "Then mend the other places:",
        f"    patcher apply fix.toml {shlex.join(path_words(paths))}",
    ]


def _before_and_after(complaint: Complaint) -> list[str]:
    """With the log's own words, if it has the program's name too. NEW is for the user to fill."""
    old = [*complaint.program.split(), *complaint.words]
    if not complaint.program or not "".join(old).isprintable():
        return ["--before", "TEXT", "--after", "TEXT"]
    new = list(old)
    if complaint.subject == "flag":
        index = len(old) - len(complaint.words)
        new[index] = "--NEW" + old[index].removeprefix(complaint.name)
    else:
        new[-1] = "NEW"
    return ["--before", shlex.join(old), "--after", shlex.join(new)]

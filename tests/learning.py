"""Learning from a text with «old|new» marks, and from git."""

import subprocess
import tomllib

from helpers import before_and_after, patcher, write


def git(*words):
    identity = ["-c", "user.name=a", "-c", "user.email=a@example.org"]
    done = subprocess.run(["git", *identity, *words], check=True, capture_output=True, text=True)
    return done.stdout.strip()


def commit(files):
    write(files)
    git("init", "-q")
    git("add", ".")
    git("commit", "-qm", "a")


def learn(marked, name="build.sh"):
    old, new = before_and_after(marked)
    write({f"old/{name}": old, f"new/{name}": new})
    return patcher("learn", f"old/{name}", f"new/{name}")


def rules_of(recipe):
    rules = tomllib.loads(recipe).get("rule", [])
    return [{key: each[key] for key in each if key not in ("id", "why")} for each in rules]


def check_learnt(marked, *rules, name="build.sh"):
    """Each rule is its keys, joined by &. The recipe must make every change, and pass its test."""
    result = learn(marked, name)
    assert result.exit_code == 0, result.output
    assert rules_of(result.stdout) == [tomllib.loads(each.replace(" & ", "\n")) for each in rules]
    write({"learnt.toml": result.stdout})
    assert patcher("test", "learnt.toml").exit_code == 0, result.stdout
    return result

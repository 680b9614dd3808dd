"""A walk skips what git skips."""

import os
import subprocess
import tempfile
from contextlib import chdir
from pathlib import Path

import pytest
from helpers import FAULTY, FIXED, patcher, tree, write
from hypothesis import given
from hypothesis import strategies as st

from patcher.batch.git.patterns import IgnoreFile
from patcher.batch.selection import Selection


@pytest.fixture(autouse=True)
def own_settings(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    for name in ("GIT_CONFIG_GLOBAL", "XDG_CONFIG_HOME", "GIT_DIR", "GIT_INDEX_FILE"):
        monkeypatch.delenv(name, raising=False)


def git(*arguments):
    command = ["git", "--literal-pathspecs", "-c", "user.name=A", "-c", "user.email=a@example.com"]
    return os.fsdecode(subprocess.check_output([*command, *arguments], stderr=subprocess.DEVNULL))


def listed(folder="."):
    output = git("ls-files", "-z", "--cached", "--others", "--exclude-standard", folder)
    return set(output.split("\0")[:-1])


def walked(folder="."):
    selection = Selection([], [], honours_gitignore=True)
    selection.add(folder)
    assert not selection.errors
    return selection.found | selection.others


def touch(*names):
    write(dict.fromkeys(names, ""))


FOLDERS = ["", "d/", "d/e/", "d/e/d/", "e/", "d.x/"]
NAMES = ["a.sh", "B.sh", "a", "1", "é", "a ", "#a", "!a", "[", "{a,1}", "a\nb", "*"]
PATHS = [folder + name for folder in FOLDERS for name in NAMES]
GLOBS = r"""* * ** *** d d e d* *.sh a.sh b.sh a ? ?? [a-d] [!a] [^d]* [[:digit:]] [z-a] [ \[ []a]
    {a,1} \#a #a \!a \* a\ a?b d[!x]e . é""".split()  # noqa: SIM905
PATTERN = st.tuples(
    st.sampled_from(["", "", "", "!", "!", "/", "!/"]),
    st.lists(st.sampled_from([*GLOBS, "a\\ "]), min_size=1, max_size=2).map("/".join),
    st.sampled_from(["", "", "", "", "/", "/", "/**", "/*.sh", " ", "\r", "\t"]),
).map("".join)
RULE_FILES = [".gitignore", "d/.gitignore", "d/e/.gitignore", ".git/info/exclude", ".git/mine"]
RULES = st.lists(PATTERN, max_size=5).map("\n".join)


@given(
    st.fixed_dictionaries(dict.fromkeys(RULE_FILES, RULES)),
    st.lists(st.sampled_from(PATHS), max_size=4),
)
def test_a_walk_finds_what_git_lists(rules, tracked):
    with tempfile.TemporaryDirectory(dir=os.getcwd()) as top, chdir(top):
        git("init")
        git("config", "core.excludesFile", ".git/mine")
        touch(*PATHS)
        write(rules)
        git("add", "--force", "--", *tracked)
        assert walked() == listed()
        if subprocess.run(["git", "check-ignore", "-q", "--no-index", "d/e"]).returncode:
            with chdir("d"):
                assert walked("e") == listed("e")


@pytest.mark.parametrize("is_repository", [False, True])
def test_a_whitelist(is_repository, monkeypatch):
    write({".gitignore": "\ufeff*\n!*/\n!*.sh\n", "d/e/a.sh": FAULTY, "d/b.bash": FAULTY})
    if is_repository:
        git("init")
    monkeypatch.setenv("PATH", "")
    assert "2 that git ignores" in patcher("apply", "g520", ".").stderr
    assert (tree()["d/e/a.sh"], tree()["d/b.bash"]) == (FIXED.encode(), FAULTY.encode())


def test_rules_above_a_named_folder_count_only_inside_its_repository():
    write({".gitignore": "a\n", "kit/.gitignore": "b\n"})
    touch("kit/d/a", "kit/d/b")
    assert walked("kit/d") == {"kit/d/a", "kit/d/b"}
    git("init", "kit")
    assert walked("kit/d") == {"kit/d/a"}


def test_a_named_folder_is_walked_though_git_ignores_it():
    git("init")
    write({".gitignore": "*\n", "d/e/.gitignore": "b\n.*\n"})
    touch("d/e/a", "d/e/b")
    assert walked("d") == walked("d/e") == {"d/e/a"}


@pytest.mark.parametrize("hashes", ["sha1", "sha256"])
@pytest.mark.parametrize("form", ["--index-version=2", "--index-version=4", "--split-index"])
def test_tracked_files_in_each_form_of_index(hashes, form):
    git("init", f"--object-format={hashes}")
    tracked = {f"d/{'long' * 50}", "d/m", "d/n/a", "e"}
    touch(*tracked, "d/untracked", "d/n/b", "d/intended")
    write({".gitignore": "*\n"})
    git("add", "--force", *tracked)
    git("update-index", form)
    git("add", "--force", "--intent-to-add", "d/intended")
    assert walked() == listed() == {*tracked, "d/intended"}


def test_a_worktree_shares_the_excludes_and_has_its_own_index():
    git("init", "main")
    git("-C", "main", "commit", "--allow-empty", "-m", "first")
    git("-C", "main", "worktree", "add", "../linked")
    write({"main/.git/info/exclude": "*.sh\n"})
    with chdir("linked"):
        touch("a.sh", "b.sh", "c")
        git("add", "--force", "a.sh")
        assert walked() == listed() == {"a.sh", "c"}


def test_a_repository_inside_another_has_its_own_rules():
    for top in (".", "nested", "ignored", "module"):
        git("init", top)
        touch(f"{top}/a", f"{top}/b")
    git("-C", "module", "commit", "--allow-empty", "-m", "first")
    git("submodule", "add", "./module", "module")
    git("submodule", "absorbgitdirs")
    write({".gitignore": "a\nignored\nmodule\n.gitignore\n"})
    write({".git/modules/module/info/exclude": "b\n"})
    assert walked() == {".gitmodules", "b", "nested/a", "nested/b", "module/a"}


def test_the_users_settings(tmp_path):
    git("init")
    touch("a", "b", "C")
    write({tmp_path / ".config/git/ignore": "a\n", tmp_path / "mine": "c\n"})
    assert walked() == listed() == {"b", "C"}
    write({tmp_path / ".gitconfig": "[include]\npath = more\n"})
    write({tmp_path / "more": '[Core]\nexcludesfile = "~/mine" ; why\nignoreCase\n'})
    assert walked() == listed() == {"a", "b"}


def test_a_gitignore_that_is_a_symlink_is_not_followed():
    git("init")
    write({"rules": "a\n", "a": ""})
    os.symlink("rules", ".gitignore")
    assert walked() == listed() - {".gitignore"} == {"a", "rules"}


@pytest.mark.parametrize(
    ("name", "text"), [("index", "DIRC\0\0\0\2\0\0\0\1"), ("config", "excludesFile = x")]
)
def test_a_damaged_repository_is_an_error_and_the_run_goes_on(name, text):
    git("init")
    write({f".git/{name}": text, ".gitignore": "b.sh\n", "a.sh": FAULTY, "b.sh": ""})
    result = patcher("apply", "g520", ".")
    assert f".git/{name}: error: cannot" in result.stderr
    assert (result.exit_code, Path("a.sh").read_text()) == (2, FIXED)
    assert patcher("apply", "g520", "--no-ignore", ".").exit_code == 0


@given(RULES, st.booleans())
def test_the_sieve_lets_through_all_that_a_pattern_matches(rules, ignores_case):
    source = IgnoreFile(rules.encode(), ignores_case=ignores_case)
    for path in map(str.encode, [*PATHS, "d", "d/e", "D/E"]):
        if source.verdict(path, is_folder=True) is not None:
            assert source.sieve.may_match(b"above/" + path)

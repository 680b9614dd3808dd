"""`after` and `after-arguments`: where an added flag or keyword belongs."""

import pytest
from helpers import check, check_python, load, rule

from patcher.errors import PatcherError


@pytest.mark.parametrize(
    ("after", "marked"),
    [
        ("cc", "cc «|--new »-v m"),
        ("-v", "cc -v «|--new »m"),
        ("--arch=*", "cc --arch=$A «|--new »m"),
        ("--arch *", "A=x; cc --arch $A «|--new »m"),
        ("-v", "cc -v \\\n«|    --new \\\n»    m"),
        ("-o *", "cc m \\\n  -o x«| \\\n  --new»\n"),
        ("-v", "cc m \\\n  -a -v«| --new»\n"),
        # Another shape, where that place might part a flag from its value.
        ("--arch=*", "cc --arch x m«| --new»"),
        ("-v *", "cc -v --arch x m«| --new»"),
        ("-v", "cc a«| --new» -- -v m"),
    ],
)
def test_a_flag_goes_after_the_words_if_they_are_there(after, marked):
    check(marked, recipe=rule(f'command = "cc" & flag = "--new" & add = true & after = "{after}"'))


@pytest.mark.parametrize(
    ("name", "marked"),
    [
        ("Makefile", "all:\n\tcc -v«| --new» \\\n\t  m\n"),
        ("Dockerfile", "FROM x\nRUN cc -v«| --new» \\\n  m\n"),
        ("README.md", "> ```sh\n> cc -v \\\n«|>   --new \\\n»>   m\n> ```\n"),
        ("a.sh", "cc -v \\\n«|  --new \\\n»  m\n"),
    ],
)
def test_its_own_line_where_the_host_takes_one(name, marked):
    recipe = rule('command = "cc" & flag = "--new" & add = true & after = "-v"')
    check(marked, name=name, recipe=recipe)


def test_a_keyword_may_be_among_the_later_arguments():
    recipe = rule('call = "kit.load" & keyword = "safe" & after-arguments = 1 & add = false')
    marked = "import kit\nkit.load(a«|, safe=False»)\nkit.load(a, b)\nkit.load(a, b, safe=True)\n"
    check_python(marked, "3 warning: safe", recipe=recipe)


@pytest.mark.parametrize(
    "keys", ['after = "a"', "after-arguments = 0", "after-arguments = 1 & position = 2"]
)
def test_a_place_that_makes_no_sense(keys):
    with pytest.raises(PatcherError, match="after"):
        load(rule(f'call = "kit.load" & keyword = "safe" & add = false & {keys}'))

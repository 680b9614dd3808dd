"""`to-argument`, `add-suffix` and `repeat`, and flags that a variable holds."""

import pytest
from helpers import check, check_python, rule

FIRST = rule('command = "cc" & flag = "--in" & to-argument = true')
SLASH = rule('command = "cc" & flag = "--to" & add-suffix = "/"')
REPEAT = rule('command = "cc" & flag = "--only" & repeat = true')
HELD = '[tools.cc]\nflag-variables = { CC_ARGS = " ", CC_LIST = ";" }\nname-suffixes = ":BOOL"\n'
HELD += "general-purpose = true"
DEFINE = rule('command = "cc" & flag = "-D OLD" & rename = "-D NEW"', HELD)


@pytest.mark.parametrize(
    "marked",
    [
        'cc «--in |»"$1" -a\n',
        "cc «--in=|»m -a\n",
        'cc «-a --in "my $M"|"my $M" -a»\n',
        "cc \\\n«  -a \\\n  --in=m|  m \\\n  -a» \\\n  -b\n",
        'A=(«-a --in m|m -a»)\ncc "${A[@]}"\n',
        "sh -c \"cc «'-a' --in 'm n'|'m n' '-a'»\"\n",
    ],
)
def test_a_flag_becomes_the_first_word(marked):
    check(marked, recipe=FIRST)


def test_the_first_word_in_other_languages():
    check("all:\n\tcc «-a --in $<|$< -a»\n", recipe=FIRST, name="Makefile")
    marked = """
        import os, subprocess
        subprocess.run(["cc", «"-a", "--in", str(m)|str(m), "-a"»])
        os.system(f"cc «-a --in '{m}'|'{m}' -a»")
    """
    check_python(marked, recipe=FIRST)


def test_a_value_that_cannot_move():
    check('A="--in m"\ncc -a $A\n', "1 unresolved: not written beside", recipe=FIRST)
    check_python(
        'import os\nos.system("cc -a %d --in %s" % (1, "m"))\n', "2 unresolved:", recipe=FIRST
    )


def test_an_ending_goes_where_the_value_is_used():
    check('D=out\ncc --to $D«|/»\ncc --to="$D«|/»"\ncc --to a/\nls $D\n', recipe=SLASH)
    marked = """
        import os, subprocess
        subprocess.run(["cc", "--to", «out|f"{out}/"», "--to", "a«|/»"])
        subprocess.run(["cc", "--to", «out / "a"|str(out / "a") + "/"»])
        os.system(f'cc --to "{out}«|/»"')
    """
    check_python(marked, recipe=SLASH)
    check('D=a; [ $1 ] && D=b/\ncc --to "$D"\n', "2 unresolved: only some", recipe=SLASH)


def test_a_flag_is_repeated():
    check('cc --only a «|--only »"$B" \\\n  «|--only »c -x d\n', recipe=REPEAT)
    check("sh -c \"cc --only '*.a' «|--only »'*.b'\"\n", recipe=REPEAT)
    check_python('run(["cc", "--only", "a", «|"--only", »"b"])\n', recipe=REPEAT)
    check('A=(a b)\ncc --only "${A[@]}"\n', "2 unresolved: side by side", recipe=REPEAT)
    check("cc --only $A\n", "1 warning: before each of its words", recipe=REPEAT)


def test_the_last_lines_go_together():
    recipe = rule('command = "cc" & flag = ["--a", "--b", "--c"] & remove = true')
    marked = "FROM a\nRUN cc m« \\\n  --a \\\n  --b \\\n  --c|»\nRUN ls\n"
    check(marked, recipe=recipe, name="Dockerfile")


@pytest.mark.parametrize(
    ("name", "marked"),
    [
        ("a.sh", 'CC_ARGS="-DA=1 -D«OLD|NEW»=1" pip install kit\n'),
        ("a.sh", "export CC_ARGS='-D «OLD|NEW»:BOOL=1' CC_LIST='-DA=1;-D«OLD|NEW»=1'\n"),
        ("a.sh", 'CC_ARGS=-D«OLD|NEW»=1\ncc $CC_ARGS\nOTHER="-DOLD=1"\n'),
        ("Dockerfile", "FROM a\nARG CC_ARGS=-D«OLD|NEW»=1\nENV CC_LIST -D«OLD|NEW»=1\n"),
        ("a.py", 'import os\nos.environ["CC_ARGS"] = "-D«OLD|NEW»=1"\n'),
        ("a.py", 'import subprocess\nsubprocess.run("make", env={"CC_ARGS": "-D«OLD|NEW»=1"})\n'),
    ],
)
def test_flags_in_a_variable(name, marked):
    check(marked, recipe=DEFINE, name=name)


def test_such_flags_that_are_only_reported():
    check('$env:CC_ARGS = "-DA=1;2 -DOLD=1"\n', "1 warning: -D NEW", recipe=DEFINE, name="a.ps1")
    check("./build.sh -DOLD=1\n", "1 warning: goes to build.sh", recipe=DEFINE)
    check("pip install -C args=-DOLD=1 .\n", "1 warning: goes to pip", recipe=DEFINE)


def test_a_list_in_a_variables_flag():
    marked = "CMAKE_ARGS=\"-DCMAKE_CUDA_ARCHITECTURES='72;«86|86;87»'\" pip install .\n"
    check(marked, recipe="jetson-orin")
    listed = "export SKBUILD_CMAKE_ARGS=-DCMAKE_CUDA_ARCHITECTURES=72\n"
    check(listed, "1 unresolved: would end the flag", recipe="jetson-orin")


def test_nothing_is_added_to_what_may_be_no_call():
    check("export CMAKE_ARGS=-DA=1\n", recipe="cmake-4")
    guide = "```\ncmake 3.14+\ncmake ..«| -DCMAKE_POLICY_VERSION_MINIMUM=3.5»\n```\n"
    check(guide, recipe="cmake-4", name="README.md")
    check_python(
        'setup(requires=["cmake", "kit>=1"], folders=["cmake", "a/b"])\n', recipe="cmake-4"
    )


def test_a_package_of_a_tools_name_is_no_call():
    check("apt-get install git \\\n  cmake -y\n", recipe="cmake-4")
    check("apt install cmake -y && cmake ..\n", "1 warning:", recipe="cmake-4", name="a.rst")


def test_a_flag_is_not_added_at_two_places_of_one_call():
    marked = """
        import os, sys
        options = "-A x -T v"
        if sys.argv[1]:
            options += ',path="%A%"'
        os.system("cmake .. " + options)
    """
    check_python(marked, "2 unresolved: no one place", recipe="cmake-4")

"""A driver's repeated calls are passed over only where that changes no result."""

import pytest
from helpers import check_files, patcher, write
from hypothesis import given
from hypothesis import strategies as st

from patcher.languages.shell import repeated_calls

ONE = {"one.sh": "ncc-tflite --l1-size-kb=$1 --arch=${2:-mdla5.3}\n"}


def many(function):
    return "".join(f"{function} word{number}\n" for number in range(10))


def test_a_list_of_test_cases_is_not_walked_to_its_end():
    """To walk them all would take more steps than the limit allows."""
    function = "judge() { OK=$1; }\ncheck() {\n" + "tester $1; judge $?\n" * 100 + "}\n"
    check_files({"all.sh": function + many("check") * 60 + "./one.sh 256 FIX\n", **ONE})


@pytest.mark.parametrize(
    ("function", "end"),
    [
        ("f() { SIZE=$1; }", "f «2048|256»\n./one.sh $SIZE"),
        ("f() { export SIZE=$1; }", "f «2048|256»\n./env.sh"),
        ("f() { ALL=($1 ${ALL[0]}); }", "f «2048|256»\n./one.sh ${ALL[0]}"),
        ('f() { "$@"; }', "g() { ./one.sh $1; }\nf g «2048|256»"),
        ("g() { ./one.sh $1; }\nf() { g $2; }", "f a «2048|256»"),
        ("g() { SIZE=$1; }\nf() { g $1; }", "f «2048|256»\n./one.sh $SIZE"),
        ("g_one() { ./one.sh $1; }\ng_word3() { :; }\nf() { g_$1 $2; }", "f one «2048|256»"),
        ("f() { $RUN $1; }\nRUN=true", "RUN=./one.sh\nf «2048|256»"),
        ("f() { $RUN $1; RUN=true; }\nRUN=true", "RUN=./one.sh\nf «2048|256»"),
        ("f() { ./$1.sh «2048|256»; }", "f one"),
        ('f() { printf -v "$1" %s «2048|256»; }', "f SIZE\n./one.sh $SIZE"),
        ("f() { echo $1; }", "./one.sh $(f «2048|256»)"),
    ],
)
def test_a_late_call_that_matters_is_walked(function, end):
    files = {"all.sh": f"{function}\n{many('f')}{end}\n", **ONE}
    if "env.sh" in end:
        files = {"all.sh": files["all.sh"], "env.sh": "ncc-tflite --l1-size-kb=$SIZE\n"}
    check_files(files, recipe="g520")


BODIES = [
    "tester $1",
    "tester $A",
    "A=$1",
    "B=$A",
    'A="$A $1"',
    "local A=$1",
    "./one.sh $1",
    "./one.sh $B",
    "cd $1",
    "pushd $1; popd",
    "[ $1 = 1 ] && exit 1",
    "case $A in 512) ;; *) exit 1 ;; esac",
    '"$@"',
]
STATEMENTS = ["f 1", "f 2048", "g 512", "g 7", "f $A", "A=512", "./one.sh $A", "./one.sh $B"]
bodies = st.lists(st.sampled_from(BODIES), min_size=1, max_size=2).map("; ".join)


@given(bodies, bodies, st.lists(st.sampled_from(STATEMENTS), min_size=2, max_size=8))
def test_the_result_is_that_of_walking_every_call(first, second, statements):
    lines = [f"f() {{ {first}; }}", f"g() {{ {second}; f 3; }}", *["f 0", "g 0"] * 4, *statements]
    write({"all.sh": "\n".join([*lines, "./one.sh 256\n"]), **ONE})
    command = ["apply", "g520", "--dry-run", "--format", "json", "all.sh", "one.sh"]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(repeated_calls, "ALWAYS_WALKED", 1000)
        the_long_way = patcher(*command).stdout
    assert patcher(*command).stdout == the_long_way

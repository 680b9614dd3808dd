"""Real make runs a generated Makefile, before and after a recipe, against stand-in tools."""

import standins
from helpers import mend, rule, shapes, write
from hypothesis import strategies as st
from properties import mostly_mended

LISTS = st.sampled_from(["mvpu2.5", "mdla5.3,mvpu2.5", "mdla5.3", "mvpu2.5,gpu"])
OTHERS = st.sampled_from(["", "-g", "--opt=3 -d out", "-d 'a b'", "$(EMPTY)", "\\\n\t  -O2"])
ASSIGNMENTS = shapes(
    "A <<sign>> <<list>>",
    "A <<sign>> <<list>># why",
    "B <<sign>> <<list>>\nA <<sign>> $(B)",
    "A = ${B}\nB <<sign>> <<list>>",
    "override A = <<list>>",
    "ifeq ($(MODE),1)\nA = <<list>>\nelse\n  A := <<list>>\nendif",
    "A = <<list>>\nifdef MODE\nA = <<list>>\nendif",
    "A = gpu\nall: A = <<list>>",
    "A = gpu\ngoal: A := <<list>>",
    "A_1 = <<list>>\nN = 1\nA = $(A_$(N))",
    "B = <<list>>\nA = $(if $(MODE),$(B),gpu)",
    "define A\n<<list>>\nendef",
    sign=st.sampled_from(["=", ":=", "?=", "+=", "::="]),
    list=LISTS,
)
RULES = shapes(
    "all:\n\t<<at>>ncc-tflite --arch=$(A) <<other>> m",
    "all: ; <<at>>ncc-tflite <<other>> --arch '${A}' $@",
    "F = --arch=$(A)\nF += -g\nall:\n\t<<at>>ncc-tflite $(F) <<other>>",
    "export A\nall:\n\t<<at>>for m in a b; do \\\n\t  ncc-tflite --arch=$$A $$m; \\\n\tdone",
    "define GO\n<<at>>ncc-tflite --arch=$(1) $(2)\nendef\nall:\n\t$(call GO,$(A),m)",
    "define R\n$(1):\n\tncc-tflite --arch=$$(A) $$@\nendef\n$(eval $(call R,all))",
    "T := ncc-tflite\nall:\nifdef MODE\n\t$(T) --arch=<<list>> a\nendif\n\t$(T) --arch=$(A) b",
    "all:\n\t$(foreach m,a b,ncc-tflite --arch=$(A) $(m);)\n\t@other mvpu2.5",
    at=st.sampled_from(["", "@", "-", "@ "]),
    other=OTHERS,
    list=LISTS,
)
MAKEFILES = shapes("EMPTY =\n<<values>>\n<<rules>>\ngoal: all\n", values=ASSIGNMENTS, rules=RULES)


def calls_under_make(text):
    write({"Makefile": text})
    standins.install("ncc-tflite", "trtexec", "other")
    calls = []
    for mode in ([], ["MODE=1"]):
        found, done = standins.calls_of(["make", "goal", *mode])
        assert done.returncode == 0, (text, done.stderr)
        calls += found
    return calls


def verdict(text, recipe, expected_of, **settings):
    """Whether it was mended. A file that is not must come with a message."""
    before = calls_under_make(text)
    expected = [call if call[0] == "other" else expected_of(call) for call in before]
    result = mend({"Makefile": text}, recipe, **settings)
    after = calls_under_make(result.files["Makefile"])
    if after == expected:
        return True if before != expected else None
    assert result.findings, text
    for old, new, right in zip(before, after, expected, strict=True):
        assert new in (old, right), text
    return False


@mostly_mended(MAKEFILES)
def test_only_the_faulty_item_changes(text):
    return verdict(
        text, "genio-no-mvpu", lambda call: [word.replace("mvpu2.5", "tflite_cpu") for word in call]
    )


@mostly_mended(MAKEFILES, st.text(" ab$#%\\'\"(),;:=*é", min_size=1, max_size=4))
def test_any_text_arrives_as_it_is(text, value):
    def with_the_value(call):
        words = [f"--arch={value}" if word.startswith("--arch=") else word for word in call]
        if "--arch" in words:
            words[words.index("--arch") + 1] = value
        return words

    head = '[params.v]\nhelp = "x"'
    recipe = rule('command = "ncc-tflite" & flag = "--arch" & set = "{v}"', head)
    return verdict(text, recipe, with_the_value, v=value)


FLAGS = st.lists(
    st.sampled_from(
        ["--explicitBatch", "--workspace=1", "--minTiming=$(N)", "--fp16", "--buildOnly"]
    ),
    min_size=1,
    max_size=3,
    unique=True,
)
GAPS = st.sampled_from([" ", "  ", " \\\n\t", " \\\n    "])
PLACES = st.sampled_from(
    [
        "goal:\n\ttrtexec {} m",
        "goal:\n\t@trtexec m {}",
        "F = {}\ngoal:\n\ttrtexec $(F) m",
        "F := -v\nF += {} # why\ngoal:\n\ttrtexec $(F)",
        "F = -d 'a b' {}\ngoal:\n\ttrtexec $(F)",
        "define GO\ntrtexec {} $1\nendef\ngoal:\n\t$(call GO,m)",
    ]
)


@mostly_mended(FLAGS, GAPS, PLACES)
def test_flags_go_and_are_renamed(flags, gap, place):
    renamed = {"--workspace=1": "--memPoolSize=workspace:1", "--buildOnly": "--skipInference"}

    def migrated(call):
        kept = [word for word in call if word not in ("--explicitBatch", "--minTiming=2")]
        return [renamed.get(word, word) for word in kept]

    return verdict("N = 2\n" + place.format(gap.join(flags)) + "\n", "trt10", migrated)

"""Renamed and reshaped commands run in real Bash, against stand-ins that log their arguments."""

from helpers import mend, shapes, write
from hypothesis import strategies as st
from properties import mostly_mended
from standins import calls_of, install

VALUES = st.sampled_from(["a", '"b c"', "$V", '"$V"', "'d'/e", "${U:-u}", '"$V"/x'])
GAPS = st.sampled_from([" ", "  ", " \\\n  "])
SIGNS = st.sampled_from([" ", "="])
FLAGS = st.lists(
    st.sampled_from(["--output_dir<<sign>><<value>>", "--input_shape 3", "--compress_to_fp16"]),
    unique=True,
)
WAYS = st.sampled_from(
    [
        "PROGRAM WORDS",
        'P=PROGRAM\ncommand -v "$P" > /dev/null && $P WORDS',
        'A=(WORDS)\nPROGRAM "${A[@]}"',
        'f() { PROGRAM "$@"; }\nf WORDS',
        "for i in 1 2; do env X=1 ../bin/PROGRAM WORDS; done",
        "eval 'PROGRAM WORDS'",
    ]
)


@st.composite
def scripts(draw):
    if draw(st.booleans()):
        program = "mo"
        words = draw(st.permutations(["--input_model<<sign>><<value>>", *draw(FLAGS)]))
    else:
        program = "huggingface-cli"
        patterns = "--include" + "<<gap>><<value>>" * draw(st.integers(1, 3))
        flags = [patterns, "--resume-download", "--local-dir-use-symlinks<<sign>>False"]
        words = draw(st.sampled_from([["login"], ["download r", *draw(st.permutations(flags))]]))
    written = draw(shapes("<<gap>>".join(words), gap=GAPS, sign=SIGNS, value=VALUES))
    way = draw(WAYS)
    if way.startswith("eval"):
        written = written.replace("'", '"')
    return "V=v\n" + way.replace("PROGRAM", program).replace("WORDS", written) + "\n"


def calls_in(script):
    """With each value as a word of its own."""
    write({"a.sh": script})
    calls, done = calls_of(["bash", "a.sh"])
    assert done.returncode == 0, done.stderr
    return [[part for word in call for part in word.split("=")] for call in calls]


def as_converter(words):
    words = list(words)
    position = words.index("--input_model")
    model = words.pop(position + 1)
    del words[position]
    if "--output_dir" in words:
        words[words.index("--output_dir") + 1] += "/"
    names = {"--output_dir": "--output_model", "--input_shape": "--input"}
    return ["ovc", model, *(names.get(word, word) for word in words)]


def as_hub_client(words):
    if words == ["login"]:
        return ["hf", "auth", "login"]
    expected = ["hf", *words[:2]]
    for word in words[2:]:
        if not word.startswith("--") and word != "False":
            expected += ["--include", word]
    return expected


@mostly_mended(scripts())
def test_the_new_program_gets_the_same_values(script):
    install("mo", "ovc", "huggingface-cli", "hf")
    is_converter = "--input_model" in script
    recipe = "openvino-ovc" if is_converter else "hf-cli"
    result = mend({"a.sh": script}, recipe)
    if any(finding.level == "unresolved" for finding in result.findings):
        return False
    convert = as_converter if is_converter else as_hub_client
    expected = [convert(call[1:]) for call in calls_in(script)]
    assert calls_in(result.files["a.sh"]) == expected, result.files["a.sh"]
    assert mend(result.files, recipe).files == result.files
    return True

import pytest
from helpers import check, check_files, mend, rule

NCC = "ncc-tflite --arch=mdla5.3,FIX m.tflite"
WORKSPACE = "«--workspace=|--memPoolSize=workspace:»"


def check_readme(text, *messages, **options):
    check(text, *messages, name="README.md", **options)


@pytest.mark.parametrize(
    "text",
    [
        f"```bash\n{NCC}\n```\n",
        f"```\n{NCC}\n```",
        f"~~~~ Shell title='x'\n{NCC}\n~~~~\n",
        f"```{{.sh}}\n{NCC}\n```\n",
        f"Run:\n\n    {NCC}\n",
        f"- a\n  1. b\n\n     ```sh\n     {NCC}\n     ```\n",
        f"> ```sh\n> {NCC}\n> ```\n",
        f"- a\n\n\t```sh\n\t{NCC}\n\t```\n",
        f"!!! note\n\n    ```sh\n    {NCC}\n    ```\n",
        f"```sh\n{NCC}\n",
        f"```python\n{NCC}\n```\n",
        "```python\nncc-tflite --arch FIX\n```\n",
        f"```python\n!{NCC}\n```\n",
        f"```console\n$ cd x\n$ {NCC}\nok\n```\n",
        f"```console\n# {NCC}\n```\n",
        f"```sh\n(env) me@board:~/x$ {NCC}\n```\n",
        "```sh\n$ for m in a b; do\n> ncc-tflite --arch=FIX $m\n> done\n```\n",
        "```sh\n$ bash <<EOF\nncc-tflite --arch=FIX m\nEOF\n```\n",
        f"```sh\nfirst (of all) do this:\n{NCC}\n```\n",
        "```sh\nncc-tflite --arch=FIX <your model> -d <out>\n```\n",
        "```sh\nA=FIX\n```\nThen\n```sh\nncc-tflite --arch=$A m\n```\n",
        "```sh\nA=FIX\n```\nor\n```sh\nA=a,FIX\n```\n```sh\nncc-tflite --arch=$A m\n```\n",
        "```py\na = 'FIX'\n```\n```py\nos.system(f'ncc-tflite --arch={a} m')\n```\n",
        "```pycon\n>>> import os\n>>> os.system('ncc-tflite --arch=FIX m')\n0\n```\n",
        "```sh\nimport os\nos.system('ncc-tflite --arch=FIX m')\n```\n",
        "```python\n  import os\n  os.system('ncc-tflite --arch=FIX m')\n```\n",
    ],
)
def test_a_command_in_a_block_is_mended(text):
    check_readme(text)


@pytest.mark.parametrize(
    "text",
    [
        "Do not use mvpu2.5 with ncc-tflite.\n",
        "```diff\n-ncc-tflite --arch=mvpu2.5 m\n```\n",
        "```sh\n# ncc-tflite --arch=mvpu2.5 m\necho ncc-tflite --arch=mvpu2.5\n```\n",
        "```console\n$ ./build.sh\n+ ncc-tflite --arch=mvpu2.5 m\n```\n",
        "<!-- patcher: ignore -->\n\n```sh\ncd x\n\nncc-tflite --arch=mvpu2.5 m\n```\n",
        "<!-- patcher: ignore -->\n```py\nos.system('ncc-tflite --arch=mvpu2.5 m')\n```\n",
        "```sh\nncc-tflite --arch=<targets> m\n```\n",
        "```sh\nsee `f(x, y)`\nncc-tflite --arch=mdla5.3 m\n```\n",
    ],
)
def test_what_is_harmless_stays_in_silence(text):
    check_readme(text)


@pytest.mark.parametrize(
    "text",
    [
        "First,\nrun `ncc-tflite --arch=mvpu2.5 m`.\n",
        "```bat\nncc-tflite --arch=mvpu2.5 m\n```\n",
        "```sh\nncc-tflite --arch=mvpu2.5 (the model)\n```\n",
        "```sh\nncc-tflite --arch=mvpu2.5 m\n$ ls\n```\n",
    ],
)
def test_a_fault_that_is_not_in_code_that_parses_is_reported(text):
    check_readme(text, "2 warning: should be tflite_cpu")


def test_a_command_that_lacks_its_prompt_is_reported():
    check_readme("```sh\n$ ls\nncc-tflite --arch=mvpu2.5 m\n```\n", "3 warning: tflite_cpu")


def test_an_exemption_covers_one_block():
    check_readme(
        f"<!-- patcher: ignore -->\n```sh\nncc-tflite --arch=mvpu2.5 m\n```\n```sh\n{NCC}\n```\n"
    )


@pytest.mark.parametrize(
    "block",
    [
        "```\ncc -x is no longer accepted\n```",
        "Note:\n\n    cc -x takes about an hour.",
        "```sh\ncc [-h] -x file\n```",
        "```\nlib\ncc\n```",
    ],
)
def test_a_sentence_or_a_usage_is_not_edited(block):
    for action in ('flag = "-x" & remove = true', 'flag = "-y" & add = true'):
        result = mend({"a.md": block}, rule(f'command = "cc" & {action}'))
        assert result.files == {"a.md": block}


def test_a_changelog_says_what_was():
    check("```sh\nncc-tflite --arch=mvpu2.5 m\n```\n", name="CHANGELOG.md")


def test_a_removed_flag_takes_its_line_and_its_margin():
    check_readme(
        f"""
        > 1. Build:
        >    ```sh
        >    $ trtexec --onnx=a \\
        «>      --explicitBatch \\
        |»>      {WORKSPACE}<size>« \\
        >      --minTiming={{n}}|»
        >    ```
        """,
        recipe="trt10",
    )


def test_new_lines_get_the_margin_and_the_prompt():
    recipe = rule('command = "cc" & before = ". env.sh"')
    check_readme("> ```sh\n> $ cd x\n> $ «|. env.sh\n> $ »cc a\n> ```\n", recipe=recipe)


def test_a_placeholder_is_not_overwritten():
    recipe = rule('command = "cc" & flag = "-t" & set = "new"')
    check_readme(
        "```sh\ncc -t <chip>\ncc -t [chip]\ncc -t {chip}\ncc -t «old|new»\n```\n", recipe=recipe
    )


def test_a_section_for_another_chip_stays():
    check_readme(
        f"# Build\n## MT6989\n```sh\nncc-tflite --arch=mvpu2.5 m\n```\n## Genio 520 (MT8371)\n"
        f"```sh\n{NCC}\n```\n"
    )


def test_a_value_is_followed_into_a_sourced_file():
    check_files(
        {"README.md": "```sh\n. env.sh\nncc-tflite --arch=$A m\n```\n", "env.sh": "A=FIX\n"}
    )


def test_python_names_are_followed_from_block_to_block():
    check_readme(
        "```python\nimport openvino«.runtime|» as ov\n```\n```python\ncore = ov.Core()\n```\n",
        recipe="openvino-2026",
    )


@pytest.mark.parametrize("language", ["sh", "python"])
def test_it_is_read_as_it_is_saved_on_windows(language):
    code = (
        "ncc-tflite --arch=mvpu2.5 m"
        if language == "sh"
        else "os.system('ncc-tflite --arch=mvpu2.5')"
    )
    text = f"```{language}\r\n# 编译\r\n{code}\r\n```\r\n"
    data = b"\xef\xbb\xbf" + text.encode("gbk")
    result = mend({"Read Me.MD": data})
    assert result.files == {"Read Me.MD": data.replace(b"mvpu2.5", b"tflite_cpu")}
    assert result.findings == []

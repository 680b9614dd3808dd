import textwrap

import pytest
from helpers import check, mend, rule

NCC = "ncc-tflite --arch=FIX m"


def workflow(steps, job="", top=""):
    body = textwrap.indent(f"{job}steps:\n{steps}\n", "    ")
    return f"{top}jobs:\n  build:\n{body}"


def check_workflow(text, *messages, **options):
    check(text, *messages, name=".github/workflows/a.yml", **options)


@pytest.mark.parametrize(
    "text",
    [
        workflow(f"- run: {NCC}"),
        workflow(f"- run: '{NCC}'"),
        workflow(f'- run: "cd x\\n{NCC}"'),
        workflow("- run: ncc-tflite\n    --arch=FIX m"),
        workflow("- run: >-\n    ncc-tflite\n    --arch=FIX m\n\n    ls"),
        workflow("- run: |2+ # why\n\n    if x; then\n\n      ncc-tflite --arch=FIX m\n    fi\n"),
        workflow(f"- {{run: {NCC}}}"),
        workflow("- run: ncc-tflite --arch=$A m\n  env: {A: FIX}", "env: {A: mvpu2.5}\n"),
        workflow("- run: ncc-tflite --arch=${{ env.A }} m", top="env:\n  A: 'x,FIX'\n"),
        workflow("- run: ncc-tflite --arch=${{ matrix.a }}", "strategy: {matrix: {a: [x, FIX]}}\n"),
        workflow(
            "- run: ncc-tflite $F m\n  env:\n    F: --arch ${{matrix.a.b}}",
            "strategy:\n  matrix:\n    include:\n    - a: {b: FIX}\n",
        ),
        workflow(
            "- run: ncc-tflite ${{ matrix.f }}", "strategy: {matrix: {f: ['--arch=\"FIX\"', -g]}}\n"
        ),
        workflow(
            "- run: ncc-tflite --arch=${{ inputs.a }}",
            top="on:\n  workflow_dispatch:\n    inputs:\n      a: {default: FIX}\n",
        ),
        workflow('- run: echo "A=FIX" >> $GITHUB_ENV\n- run: ncc-tflite --arch=$A m'),
        workflow(
            "- shell: python\n  run: |\n    import os\n    os.system('ncc-tflite --arch=FIX')"
        ),
        workflow(f"- shell: bash -e {{0}}\n  run: {NCC}", "runs-on: windows-latest\n"),
        workflow(f"# patcher: ignore\n- run: ncc-tflite --arch=mvpu2.5\n- run: {NCC}"),
        workflow(
            "- run: ncc-tflite --arch=${{ matrix.a }}",
            "strategy:\n  matrix:\n    include:\n"
            "    - {chip: mt6989, a: mvpu2.5}\n    - {chip: g520, a: FIX}\n",
        ),
        f"runs:\n  using: composite\n  steps:\n  - run: {NCC}\n    shell: bash\n",
    ],
)
def test_a_value_is_followed_to_a_step(text):
    check_workflow(text)


@pytest.mark.parametrize(
    "text",
    [
        f"a:\n  script: {NCC}\n",
        "variables: {A: FIX}\na:\n  script:\n  - ncc-tflite --arch=$A m\n",
        "variables:\n  B: {value: FIX}\n  A: x,$B\na:\n  script: ncc-tflite --arch=$A m\n",
        "a:\n  before_script: [A=FIX]\n  script:\n  - ncc-tflite --arch=$A m\n",
        "default:\n  before_script: [A=FIX]\na:\n  script: ncc-tflite --arch=$A m\n",
        ".t:\n  script: ncc-tflite --arch=$A m\na:\n  extends: .t\n  variables: {A: FIX}\n",
        ".t: &t\n  script: ncc-tflite --arch=$A m\na:\n  <<: *t\n  variables: {A: FIX}\n",
        f".t: &t\n- {NCC}\na:\n  script: [*t, ls]\nb:\n  after_script: *t\n",
        "a:\n  parallel: {matrix: [{A: [x, FIX]}]}\n  script: ncc-tflite --arch=$A m\n",
        "variables:\n  A: {value: FIX, options: [x, FIX]}\na:\n  script: ncc-tflite --arch=$A m\n",
        f".only-for-others:\n  script:\n  - !reference [.x, script]\n  - {NCC}\n",
    ],
)
def test_a_value_is_followed_to_a_gitlab_job(text):
    check(text, name=".gitlab-ci.yml")


@pytest.mark.parametrize(
    "text",
    [
        workflow("- run: ncc-tflite --arch=mvpu2.5 m\n  shell: pwsh"),
        workflow("- with: {cmd: ncc-tflite --arch=mvpu2.5 m}"),
        "{{- if .Values.on }}\njobs:\n  a:\n    run: ncc-tflite --arch=mvpu2.5 m\n",
        "services:\n  a:\n    image: b\n    command: ncc-tflite --arch=mvpu2.5 m\n",
    ],
)
def test_a_command_that_is_not_read_is_reported(text):
    check_workflow(text, "4 warning: should be tflite_cpu")


@pytest.mark.parametrize(
    "use", ["if: matrix.a == 'x'", "uses: b\n  with: {name: '${{ matrix.a }}'}"]
)
def test_another_use_of_a_changed_value_gets_a_warning(use):
    steps = f"- run: ncc-tflite --arch=${{{{ matrix.a }}}}\n- {use}"
    check_workflow(workflow(steps, "strategy: {matrix: {a: [FIX]}}\n"), ": also reads")


def test_a_gitlab_rule_that_reads_a_changed_value_gets_a_warning():
    text = "variables: {A: FIX}\na:\n  rules:\n  - if: $A == 'x'\n  script: ncc-tflite --arch=$A\n"
    check(text, "4 warning: also reads", name=".gitlab-ci.yml")


def test_a_value_that_goes_to_a_script_for_another_shell_is_reported():
    job = "runs-on: windows-latest\nstrategy: {matrix: {a: [mvpu2.5]}}\n"
    check_workflow(workflow("- run: ncc-tflite --arch=${{ matrix.a }}", job), "6 warning: --arch")


def test_a_matrix_gets_no_duplicate():
    job = "strategy: {matrix: {a: [mvpu2.5, tflite_cpu]}}\n"
    check_workflow(
        workflow("- run: ncc-tflite --arch=${{ matrix.a }}", job), "3 unresolved: become one"
    )


def test_a_flag_that_is_a_whole_value_leaves_an_empty_one():
    job = 'strategy: {matrix: {f: [«--explicitBatch|""», --fp16]}}\n'
    check_workflow(workflow("- run: trtexec ${{ matrix.f }}", job), recipe="trt10")


def test_a_value_inside_an_expression_is_reported():
    text = workflow("- run: ncc-tflite --arch=${{ inputs.a || 'mvpu2.5' }} m")
    check_workflow(text, "4 unresolved: may reach --arch")


def test_a_value_that_an_excluded_row_names_is_left():
    matrix = "strategy:\n  matrix:\n    a: [mvpu2.5]\n    exclude: [{a: mvpu2.5}]\n"
    text = workflow("- run: ncc-tflite --arch=${{ matrix.a }}", matrix)
    check_workflow(text, "5 unresolved: would then miss")


@pytest.mark.parametrize(
    "run",
    [
        "|\n    trtexec a \\\n«      --explicitBatch \\\n|»      b",
        "|\n    trtexec a« \\\n      --explicitBatch|»",
        ">\n    trtexec a«\n    --explicitBatch|»\n    b",
        "trtexec a« --minTiming=${{ matrix.n }}|» b",
        "trtexec «--workspace |--memPoolSize=workspace:»1 b",
    ],
)
def test_a_removed_flag_takes_its_line(run):
    check_workflow(f"runs:\n steps:\n - run: {run}\n - run: ls\n", recipe="trt10")


def test_new_lines_are_indented():
    recipe = rule('command = "cc" & before = ". env.sh"')
    check("a:\n  script: |\n    «|. env.sh\n    »cc a\n", name="a.yml", recipe=recipe)
    check("a:\n  script: cc a\n", "2 unresolved: no room", name="a.yml", recipe=recipe)


def test_a_value_stays_text():
    recipe = rule('command = "cc" & flag = "-d" & set = "a: #b"')
    check_workflow(workflow('- run: cc -d "$D"\n  env: {D: «x|"a: #b"»}'), recipe=recipe)
    check_workflow(workflow("- run: 'cc -d «x|''a: #b''»'"), recipe=recipe)
    check_workflow(workflow("- run: cc -d x"), "4 unresolved: no quotes", recipe=recipe)


def test_aliases_are_not_expanded():
    lists = "".join(f".l{n + 1}: &l{n + 1} [*l{n}, *l{n}]\n" for n in range(80))
    check(f".l0: &l0 [{NCC}]\n{lists}a:\n  script: *l80\n", name=".gitlab-ci.yml")


def test_it_is_read_as_it_is_saved_on_windows():
    text = "a:\r\n  # 编译\r\n  script: |\r\n    ncc-tflite \\\r\n      --arch=mvpu2.5 m\r\n"
    data = b"\xef\xbb\xbf" + text.encode("gbk")
    result = mend({"CI.YML": data})
    assert (result.files["CI.YML"], result.findings) == (
        data.replace(b"mvpu2.5", b"tflite_cpu"),
        [],
    )

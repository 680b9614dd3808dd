import pytest
from helpers import check, mend, rule

MOVED = "openvino«.runtime|»"


@pytest.mark.parametrize(
    "script",
    [
        f'python3 -c "from {MOVED} import Core"',
        f"sudo python3.11 -u -c 'import {MOVED} as ov; print(ov)' arg",
        f"docker run image python -c 'import {MOVED} as ov'",
        f'V=$("$PYTHON" -c "import {MOVED} as ov; print(ov.v)")',
        f"python <<EOF\nimport {MOVED} as ov\nn = $N\nEOF",
        f"python - a b <<-'EOF'\n\timport {MOVED} as ov\n\tif x:\n\t    pass\n\tEOF",
        f"cat <<EOF | python3\nimport {MOVED} as ov\nEOF",
        f"cat > check.py <<EOF\nimport {MOVED} as ov\nEOF",
        f"CODE='import {MOVED} as ov'\npython -c \"$CODE\"",
        f"f() {{ python -c 'import {MOVED} as ov'; }}\nf\nf",
        f"bash -c \"python -c 'import {MOVED} as ov'\"",
    ],
)
def test_python_in_a_script_is_mended(script):
    check(script + "\n", recipe="openvino-2026")


@pytest.mark.parametrize(
    "script",
    [
        "A=FIX\npython -c \"import os; os.system('ncc-tflite --arch=$A m')\"",
        "for A in a FIX; do python -c \"import os; os.system('ncc-tflite --arch=$A m')\"; done",
        "export A=FIX\npython -c 'import os; os.system(\"ncc-tflite --arch=$A m\")'",
        'A=FIX python -c \'import os; os.system("ncc-tflite --arch=" + os.getenv("A", "x"))\'',
    ],
)
def test_the_scripts_values_reach_it(script):
    check(script + "\n")


def test_what_does_not_parse_is_reported():
    check(
        "python -c 'import openvino.runtime; if'\n",
        "1 warning: not followed",
        recipe="openvino-2026",
    )


def test_what_it_prints_is_not_known():
    check(
        "A=$(python -c \"print('mvpu2.5')\")\nncc-tflite --arch=$A m\n", "1 unresolved: may reach"
    )


def test_new_text_is_quoted_for_both_languages():
    recipe = rule('call = "kit.f" & keyword = "k" & set = "a\'$b"')
    check("python -c \"import kit; kit.f(k='«x|a\\\\'\\$b»')\"\n", recipe=recipe)


def test_a_new_keyword_does_not_go_into_a_variable():
    recipe = rule('call = "kit.f" & keyword = "k" & add = 1')
    check('N=2\npython -c "import kit; kit.f(n=$N«|, k=1»)"\n', recipe=recipe)


def test_a_new_line_in_a_here_document_is_like_the_others():
    recipe = rule('call = "kit.f" & keyword = "k" & add = 1')
    script = "python <<-EOF\r\n\timport kit\r\n\tkit.f(\r\n\t  n=2,\r\n{}\t)\r\nEOF\r\n"
    result = mend({"a.sh": script.format("")}, recipe)
    assert result.files["a.sh"] == script.format("\t  k=1,\r\n")

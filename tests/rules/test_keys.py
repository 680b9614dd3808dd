import pytest
from helpers import check, check_files, mend, patcher, rule, tree, write
from notebooks import notebook

from patcher.errors import PatcherError


def check_key(name, text, action, *messages, key="a.b"):
    check(text, *messages, name=name, recipe=rule(f'key = "{key}" & {action}'))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("c.yaml", "a:\n  b: «x|new»  # why\nb: x\nc: {a: {b: x}}\n"),
        ("c.yaml", 'a: {b: \'«x|new»\'}\n---\n"a":\n  b: "«x|new»"\n'),
        ("c.yaml", "a:\n  b:«| new»\n"),
        ("c.yaml", "a:\n  b: «>\n    x\n    y|new»\n  c: 1\n"),
        ("c.yaml", "a:\n  b: &k «x|new»\n"),
        ("c.yaml", "a.b: «x|new»\n"),
        ("c.yaml", "%YAML:1.0\n---\na: {b: «x|new»}\n"),
        ("c.yaml", "a:\n  b:«\n  - x| new»\n"),
        ("c.json", '{"a": {"b": "«\\u0078|new»"}, "b": "x"}'),
        ("c.json", '// why\n{"a": {/* b */ "b": «null|"new"», "c": NaN, "d": 1e+5,},}\n'),
        ("c.toml", "b = 'x'\n[a] # why\nb = '«x|new»'\n[c.a]\nb = 'x'\n"),
        ("c.toml", 'a.b = """«x|new»"""\n'),
        ("c.toml", 'a = { "b" = «1|"new"» }\n'),
        ("c.ini", "b=x\n[a]\n# b=x\nB : «x|new» ; why\n[c]\nb=x\n"),
        ("c.cfg", '[a]\nb = "«x|new»"\n'),
        ("c.ini", "[a]\nb = «x\n  y|new»\nc=\n"),
        ("c.py", "x = '«x|new»'\nsave({'a': {'b': x}, 'b': 'x', 'c': {'a': {'b': 'x'}}})\n"),
        ("c.py", "inner = dict(b=«1|\"new\"»)\nconfig = {'a': {**inner}}\n"),
        ("c.py", "config = {'a': {}}\nconfig['a']['b'] = '«x|new»'\nsave(config)\n"),
        ("c.py", "config = load()\nconfig['b'] = 'x'\nconfig['a']['b'] = '«x|new»'\n"),
        ("c.sh", "cat > c.yaml <<EOF\na:\n  b: «x|new»\nEOF\ncat <<EOF\na:\n  b: x\nEOF\n"),
        ("c.sh", 'B=«x|new»\ntee $D/c.toml >/dev/null <<-EOF\n\t[a]\n\tb = "$B"\n\tEOF\n'),
        ("c.sh", "for B in «x|new» «y|new»; do cat <<EOF >c.yml\na: {b: $B}\nEOF\ndone\n"),
        ("c.sh", 'echo \'{"a": {"b": "«x|new»"}}\' > c.json\n'),
        ("Dockerfile", "FROM a\nARG B=«x|new»\nCOPY <<EOF /c.ini\n[a]\nb=$B\nEOF\n"),
        ("README.md", "```sh\ncat > c.yaml <<EOF\na:\n  b: «x|new»\nEOF\n```\n"),
    ],
)
def test_set_changes_only_that_key(name, text):
    check_key(name, text, 'set = "new"')


def test_a_notebook_that_writes_a_config():
    before, after = (notebook(f"%%writefile c.yaml\na:\n  b: {value}") for value in ("x", "new"))
    assert mend({"n.ipynb": before}, rule('key = "a.b" & set = "new"')).files == {"n.ipynb": after}


@pytest.mark.parametrize(
    ("name", "text", "new"),
    [
        ("c.yaml", 'a: {b: «x|"no"»}', '"no"'),
        ("c.yaml", 'a: {b: «x|"1.10"»}', '"1.10"'),
        ("c.yaml", 'a: {b: «x|"1e3"»}', '"1e3"'),
        ("c.yaml", 'a: {b: «x|"p,q"»}', '"p,q"'),
        ("c.yaml", "a: {b: «30|57»}", '"57"'),
        ("c.yaml", "a: {b: '«30|57»'}", "57"),
        ("c.yaml", "a: {b: «yes|false»}", "false"),
        ("c.yaml", "a: {b: yes}", "true"),
        ("c.yaml", "a: {b: «1|1.0e-05»}", "1e-5"),
        ("c.yaml", "a:\n  b:\n  - «x|1\n  - z»\n", '[1, "z"]'),
        ("c.json", '{"a": {"b": «"auto"|4»}}', "4"),
        ("c.json", '{"a": {"b": «true|false»}}', '"false"'),
        ("c.json", '{"a": {"b": «1|true»}}', "true"),
        ("c.json", '{"a": {"b": «[1]|[2, "c"]»}}', '[2, "c"]'),
        ("c.toml", "a.b = «'x'|\"it's\"»", '"it\'s"'),
        ("c.ini", "[a]\nb=«4|1»", "1"),
        ("c.ini", "[a]\nb=«1;2|3;4»", "[3, 4]"),
        ("c.yaml", "a: {b: «3.8|3.10»}", '"3.10"'),
        ("c.yaml", "a: {b: «0.5|0.0001»}", '"1e-4"'),
        ("c.py", "f({'a': {'b': «3.8|3.10»}})", '"3.10"'),
        ("c.py", "f({'a': {'b': «30|57»}})", '"57"'),
        ("c.sh", 'B=«30|57»\ncat >c.json <<EOF\n{"a": {"b": $B}}\nEOF\n', "57"),
    ],
)
def test_a_value_keeps_its_type(name, text, new):
    check_key(name, text, f"set = {new}")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("c.yaml", "a:\n  c:\n    d: 1  # why\n«|  b: new\n»\n# other\ne: 2\n"),
        ("c.yaml", "a: {c: 'x'«|, b: 'new'»}\n"),
        ("c.yaml", "a: {«|b: new»}\n"),
        ("c.yaml", "a:\n  c: 1«|\n  b: new»"),
        ("c.yaml", "x: &x {b: 1}\na:\n  <<: *x\n"),
        ("c.yaml", "c: {b: 1}\n"),
        ("c.yaml", "a:\n«|  b: new\n»c: 1\n"),
        ("c.yaml", "a:\n  «|b: new\n  »c: |+\n    x\n\nd: 1\n"),
        ("c.json", '{"a": {\n\t"c":1«|,\n\t"b":"new"»\n}}'),
        ("c.json", '{"a": {\n  "c": 1«|,» // why\n«|  "b": "new"\n»}}'),
        ("c.json", '{"a": {\n  "c": 1,\n«|  "b": "new",\n»}}'),
        ("c.toml", '[a]\n  c = 1\n«|  b = "new"\n»\n[a.d]\ne = 2\n'),
        ("c.toml", '[a] # why\n«|b = "new"\n»'),
        ("c.toml", 'a.c = 1\n«|a.b = "new"\n»d = 2\n'),
        ("c.ini", "[a]\nc = 1\n«|b = new\n»\n; other\n[d]\n"),
        ("c.ini", "[a]\nB = 1\n"),
        ("c.py", "f({'a': {\n    'c': 1,\n«|    'b': 'new',\n»}})\n"),
        ("c.py", 'f(dict(a=dict(c=1«|, b="new"»)))\n'),
        ("c.py", "c = {'a': {}}\nc['a']['b'] = 1\n"),
        ("c.sh", 'N=1\ncat >c.json <<EOF\n{"a": {"n": $N«|, "b": "new"»}}\nEOF\n'),
        ("c.sh", "N=1\ncat >c.yaml <<-EOF\n\ta:\n\t  n: $N\n«|\t  b: new\n»\tEOF\n"),
    ],
)
def test_add_needs_the_parent_and_follows_its_style(name, text):
    check_key(name, text, 'add = "new"')


def test_a_key_is_added_to_the_root_of_the_files_that_are_named():
    write({"a.toml": "[t]\n", "b.toml": "x = 1\n", "c.py": "f({}, 'a.toml')\n"})
    write({"r.toml": rule('key = "k" & files = "a.toml" & add = 1')})
    assert patcher("apply", "r.toml", ".").exit_code == 0
    assert [tree()[name] for name in ("a.toml", "b.toml")] == [b"k = 1\n[t]\n", b"x = 1\n"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("c.yaml", "a:\n  # why\n«  b:\n    - x\n|»  c: 1\n"),
        ("c.yaml", "a:\n  «b: x  |»# why\n  c: 1\n"),
        ("c.yaml", "a:\n  «b: x|{}»\nc: 1\n"),
        ("c.yaml", "a:\n  c: C:\\\n«  b: x|»"),
        ("c.json", '{"a": {«"b": 1, |»"c": 2}}'),
        ("c.json", '{"a": {\n  "c": 2«,\n  "b": [1]|»\n}}'),
        ("c.json", '{"a": {\n  "c": 2«,|» // why\n«  "b": 1\n|»}}'),
        ("c.json", '{"a": {\n«  "b": 1\n|»}}'),
        ("c.toml", "[a]\n«b = [\n  1,\n]\n|»c = 2\n"),
        ("c.toml", "[a]\n«[a.b]\nc = 2\n|»[d]\n"),
        ("c.ini", "[a]\n«b = x\n  y\n|»c = 2\n"),
        ("c.py", "f({'a': {'c': 1«, 'b': 2|»}})\n"),
    ],
)
def test_remove(name, text):
    check_key(name, text, "remove = true")


def test_the_next_key_takes_the_place_after_a_dash():
    check_key("c.yaml", "- «b: 1\n  |»c: 2\n", "remove = true", key="*.b")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("c.yaml", "a:\n  '«b|c-d»': 1\n"),
        ("c.json", '{"a": {"«b|c-d»": 1}}'),
        ("c.toml", "[a.«b|c-d»]\nx = 1\n"),
        ("c.ini", "[a]\n«b|c-d»=1\n"),
        ("c.py", "f({'a': {'«b|c-d»': 1}})\n"),
    ],
)
def test_rename(name, text):
    check_key(name, text, 'rename = "c-d"')


@pytest.mark.parametrize(
    ("name", "text", "action"),
    [
        ("c.yaml", 'a:\n  b:\n    - x  # why\n«|    - "no"\n»', 'add-item = "no"'),
        ("c.yaml", "a: {b: [«|z»]}\n", 'add-item = "z"'),
        ("c.yaml", "a:\n  b: x,z«|,y»\n", 'add-item = "y"'),
        ("c.json", '{"a": {"b": [1«|, 2»]}}', 'add-item = "2"'),
        ("c.toml", "a.b = [\n  'x',\n«|  'y',\n»]\n", 'add-item = "y"'),
        ("c.ini", "[a]\nb=x«|;y»\n", 'add-item = "y" & separator = ";"'),
        ("c.py", "f({'a': {'b': ['x'«|, 'y'»]}})\n", 'add-item = "y"'),
        ("c.json", '{"a": {"b": [«"x1", "x2", |»"y"«, "x3", "x4"|»]}}', 'remove-item = "x*"'),
        ("c.yaml", "a:\n  b:\n«  - x\n|»  - y\n", 'remove-item = "x"'),
        ("c.yaml", 'a: {b: [«x|"no"», y]}\n', 'replace-item = { x = "no" }'),
        ("c.yaml", "a: {b: «x1|z»}\n", 'map = { "x*" = "z" }'),
        ("c.yaml", "a: {b: '4«MB|»'}\n", 'strip-suffix = "MB"'),
        ("c.yaml", "a: {b: 4«MB|»}\n", 'strip-suffix = "MB"'),
        ("c.yaml", "a:\n  b: x«, z|»\n", 'remove-item = "z"'),
        ("c.yaml", "a:\n  b:«| [z]»\n", 'add-item = "z"'),
        ("c.ini", "[a]\nb=1;2«|;3»\n", 'add-item = "3"'),
        ("c.yaml", "a: {b: [1, «224, 224|640, 640»]}\n", 'replace-item = { 224 = "640" }'),
        ("c.yaml", "a: {b: «True|false»}\n", "map = { true = false }"),
        ("c.py", "f({'a': {'b': «True|False»}})\n", "map = { true = false }"),
        ("c.yaml", "a: {c: 1, b: «x|z»}\n---\na: {b: x}\n", 'set = "z" & when = { keyword = "c" }'),
    ],
)
def test_the_actions_on_values(name, text, action):
    check_key(name, text, action)


def test_a_star_is_any_one_key_or_item_and_a_number_is_a_position():
    text = '{"a": [{"b": «1|2»}, {"c": {"b": 1}}], "d": {"e.f": {"b": «1|2»}}}'
    check_key("c.json", text, "set = 2", key="*.*.b")
    check_key("c.toml", "[[a]]\nb = 1\n[[a]]\nb = «1|2»\n", "set = 2", key="a.1.b")
    check_key("c.py", "f({'a': [{'b': «1|2»}]})\n", "set = 2", key="a.*.b")


@pytest.mark.parametrize(
    ("name", "text", "action", "message"),
    [
        ("c.yaml", "a:\n  b: 1\n", 'unresolved = "gone"', "2 unresolved: a.b: gone"),
        ("c.yaml", "a:\n  b: {c: 1}\n", "set = 1", "2 unresolved: holds other keys"),
        ("c.yaml", "a:\n  b: !ENV x\n", "set = 1", "2 warning: the tag !ENV"),
        ("c.yaml", "a: {b: 1, c: 2}\n", 'rename = "c"', "1 unresolved: has c already"),
        ("c.toml", "[a.c]\n", "add = 1", "1 unresolved: no lines of its own"),
        ("c.toml", "[a.b.c]\n[a.b.d]\n", "remove = true", "1 unresolved: several places"),
        ("c.ini", "[a]\nb=1\n", 'set = "5%"', "2 unresolved: not every reader"),
        ("c.sh", "cat >c.yml <<EOF\na:\n  b: $1\nEOF\n", "set = 1", "3 warning: not checked"),
        ("c.sh", "cat >>c.yml <<EOF\na:\n  b: 2\nEOF\n", "set = 1", "3 warning: not followed"),
        ("c.py", "f({'a': {**more}})\n", "add = 1", "1 warning: not written out"),
        (
            "c.py",
            'f.write(\'a:\\n  c: 1\')\ng.write("""a:\n  b: 2""")\n',
            "set = 1",
            "3 warning: a.b",
        ),
        ("c.json", '{"a": {"b": 1}}', 'add-item = "2"', "1 unresolved: not a list"),
        (
            "c.yaml",
            "a:\n  c: |\n    x\n  b: 1\n     # why\n",
            "remove = true",
            "4 unresolved: above",
        ),
        ("c.yaml", "d: &d {b: 1}\na: {<<: *d, b: 2}\n", 'rename = "z"', "2 unresolved: overrides"),
        ("c.ini", "[a]\nc=0\n b=4\n", "set = 1", "3 warning: does not parse"),
        (
            "c.sh",
            "N=4\ncat >c.yml <<E\na: {b: $N, c: $N}\nE\n",
            "set = 1",
            "1 unresolved: a variable",
        ),
        ("c.sh", "N=x\ncat >c.yml <<E\na: {b: $N}\nE\n", 'set = "no"', "1 unresolved: no quotes"),
        ("c.sh", "echo '[a]' >c.ini\necho b=1 >>c.ini\n", "add = 1", "1 warning: not written out"),
        ("c.sh", "printf 'a:\\n  b: 2\\n' >c.yml\n", "set = 1", "1 warning: a.b should be 1"),
        ("c.py", "n = 4\nf({'a': {'b': n, 'c': n}})\n", "set = 1", "1 unresolved: a variable"),
        (
            "c.py",
            "d = {'b': 4}\nf({'a': d, 'c': d})\n",
            "remove = true",
            "1 unresolved: a variable",
        ),
        ("c.py", "d = load()['a']\nd['b'] = 2\n", "set = 1", "2 warning: a.b should be 1"),
        ("c.py", "load()['a'].update(b='x')\n", "set = 1", "1 warning: a.b should be 1"),
        ("c.py", "c = load()\nc.a.b = 2\n", "set = 1", "2 warning: a.b should be 1"),
        ("c.py", "c = load()\nc.set('a', 'b', '2')\n", "set = 1", "2 warning: a.b should be 1"),
        ("c.md", "```yaml\na:\n  b: 2\n```\n", "set = 1", "3 warning: a.b should be 1"),
        ("c.yaml.j2", "a:\n  b: [x, y]\n", 'remove-item = "x"', "2 warning: x should leave"),
    ],
)
def test_what_is_not_edited_is_reported(name, text, action, message):
    check_key(name, text, action, message)


def test_another_use_of_a_variable_gets_a_warning():
    check_key(
        "c.py", "n = «4|1»\nsave({'a': {'b': n}})\nuse(n)\n", "set = 1", "3 warning: also reads"
    )


def test_an_exempt_key_stays():
    check_key(
        "c.yaml", "a:\n  b: x  # patcher: ignore\n---\n# patcher: ignore\na:\n  b: x\n", "set = 1"
    )


def test_files_and_format_say_where_to_look():
    recipe = rule('key = "a.b" & files = "infer*.txt" & format = "ini" & set = 2')
    files = {"infer_1.txt": "[a]\nb=«1|2»\n", "c.ini": "[a]\nb=1\n", "c.py": "f({'a': {'b': 1}})\n"}
    check_files(files, recipe=recipe)


def test_an_alias_is_edited_at_its_anchor():
    check_key("c.yaml", "base: &x {b: «1|2»}\na:\n  <<: *x\n", "set = 2")
    check_key("c.yaml", "a:\n- {b: &x «1|2»}\n- {b: *x}\n", "set = 2", key="a.*.b")


@pytest.mark.parametrize(
    "text", ["a: &x {b: 1}\nc: *x\n", "a: {b: &x 1}\nc: *x\n", "x: &x {b: 1}\na: *x\nc: {<<: *x}\n"]
)
def test_a_value_that_another_key_shares_is_left(text):
    check_key("c.yaml", text, "set = 2", "1 unresolved: an alias")


def test_aliases_are_not_expanded():
    lists = "".join(f"l{n + 1}: &l{n + 1} [*l{n}, *l{n}]\n" for n in range(80))
    merges = "".join(f"m{n + 1}: &m{n + 1} {{<<: [*m{n}, *m{n}]}}\n" for n in range(80))
    text = f"l0: &l0 [x]\nm0: &m0 {{c: 1}}\n{lists}{merges}a: {{b: «1|2»}}\n"
    check_key("c.yaml", text, "set = 2", key="*.b")
    check_key("c.yaml", text.replace("«1|2»", "1"), "set = 2", key="*." * 60 + "b")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("c.yaml", "{{- if .x }}\na:\n  b: 1\n"),
        ("c.yaml", "c: {{ x }}\na:\n  b: 1\n"),
        ("c.yaml", "\na:\n  b:\xa01\n"),
        ("c.json", '{\n"a": {\n"b": 1,'),
        ("c.toml", "[a]\nc =\nb = 1\n"),
        ("c.ini", "[a]\n= c\nb = 1\n"),
        ("c.yaml", "c: " + "[" * 50_000 + "]" * 50_000 + "\na:\n  b: 1\n"),
        ("c.toml", "c = " + "[" * 50_000 + "]" * 50_000 + "\n[a]\nb = 1\n"),
    ],
    ids=lambda value: value[:20],
)
def test_a_config_that_does_not_parse_is_an_error_only_if_named(name, text):
    write({"../r.toml": rule('key = "a.b" & set = 2'), name: text})
    write({"../other.toml": rule('key = "elsewhere" & set = 2')})
    in_folder = patcher("apply", "../r.toml", ".")
    assert in_folder.exit_code == 0
    assert f"{name}:3: warning: a.b should be 2, but this file does not" in in_folder.stderr
    named = patcher("apply", "../r.toml", name)
    assert (named.exit_code, tree()) == (2, {name: text.encode()})
    assert patcher("apply", "../other.toml", name).exit_code == 0


def test_a_rule_on_plain_text_applies_to_a_config_that_does_not_parse():
    recipe = (
        rule('key = "a.b" & set = 2')
        + '[[rule]]\nid = "s"\nwhy = "."\nfiles = "*.yaml"\nensure-line = "x"\n'
    )
    check("{{ a.b }}: [\n«|x\n»", name="c.yaml", recipe=recipe)


@pytest.mark.parametrize("name", ["C.YAML", "C.Json", "C.TOML", "C.INI"])
def test_it_is_read_as_it_is_saved_on_windows(name):
    text = {
        "C.YAML": "a: # 编译\n  c: 1\n",
        "C.Json": '// 编译\n{"a": {\n  "c": 1\n}}\n',
        "C.TOML": "[a] # 编译\nc = 1\n",
        "C.INI": "[a]\n# 编译\nc = 1\n",
    }[name]

    def saved(text):
        return b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode("gbk")

    recipe = rule('key = "a.b" & add = 2')
    clean = mend({name: text}, recipe).files[name]
    assert clean != text
    assert mend({name: saved(text)}, recipe).files[name] == saved(clean)


@pytest.mark.parametrize(
    ("keys", "problem"),
    [
        ('key = "a..b" & set = 1', "empty"),
        ('key = "a.*" & add = 1', "not a glob"),
        ('key = "a.b*" & rename = "c"', "not a glob"),
        ('key = "a" & files = "*.txt" & set = 1', "Add `format`"),
        ('key = "a" & format = "xml" & set = 1', "xml"),
        ('key = "a" & command = "cc" & set = 1', "selects one of"),
        ('files = "a" & format = "ini" & ensure-line = "x"', "beside 'key'"),
    ],
)
def test_a_bad_rule_is_refused(keys, problem):
    with pytest.raises(PatcherError, match=problem):
        mend({"c.yaml": ""}, rule(keys))

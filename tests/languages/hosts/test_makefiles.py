import pytest
from helpers import check, check_files, mend, patcher, rule, tree, write

USE = "all:\n\tncc-tflite --arch=$(A) m\n"


def check_make(text, *messages, **options):
    check(text, *messages, name="Makefile", **options)


@pytest.mark.parametrize(
    "text",
    [
        "all: a b | c ; -@ncc-tflite --arch=FIX m",
        "%.dla: %.tflite\n\n# why\n\t+ncc-tflite --arch=FIX $< -o $@\n",
        f"A = FIX # why\n{USE}",
        f"{USE}A := x,FIX\n",
        f"A = $(B)\nB = FIX\n{USE}",
        f"B = FIX\nA := $(B)\nB = mvpu2.5\n{USE}",
        f"A = FIX\nA ?= mvpu2.5\n{USE}",
        f"override A ?= FIX\n{USE}",
        f"ifdef X\n  A = FIX\nelse ifeq ($(Y),1)\n\tA = a,FIX\nelse\nA = b\nendif\n{USE}",
        f"A = mvpu2.5\nall: A = FIX\n{USE}",
        f"A = x\ntop: A := FIX\ntop: all\n{USE}",
        f"N = 1\nA_1 = FIX\nA = $(A_$(N))\n{USE}",
        f"A = $(if $(X),FIX,$(strip FIX))\n{USE}",
        "export A = FIX\nall:\n\tncc-tflite --arch=$$A m\n",
        "A = FIX\nexport\nall:\n\tncc-tflite --arch=$${A} m\n",
        "F = -O2 \\\n    --arch FIX\nF += -g\nall:\n\tncc-tflite ${F} m\n",
        "F = --arch='FIX' -d \"a b\"\nall:\n\tncc-tflite $(F) m\n",
        "Q = @\nall:\n\t$(Q)if x; then ncc-tflite --arch=FIX m; fi\n",
        "all:\n\t$(NCC_TFLITE) --arch=FIX m\n",
        "all:\nifdef X\n\tncc-tflite --arch=FIX m\nendif\n\tncc-tflite --arch=FIX n\n",
        "define BUILD\n@cd x\n@ncc-tflite --arch=$(1) $2\nendef\nall:\n\t$(call BUILD,FIX,m)\n",
        "define BUILD\n\tncc-tflite --arch=FIX $(1)\nendef\n",
        "define RULE\n$(1).dla:\n\tncc-tflite --arch=FIX $$<\nendef\n$(eval $(call RULE,a))\n",
        "define R\nall:\n\tncc-tflite --arch=$1 $$(F)\nendef\nF = m\n$(eval $(call R,FIX))\n",
        f"$(foreach x,a b,$(eval A := FIX))\n{USE}",
        "all:\n\t$(foreach a,x FIX,ncc-tflite --arch=$(a) m;)\n",
        "X := $(shell ncc-tflite --arch=FIX m)\n",
        ".ONESHELL:\nall:\n\tA=FIX\n\tncc-tflite --arch=$$A m\n",
        "this is: no = valid : line\n((\nall:\n\tncc-tflite --arch=FIX m\n",
        "all:\n\tncc-tflite --arch=mvpu2.5 m # patcher: ignore\n\tncc-tflite --arch=FIX m\n",
        "mt6989:\n\tncc-tflite --arch=mvpu2.5 m\ng520:\n\tncc-tflite --arch=FIX m\n",
        f"ifeq ($(C),mt6989)\nA = mvpu2.5\nelse ifeq ($(C),g520)\nA = FIX\nendif\n{USE}",
        f"ifneq (,$(filter g520 g720,$(C)))\nA = FIX\nelse\nA = mvpu2.5\nendif\n{USE}",
    ],
)
def test_a_value_is_followed_to_its_command(text):
    check_make(text)


@pytest.mark.parametrize("name", ["GNUmakefile", "makefile", "Makefile.arm", "rules.MK"])
def test_it_is_known_by_its_name(name):
    check(f"A = FIX\n{USE}", name=name)


def test_a_recipe_may_have_another_prefix():
    text = ".RECIPEPREFIX = >\nall:\n> ncc-tflite --arch=mvpu2.5 m\n"
    assert mend({"Makefile": text}).files == {"Makefile": text.replace("mvpu2.5", "tflite_cpu")}


def test_each_line_has_a_shell_of_its_own():
    check_make("all:\n\tA=x\n\tncc-tflite --arch=$$A m\n", "3 warning: set elsewhere")


@pytest.mark.parametrize("use", ["ifeq ($(A),x)\nendif", "b: out/$(A)/m", "include $(A).mk"])
def test_another_use_of_a_changed_value_gets_a_warning(use):
    check_make(f"A = FIX\n{use}\n{USE}", "2 warning: also reads")


def test_no_empty_argument_is_left():
    text = 'F = --explicitBatch\nall:\n\ttrtexec "$(F)"\n'
    check_make(text, "1 unresolved: an empty argument", recipe="trt10")


def test_a_missing_backslash_is_named():
    check_make("all:\n\tncc-tflite m\n\t  --arch=gpu\n", "2 unresolved: Join the lines")


def test_printed_text_stays():
    check_make("C = ncc-tflite --arch=mvpu2.5\n$(info $(C))\nhelp:\n\t@echo $(C)\n")


def test_a_command_that_no_recipe_runs_is_reported():
    check_make("C = ncc-tflite --arch=mvpu2.5\n", "1 warning: should be tflite_cpu")


def test_a_value_that_a_function_changes_is_reported():
    check_make(f"B = mvpu2.5\nA = $(subst x,y,$(B))\n{USE}", "1 unresolved: may reach --arch")


def test_an_included_file_is_followed():
    check_files({"Makefile": "A = FIX\ninclude mk/rules.mk\n", "mk/rules.mk": USE})


def test_a_folder_run_finds_a_value_whose_command_is_included():
    write({"a/Makefile": "A = mvpu2.5\n-include ../rules.mk\n", "rules.mk": USE})
    patcher("apply", "genio-no-mvpu", ".")
    assert tree()["a/Makefile"].startswith(b"A = tflite_cpu\n")


@pytest.mark.parametrize(
    "text",
    [
        "F = --fp16« --explicitBatch|»\nall:\n\ttrtexec $(F)\n",
        "F = «--explicitBatch |»--fp16\nall:\n\ttrtexec $(F)\n",
        "F = a \\\n«    --explicitBatch \\\n|»    b\nall:\n\ttrtexec $(F)\n",
        "all:\n\ttrtexec a \\\n«\t  --minTiming=$(N) \\\n|»\t  b\n",
        "F =« --explicitBatch|»\nall:\n\ttrtexec $(F)\n",
        "T := $(shell which trtexec)\nall:\n\t$(T)« --explicitBatch|»\n",
        "N = 1\nall:\n\ttrtexec «--workspace |--memPoolSize=workspace:»$(N)\n",
    ],
)
def test_words_come_and_go(text):
    check_make(text, recipe="trt10")


def test_a_value_stays_text():
    recipe = rule('command = "cc" & flag = "-d" & set = "a$b#c"')
    check_make("D = «x|'a$$b\\#c'»\nall:\n\tcc -d $(D)\n\tcc -d «y|'a$$b#c'»\n", recipe=recipe)


def test_make_has_no_quotes():
    check_make("export TORCH_CUDA_ARCH_LIST=5.3 7.2«| 8.7»\n", recipe="jetson-orin")


def test_a_variable_that_serves_another_subcommand_is_left():
    recipe = rule('command = "cc build" & flag = "-x" & remove = true')
    text = "define RUN\ncc $(1) -x\nendef\nall:\n\t$(call RUN,build)\n\t$(call RUN,test)\n"
    check_make(text, "2 unresolved: a subcommand", recipe=recipe)


@pytest.mark.parametrize(
    "variables",
    [
        "A = $(A)\n",
        "A = $(V60)\nV0 = x\n" + "".join(f"V{n + 1} = $(V{n})$(V{n})\n" for n in range(60)),
        "A = $(call V60,x)\n"
        + "".join(f"V{n + 1} = $(call V{n},a)$(call V{n},b)\n" for n in range(60)),
        "A = " + "$(strip " * 3000 + ")" * 3000 + "\n",
    ],
    ids=["itself", "doubling", "doubling calls", "nested"],
)
def test_a_value_without_end_is_reported(variables):
    assert mend({"Makefile": variables + USE}).findings


def test_it_is_read_as_it_is_saved_on_windows():
    text = "A = mvpu2.5 # 编译\r\nall:\r\n\tncc-tflite \\\r\n\t--arch=$(A) m\r\n"
    data = b"\xef\xbb\xbf" + text.encode("gbk")
    result = mend({"Makefile": data})
    assert (result.files["Makefile"], result.findings) == (
        data.replace(b"mvpu2.5", b"tflite_cpu"),
        [],
    )


def test_a_comma_in_a_functions_last_argument_is_text():
    for call in (
        "ncc-tflite $(if $(X),-O3,--arch=mdla5.3,FIX) m",
        "$(foreach m,a b,ncc-tflite --arch=mdla5.3,FIX $(m);)",
        "$(foreach t,FIX,ncc-tflite --arch=mdla5.3,$(t) m;)",
        "ncc-tflite $(strip --arch=mdla5.3,FIX) m",
    ):
        check_make(f"all:\n\t{call}\n")

"""One binary for several processors."""

import pickle
import re
from pathlib import Path

import pytest

import resize_mlir as rm
import shell
import stock
from support import Case, build_model, check, random_input
from test_deploy import build_program, compile_to, needs

CASE = Case([9, 40, 3], "uint8", {"mode": "linear"}, [20, 70, 3])
LEVELS = "x86-64-v3,x86-64-v2,x86-64-v4"
FLAGS = set(Path("/proc/cpuinfo").read_text().split())
MAIN = r"""
#include "model.h"
int main(void) {
  static uint8_t x[9 * 40 * 3], y[20 * 70 * 3];
  char message[MODEL_MESSAGE_SIZE] = "untouched";
  int32_t status = model_run(x, y, message);
  printf("%d %s\n", (int)status, message);
  return 0;
}
"""


def trace(folder, cpus, emulator=(), hidden_bits=0):
    """The instructions of each variant that ran, and the status with its message.

    `hidden_bits` are cleared in what `cpuid` gives in ECX.
    """
    compile_to(folder / "model.o", build_model(CASE), f"--cpu={cpus}")
    ir = compile_to(folder / "model.ll", build_model(CASE), f"--cpu={cpus}").read_text()
    ir = re.sub(r"(asm .*\bcpuid)\b", rf"\1; andl $${~hidden_bits}, %ecx", ir)
    texts = []

    def announce(match):
        attributes = re.search(rf"attributes {match[1]} = .*", ir)[0]
        names = re.findall(
            r"x86-64(?:-v\d)?(?=\" \"target)|avx\w*v(?:bmi|nni)", attributes
        )
        text = " ".join(names)
        texts.append(
            f'@ran{len(texts)} = constant [{len(text) + 1} x i8] c"{text}\\00"'
        )
        return f"{match[0]}%ran = call i32 @puts(ptr @ran{len(texts) - 1})\n"

    ir = re.sub(r"define internal i32 @\"?model_run\..* (#\d+) .*\n", announce, ir)
    (folder / "model.ll").write_text("\n".join([ir, *texts, "declare i32 @puts(ptr)"]))
    shell.output("llc", "--filetype=obj", "--relocation-model=pic", folder / "model.ll")
    return shell.text(*emulator, build_program(folder, MAIN, "model.o")).splitlines()


def too_old(needed, level):
    return (
        f"3 the model is compiled for {needed}, but this processor has only the "
        f"instructions of level {level}"
    )


def lacking(needed, level):
    return (
        f"3 the model is compiled for {needed}, which this processor of level "
        f"{level} lacks"
    )


@needs("qemu-x86_64")
@pytest.mark.parametrize(
    ("cpus", "processor", "expected"),
    [
        (LEVELS, "Haswell", ["x86-64-v3", "0 untouched"]),
        (LEVELS, "Nehalem", ["x86-64-v2", "0 untouched"]),
        ("x86-64-v3,znver4", "Nehalem", [too_old("x86-64-v3", 2)]),
        ("x86-64,znver4", "Haswell", ["x86-64", "0 untouched"]),
        ("alderlake,x86-64-v2", "Haswell", ["x86-64-v2", "0 untouched"]),
        ("alderlake", "Haswell", [lacking("x86-64-v3 with avxvnni", 3)]),
    ],
)
def test_choice_of_level(cpus, processor, expected, tmp_path):
    assert trace(tmp_path, cpus, ("qemu-x86_64", "-cpu", processor)) == expected


VBMI, VNNI = 1 << 1, 1 << 11
V4 = "x86-64-v4,cascadelake,znver4,x86-64-v3"


@pytest.mark.skipif(not {"avx512vbmi", "avx512_vnni"} <= FLAGS, reason="lacks them")
@pytest.mark.parametrize(
    ("cpus", "hidden", "expected"),
    [
        (V4, 0, ["x86-64-v4 avx512vbmi avx512vnni", "0 untouched"]),
        (V4, VBMI, ["x86-64-v4 avx512vnni", "0 untouched"]),
        (V4, VNNI, ["x86-64-v4", "0 untouched"]),
        ("znver4", VBMI, [lacking("x86-64-v4 with avx512vbmi", 4)]),
        (
            "znver4",
            VBMI | VNNI,
            [lacking("x86-64-v4 with avx512vbmi and avx512vnni", 4)],
        ),
    ],
)
def test_choice_of_extensions(cpus, hidden, expected, tmp_path):
    assert trace(tmp_path, cpus, hidden_bits=hidden) == expected


@pytest.mark.skipif("avx_vnni" not in FLAGS, reason="lacks it")
def test_avxvnni_is_found(tmp_path):
    assert trace(tmp_path, "x86-64-v3,alderlake")[0] == "x86-64-v3 avxvnni"


@pytest.mark.parametrize(
    ("threads", "more"), [(1, set()), (2, {"model_run_on"})], ids=["serial", "threaded"]
)
def test_exports(threads, more, tmp_path):
    options = (f"--cpu={LEVELS}", f"--threads={threads}")
    library = compile_to(tmp_path / "libmodel.so", build_model(CASE), *options)
    exported = shell.text("llvm-nm", "--dynamic", "--defined-only", "-j", library)
    functions = set(exported.split()) - {"_init", "_fini"}
    assert functions == {"model_run", "model_shapes"} | more
    header = library.with_suffix(".h")
    assert set(re.findall(r"int32_t (\w+)\(", header.read_text())) == functions
    shell.output("clang", *shell.STRICT_C99, "-fsyntax-only", header)


@pytest.mark.parametrize("cpu", [LEVELS, ["x86-64", "x86-64-v2"]], ids=str)
@pytest.mark.parametrize("runtime", [(), ("shape",)], ids=["static", "dynamic"])
def test_in_python(cpu, runtime, rng):
    compiled = rm.compile(build_model(CASE, runtime), cpu=cpu, threads=2)
    x = random_input(CASE.shape, CASE.dtype, rng)
    check(CASE, x, *pickle.loads(pickle.dumps(compiled)).run({"x": x}))


def test_pipeline_links_with_stock_tools(rng):
    ir = shell.output("onnx-to-mlir", "-", input=build_model(CASE).SerializeToString())
    library = stock.link(stock.resize_opt(ir, f"--resize-cpu-pipeline=cpu={LEVELS}"))
    x, y = (random_input(shape, CASE.dtype, rng) for shape in (CASE.shape, CASE.sizes))
    assert stock.run_c(library, "main_run", [x], [False], y) == (0, "")
    check(CASE, x, y)


def test_repeated_instructions_are_left_out():
    with pytest.warns(UserWarning, match="'haswell' is left out, as 'x86-64-v3'"):
        rm.compile(build_model(CASE), cpu="x86-64-v3,x86-64,haswell")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--cpu=x86-64,aarch64", "has aarch64, but only x86-64 processors"),
        ("--cpu=x86-64,", "has an empty entry"),
        ("--cpu=x86-64,,znver4", "has an empty entry"),
        ("--cpu=x86-64,z80", "the cpu 'z80' isn't known"),
        *(
            (f"--cpu={LEVELS} {option}", "is a list, but this output holds one target")
            for option in (
                "--emit=mlir",
                "--emit=linalg",
                "--target=cuda",
                "--target=cuda-emulated --emit=mlir",
            )
        ),
    ],
)
def test_refusals(options, message):
    command = ["resize-compile", shell.UPSCALE, "-o", "-", *options.split()]
    assert message in shell.refusal(*command)


@pytest.mark.parametrize("cpu", [[], [""], ["x86-64", 3], ["x86-64", "aarch64"]])
def test_refusals_in_python(cpu):
    with pytest.raises(rm.Error, match="cpu"):
        rm.compile(build_model(CASE), cpu=cpu)

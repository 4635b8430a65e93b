"""Libraries, objects and headers, used from C."""

import ctypes
import re
import shutil
from pathlib import Path

import numpy as np
import pytest

import shell
from graphs import parse
from shell import STRICT_C99
from support import Case, build_model, check, oracle, random_input

LINEAR = {"mode": "linear"}
SMOOTH = {"mode": "linear", "antialias": 1}
SMALL = Case([2], "float32", LINEAR, sizes=[4])


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"needs {program}")


def compile_to(path, model, *options):
    data = model.SerializeToString()
    shell.output("resize-compile", "-", "-o", path, *options, input=data)
    return path


def build_program(folder, source, *inputs):
    (folder / "main.c").write_text("#include <stdio.h>\n" + source)
    shell.output("clang", *STRICT_C99, "main.c", *inputs, "-lm", cwd=folder)
    return folder / "a.out"


def needed_libraries(library):
    listing = shell.text("llvm-readelf", "--dynamic", library)
    return set(re.findall(r"NEEDED.*\[(\w+)", listing))


def call_static(library, case, x):
    y = np.empty(oracle.output_shape(case), case.dtype)
    assert ctypes.CDLL(library).model_run(x.ctypes, y.ctypes, None) == 0
    return y


@pytest.fixture(scope="module")
def dynamic(tmp_path_factory):
    """A library whose input shape and sizes both arrive at run time."""
    model = build_model(Case([2, 2], "float32", LINEAR, [2, 2]), ("shape", "sizes"))
    return compile_to(tmp_path_factory.mktemp("dynamic") / "libmodel.so", model)


def test_single_threaded_library_stands_alone(dynamic):
    assert needed_libraries(dynamic) <= {"libc", "libm"}
    exported = shell.text("llvm-nm", "--dynamic", "--defined-only", "-j", dynamic)
    assert set(exported.split()) == {"model_run", "model_shapes"}


def test_shape_query_and_error_message(dynamic):
    source = r"""
    #include "libmodel.h"
    int main(void) {
      const float x[] = {0, 4};
      const int64_t shape[] = {1, 2}, good[] = {1, 4}, bad[] = {1, -7};
      int64_t result[2];
      float y[] = {9, 9, 9, 9};
      char message[MODEL_MESSAGE_SIZE];
      if (model_shapes(NULL, shape, good, result, message) != MODEL_OK ||
          model_shapes(NULL, shape, bad, result, NULL) != MODEL_INVALID_ARGUMENT ||
          model_run(x, shape, bad, y, message) != MODEL_INVALID_ARGUMENT)
        return 1;
      printf("%s\n%g\n", message, y[0]);
      if (model_shapes(NULL, shape, good, result, NULL) != MODEL_OK ||
          model_run(x, shape, good, y, NULL) != MODEL_OK)
        return 2;
      printf("%dx%d %g %g\n", (int)result[0], (int)result[1], y[1], y[2]);
      return 0;
    }
    """
    program = build_program(dynamic.parent, source, dynamic, "-Wl,-rpath,$ORIGIN")
    message, untouched, result = shell.text(program).splitlines()
    assert "sizes[1] is -7" in message
    assert (untouched, result) == ("9", "1x4 1 3")


def test_header_suits_cxx(dynamic, tmp_path):
    source = b'#include "libmodel.h"\nint main() { return model_run(0,0,0,0,0); }'
    flags = ("-Werror", "-I", dynamic.parent, "-o", tmp_path / "main")
    shell.output("clang++", *flags, dynamic, "-x", "c++", "-", input=source)


def test_threaded_library(tmp_path, rng):
    case = Case([4, 256, 256], "float32", LINEAR, sizes=[4, 512, 512])
    library = compile_to(tmp_path / "libmodel.so", build_model(case), "--threads=2")
    assert needed_libraries(library) <= {"libc", "libm", "libpthread"}
    x = random_input(case.shape, case.dtype, rng)
    check(case, x, call_static(library, case, x))


@pytest.mark.parametrize("suffix", [".o", ".so"])
def test_two_models_in_one_program(suffix, tmp_path):
    linear = compile_to(tmp_path / f"linear{suffix}", build_model(SMALL))
    nearest = build_model(Case([2], sizes=[4]))
    nearest = compile_to(tmp_path / f"nearest{suffix}", nearest)
    source = r"""
    #include "linear.h"
    #include "nearest.h"
    int main(void) {
      float x[] = {0, 4}, a[4], b[4];
      if (linear_run(x, a, NULL) || nearest_run(x, b, NULL))
        return 1;
      printf("%g %g", a[2], b[2]);
      return 0;
    }
    """
    program = build_program(tmp_path, source, linear, nearest, "-Wl,-rpath,$ORIGIN")
    assert shell.text(program) == "3 4"


@pytest.mark.parametrize(
    "name", ["*/ #error escaped\n/*", 'a"b\\', "??/\n", "%s%n{0}{}", "int", "é"]
)
def test_names_in_the_model_stay_text(name, tmp_path):
    model = build_model(SMALL, ("shape", "sizes"))
    graph = model.graph
    graph.node[0].name = name
    graph.input[0].type.tensor_type.shape.dim[0].dim_param = name
    # These two become the same identifier.
    graph.input[0].name = graph.node[0].input[0] = name
    graph.input[1].name = graph.node[0].input[3] = name + "!"
    graph.output[0].name = graph.node[0].output[0] = name + "?"
    source = r"""
    #include "model.h"
    int main(void) {
      int64_t shape[] = {2}, sizes[] = {-7}, result[1];
      char message[MODEL_MESSAGE_SIZE];
      if (model_shapes(NULL, shape, sizes, result, message) == MODEL_OK)
        return 1;
      puts(message);
      return 0;
    }
    """
    program = build_program(tmp_path, source, compile_to(tmp_path / "model.o", model))
    message = shell.text(program)
    assert "sizes[0] is -7" in message
    assert name in message or not name.startswith("%")


@pytest.mark.parametrize(
    "name", ["$(touch ran);`touch ran` 'x'", "x,-Map=ran", "@list", "-o", "3d"]
)
def test_names_of_outputs_stay_text(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    library = compile_to(tmp_path / f"{name}.so", build_model(SMALL))
    assert f"soname: [{name}.so]" in shell.text("llvm-readelf", "--dynamic", library)
    header = library.with_suffix(".h")
    assert set(tmp_path.iterdir()) == {library, header}
    shell.output("clang", *STRICT_C99, "-fsyntax-only", header)


@pytest.mark.parametrize(
    ("cpu", "emulator"),
    [
        pytest.param(
            "x86-64-v4",
            (),
            marks=pytest.mark.skipif(
                "avx512" in Path("/proc/cpuinfo").read_text(), reason="has AVX-512"
            ),
        ),
        *(
            pytest.param(cpu, ("qemu-x86_64", "-cpu", old), marks=needs("qemu-x86_64"))
            for cpu, old in [("x86-64-v4", "Haswell"), ("x86-64-v3", "Nehalem")]
        ),
    ],
)
def test_missing_instructions_are_an_error(cpu, emulator, tmp_path):
    model = build_model(Case([64], "float32", LINEAR, sizes=[128]))
    code = compile_to(tmp_path / "model.o", model, f"--cpu={cpu}")
    source = r"""
    #include "model.h"
    int main(void) {
      float x[64] = {0}, y[128];
      char message[MODEL_MESSAGE_SIZE];
      if (model_run(x, y, message) != MODEL_UNSUPPORTED_CPU)
        return 1;
      puts(message);
      return 0;
    }
    """
    program = build_program(tmp_path, source, code)
    assert f"compiled for {cpu}" in shell.text(*emulator, program)


def test_long_chain_of_shape_code_fits_a_small_stack(tmp_path):
    steps = (f"t{i + 1} = {['Add', 'Max'][i % 2]}(t{i}, one)" for i in range(3000))
    model = parse(f"""g (float[H,W] x) => (float[?,?] y) {{
        one = Constant<value_ints=[1, 1]>()
        t0 = Shape(x) {" ".join(steps)} y = Resize(x,,,t3000) }}""")
    line = "ulimit -s 512; resize-compile - -o model.o"
    shell.output("sh", "-c", line, input=model.SerializeToString(), cwd=tmp_path)


def test_aarch64_object_has_neon(tmp_path):
    model = build_model(Case([8, 64], "float32", LINEAR, sizes=[16, 128]))
    code = compile_to(tmp_path / "model.o", model, "--cpu=aarch64")
    assert re.search(r"fm(la|ul)\s+v\d+\.4s", shell.text("llvm-objdump", "-d", code))


ON_AARCH64 = {
    "uint8-up": Case([2, 19, 37], "uint8", LINEAR, [2, 41, 83]),
    "uint8-rgb": Case([45, 71, 3], "uint8", LINEAR, [20, 33, 3]),
    "uint8-antialias": Case([45, 171, 3], "uint8", SMOOTH, [10, 33, 3]),
    "float-up": Case([2, 17, 35], "float32", LINEAR, [2, 34, 70]),
    "float-ring": Case([2, 17, 35], "float32", LINEAR, [2, 37, 73]),
    "nearest-doubled": Case([2, 13, 29, 3], "uint8", {}, [2, 26, 58, 3]),
    "float-down": Case([2, 40, 91], "float32", LINEAR, [2, 17, 37]),
    "float-antialias": Case([2, 60, 150], "float32", SMOOTH, [2, 13, 29]),
    "float-cubic": Case([15, 33], "float32", {"mode": "cubic"}, [37, 71]),
    "half": Case([9, 33], "float16", LINEAR, [20, 50]),
    "nearest": Case([2, 13, 29], "float32", {}, [2, 39, 67]),
    "channels-last": Case([1, 9, 11, 18], "float32", LINEAR, [1, 20, 25, 18]),
    "dynamic": Case([2, 21, 45], "float32", LINEAR, [2, 33, 70]),
}


@needs("qemu-aarch64")
@pytest.mark.parametrize("name", ON_AARCH64)
def test_aarch64_results(name, tmp_path, rng):
    case = ON_AARCH64[name]
    x = random_input(case.shape, case.dtype, rng)
    runtime = ("shape",) if name == "dynamic" else ()
    code = compile_to(tmp_path / "model.o", build_model(case, runtime), "--cpu=aarch64")
    flags = ["--target=aarch64-linux-gnu", "-ffreestanding", "-nostdlib", "-static"]
    flags += [f"-DX_BYTES={x.nbytes}", f"-DY_BYTES={np.prod(case.sizes) * x.itemsize}"]
    if runtime:
        flags.append("-DX_SHAPE=" + ",".join(map(str, case.shape)))
    harness = Path(__file__).with_name("aarch64_harness.c")
    shell.output("clang", *flags, "-fuse-ld=lld", "-I.", harness, code, cwd=tmp_path)
    data = shell.output("qemu-aarch64", tmp_path / "a.out", input=x.tobytes())
    check(case, x, np.frombuffer(data, case.dtype).reshape(case.sizes))

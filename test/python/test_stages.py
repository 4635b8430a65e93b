"""Each stage of the CPU path is a program by itself, with the oracle's result."""

import ctypes
import json
import os
import re

import numpy as np
import pytest

import resize_mlir as rm
import shell
import stock
from chains import random_chain
from graphs import parse
from settings import CASES, HAS_AVX512, generator
from support import (
    EVERYTHING,
    Case,
    build_model,
    check,
    feeds,
    oracle,
    random_case,
    random_input,
)
from support.bounds import check_graph
from support.data import MODELS, ROOT
from support.reference import evaluate

WORKLOADS = json.loads((ROOT / "bench/workloads.json").read_text())
KINDS = {"static": (), "dynamic": EVERYTHING}
LINEAR = {"mode": "linear"}
WIDE = {"mode": "cubic", "antialias": 1}


def emit_linalg(model, *options):
    command = ["resize-compile", "-", "--emit=linalg", "--name=main", "-o", "-"]
    return shell.output(*command, *options, input=model.SerializeToString())


def run_as_scalars(ir, inputs, y):
    """By upstream's passes alone, which also check each access of a memref."""
    upstream = stock.resize_opt(ir, "--convert-resize-to-linalg")
    checks = ["--convert-linalg-to-loops", "--generate-runtime-verification"]
    stock.call_on_memrefs(stock.lower(upstream, *checks), "main_run", [*inputs, y])
    return y


def new_output(case):
    return np.zeros(oracle.output_shape(case), case.dtype)


def check_c(library, case, rng, runtime):
    x = random_input(case.shape, case.dtype, rng)
    inputs, y = list(feeds(case, x, runtime).values()), new_output(case)
    is_dynamic = [bool(runtime) and array is x for array in inputs]
    assert stock.run_c(library, "main_run", inputs, is_dynamic, y) == (0, "")
    check(case, x, y)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("workload", WORKLOADS, ids=lambda entry: entry["name"])
def test_workload_is_linalg_on_rows(workload, kind):
    case = Case(
        workload["input"], workload["dtype"], workload["attributes"], workload["output"]
    )
    ir = emit_linalg(build_model(case, KINDS[kind]))
    assert b"linalg.generic" in ir
    assert not re.search(rb"resize\.resample|vector[<.]|llvm\.|tensor\.", ir)
    # Only what sums up the tables of dynamic code stays scalar.
    vectorized = stock.resize_opt(ir, "--resize-vectorize")
    assert b"vector.store" in vectorized and b"resize.row" not in vectorized


METHODS = [
    ("copy", Case([7, 70], "float32", LINEAR, [12, 70])),
    ("windows", Case([2, 9, 37], "float32", {"mode": "cubic"}, [2, 14, 83])),
    ("windows", Case([9, 37, 3], "uint8", LINEAR, [14, 83, 3])),
    ("windows", Case([9, 40], "float16", {}, [5, 75])),
    ("windows", Case([4, 256], "uint8", {}, [2, 64])),
    ("pairs", Case([9, 137, 3], "uint8", LINEAR, [4, 83, 3])),
    ("pairs", Case([9, 37], "uint8", LINEAR, [18, 74])),
    ("windows", Case([29, 137, 3], "uint8", WIDE, [9, 53, 3])),
    ("windows", Case([9, 37], "int8", {"mode": "cubic"}, [14, 83])),
    ("halves", Case([8, 138, 4], "uint8", LINEAR, [4, 69, 4])),
    ("halves", Case([3, 8, 70], "float32", LINEAR, [3, 5, 35])),
    ("pixels", Case([29, 137, 3], "uint8", WIDE, [9, 23, 3])),
    ("dot", Case([40, 157], "float32", WIDE, [9, 37])),
    ("dot", Case([9, 37], "uint8", {"mode": "cubic"}, [14, 21])),
    ("pixels", Case([9, 157, 3], "uint8", LINEAR, [4, 21, 3])),
    ("pixels", Case([300, 157, 5], "float64", WIDE, [2, 7, 5])),
    ("pixels", Case([5, 9, 40], "bool", {}, [7, 11, 40])),
]


@pytest.mark.parametrize("cpu", ["x86-64-v2", "native"])
@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("method", "case"), METHODS, ids=[m for m, _ in METHODS])
def test_method_as_scalar_loops(method, case, kind, cpu, rng):
    runtime = KINDS[kind]
    model = build_model(case, runtime)
    ir = emit_linalg(model, f"--plan=method={method}", f"--cpu={cpu}")
    x = random_input(case.shape, case.dtype, rng)
    inputs = feeds(case, x, runtime).values()
    check(case, x, run_as_scalars(ir, inputs, new_output(case)))

    for passes in (["--resize-c-interface"], ["--resize-schedule-cpu"]):
        lowered = stock.resize_opt(ir, *passes, "--resize-lower-host")
        check_c(stock.link(lowered), case, rng, runtime)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("dtype", ["uint8", "float32"])
@pytest.mark.parametrize("channels", [1, 3])
def test_blocks_as_scalar_loops(channels, dtype, kind, rng):
    case = Case([8, 200, channels], dtype, LINEAR, [4, 100, channels])
    ir = emit_linalg(build_model(case, KINDS[kind]))
    x = random_input(case.shape, case.dtype, rng)
    inputs = feeds(case, x, KINDS[kind]).values()
    check(case, x, run_as_scalars(ir, inputs, new_output(case)))


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("dtype", ["uint8", "float32"])
@pytest.mark.parametrize(("width", "channels"), [(5, 1), (50, 3), (4, 40)])
def test_periodic_as_scalar_loops(width, channels, dtype, kind, rng):
    case = Case([4, width, channels], dtype, LINEAR, [8, 2 * width, channels])
    ir = emit_linalg(build_model(case, KINDS[kind]))
    x = random_input(case.shape, case.dtype, rng)
    inputs = feeds(case, x, KINDS[kind]).values()
    check(case, x, run_as_scalars(ir, inputs, new_output(case)))


@pytest.mark.parametrize("sizes", ["13,40", "14,40"], ids=["floats", "integers"])
@pytest.mark.parametrize("height", ["21", "H"])
def test_planes_as_scalar_loops(height, sizes, rng):
    model = parse(f"""g (uint8[{height},90,3] x) => (float[3,?,?] y)
        <int64[2] sizes = {{{sizes}}}> {{
          planar = Transpose<perm=[2,0,1]>(x)
          real = Cast<to=1>(planar)
          y = Resize<mode="linear", axes=[1,2]>(real, , , sizes)
        }}""")
    ir = emit_linalg(model, "--plan=method=planes")
    x = random_input([21, 90, 3], "uint8", rng)
    y = np.zeros([3, *map(int, sizes.split(","))], "float32")
    check_graph(model, {"x": x}, [run_as_scalars(ir, [x], y)])


@pytest.mark.parametrize(
    "path", sorted(MODELS.glob("pipelines/*")), ids=os.path.basename
)
def test_pipeline_is_vectorized_whole(path):
    ir = shell.output("resize-compile", path, "--emit=linalg", "-o", "-")
    assert b"linalg." not in stock.resize_opt(ir, "--resize-vectorize")


@pytest.mark.parametrize("index", range(CASES // 8))
def test_random_case_as_scalar_loops(index):
    rng = generator(20, index)
    case, runtime = random_case(rng), EVERYTHING if index % 4 == 0 else ()
    options = [f"--align-corners={case.align_corners}"]
    x = random_input(case.shape, case.dtype, rng)
    ir = emit_linalg(build_model(case, runtime), *options)
    inputs = feeds(case, x, runtime).values()
    check(case, x, run_as_scalars(ir, inputs, new_output(case)))


@pytest.mark.parametrize("index", range(CASES // 2))
def test_forced_plan_is_right_or_refused(index, tmp_path):
    rng = generator(21, index)
    case, runtime = random_case(rng), EVERYTHING if index % 8 == 0 else ()
    choices = {
        "method": ["windows", "dot", "pixels", "pixels", "halves", "pairs"],
        "order": ["x_first", "y_first", "together", "blocks", "periodic"],
        "arithmetic": ["floating", "floating", "wide"],
        "batch": range(1, 9),
    }
    forced = rng.choice(list(choices), rng.integers(1, 3), replace=False)
    plan = ",".join(f"{name}={rng.choice(choices[name])}" for name in forced)
    library = tmp_path / "libmain.so"
    result = shell.attempt(
        *["resize-compile", "-", "-o", library, f"--plan={plan}"],
        f"--align-corners={case.align_corners}",
        input=build_model(case, runtime).SerializeToString(),
    )
    if result.returncode == 0:
        check_c(ctypes.CDLL(library), case, rng, runtime)
    else:
        assert result.returncode == 1
        assert re.search(rb"the (method \w+|order|arithmetic) can't", result.stderr)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--plan=method=fast", "method is 'fast'; it must be one of copy, windows,"),
        ("--plan=speed=3", "--plan has 'speed=3'"),
        ("--plan=batch=9", "the batch is 9; it must be 1 to 8"),
        ("--plan=batch=2 --target=cuda", "for a GPU it takes schedule=NAME"),
        ("--plan=batch=2 --emit=onnx", "--plan is for compiled code"),
    ],
)
def test_bad_plan(options, message):
    command = ["resize-compile", shell.UPSCALE, "-o", "-"]
    assert message in shell.refusal(*command, *options.split())


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("options", "flags"),
    [
        ("", []),
        ("cpu=x86-64", ["-O2"]),
        ("cpu=x86-64-v4" if HAS_AVX512 else "vector-bits=512", ["-O2"]),
        ("threads=2", []),
        ("threads=0", ["-O2", "-lomp"]),
    ],
)
@pytest.mark.parametrize("dtype", ["uint8", "float16"])
def test_cpu_pipeline_links_with_stock_tools(dtype, options, flags, kind, rng):
    case = Case([200, 310, 3], dtype, LINEAR, [330, 420, 3])
    model = build_model(case, KINDS[kind]).SerializeToString()
    ir = shell.output("onnx-to-mlir", "-", input=model)
    lowered = stock.resize_opt(ir, f"--resize-cpu-pipeline={options}")
    library = stock.link(lowered, "-Wl,--no-undefined", *flags)
    check_c(library, case, rng, KINDS[kind])


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("limit", [0, 60_000], ids=["streamed", "prefetched"])
@pytest.mark.parametrize(("dtype", "width"), [("float32", 131), ("uint8", 528)])
def test_large_output_at_any_alignment(dtype, width, limit, kind, rng):
    case = Case([31, 40], dtype, LINEAR, [90, width])
    model = build_model(case, KINDS[kind]).SerializeToString()
    imported = shell.output("onnx-to-mlir", "-", input=model)
    ir = stock.resize_opt(imported, "--resize-set-target")
    ir = re.sub(rb"streaming_bytes = \d+", b"streaming_bytes = %d" % limit, ir)
    lowered = stock.resize_opt(ir, "--resize-cpu-pipeline")
    assert (b"prefetch" if limit else b"nontemporal") in lowered
    library = stock.link(lowered)
    x = random_input(case.shape, dtype, rng)
    inputs = list(feeds(case, x, KINDS[kind]).values())
    is_dynamic = [kind == "dynamic" and array is x for array in inputs]
    for skip in range(0, 64 // x.itemsize, 1 if dtype == "float32" else 4):
        memory = np.zeros(90 * width + 128, dtype)
        y = memory[skip : skip + 90 * width].reshape(90, width)
        assert stock.run_c(library, "main_run", inputs, is_dynamic, y) == (0, "")
        check(case, x, y)
        y[...] = 0
        assert not memory.any()


def test_cpu_pipeline_keeps_its_checks():
    ir = shell.output("onnx-to-mlir", shell.UPSCALE)
    library = stock.link(stock.resize_opt(ir, "--resize-cpu-pipeline"))
    x = np.ones([1, 2, 4, 4], "float32")
    assert stock.run_c(library, "main_run", [x], [True], x) == (
        1,
        "input 'x': dimension 1 is 2; the model needs 3",
    )


@pytest.mark.parametrize("sizes", ["3,14,40", "7,42,40"])
def test_byte_volume_becomes_float_planes(sizes, rng):
    """Height and width have six-bit weights, and the depth doesn't."""
    model = parse(f"""g (uint8[5,21,90,3] x) => (float[3,?,?,?] y)
        <int64[3] sizes = {{{sizes}}}> {{
          planar = Transpose<perm=[3,0,1,2]>(x)
          real = Cast<to=1>(planar)
          y = Resize<mode="linear", axes=[1,2,3]>(real, , , sizes)
        }}""")
    x = random_input([5, 21, 90, 3], "uint8", rng)
    check_graph(model, {"x": x}, rm.compile(model).run({"x": x}))


def test_constant_firsts_may_come_in_any_order():
    ir = b"""func.func @main(%x: tensor<9xf32>) -> tensor<3xf32> {
      %f = arith.constant dense<[4, 8, 3]> : tensor<3xi32>
      %no = arith.constant false
      %e = tensor.empty() : tensor<3xf32>
      %y = resize.resample nearest %x axes [0] firsts(%f : tensor<3xi32>) copied(%no)
          into(%e : tensor<3xf32>) : tensor<9xf32> -> tensor<3xf32>
      return %y : tensor<3xf32>
    }"""
    library = stock.link(stock.resize_opt(ir, "--resize-cpu-pipeline"))
    x, y = np.arange(9, dtype="float32"), np.zeros(3, "float32")
    assert stock.run_c(library, "main_run", [x], [False], y) == (0, "")
    assert y.tolist() == [4, 8, 3]


@pytest.mark.parametrize("index", range(CASES // 4))
def test_rows_may_be_canonicalized(index):
    chain = random_chain(generator(25, index), dynamic=index % 4 == 0)
    model = chain.model()
    ir = stock.resize_opt(emit_linalg(model), "--canonicalize", "--resize-cpu-pipeline")
    outputs = [np.zeros_like(y, order="C") for y in evaluate(model, {"x": chain.x})]
    x = np.ascontiguousarray(chain.x)
    result = stock.run_c(stock.link(ir), "main_run", [x], [index % 4 == 0], *outputs)
    assert result == (0, "")
    check_graph(model, {"x": x}, outputs)


@pytest.mark.parametrize("target", ["cpu", "cuda"])
def test_long_chain_of_resizes_fits_the_stack(target):
    count = 600
    nodes = [f"x{i + 1} = Resize(x{i}, , , s{i % 2})" for i in range(count)]
    model = parse(f"""g (float[3] x0) => (float[?] x{count})
        <int64[1] s0 = {{5}}, int64[1] s1 = {{3}}> {{ {" ".join(nodes)} }}""")
    command = f"ulimit -s 1024; resize-compile - --emit=mlir --target={target} -o -"
    assert b"model_run" in shell.output(
        "sh", "-c", command, input=model.SerializeToString()
    )

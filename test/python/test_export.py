"""What --convert-resize-to-linalg gives is right under upstream's passes alone."""

import os

import numpy as np
import onnx.printer
import pytest

import peer
import shell
import stock
from chains import random_chain
from graphs import parse
from settings import CASES, generator
from support import (
    EVERYTHING,
    Case,
    build_model,
    check,
    feeds,
    random_case,
    random_input,
    redraw,
)
from support.bounds import check_graph
from support.data import MODELS
from support.reference import evaluate

CONVERT = ["--resize-fold-shapes", "--convert-resize-to-linalg"]


def export(model, *options, passes=CONVERT):
    ir = shell.output("onnx-to-mlir", "-", *options, input=model.SerializeToString())
    return stock.resize_opt(ir, *passes)


def check_cases(cases, runtime, rng):
    rule = f"--align-corners={cases[0].align_corners}"
    run = stock.run_exported(export(build_model(cases[0], runtime), rule))
    for case in cases:
        x = random_input(case.shape, case.dtype, rng)
        check(case, x, *run(feeds(case, x, runtime).values(), [x]))


@pytest.mark.parametrize("index", range(CASES // 4))
def test_static(index):
    rng = generator(22, index)
    check_cases([random_case(rng)], (), rng)


@pytest.mark.parametrize("index", range(CASES // 10))
def test_dynamic(index):
    rng = generator(23, index)
    case = random_case(rng)
    check_cases([redraw(case, rng) for _ in range(16)], EVERYTHING, rng)


def test_long_sums_stay_accurate(rng):
    case = Case([3, 200_000], "float32", {"mode": "linear", "antialias": 1}, [3, 2])
    x = np.full(case.shape, 0.7, "float32")
    check(case, x, *stock.run_exported(export(build_model(case)))([x], [x]))


@pytest.mark.parametrize("index", range(CASES // 4))
def test_chain(index):
    chain = random_chain(generator(24, index), dynamic=index % 2 == 1)
    more = [chain.another_input() for _ in range(3 * (index % 2))]
    model = chain.model()
    run = stock.run_exported(export(model))
    for x in [chain.x, *more]:
        outputs = run([x], evaluate(model, {"x": x}))
        check_graph(model, {"x": x}, outputs, onnx.printer.to_text(model))


@pytest.mark.parametrize("shape", ["4,5", "H,5", "H,W"])
@pytest.mark.parametrize("passes", [CONVERT, CONVERT[1:]], ids=["folded", "imported"])
@pytest.mark.parametrize(
    ("node", "wanted"),
    [
        ("Transpose(x)", "linalg.transpose"),
        ("Slice(x, one, four, zero, two)", "tensor.extract_slice"),
        ("Slice(x, zero, two, one)", "tensor.extract_slice"),
        ("Pad(x, around)", "tensor.pad"),
        ("Pad(x, crop)", "tensor.pad"),
        ("Pad(x, past)", "tensor.pad"),
        ("Concat<axis=-1>(x, x)", "tensor.insert_slice"),
        ("Relu(x)", "ins(%arg0"),
    ],
)
def test_movement(node, wanted, shape, passes, rng):
    model = parse(f"""g (float[{shape}] x) => (float[?,?] y) <
        int64[1] zero = {{0}}, int64[1] one = {{1}}, int64[1] two = {{2}},
        int64[1] four = {{4}}, int64[4] around = {{1,0,2,3}},
        int64[4] crop = {{-1,2,1,-3}}, int64[4] past = {{-3,0,2,-4}}>
        {{ y = {node} }}""")
    ir = export(model, passes=passes)
    assert wanted.encode() in ir and b"tensor.extract " not in ir
    x = random_input([4, 5], "float32", rng)
    np.testing.assert_array_equal(
        stock.run_exported(ir)([x], [x]), peer.run(model, {"x": x}), strict=True
    )


@pytest.mark.parametrize("passes", [CONVERT, CONVERT[1:]], ids=["folded", "imported"])
@pytest.mark.parametrize(
    "path", sorted(MODELS.glob("nets/*.onnx")), ids=os.path.basename
)
def test_whole_network_keeps_its_other_nodes(path, passes):
    ir = shell.output("onnx-to-mlir", path)
    result = shell.attempt("resize-opt", *passes, input=ir)
    if passes != CONVERT and result.returncode == 1:
        assert b"--resize-fold-shapes" in result.stderr
        return
    assert result.returncode == 0, result.stderr.decode()
    assert b"resize.resize" not in result.stdout
    assert result.stdout.count(b'"Conv"') == ir.count(b'"Conv"') > 0


def test_returned_slice_of_a_run_time_length_is_dense():
    model = parse("""g (float[2,4] x, int64[1] end) => (float[2,?] y)
        <int64[1] zero = {0}, int64[1] one = {1}> { y = Slice(x, zero, end, one) }""")
    x = np.arange(8, dtype="float32").reshape(2, 4)
    (y,) = stock.run_exported(export(model))([x, np.int64([2])], [x])
    assert y.tolist() == [[0, 1], [4, 5]]


def test_dimensions_of_one_name_need_no_broadcast():
    ir = export(
        parse("g (uint8[N,4] x, uint8[N,4] z) => (uint8[N,4] y) {y = Add(x, z)}")
    )
    assert ir.count(b"cf.assert") == 1 and b"tensor.extract " not in ir
    assert b"ui8" not in ir and stock.resize_opt(ir, CONVERT[1]) == ir
    x = np.arange(12, dtype="uint8").reshape(3, 4)
    np.testing.assert_array_equal(stock.run_exported(ir)([x, x], [x]), [2 * x])

"""The corners of the operators that are compiled around a Resize."""

import ml_dtypes
import numpy as np
import pytest
from onnx import helper, numpy_helper

import peer
import resize_mlir as rm
from graphs import op_types, parse, resize_shapes
from support import assert_same_bits, random_input
from support.builder import make_model, value_info
from support.reference import evaluate

NAN, INF = np.nan, np.inf


def compute(op, inputs, opset=19, target="cpu", **attributes):
    """The node's output, which must be the same from constants and from inputs."""
    feeds = {f"x{i}": np.asarray(x) for i, x in enumerate(inputs)}
    nodes = [helper.make_node(op, list(feeds), ["y"], **attributes)]
    infos = [value_info(name, x.dtype, [None] * x.ndim) for name, x in feeds.items()]
    results = []
    for is_constant in (True, False):
        model = make_model(
            nodes,
            [] if is_constant else infos,
            [helper.make_empty_tensor_value_info("y")],
            feeds if is_constant else {},
            opset,
        )
        results += rm.compile(model, target=target).run({} if is_constant else feeds)
    assert_same_bits(*results)
    return results[0]


@pytest.mark.parametrize(
    ("x", "first", "last"),
    [([1, NAN, 2], 1, 1), ([NAN, INF, NAN, 0], 0, 2), ([-INF, -INF], 0, 1)],
)
def test_argmax_of_nan(x, first, last, target):
    for flag, expected in enumerate([first, last]):
        y = compute("ArgMax", [np.float32(x)], target=target, select_last_index=flag)
        assert y == expected


@pytest.mark.parametrize("dtype", ["float16", ml_dtypes.bfloat16, "float32", "float64"])
def test_clip_without_bounds_is_finite(dtype):
    most = ml_dtypes.finfo(dtype).max
    y = compute("Clip", [np.array([INF, -INF, 1], dtype)])
    assert y.tolist() == [most, -most, 1]
    y = compute("Clip", [np.array([INF, -1], dtype), np.zeros([], dtype)])
    assert y.tolist() == [most, 0]


def test_product_of_halves_is_kept_in_float32():
    assert compute("ReduceProd", [np.float16([300, 300, 0.001])]) == np.float16(90.06)


@pytest.mark.parametrize(
    ("base", "exponent", "expected"),
    [
        (np.float16(1000), np.float32(1.3), 7944),
        (np.float16(-1), np.int32(2049), -1),
        (np.float32(-1), np.int64(2**24 + 1), -1),
        (np.float32(1e30), np.float64(1.1), np.float32(float(np.float32(1e30)) ** 1.1)),
    ],
)
def test_exponent_keeps_its_precision(base, exponent, expected):
    assert compute("Pow", [base, exponent]) == expected


@pytest.mark.parametrize(
    "arguments",
    [
        (2**60, 2**60 + 5, 1),
        (2**60 + 7, 2**60, -3),
        (-(2**63), 2**63 - 1, 2**62),
        (2**63 - 1, -(2**63), -(2**63)),
        (3, 3, 1),
        (3, 9, -1),
    ],
)
def test_range_of_large_integers(arguments):
    y = compute("Range", map(np.int64, arguments))
    assert y.tolist() == list(range(*arguments))


def test_range_of_halves():
    y = compute("Range", map(np.float16, (-3000, 4, 1)), opset=27)
    assert len(y) == 3004 and y[-4:].tolist() == [0, 1, 2, 3]


def test_reshape_to_a_zero_from_shape():
    model = parse("""
        g (float[A,B] x, float[C,D] like) => (float[?,?] y) {
          s = Shape(like)
          y = Reshape(x, s)
        }""")
    inputs = {"x": np.ones([2, 3], "f"), "like": np.ones([0, 3], "f")}
    assert rm.compile(model).run(inputs)[0].shape == (2, 3)


@pytest.mark.parametrize(("precision", "expected"), [(1, 2049), (10, 2048)])
def test_precision_of_quantization(precision, expected):
    inputs = [np.float32([2049]), np.float16(1), np.int16(0)]
    assert compute("QuantizeLinear", inputs, 23, precision=precision) == expected


@pytest.mark.parametrize("count", [12, 1025, 20000])
@pytest.mark.parametrize("dtype", ["float32", "uint8"])
@pytest.mark.parametrize("by_coordinates", [False, True])
def test_sparse_initializer(count, dtype, by_coordinates, rng):
    w = random_input([count, 1], dtype, rng) * (np.arange(count) % 2 == 0)[:, None]
    where = np.argwhere(w) if by_coordinates else np.flatnonzero(w)
    values = numpy_helper.from_array(w[w != 0], "w")
    infos = [[value_info(name, dtype, w.shape)] for name in "xy"]
    model = make_model([helper.make_node("Add", ["x", "w"], ["y"])], *infos, {}, 19)
    model.graph.sparse_initializer.append(
        helper.make_sparse_tensor(values, numpy_helper.from_array(where), w.shape)
    )
    x = np.ones_like(w)
    assert_same_bits(*rm.compile(model).run({"x": x}), x + w)

    model.graph.sparse_initializer[0].dims[0] = 2**40
    model.graph.input[0].CopyFrom(value_info("x", dtype, [1]))
    model.graph.output[0].ClearField("type")
    assert rm.fold(model).graph.sparse_initializer == model.graph.sparse_initializer
    with pytest.raises(rm.Error, match="2 GiB or more as dense ones"):
        rm.compile(model)


@pytest.mark.parametrize("count", [12, 1025])
def test_sparse_bools(count):
    infos = [[value_info(name, "bool", [count])] for name in "xy"]
    model = make_model([helper.make_node("Or", ["x", "w"], ["y"])], *infos, {}, 19)
    values = numpy_helper.from_array(np.ones(2, bool), "w")
    where = numpy_helper.from_array(np.int64([3, 9]))
    sparse = helper.make_sparse_tensor(values, where, [count])
    model.graph.sparse_initializer.append(sparse)
    (y,) = rm.compile(model).run({"x": np.zeros(count, bool)})
    assert np.flatnonzero(y).tolist() == [3, 9]


def after(node, opset):
    text = f"""g (float[2,3] x) => (y) <float[2] k = {{1, 2}}> {{
        t = {node}  y = Resize(t, , k) }}"""
    return parse(text, opset)


@pytest.mark.parametrize(
    ("node", "opset", "message"),
    [
        ("Relu<slope = 2>(x)", 99, "the model's opset is 99"),
        ("Relu(x)", 99, "the model's opset is 99"),
        ("Relu<slope = 2>(x)", 19, "attribute 'slope' is unknown"),
        ("Softmax<axis = 0.0>(x)", 19, "'axis' is unknown, or has the wrong type"),
    ],
)
def test_what_is_not_understood_folds_but_does_not_compile(node, opset, message):
    assert resize_shapes(rm.fold(after(node, opset))) == [[2, 6]]
    assert "resize.resize" in rm.to_mlir(after(node, opset))
    with pytest.raises(rm.Error, match=message):
        rm.compile(after(node, opset))


@pytest.mark.filterwarnings("ignore:.*inputs are pinned")
def test_unknown_attribute_may_change_a_shape():
    assert resize_shapes(rm.fold(after("Transpose<flip = 1>(x)", 99))) == [[None, None]]


def test_input_too_many_is_refused():
    with pytest.raises(rm.Error, match="has 3 inputs; it takes at most 2"):
        rm.compile(after("Add(x, x, x)", 19))


@pytest.mark.parametrize("extents", ["2,9,12", "C,H,W"])
@pytest.mark.parametrize("lengths", ["{7, 10}", "{20, 27}", "{11, 29}"])
def test_centre_crop_pad(extents, lengths, target, rng):
    model = parse(f"""
        g (float[{extents}] x) => (y)
        <float[3] k = {{1, 2, 2}}, int64[2] to = {lengths}> {{
          up = Resize(x, , k)
          y = CenterCropPad<axes = [-2, 2]>(up, to)
        }}""")
    inputs = {"x": random_input([2, 9, 12], "float32", rng)}
    (y,) = rm.compile(model, target=target).run(inputs)
    assert_same_bits(y, *evaluate(model, inputs))


@pytest.mark.parametrize("is_static", [True, False])
@pytest.mark.parametrize(
    ("shape", "scales", "axis", "opset"),
    [
        ([2, 5, 6, 19], "{1, 1, 2, 2}", 1, 13),
        ([1, 70, 3, 5], "{1, 1, 2, 2}", -3, 19),
        ([2, 6, 9, 21], "{1, 2, 2, 1}", -1, 13),
        ([2, 3, 4, 5], "{1, 1, 2, 2}", 2, 11),
    ],
)
def test_softmax(shape, scales, axis, opset, is_static, target, rng):
    model = parse(
        f"""
        g (float[N,C,H,W] x) => (y) <float[0] roi = {{}}, float[4] k = {scales}> {{
          up = Resize(x, roi, k)
          y = Softmax<axis = {axis}>(up)
        }}""",
        opset,
    )
    # The powers of these would overflow, and a mask gives some no weight at all.
    x = rng.normal(200, 30, shape).astype("float32")
    x[..., 1, 1, 1] = -INF
    (y,) = rm.compile(model, {"x": shape} if is_static else {}, target).run({"x": x})
    np.testing.assert_allclose(y, *peer.run(model, {"x": x}), rtol=0, atol=1e-6)


def test_softmax_of_halves(rng):
    x = rng.normal(0, 3, [3, 500]).astype("float16")
    powers = np.exp(x.astype("float64"))
    model = parse("g (float16[3,500] x) => (y) { y = Softmax(x) }")
    expected = powers / powers.sum(-1, keepdims=True)
    np.testing.assert_allclose(*rm.compile(model).run({"x": x}), expected, 1e-3, 1e-7)


QUANTISED_SHAPE_CODE = """
    g (float[1,1,H,W] x) => (float[?,?,?,?] y)
    <float step = {{0.25}}, float fine = {{0.125}}, uint8 zero = {{3}},
     uint8[2] ones = {{7, 7}}, uint8 other = {{{other}}}> {{
      plane = Shape<start = 2>(x)
      real = Cast<to = 1>(plane)
      q = QuantizeLinear(real, step, zero)
      r = com.microsoft.{op}(q, step, zero, other, fine, zero, step, zero)
      all = com.microsoft.QLinearConcat<axis = 0>(
          fine, zero, ones, step, zero, r, step, zero)
      scales = com.microsoft.DequantizeLinear(all, fine, zero)
      y = Resize(x, , scales)
    }}"""


@pytest.mark.parametrize(
    ("op", "other", "is_tie"),
    [("QLinearAdd", 7, False), ("QLinearMul", 7, False), ("QLinearAdd", 4, True)],
)
@pytest.mark.filterwarnings("ignore:.*inputs are pinned")
def test_quantised_shape_code(op, other, is_tie, rng):
    model = parse(QUANTISED_SHAPE_CODE.format(op=op, other=other))
    model.opset_import.add(domain="com.microsoft", version=1)
    inputs = {"x": random_input([1, 1, 4, 8], "float32", rng)}
    (expected,) = peer.run(model, inputs)
    folded = rm.fold(model, {"x": [1, 1, 4, 8]})
    assert (op in op_types(folded)) == is_tie
    assert_same_bits(*peer.run(folded, inputs), expected)
    if not is_tie:
        assert op_types(folded) == ["Resize"]
        assert rm.compile(model).run(inputs)[0].shape == expected.shape

"""Each shape op, in each opset form, both folded and computed at run time."""

import re

import numpy as np
import onnx
import pytest
from onnx import numpy_helper

import resize_mlir as rm
from graphs import op_types, parse, resize_shapes
from support import assert_same_bits, random_input
from support.reference import evaluate

SHAPES = [(7, 10), (13, 5), (9, 9), (6, 15)]
CONSTANTS = {
    "i0": np.int64([0]),
    "i1": np.int64([1]),
    "i2": np.int64([2]),
    "last": np.int64([-1]),
    "far": np.int64([-(2**63)]),
    "zero": np.int64(0),
    "one": np.int64(1),
    "two": np.int64(2),
    "four": np.int64(4),
    "nine": np.int64(9),
    "minus4": np.int64(-4),
    "ones": np.int64([1, 1]),
    "swap": np.int64([-1, 0]),
    "column": np.int64([0, -1, 1]),
    "square": np.int64([2, 2]),
    "half": np.float32(0.5),
    "tenths": np.float32(0.7),
    "forty": np.float32(40),
    "none": np.float32([]),
}

# Each entry is an opset and statements that lead to `sizes`, `scales` or `roi`, or to
# `real`, which is cast to sizes. They may read the constants above, the shape `s`,
# its entries `h` and `w` as one-element lists, and `f`, the shape as floats.
FORMS = {
    "constant-tensor": (
        11,
        "c = Constant<value = int64[2] {3, 1}>(); sizes = Add(s, c)",
    ),
    "constant-ints": (
        13,
        "a = Constant<value_int = 2>(); b = Constant<value_ints = [1, 3]>();"
        "c = Mul(s, a); sizes = Add(c, b)",
    ),
    "constant-floats": (
        13,
        "a = Constant<value_float = 1.5>(); b = Constant<value_floats = [1.0, 2.5]>();"
        "c = Mul(f, a); real = Add(c, b)",
    ),
    "shape-range": (
        15,
        "a = Shape<start = -1>(x); b = Shape<start = -9, end = -1>(x);"
        "sizes = Concat<axis = -1>(a, b)",
    ),
    "size": (13, "n = Size(x); sizes = Div(n, s)"),
    "gather": (13, "sizes = Gather(s, swap)"),
    "gather-computed-index": (13, "i = Mod(s, two); sizes = Gather(s, i)"),
    "slice-attributes": (
        9,
        "a = Slice<starts = [-1], ends = [99], axes = [0]>(f);"
        "scales = Concat<axis = 0>(a, a)",
    ),
    "slice-backwards": (13, "sizes = Slice(s, last, far, i0, last)"),
    "split-attribute": (
        11,
        "a, b = Split<split = [1, 1]>(s); sizes = Concat<axis = 0>(b, a)",
    ),
    "split-input": (13, "a, b = Split(s, ones); sizes = Concat<axis = 0>(b, a)"),
    "split-count": (
        18,
        "a, b = Split<num_outputs = 2>(s); sizes = Concat<axis = 0>(b, a)",
    ),
    "squeeze-attribute": (
        11,
        "a = Squeeze<axes = [0]>(w); b = Unsqueeze<axes = [-1]>(a);"
        "sizes = Concat<axis = 0>(b, h)",
    ),
    "squeeze-input": (
        13,
        "a = Squeeze(w, i0); b = Unsqueeze(a, last); c = Squeeze(b); sizes = Add(s, c)",
    ),
    "reshape": (14, "a = Reshape(s, column); b = Add(a, a); sizes = Reshape(b, last)"),
    "transpose": (
        13,
        "a = Concat<axis = 0>(s, ones); b = Reshape(a, square); c = Transpose(b);"
        "d = Transpose<perm = [0, 1]>(c); sizes = Gather(d, one)",
    ),
    "expand": (13, "sizes = Expand(w, i2)"),
    "constant-of-shape": (
        13,
        "a = ConstantOfShape<value = int64[1] {3}>(i2); sizes = Mul(s, a)",
    ),
    "constant-of-computed-shape": (
        13,
        "a = Add(s, one); b = ConstantOfShape(a); sizes = Shape(b)",
    ),
    "range": (11, "a = Range(two, nine, four); sizes = Add(s, a)"),
    "range-of-extent": (
        13,
        "a = Squeeze(w); b = Range(a, zero, minus4); n = Shape(b); sizes = Add(s, n)",
    ),
    "identity": (13, "a = Add(s, one); sizes = Identity(a)"),
    "cast": (
        13,
        "a = Cast<to = 6>(s); b = Mul(a, a); c = Cast<to = 11>(b); real = Identity(c)",
    ),
    # float16 has no odd numbers above 2048.
    "cast-rounds": (
        13,
        "k = Constant<value_int = 2048>(); a = Add(s, k); b = Cast<to = 10>(a);"
        "c = Cast<to = 7>(b); sizes = Sub(c, k)",
    ),
    "cast-like": (
        15,
        "a = CastLike(s, half); b = Mul(a, tenths); sizes = CastLike(b, s)",
    ),
    "sub-neg-abs": (
        13,
        "a = Sub(four, s); b = Neg(a); c = Sub(b, four); sizes = Abs(c)",
    ),
    "div-truncates": (13, "a = Div(s, minus4); sizes = Add(a, nine)"),
    "div-float": (13, "real = Div(f, tenths)"),
    "mod": (13, "a = Mod(s, minus4); sizes = Add(a, nine)"),
    "fmod": (13, "a = Neg(s); b = Mod<fmod = 1>(a, four); sizes = Add(b, nine)"),
    "fmod-float": (13, "a = Mod<fmod = 1>(forty, f); real = Add(a, f)"),
    "pow-integer": (15, "sizes = Pow(s, two)"),
    "pow-float": (15, "a = Pow(f, tenths); real = Pow(a, two)"),
    "sqrt-ceil": (13, "a = Sqrt(f); real = Ceil(a)"),
    "reciprocal": (13, "a = Reciprocal(f); scales = Mul(a, forty)"),
    "floor": (11, "a = Mul(f, tenths); real = Floor(a)"),
    "round-to-even": (11, "a = Mul(f, half); real = Round(a)"),
    "min-max": (13, "a = Min(s, nine, w); sizes = Max(a, four, h)"),
    "clip-attributes": (10, "a = Clip<min = 6.5, max = 9.0>(f); scales = Div(a, f)"),
    "clip-inputs": (
        13,
        'a = Clip(s, "", nine); b = Sub(a, four); sizes = Clip(b, two)',
    ),
    "reduce-attribute": (
        13,
        "a = ReduceMin<axes = [0]>(s); b = ReduceMax(s); d = Concat<axis = 0>(a, b);"
        "c = ReduceProd<keepdims = 0>(s); sizes = Add(d, c)",
    ),
    "reduce-input": (
        18,
        "a = ReduceMin(s, i0); b = ReduceMax(s, last); c = ReduceProd(s, i0);"
        "d = Concat<axis = 0>(a, b); e = ReduceMax<noop_with_empty_axes = 1>(d);"
        "sizes = Add(e, c)",
    ),
    **{
        op: (
            16,
            f"a = {op}(s, nine); b = {op}(forty, f); c = Where(a, four, s);"
            "d = Cast<to = 7>(b); sizes = Add(c, d)",
        )
        for op in ("Equal", "Less", "LessOrEqual", "Greater", "GreaterOrEqual")
    },
    "roi": (13, "a = Reciprocal(f); b = Add(a, tenths); roi = Concat<axis = 0>(a, b)"),
}


def build(name):
    opset, code = FORMS[name]
    shape_code = {
        "s": "Shape(x)",
        "h": "Gather(s, i0)",
        "w": "Gather(s, i1)",
        "f": "Cast<to = 1>(s)",
    }
    words = set(re.findall(r"\w+", code)) | {"s"}
    lines = [f"{k} = {value}" for k, value in shape_code.items() if k in words]
    lines += code.split(";")
    if "real" in words:
        lines.append("sizes = Cast<to = 7>(real)")
    if "roi" in words:
        crop = 'coordinate_transformation_mode = "tf_crop_and_resize"'
        lines.append(f"y = Resize<{crop}>(x, roi, none, s)")
    elif opset < 11:
        lines.append(f"y = {'Resize' if opset == 10 else 'Upsample'}(x, scales)")
    else:
        parameters = "scales" if "scales" in words else "none, sizes"
        lines.append(f"y = Resize(x, none, {parameters})")

    body = "\n".join(lines)
    model = parse(f"g (float[H,W] x) => (float[?,?] y) {{ {body} }}", opset)
    for word in sorted(CONSTANTS.keys() & re.findall(r"\w+", body)):
        model.graph.initializer.append(numpy_helper.from_array(CONSTANTS[word], word))
    return model


@pytest.mark.parametrize("name", FORMS)
def test_folded(name, rng):
    model = build(name)
    for shape in SHAPES:
        inputs = {"x": random_input(shape, "float32", rng)}
        (expected,) = evaluate(model, inputs)
        folded = rm.fold(model, input_shapes={"x": shape})
        onnx.checker.check_model(folded)
        assert op_types(folded) == op_types(model)[-1:]
        assert resize_shapes(folded) == [list(expected.shape)]
        assert_same_bits(*evaluate(folded, inputs), expected, shape)


@pytest.mark.parametrize("name", FORMS)
def test_at_run_time(name, rng):
    model = build(name)
    compiled = rm.compile(model)
    for shape in SHAPES:
        inputs = {"x": random_input(shape, "float32", rng)}
        assert_same_bits(*compiled.run(inputs), *evaluate(model, inputs), shape)


@pytest.mark.parametrize("op", ["Div", "Mod"])
def test_division_by_zero_is_an_error(op):
    model = parse(f"""
        g (float[N] x) => (float[?] y) <int64 four = {{4}}> {{
          s = Shape(x)
          divisor = Sub(s, four)
          sizes = {op}(s, divisor)
          y = Resize(x, , , sizes)
        }}""")
    with pytest.raises(rm.Error):
        rm.fold(model, input_shapes={"x": [4]})
    compiled = rm.compile(model)
    with pytest.raises(rm.Error):
        compiled.run({"x": np.zeros(4, np.float32)})
    inputs = {"x": np.arange(7, dtype=np.float32)}
    assert_same_bits(*compiled.run(inputs), *evaluate(model, inputs))

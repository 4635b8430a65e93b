"""Each error of a Resize, where its cause is a constant and where it is an input."""

import dataclasses
import functools
import re

import numpy as np
import pytest
from onnx import helper

import resize_mlir as rm
from graphs import parse
from support import Case, assert_same_bits
from support.builder import make_model, value_info

CROP = {"coordinate_transformation_mode": "tf_crop_and_resize"}
AXES = {"axes": [1]}
POLICY = {"keep_aspect_ratio_policy": "not_larger"}
DTYPES = {"roi": "float32", "scales": "float32", "sizes": "int64"}
X = np.arange(12, dtype=np.float32).reshape(3, 4)


def case(attributes=None, shape=X.shape, **fields):
    return Case(shape, attributes=attributes or {}, **fields)


# Faults in values, which may arrive at run time.
VALUES = {
    "both": (
        case(scales=[1, 2], sizes=[3, 8]),
        "both scales and sizes are given; give exactly one",
    ),
    "neither": (case(), "neither scales nor sizes is given; give exactly one"),
    "policy-with-scales": (
        case(POLICY, scales=[1, 2]),
        "keep_aspect_ratio_policy 'not_larger' needs sizes; "
        "with scales it must be 'stretch'",
    ),
    "scales-count": (
        case(scales=[1, 1, 2]),
        "scales has 3 entries; it needs 2, one for each axis of the input",
    ),
    "sizes-count": (
        case(sizes=[8]),
        "sizes has 1 entries; it needs 2, one for each axis of the input",
    ),
    "sizes-count-with-axes": (
        case(AXES, sizes=[3, 8]),
        "sizes has 2 entries; it needs 1, one for each entry of axes",
    ),
    "roi-count-with-axes": (
        case(AXES, sizes=[8], roi=[0, 0, 1]),
        "roi has 3 entries; it needs 2 or 4",
    ),
    "roi-count-in-crop": (
        case(CROP, sizes=[3, 8], roi=[0, 1]),
        "roi has 2 entries; it needs 4",
    ),
    "roi-infinite": (
        case(CROP, sizes=[3, 8], roi=[0, 0, 1, np.inf]),
        "roi is 0 to inf on axis 1; it must be finite",
    ),
    "roi-nan": (
        case(CROP, sizes=[3, 8], roi=[np.nan, 0, 1, 1]),
        "roi is nan to 1 on axis 0; it must be finite",
    ),
    **{
        f"scale-{scale}": (
            case(scales=[1, float(scale)]),
            f"scales[1] is {scale}; a scale must be finite and positive",
        )
        for scale in ("nan", "inf", "0", "-0.5")
    },
    "negative-size": (
        case(sizes=[3, -2]),
        "sizes[1] is -2; a size must not be negative",
    ),
    "from-empty-axis": (
        case(shape=[3, 0], sizes=[3, 2]),
        "axis 1 of the input is empty, so its output length must be 0, not 2",
    ),
    "upsample-shrinks": (
        case(scales=[1, 0.5], op="Upsample", opset=9),
        "scales[1] is 0.5; Upsample needs scales of at least 1, "
        "so export the model at opset 11 or later",
    ),
    "long-size": (
        case(sizes=[3, 2**31]),
        "sizes[1] is 2147483648; a length must be below 2^31",
    ),
    "long-output": (
        case(scales=[1, 2**29]),
        "axis 1 of the output would have length 2147483648; "
        "a length must be below 2^31",
    ),
    "long-input": (
        case(shape=[0, 2**31], sizes=[0, 4]),
        "axis 1 of the input has length 2147483648; a length must be below 2^31",
    ),
    "bytes-overflow": (
        case(sizes=[2**31 - 1, 2**31 - 1]),
        "a tensor of shape 2147483647x2147483647 is too large",
    ),
}

# Faults in attributes and types, which are always known.
ATTRIBUTES = {
    "axis-range": (
        case({"axes": [-3]}, sizes=[8]),
        "axes has -3; an input of rank 2 allows -2 to 1",
    ),
    "axis-repeated": (
        case({"axes": [1, -1]}, sizes=[8, 8]),
        "axes repeats axis 1 (as -1); each axis may appear once",
    ),
    **{
        name: (
            case({name: "fancy"}, sizes=[3, 8]),
            f"{name} is 'fancy'; it must be one of '{first}', ",
        )
        for name, first in {
            "mode": "nearest",
            "coordinate_transformation_mode": "half_pixel",
            "nearest_mode": "round_prefer_floor",
            "keep_aspect_ratio_policy": "stretch",
        }.items()
    },
    "flag": (case({"antialias": 2}, sizes=[3, 8]), "antialias is 2; it must be 0 or 1"),
    "attribute-type": (
        case({"mode": 1}, sizes=[3, 8]),
        "mode has type INT; it must be STRING",
    ),
    "unknown-attribute": (
        case({"align_corners": 1}, sizes=[3, 8]),
        "Resize at opset 19 has no attribute 'align_corners'",
    ),
    "early-cubic": (
        case({"mode": "cubic"}, scales=[1, 2], opset=10),
        "mode is 'cubic'; it must be one of 'nearest', 'linear'",
    ),
    "linear-bool": (
        case({"mode": "linear"}, sizes=[3, 8], dtype="bool"),
        "mode 'linear' can't interpolate bool; use mode 'nearest'",
    ),
}


def parameters(case):
    names = ["scales"] if case.legacy else DTYPES
    return {name: np.array(getattr(case, name) or [], DTYPES[name]) for name in names}


def build(case, at_run_time):
    """Unlike the usual builder, this one leaves even the counts to run time."""
    given = parameters(case)
    node = helper.make_node(case.op, ["x", *given], ["y"], "up", **case.attributes)
    inputs = [value_info("x", case.dtype, [None, None] if at_run_time else case.shape)]
    if at_run_time:
        inputs += [value_info(name, DTYPES[name], [None]) for name in given]
    outputs = [value_info("y", case.dtype, None)]
    return make_model([node], inputs, outputs, {} if at_run_time else given, case.opset)


@functools.cache
def compile_once(model: bytes, target):
    return rm.compile(model, target=target)


def raises(message):
    return pytest.raises(rm.Error, match=re.escape(f"node 'up': {message}"))


@pytest.mark.parametrize("name", VALUES | ATTRIBUTES)
def test_at_compile_time(name):
    bad, message = (VALUES | ATTRIBUTES)[name]
    for function in (rm.compile, rm.fold):
        with raises(message):
            function(build(bad, at_run_time=False))


@pytest.mark.parametrize("name", VALUES)
def test_at_run_time(name, target):
    bad, message = VALUES[name]
    compiled = compile_once(build(bad, at_run_time=True).SerializeToString(), target)
    inputs = {"x": np.zeros(bad.shape, np.float32)} | parameters(bad)
    out = np.full(X.shape, -1, np.float32)
    for buffers in (None, [out]):
        with raises(message):
            compiled.run(inputs, out=buffers)
    assert (out == -1).all()

    same = {"scales": [1, 1]} if bad.legacy else {"scales": None}
    sizes = [X.shape[axis] for axis in bad.axes]
    good = dataclasses.replace(bad, roi=None, sizes=sizes, **same)
    compiled.run({"x": X} | parameters(good), out=[out])
    assert_same_bits(out, X)


def test_output_that_cannot_be_allocated(target):
    huge, small = case(sizes=[2**28, 2**28]), case(sizes=X.shape)
    compiled = compile_once(build(huge, at_run_time=True).SerializeToString(), target)
    with pytest.raises(rm.Error, match="out of memory: .* can't be allocated"):
        compiled.run({"x": X} | parameters(huge))
    assert_same_bits(*compiled.run({"x": X} | parameters(small)), X)


def test_error_in_a_later_node_leaves_earlier_outputs_unwritten(target):
    model = parse("""
        g (float[3,4] x, int64[2] sizes) => (float[3,4] a, float[?,?] b) {
          a = Neg(x)
          [up] b = Resize(a, , , sizes)
        }""")
    out = [np.ones_like(X), np.ones_like(X)]
    with raises("sizes[0] is -3"):
        rm.compile(model, target=target).run({"x": X, "sizes": np.int64([-3, 4])}, out)
    assert (np.stack(out) == 1).all()


def test_strings_fold_but_do_not_compile():
    model = parse("""
        g (string[2] x) => (string[?] y) <float[1] scales = {2}> {
          y = Resize(x, , scales)
        }""")
    assert rm.report(model)[0]["output"] == [4]
    with pytest.raises(rm.Error, match="can't generate code for the type 'string'"):
        rm.compile(model)

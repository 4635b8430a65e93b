"""--report, and the warning about stored shapes."""

import json
import warnings

import onnx
import pytest

import resize_mlir as rm
from graphs import parse, resize_shapes
from shell import text

MODEL = parse("""
    g (float[N,2,H,8] x, int64[4] sizes) => (a, b, c)
    <float[4] scales = {1, 1, 2, 2}, float[2,2,1,1] w = {1, 2, 3, 4}> {
      conv = Conv<strides = [2, 2]>(x, w)
      [up] a = Resize<mode = "linear">(conv, , scales)
      [given] b = Resize(x, , , sizes)
      [pick] found = NonZero(x)
      flat = Constant<value_floats = [1.0, 2.0]>()
      c = Resize(found, , flat)
    }""")


@pytest.fixture
def path(tmp_path):
    onnx.save(MODEL, tmp_path / "model.onnx")
    return tmp_path / "model.onnx"


def test_text(path):
    assert text("resize-compile", path, "--report").splitlines() == [
        "up: linear, Nx2x?x4 -> Nx2x?x8, dynamic because of dimension 0 ('N') of "
        "input 'x' and dimension 2 ('H') of input 'x'",
        "given: nearest, Nx2xHx8 -> ?x?x?x?, dynamic because of input 'sizes'",
        "c: nearest, 4x? -> 4x?, dynamic because of node 'pick' of type 'NonZero'",
    ]


def test_static_resize_has_no_cause(path, tmp_path):
    options = ["--report", "--input-shape=x=1x2x6x8", "-o", tmp_path / "folded.onnx"]
    lines = text("resize-compile", path, *options).splitlines()
    assert lines[0] == "up: linear, 1x2x3x4 -> 1x2x6x8"


def test_json(path):
    options = ["--report=json", "--input-shape=x=?x2x6x8"]
    report = json.loads(text("resize-compile", path, *options))
    assert report == rm.report(MODEL, {"x": [None, 2, 6, 8]})
    assert report[0] == {
        "node": "up",
        "mode": "linear",
        "input": ["N", 2, 3, 4],
        "output": ["N", 2, 6, 8],
        "static": False,
        "causes": ["dimension 0 ('N') of input 'x'"],
    }
    assert report[1]["output"] == [None] * 4


def test_custom_op_is_the_cause():
    model = parse("""
        g (float[4] x) => (y) <float[1] scales = {2}> {
          [plugin] t = example.Warp(x)
          y = Resize(t, , scales)
        }""")
    (entry,) = rm.report(model)
    assert entry["input"] is None
    assert entry["causes"] == ["node 'plugin' of type 'Warp'"]


def with_stored_length(length):
    return parse(f"""
        g (float[10] x) => (float[{length}] y) <float[1] scales = {{0.7}}> {{
          y = Resize(x, , scales)
        }}""")


def test_computed_shape_wins_with_a_warning():
    message = "node 'y': the model stores the shape 6 for 'y'; the computed shape, 7,"
    with pytest.warns(UserWarning, match=message):
        assert resize_shapes(rm.fold(with_stored_length(6))) == [[7]]


@pytest.mark.parametrize("length", [7, "?", "M", -1])
def test_no_warning_for_a_shape_that_fits(length):
    with warnings.catch_warnings(action="error"):
        assert resize_shapes(rm.fold(with_stored_length(length))) == [[7]]

"""--report, --require-static, and the warnings of a fold."""

import json
import warnings

import onnx
import pytest

import resize_mlir as rm
from graphs import parse, resize_shapes
from shell import attempt, refusal, text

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


PIN_SHAPE = "pin it with --input-shape (in Python, input_shapes=)"


def test_text(path):
    assert text("resize-compile", path, "--report").splitlines() == [
        "up: linear, Nx2x?x4 -> Nx2x?x8, dynamic because of dimension 0 ('N') of "
        "input 'x' and dimension 2 ('H') of input 'x'; parameters are constant; "
        f"the first cause is dimension 2 ('H') of input 'x': {PIN_SHAPE}",
        "given: nearest, Nx2xHx8 -> ?x?x?x?, dynamic because of input 'sizes'; "
        "parameters are computed; the first cause is input 'sizes': "
        "pin it with --input-value (in Python, input_values=)",
        "c: nearest, 4x? -> 4x?, dynamic because of node 'pick' of type 'NonZero'; "
        "parameters are constant; the first cause is node 'pick' of type 'NonZero': "
        "its result is known only at run time, so export the model with a constant "
        "in its place",
    ]


def test_static_resize_has_no_cause(path, tmp_path):
    options = ["--report", "--input-shape=x=1x2x6x8", "-o", tmp_path / "folded.onnx"]
    lines = text("resize-compile", path, *options).splitlines()
    assert lines[0] == "up: linear, 1x2x3x4 -> 1x2x6x8; parameters are constant"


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
        "constant": True,
        "cause": None,
        "remedy": None,
        "onnxruntime_output": None,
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
    assert entry["causes"] == ["node 'plugin' of type 'example.Warp'"]


def with_stored_length(length):
    return parse(f"""
        g (float[10] x) => (float[{length}] y) <float[1] scales = {{0.7}}> {{
          y = Resize(x, , scales)
        }}""")


def test_computed_shape_wins_with_a_warning():
    message = "node 'y': the model stores the shape 6 for 'y'; the computed shape, 7,"
    with pytest.warns(UserWarning, match=message):
        assert resize_shapes(rm.fold(with_stored_length(6))) == [[7]]


@pytest.mark.parametrize("length", [7, "?", "M", -1, 0])
def test_no_warning_for_a_shape_that_fits(length):
    with warnings.catch_warnings(action="error"):
        assert resize_shapes(rm.fold(with_stored_length(length))) == [[7]]


def test_cause_is_found_behind_shape_code_and_layers():
    model = parse("""
        g (float[1,1,H,8] x, float[1,1,4,4] small) => (y) <int64[2] to = {1, -1}> {
          pooled = MaxPool<kernel_shape = [2, 2]>(x)
          padded = Tile(pooled, repeats)
          repeats = Shape(small)
          sizes = Shape(padded)
          y = Resize(small, , , sizes)
        }""")
    (entry,) = rm.report(model)
    assert entry["cause"] == "dimension 2 ('H') of input 'x'"
    assert (entry["constant"], entry["remedy"]) == (False, PIN_SHAPE)


def test_borderline_scale_gives_both_sizes(tmp_path):
    model = parse(f"""
        g (float[1,11] x) => (float[1,?] y) <float[2] s = {{1, {13 / 11}}}> {{
          y = Resize<mode = "linear">(x, , s)
        }}""")
    (entry,) = rm.report(model)
    assert (entry["output"], entry["onnxruntime_output"]) == ([1, 13], [1, 12])
    with pytest.warns(UserWarning, match="1x13 in the folded model, and 1x12 where"):
        rm.fold(model)
    onnx.save(model, tmp_path / "m.onnx")
    line = text("resize-compile", tmp_path / "m.onnx", "--report")
    assert "-> 1x13; ONNX Runtime makes 1x12 of the original" in line


def test_fold_says_when_pins_were_not_enough(path, tmp_path):
    command = ["resize-compile", path, "-o", tmp_path / "folded.onnx"]
    assert attempt(*command).stderr == b""
    result = attempt(*command, "--input-shape=x=1x2x6x8")
    assert result.returncode == 0
    message = "all inputs are pinned, but the size of Resize 'given' (and of 1 more)"
    assert message in result.stderr.decode()


@pytest.mark.parametrize("name", ["out.onnx", "out.so"])
def test_require_static(name, tmp_path):
    model = parse("""
        g (float[N,1,H,W] x) => (float[N,1,?,?] y) <float[4] s = {1, 1, 2, 2}> {
          y = Resize(x, , s)
        }""")
    onnx.save(model, tmp_path / "in.onnx")
    command = ["resize-compile", tmp_path / "in.onnx", "--require-static"]
    command += ["-o", tmp_path / name]
    assert "dimension 3 ('W')" in refusal(*command, "--input-shape=x=1x1x4x?")
    assert [file.name for file in tmp_path.iterdir()] == ["in.onnx"]
    # A batch passes through; it isn't computed.
    text(*command, "--input-shape=x=?x1x4x4")
    assert (tmp_path / name).exists()


def test_require_static_looks_at_the_chosen_node_alone(path, tmp_path):
    command = ["resize-compile", path, "--require-static", "--input-shape=x=1x2x6x8"]
    assert "'given'" in refusal(*command)
    assert "'given'" in refusal(*command, "--node=given", "-o", tmp_path / "up.o")
    text(*command, "--node=up", "-o", tmp_path / "up.o")


@pytest.mark.parametrize(
    ("inputs", "nodes", "cause"),
    [
        (
            "float[N,2,H,4] x",
            """parts = SplitToSequence<axis = 1>(x)  t = SequenceAt(parts, zero)
               y = Resize(t, , scales)""",
            "dimension 2 ('H') of input 'x'",
        ),
        (
            "float[N,2,H,4] x",
            """n = Shape<end = 2>(x)  s = Concat<axis = 0>(n, plane)
               y = Resize(x, , , s)""",
            "dimension 2 ('H') of input 'x'",
        ),
        (
            "float[1,3,40,40] x",
            """top = ReduceMax<keepdims = 0>(x)  k = Mul(scales, top)
               y = Resize(x, , k)""",
            "node 'top' of type 'ReduceMax'",
        ),
    ],
)
def test_first_cause_is_one_worth_acting_on(inputs, nodes, cause):
    constants = (
        "float[4] scales = {1, 1, 2, 2}, int64 zero = {0}, int64[2] plane = {8, 8}"
    )
    model = parse(f"g ({inputs}) => (y) <{constants}> {{ {nodes} }}", opset=17)
    assert rm.report(model)[0]["cause"] == cause


def test_computed_roi_is_reported_but_is_no_size(tmp_path):
    model = parse("""
        g (float[4] x, float[2] roi) => (float[2] y) <int64[1] two = {2}> {
          y = Resize<coordinate_transformation_mode = "tf_crop_and_resize">(
            x, roi, , two)
        }""")
    (entry,) = rm.report(model)
    assert (entry["constant"], entry["cause"]) == (False, "input 'roi'")
    onnx.save(model, tmp_path / "m.onnx")
    assert text("resize-compile", tmp_path / "m.onnx", "--require-static") == ""

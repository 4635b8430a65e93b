"""Models that a fold once got wrong, and others of their kinds."""

import numpy as np
import onnx
import pytest

import peer
import resize_mlir as rm
from graphs import (
    computed_parameters,
    op_types,
    parse,
    passes_full_check,
    resize_shapes,
)
from shell import attempt, output, refusal
from support import assert_same_bits, data, random_input

FAULTS = data.DATA / "faults"


def load(name):
    return onnx.parser.parse_model((FAULTS / f"{name}.onnxtxt").read_text())


def check(model, shapes, rng, pins=None, dtype="float32"):
    """Folds, and compares with ONNX Runtime on inputs of `shapes`."""
    folded = rm.fold(model, shapes if pins is None else pins)
    assert passes_full_check(folded)
    inputs = {name: random_input(shape, dtype, rng) for name, shape in shapes.items()}
    for y, expected in zip(
        *(peer.run(m, inputs) for m in (folded, model)), strict=True
    ):
        assert_same_bits(y, expected)
    assert rm.fold(folded) == folded
    return folded


@pytest.mark.parametrize("name", ["function_default_attribute", "function_other_opset"])
def test_function(name):
    inputs = {"x": np.float32([[[[0, 4]]]])}
    folded = rm.fold(load(name))
    assert op_types(folded) == ["Resize"] and passes_full_check(folded)
    for (y,) in (peer.run(folded, inputs), rm.compile(load(name)).run(inputs)):
        assert y.ravel().tolist() == [0, 1, 3, 4]


@pytest.mark.parametrize(
    ("name", "shape", "expected"),
    [
        ("ceil_mode_pool_size", [1, 1, 5, 7], [[1, 1, 3, 4]]),
        ("conv_transpose_same_size", [1, 1, 5, 7], [[1, 1, 10, 14]]),
        ("stale_shape_after_contrib_op", [1, 2, 8, 6], [[1, 2, 4, 3], [1, 2, 8, 6]]),
        ("contrib_ops_hide_shapes", [1, 2, 4, 5], [[1, 2, 8, 10]]),
        ("quantised_scales", [1, 1, 4, 4], [[1, 1, 8, 8]]),
        ("sequence_map_body", [2, 4, 5], [[8, 10]]),
    ],
)
@pytest.mark.filterwarnings("ignore:.*the model stores the shape")
def test_size(name, shape, expected, rng):
    model = load(name)
    if name.startswith("stale"):
        # ONNX Runtime would size its buffers by the stale shape.
        assert resize_shapes(rm.fold(model, {"x": shape})) == expected
        del model.graph.value_info[:]
    dtype = "uint8" if name.startswith("contrib") else "float32"
    folded = check(model, {"x": shape}, rng, dtype=dtype)
    assert resize_shapes(folded) == expected
    assert not computed_parameters(folded)


@pytest.mark.parametrize(
    ("pool", "added"),
    [
        ("MaxPool<kernel_shape = [2, 2], strides = [2, 2], pads = [1, 1, 1, 1]", []),
        ("AveragePool<kernel_shape = [2, 1], strides = [2, 4]", []),
        (
            "AveragePool<kernel_shape=[2, 1], strides=[2, 4], count_include_pad=1",
            ["Reshape"],
        ),
    ],
)
def test_checker_is_told_a_size_that_it_would_get_wrong(pool, added, rng):
    graph = f"""
        g (float[N,1,H,W] x) => (float[?,?,?,?] y) {{
          p = {pool}, ceil_mode = 1>(x)
          s = Shape(p)
          small = Resize(x, , , s)
          y = Add(p, small)
        }}"""
    folded = check(parse(graph), {"x": [2, 1, 5, 7]}, rng, pins={"x": [None, 1, 5, 7]})
    assert op_types(folded)[1:] == [*added, "Resize", "Add"]


def test_size_that_runtimes_disagree_on_stays_computed(rng):
    model = parse("""
        g (float[1,1,7,7] x) => (float[?,?,?,?] y) {
          [pool] p = MaxPool<kernel_shape = [3, 3], dilations = [2, 2],
                             auto_pad = "SAME_UPPER">(x)
          s = Shape(p)
          y = Resize(x, , , s)
        }""")
    with pytest.warns(UserWarning, match="'pool' of type 'MaxPool': runtimes don't"):
        assert computed_parameters(check(model, {"x": [1, 1, 7, 7]}, rng))


def test_tie_under_an_aspect_ratio_policy_is_left_to_the_runtime(rng):
    model = parse("""
        g (float[1,1,22,11] x) => (float[?,?,?,?] y) <int64[2] box = {13, 99}> {
          fit = Resize<axes = [2, 3],
                       keep_aspect_ratio_policy = "not_larger">(x, , , box)
          s = Shape(fit)
          y = Resize(x, , , s)
        }""")
    with pytest.warns(UserWarning):
        check(model, {"x": [1, 1, 22, 11]}, rng)
    assert rm.compile(model).outputs[0].shape == (1, 1, 13, 7)


def test_shared_dimension_names(rng):
    model, shapes = load("shared_dim_names"), {"x": [1, 3, 4, 3], "like": [1, 3, 8, 6]}
    check(model, shapes, rng, pins={})
    compiled = rm.compile(model)
    assert [port.shape for port in compiled.inputs] == [(1, 3, "height", "width")] * 2
    (y,) = compiled.run({name: np.ones(s, np.float32) for name, s in shapes.items()})
    assert y.shape == (1, 3, 8, 6)


def with_batches(name):
    return parse(f"""
        g (float["{name}",4] x, float["{name}",8] like) => (float[?,?] y) {{
          s = Shape(like)
          y = Resize(x, , , s)
        }}""")


@pytest.mark.parametrize("name", ["?", "None", "unk", "unk__12", "-1", "Unknown"])
def test_placeholder_is_not_a_name(name, rng):
    model = with_batches(name)
    check(model, {"x": [2, 4], "like": [6, 8]}, rng, pins={})
    inputs = {"x": np.ones([2, 4], np.float32), "like": np.ones([6, 8], np.float32)}
    assert rm.compile(model).run(inputs)[0].shape == (6, 8)


def test_batches_of_one_name_are_equal():
    model = with_batches("N")
    assert not computed_parameters(rm.fold(model))
    inputs = {"x": np.ones([2, 4], np.float32), "like": np.ones([6, 8], np.float32)}
    with pytest.raises(rm.Error, match="they must be equal"):
        rm.compile(model).run(inputs)


def test_name_repeated_in_one_input(rng):
    model = parse("""
        g (float[1,1,S,S] x) => (float[?,?,?,?] y) {
          t = Transpose<perm = [0, 1, 3, 2]>(x)
          s = Shape(t)
          y = Resize(x, , , s)
        }""")
    check(model, {"x": [1, 1, 3, 6]}, rng, pins={})
    (y,) = rm.compile(model).run({"x": np.ones([1, 1, 3, 6], np.float32)})
    assert y.shape == (1, 1, 6, 3)


def test_stale_shape_after_unknown_op():
    with pytest.warns(UserWarning, match="'acme.Sharpen'"):
        folded = rm.fold(load("stale_shape_after_unknown_op"), {"x": [1, 2, 8, 6]})
    assert computed_parameters(folded) == {"s"}
    assert "20" not in onnx.printer.to_text(folded)


@pytest.mark.parametrize(
    ("batch", "stored", "pin", "expected"),
    [(1, 1, 1, 1), ("N", 1, None, None), ("N", 1, 3, None), ("N", "N", 3, 3)],
)
@pytest.mark.filterwarnings("ignore:.*inputs are pinned")
def test_stored_shape_holds_for_fixed_inputs(batch, stored, pin, expected):
    model = parse(f"""
        g (float[{batch},8] x) => (y) <float[{stored},5] a, float[2] k = {{1, 2}}> {{
          a = acme.Sharpen(x)
          y = Resize(a, , k)
        }}""")
    assert resize_shapes(rm.fold(model, {"x": [pin, 8]})) == [[expected, 10]]


@pytest.mark.filterwarnings("ignore:.*inputs are pinned")
def test_stored_shape_of_an_operator_with_a_rule_is_not_used(rng):
    model = parse("""
        g (float[1,4] x) => (float[?,?] y) <int64[3,2] m, int32 axis = {0}> {
          u = com.microsoft.ExpandDims(x, axis)
          m = NonZero(u)
          s = Shape(m)
          y = Resize(x, , , s)
        }""")
    assert computed_parameters(rm.fold(model)) == {"s"}


@pytest.mark.filterwarnings("ignore:.*inputs are pinned")
def test_declared_shape_of_a_mapped_tensor_is_not_used():
    model = parse("""
        g (float[1,4] x) => (seq(float[?,?]) y) {
          frames = acme.Frames(x)
          y = SequenceMap(frames) <body = b (float[1,4] f) => (float[?,?] r) {
            s = Shape(f)
            r = Resize(x, , , s)
          }>
        }""")
    assert computed_parameters(rm.fold(model)) == {"s"}


@pytest.mark.parametrize(
    "rest",
    [
        """<int64 n = {2}> { y = Loop(n, "", x) <
             body = b (int64 i, bool go, float[1,4] a) => (bool on, float[1,4] r) {
               on = Identity(go)  r = Relu(a) }> }""",
        """<int64 i = {0}, seq(float[1,4]) q> {
             q = SequenceConstruct(x, x)  y = SequenceAt(q, i) }""",
    ],
)
@pytest.mark.filterwarnings("ignore:.*the model stores the shape")
def test_stale_types_of_bodies_and_sequences_are_rewritten(rest):
    model = parse(f"g (float[1,W] x) => (float[?,?] y) {rest}")
    assert passes_full_check(model)
    assert passes_full_check(rm.fold(model, {"x": [1, 5]}))


@pytest.mark.parametrize(
    ("default", "nodes"),
    [
        ("float[A,B] k", "t = Relu(k)"),
        ("float[1] k", "t = OneHot(indices, k, pair)"),
    ],
)
def test_default_that_a_size_relies_on_is_no_longer_an_input(default, nodes):
    model = parse(f"""
        g (float[1,4] x, {default}) => (float[?,?] y, float[?,?] t)
        <int64[1] indices = {{0}}, float[2] pair = {{0, 1}}> {{
          {nodes}  s = Shape(t)  y = Resize(x, , , s)
        }}""")
    value = np.float32([[2, 2]] if "Relu" in nodes else [2])
    model.graph.initializer.append(onnx.numpy_helper.from_array(value, "k"))
    assert [info.name for info in rm.fold(model).graph.input] == ["x"]


def test_free_batch_nearest(rng):
    folded = check(load("free_batch_nearest"), {"x": [3, 1, 6, 6]}, rng, pins={})
    assert resize_shapes(folded) == [["N", 1, 10, 10]]
    (entry,) = rm.report(folded)
    assert not entry["constant"] and entry["cause"] == "dimension 0 ('N') of input 'x'"


def test_ratio_as_input():
    arguments = load("ratio_as_input"), {"x": [1, 3, 8, 8]}
    folded = rm.fold(*arguments, input_values={"ratio": [0.25]})
    assert resize_shapes(folded) == [[1, 3, 2, 2]] and op_types(folded) == ["Resize"]
    assert [info.name for info in folded.graph.input] == ["x"]


@pytest.mark.filterwarnings("error")
def test_zero_for_unknown():
    model, x = load("dim_value_zero"), np.ones([2, 3, 4, 4], np.float32)
    assert resize_shapes(rm.fold(model, {"x": x.shape})) == [[2, 3, 8, 8]]
    assert peer.run(rm.fold(model), {"x": x})[0].shape == (2, 3, 8, 8)
    assert rm.compile(model).run({"x": x})[0].shape == (2, 3, 8, 8)


@pytest.mark.parametrize(
    ("mode", "row"), [(b"nearest", [0, 0, 4, 4]), (b"bilinear", [0, 2, 4, 4])]
)
def test_upsample_opset6(mode, row):
    model = load("upsample_opset6")
    model.graph.node[0].attribute[0].s = mode
    assert rm.fold(model).graph.node == model.graph.node
    (y,) = rm.compile(model).run({"x": np.float32([[[[0, 4]]]])})
    assert y.tolist() == [[[row, row]]]


@pytest.mark.parametrize("mode", [b"nearest", b"linear"])
@pytest.mark.parametrize("opset", [10, 11, 13, 19])
def test_upsample_after_its_time(opset, mode, rng):
    model, inputs = load("upsample_in_opset11"), {"x": rng.random([1, 1, 2, 2], "f")}
    model.graph.node[0].attribute[0].s = mode
    model.opset_import[0].version = 9
    expected = peer.run(model, inputs)
    model.opset_import[0].version = opset
    folded = rm.fold(model)
    assert op_types(folded) == ["Resize"] and passes_full_check(folded)
    assert_same_bits(*peer.run(folded, inputs), *expected)


def test_report_names_where_the_shape_was_lost():
    (entry,) = rm.report(load("report_blames_wrong_node"))
    assert (
        entry["causes"] == [entry["cause"]] == ["node 'sharp' of type 'acme.Sharpen'"]
    )


def test_text_with_a_whole_float(tmp_path):
    source, written = (
        FAULTS / "text_whole_float_attribute.onnxtxt",
        tmp_path / "m.onnxtxt",
    )
    output("resize-compile", source, "-o", written)
    model, inputs = (
        onnx.parser.parse_model(written.read_text()),
        {"x": np.eye(2, dtype="f")[None, None]},
    )
    assert passes_full_check(model)
    assert_same_bits(*peer.run(model, inputs), *peer.run(load(source.stem), inputs))


def test_text_that_libonnx_printed():
    text = onnx.printer.to_text(load("text_whole_float_attribute"))
    assert "float = -1>" in text
    assert passes_full_check(rm.fold(text.encode()))


def test_text_with_a_denormal(tmp_path):
    source = FAULTS / "text_denormal_weight.onnx"
    message = refusal("resize-compile", source, "-o", tmp_path / "m.onnxtxt")
    assert "write it to an .onnx file" in message
    assert not list(tmp_path.iterdir())
    with pytest.raises(rm.Error, match="too large or too small for ONNX's text syntax"):
        rm.fold(onnx.printer.to_text(onnx.load(source)).encode())


@pytest.mark.parametrize(
    "file",
    [
        f
        for f in data.manifest()
        if "ts17.dyn" in f or "public/" in f or "dynamo18.dyn.onnx" in f
    ],
)
def test_text_is_the_same_model(file, tmp_path):
    if not data.model_path(file).exists():
        pytest.skip("the published models are not part of the repository")
    output("resize-compile", data.model_path(file), "-o", tmp_path / "m.onnx")
    result = attempt(
        "resize-compile", data.model_path(file), "-o", tmp_path / "m.onnxtxt"
    )
    binary = onnx.load(tmp_path / "m.onnx")
    weights = {w.name: onnx.numpy_helper.to_array(w) for w in binary.graph.initializer}
    if any(has_no_text(w) for w in weights.values()):
        assert result.returncode == 1 and b"write it to an .onnx file" in result.stderr
        return
    assert result.returncode == 0, result.stderr
    model = onnx.parser.parse_model((tmp_path / "m.onnxtxt").read_text())
    assert passes_full_check(model) == passes_full_check(binary)
    assert op_types(model) == op_types(binary)
    for tensor in model.graph.initializer:
        assert_same_bits(onnx.numpy_helper.to_array(tensor), weights[tensor.name])


def has_no_text(x):
    if x.dtype.kind != "f":
        return False
    return x.dtype == np.float16 or ((x != 0) & (abs(x) < np.finfo(x.dtype).tiny)).any()

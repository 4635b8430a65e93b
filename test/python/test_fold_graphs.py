"""fold() on quantised graphs, subgraphs and partly known shapes."""

import numpy as np
import onnx
import pytest

import peer
import resize_mlir as rm
from graphs import computed_parameters, op_types, parse, resize_shapes
from support import Case, build_model, random_input


def doubled(source, result):
    """A Resize to twice the height and width, with the usual shape code."""
    return f"""
        shape_{result} = Shape({source})
        factors_{result} = Constant<value_ints = [1, 1, 2, 2]>()
        sizes_{result} = Mul(shape_{result}, factors_{result})
        {result} = Resize<mode = "linear">({source}, , , sizes_{result})"""


def check_fold(model, pinned, expected_shapes, *all_inputs):
    folded = rm.fold(model, input_shapes={"x": pinned})
    assert resize_shapes(folded) == expected_shapes
    assert not computed_parameters(folded)
    assert "Shape" not in op_types(folded)
    onnx.checker.check_model(folded, full_check=True)
    for inputs in all_inputs:
        pairs = zip(peer.run(folded, inputs), peer.run(model, inputs), strict=True)
        for y, expected in pairs:
            np.testing.assert_array_equal(y, expected, strict=True)
    assert rm.fold(folded) == folded
    return folded


@pytest.fixture
def x(rng):
    return random_input([1, 2, 5, 7], "float32", rng)


def test_quantised_network(x):
    model = parse(f"""
        g (float[N,2,H,W] x) => (float[N,3,?,?] y)
        <float step = {{0.02}}, uint8 zero = {{128}}, int8 w_zero = {{0}},
         int8[3,2,1,1] w_q = {{50, -20, 7, 90, -60, 33}}> {{
          x_q = QuantizeLinear(x, step, zero)
          x_dq = DequantizeLinear(x_q, step, zero)
          w = DequantizeLinear(w_q, step, w_zero)
          conv = Conv<strides = [2, 2]>(x_dq, w)
          conv_q = QuantizeLinear(conv, step, zero)
          conv_dq = DequantizeLinear(conv_q, step, zero)
          {doubled("conv_dq", "up")}
          up_q = QuantizeLinear(up, step, zero)
          y = DequantizeLinear(up_q, step, zero)
        }}""")
    folded = check_fold(model, x.shape, [[1, 3, 6, 8]], {"x": x})
    # Back ends find quantised layers by these pairs, the weights' included.
    kept = [op for op in op_types(model) if op not in ("Shape", "Mul")]
    assert op_types(folded) == kept


def test_resize_in_if(x):
    model = parse(f"""
        g (float[N,2,H,W] x, bool flag) => (float[?,?,?,?] y) {{
          outer = Shape(x)
          y = If(flag) <
            then_branch = a () => (float[?,?,?,?] up) {{ {doubled("x", "up")} }},
            else_branch = b () => (float[?,?,?,?] wide) {{
              extra = Constant<value_ints = [0, 0, 0, 3]>()
              sizes = Add(outer, extra)
              wide = Resize(x, , , sizes)
            }}>
        }}""")
    inputs = [{"x": x, "flag": np.array(flag)} for flag in (True, False)]
    check_fold(model, x.shape, [[1, 2, 10, 14], [1, 2, 5, 10]], *inputs)


def test_resize_in_loop(x):
    model = parse(f"""
        g (float[N,2,H,W] x, int64 count) => (float[?,?,?,?,?] y) {{
          y = Loop(count, "") <
            body = b (int64 i, bool go) => (bool again, float[?,?,?,?] up) {{
              again = Identity(go)
              offset = Cast<to = 1>(i)
              shifted = Add(x, offset)
              {doubled("shifted", "up")}
            }}>
        }}""")
    check_fold(model, x.shape, [[1, 2, 10, 14]], {"x": x, "count": np.array(3)})


def test_shape_that_changes_each_iteration_is_not_folded(x):
    model = parse(f"""
        g (float[N,2,H,W] x, int64 count) => (float[?,?,?,?] y) {{
          y = Loop(count, "", x) <
            body = b (int64 i, bool go, float[?,?,?,?] last)
                => (bool again, float[?,?,?,?] up) {{
              again = Identity(go)
              {doubled("last", "up")}
            }}>
        }}""")
    inputs = {"x": x, "count": np.array(3)}
    (y,) = peer.run(rm.fold(model, input_shapes={"x": x.shape}), inputs)
    np.testing.assert_array_equal(y, *peer.run(model, inputs), strict=True)


def test_resize_in_scan(rng):
    model = parse(f"""
        g (float[T,1,2,H,W] x) => (float[T,?,?,?,?] y) {{
          y = Scan(x) <
            num_scan_inputs = 1,
            body = b (float[?,?,?,?] frame) => (float[?,?,?,?] up) {{
              {doubled("frame", "up")}
            }}>
        }}""")
    x = random_input([3, 1, 2, 5, 7], "float32", rng)
    check_fold(model, x.shape, [[1, 2, 10, 14]], {"x": x})


def test_if_on_a_known_condition(x):
    model = parse("""
        g (float[1,2,H,W] x) => (float[?,?,?,?] y)
        <int64[4] portrait = {1, 2, 8, 4}, int64[4] landscape = {1, 2, 4, 8}> {
          height = Shape<start = 2, end = 3>(x)
          width = Shape<start = 3>(x)
          tall = Greater(height, width)
          sizes = If(tall) <
            then_branch = a () => (int64[4] p) { p = Identity(portrait) },
            else_branch = b () => (int64[4] q) { q = Identity(landscape) }>
          y = Resize(x, , , sizes)
        }""")
    check_fold(model, x.shape, [[1, 2, 4, 8]], {"x": x})
    check_fold(model, [1, 2, 7, 5], [[1, 2, 8, 4]], {"x": x.reshape(1, 2, 7, 5)})


@pytest.mark.parametrize("opset", [13, 19])
def test_free_batch_keeps_its_name(opset, rng):
    graph = f"""
        g (float[batch,2,H,W] x) => (float[?,?,?,?] y) {{ {doubled("x", "y")} }}"""
    inputs = {"x": random_input([3, 2, 5, 7], "float32", rng)}
    check_fold(parse(graph, opset), [None, 2, 5, 7], [["batch", 2, 10, 14]], inputs)


def test_free_batch_cancels_in_a_reshape():
    model = parse(f"""
        g (float[batch,35,C] x) => (float[?,?,?,?] y) <int64[3] rest = {{-1, 5, 7}}> {{
          n = Shape<end = 1>(x)
          shape = Concat<axis = 0>(n, rest)
          image = Reshape(x, shape)
          {doubled("image", "y")}
        }}""")
    folded = rm.fold(model, input_shapes={"x": [None, 35, 6]})
    assert resize_shapes(folded) == [["batch", 6, 10, 14]]


@pytest.mark.parametrize("opset", [10, 13, 19])
@pytest.mark.parametrize(("n", "m"), [(10, 7), (11, 13)])
def test_another_runtime_gets_our_size_from_a_borderline_scale(n, m, opset):
    case = Case([1, 1, 1, n], scales=[1, 1, 1, m / n], opset=opset)
    folded = rm.fold(build_model(case))
    (y,) = peer.run(folded, {"x": np.zeros(case.shape, np.float32)})
    assert y.shape == (1, 1, 1, m)


def test_metadata_survives(x):
    graph = f"g (float[1,2,H,W] x) => (float[?,?,?,?] y) {{ {doubled('x', 'y')} }}"
    model = parse(graph)
    model.doc_string, model.model_version = "an upsampler", 7
    model.metadata_props.add(key="licence", value="MIT")
    model.graph.node[-1].name = "decoder/up"
    folded = check_fold(model, x.shape, [[1, 2, 10, 14]], {"x": x})
    assert (folded.doc_string, folded.model_version) == ("an upsampler", 7)
    assert folded.metadata_props == model.metadata_props
    assert folded.graph.node[-1].name == "decoder/up"


def test_nudge_does_not_move_nearest_samples(rng):
    # 20 x 0.7 is borderline, and a larger scale would move output 7 off sample 10.
    floor = {"coordinate_transformation_mode": "asymmetric", "nearest_mode": "floor"}
    model = build_model(Case([1, 1, 23, 20], attributes=floor, scales=[1, 1, 0.7, 0.7]))
    x = random_input([1, 1, 23, 20], "float32", rng)
    np.testing.assert_array_equal(
        *peer.run(rm.fold(model), {"x": x}), *peer.run(model, {"x": x}), strict=True
    )


def test_flatten_of_a_high_rank():
    model = parse("""
        g (float[4,2,1,5,3] x) => (float[?,?] y) <float[2] scales = {1, 2}> {
          flat = Flatten(x)
          y = Resize(flat, , scales)
        }""")
    assert resize_shapes(rm.fold(model)) == [[4, 60]]


def test_unsorted_nodes(x):
    graph = f"g (float[1,2,H,W] x) => (float[?,?,?,?] y) {{ {doubled('x', 'y')} }}"
    model = parse(graph)
    model.graph.node.reverse()
    check_fold(model, x.shape, [[1, 2, 10, 14]], {"x": x})


def test_local_function(x):
    model = parse(f"""
        g (float[1,2,H,W] x) => (float[?,?,?,?] y) {{
          t = local.Double(x)
          y = local.Double(t)
        }}
        <domain: "local", opset_import: ["" : 19]>
        Double (a) => (b) {{ {doubled("a", "b")} }}""")
    model.opset_import.add(domain="local", version=1)
    check_fold(model, x.shape, [[1, 2, 10, 14], [1, 2, 20, 28]], {"x": x})


def test_custom_domain_is_kept():
    model = parse(f"""
        g (float[1,2,5,7] x) => (float[?,?,?,?] y) <float[1,2,3,4] t> {{
          t = example.Resize<gain = 0.5>(x)
          {doubled("t", "y")}
        }}""")
    model.opset_import.add(domain="example", version=1)
    folded = rm.fold(model)
    assert folded.graph.node[0] == model.graph.node[0]
    assert resize_shapes(folded) == [[1, 2, 3, 4], [1, 2, 6, 8]]


@pytest.mark.parametrize("ir_version", [3, 9])
def test_initializers_listed_as_inputs(ir_version, x):
    model = parse(
        """
        g (float[1,2,5,7] x, float gain = {3}, float[4] half = {0.5, 0.5, 1, 1})
            => (float[?,?,?,?] y) {
          scales = Add(half, half)
          up = Resize(x, scales)
          y = Mul(up, gain)
        }""",
        opset=10,
    )
    model.ir_version = ir_version
    folded = check_fold(model, x.shape, [[1, 2, 10, 14]], {"x": x})
    assert [info.name for info in folded.graph.input] == ["x", "gain"]
    with pytest.raises(rm.Error, match="'gain' is an initializer, and so a constant"):
        rm.compile(model).run({"x": x, "gain": np.float32(2)})


def test_taken_branch_reuses_the_name_of_its_if():
    model = parse("""
        g (float[2] x) => (float[?] y) <bool yes = {1}, float[1] scales = {2}> {
          y = If(yes) <
            then_branch = a () => (float[?] y) { y = Resize(x, , scales) },
            else_branch = b () => (float[?] y) { y = Neg(x) }>
        }""")
    (y,) = peer.run(rm.fold(model), {"x": np.float32([1, 2])})
    assert y.tolist() == [1, 1, 2, 2]

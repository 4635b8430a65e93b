"""Which nodes are taken from ONNX Runtime, and why the others are left."""

import numpy as np
import onnx
import pytest

import hosted
import peer
import resize_mlir as rm
from graphs import parse
from support import data, networks

CONSTANTS = """float[4] double = {1,1,2,2}, float[4] odd = {1,1,1.5,1.5},
    float[4] same = {1,1,1,1}, float[4] double_nhwc = {1,2,2,1}, float k = {0.5},
    float step = {0.03125}, uint8 zero = {3}, int64[2] plane = {2,3},
    int64[2] from = {1,1}, int64[2] to = {5,5}, int64[8] pads = {0,0,1,1,0,0,1,1},
    int64[3] bgr = {2,1,0}, int64[2] flat = {1,-1}, int64[1] first = {0}"""
UP = 'Resize<mode="linear">'
NEAREST = 'Resize<coordinate_transformation_mode="asymmetric",nearest_mode="floor">'
LAST, FIRST = "Transpose<perm=[0,2,3,1]>", "Transpose<perm=[0,3,1,2]>"


def build(body, inputs="float[1,8,6,6] x", outputs="y", opset=19):
    names = ", ".join(f"float {name}" for name in outputs.split())
    model = parse(f"g ({inputs}) => ({names}) <{CONSTANTS}> {{ {body} }}", opset)
    for output in model.graph.output:
        output.ClearField("type")
    kernel = np.random.default_rng(0).random((8, 8, 1, 1), np.float32)
    model.graph.initializer.append(onnx.numpy_helper.from_array(kernel, "kernel"))
    return model


def draw_feeds(model, rng):
    feeds = {}
    for info in model.graph.input:
        tensor = info.type.tensor_type
        dtype = onnx.helper.tensor_dtype_to_np_dtype(tensor.elem_type)
        shape = [dim.dim_value or 6 for dim in tensor.shape.dim]
        feeds[info.name] = (4 * rng.random(shape)).astype(dtype)
    return feeds


def pair(source, name):
    return f"""{name}q = QuantizeLinear({source},step,zero)
               {name} = DequantizeLinear({name}q,step,zero)"""


REGIONS = {
    "alone": (f"y = {UP}(x,,double)", "y"),
    "pointwise": (
        f"a = Mul(x,k) r = {UP}(a,,double) b = Relu(r) y = Sub(k,b)",
        "a r b y",
    ),
    "labels": (f"r = {UP}(x,,double) a = ArgMax<axis=1>(r) y = Cast<to=2>(a)", "r a y"),
    "along a resized axis": (f"r = {UP}(x,,double) y = ArgMax<axis=3>(r)", "r"),
    "softmax": (f"r = {UP}(x,,double) y = Softmax<axis=1>(r)", "r y"),
    "softmax along rows": (f"r = {UP}(x,,double) y = Softmax(r)", "r"),
    "crop and pad": (
        f"a = Slice(x,from,to,plane) r = {UP}(a,,double) y = Pad(r,pads)",
        "a r y",
    ),
    "a pad that isn't compiled": (
        f'r = {UP}(x,,double) a = Relu(r) y = Pad<mode="reflect">(a,pads)',
        "r a",
    ),
    "an unknown operator": (f"a = Sin(x) r = {UP}(a,,double) y = Cos(r)", "r"),
    "many channels moved": (f"r = {UP}(x,,double) a = Relu(r) y = {LAST}(a)", "r a"),
    "moved and reduced": (
        f"r = {UP}(x,,double) a = {LAST}(r) y = ArgMax<axis=3>(a)",
        "r a y",
    ),
    "moved and moved back": (
        f"a = {FIRST}(x) r = {UP}(a,,double) y = {LAST}(r)",
        "a r y",
    ),
    "moved before": (f"a = {FIRST}(x) b = Relu(a) y = {UP}(b,,double)", "b y"),
    "read twice": (f"r = {UP}(x,,double) a = Relu(r) y = Add(a,r)", "r"),
    "read twice by one node": (f"r = {UP}(x,,double) y = Mul(r,r)", "r y"),
    "a path around": (
        f"a = Relu(x) r = {UP}(a,,double) s = Sin(a) t = Tile(s,times) y = Add(r,t)",
        "r y",
    ),
    "a path through": (f"r = {UP}(x,,double) s = Sin(r) y = Add(r,s)", "r"),
    "its own shape": (
        f"a = Relu(x) s = Shape(a) t = Mul(s,times) y = {UP}(a,,,t)",
        "a y",
    ),
    "a crop by its own shape": (
        f"""r = {UP}(x,,double) s = Shape<start=2>(r) e = Sub(s,from)
            a = Slice(r,from,e,plane) y = Neg(a)""",
        "r a y",
    ),
    "its shape is read elsewhere": (
        f"""r = {UP}(x,,double) s = Shape(r) a = Neg(r) b = Sin(a) y = Reshape(b,s)""",
        "r a",
    ),
    "axes of one, inside": (
        f"""a = Neg(x) b = Unsqueeze(a,first) c = Squeeze(b,first) r = {UP}(c,,double)
            d = Unsqueeze(r,first) y = ArgMax<axis=2>(d)""",
        "a b c r d y",
    ),
    "axes of one, at the ends": (
        f"""s = Sin(x) b = Unsqueeze(s,first) c = Squeeze(b,first) r = {UP}(c,,double)
            d = Unsqueeze(r,first) y = Sin(d)""",
        "r",
    ),
    "another shape": (f"r = {UP}(x,,double) a = Reshape(r,flat) y = Neg(a)", "r"),
    "a convolution keeps its activation": (
        f"c = Conv(x,kernel) a = Relu(c) y = {UP}(a,,double)",
        "y",
    ),
    "before a convolution": (
        f"a = Mul(x,k) r = {UP}(a,,double) y = Conv(r,kernel)",
        "a r",
    ),
    "between, by another factor": (
        f"c = Conv(x,kernel) r = {UP}(c,,odd) y = Conv(r,kernel)",
        "r",
    ),
    "between, and cubic": (
        'c = Conv(x,kernel) r = Resize<mode="cubic">(c,,double) y = Conv(r,kernel)',
        "r",
    ),
    "between, after an excitation": (
        f"""c = Conv(x,kernel) g = GlobalAveragePool(c) m = Mul(c,g)
            r = {UP}(m,,double) y = Conv(r,kernel)""",
        "m r",
    ),
    "a whole quantised pair": (
        f"{pair('x', 'a')} r = {NEAREST}(a,,double) {pair('r', 'y')}",
        "aq a r yq y",
    ),
    "no half of a pair": (
        f"s = Sin(x) {pair('s', 'a')} r = {UP}(a,,double) {pair('r', 'b')} y = Sin(b)",
        "r",
    ),
}


@pytest.mark.parametrize("extents", ["1,8,6,6", "N,8,H,W"])
@pytest.mark.parametrize("name", REGIONS)
def test_region(name, extents, rng):
    body, nodes = REGIONS[name]
    times = "times = Constant<value_ints=[1,1,2,2]>()"
    model = build(f"{times} {body}", f"float[{extents}] x")
    # Only the call shows whether Add broadcasts, and what the shape is.
    if extents[0] == "N" and name in ("a path around", "its shape is read elsewhere"):
        nodes = "r"
    (entry,) = rm.report(model, onnxruntime=True)
    assert entry["taken"] and entry["nodes"] == nodes.split()
    if extents[0] != "N" or "shape" in name or name in ("labels", "crop and pad"):
        hosted.check(model, draw_feeds(model, rng))


def test_few_channels_move_in_the_kernel(rng):
    body = f"""a = Gather<axis=3>(x,bgr) b = Cast<to=1>(a) c = {FIRST}(b)
               r = {UP}(c,,double) y = Div(r,k)"""
    model = build(body, "uint8[1,6,6,3] x")
    assert rm.report(model, onnxruntime=True)[0]["nodes"] == list("abcry")
    hosted.check(model, draw_feeds(model, rng))


@pytest.mark.parametrize(
    "outputs, nodes", [("y r", "a r"), ("y a", "r y"), ("a r y", "r")]
)
def test_outputs_stay(outputs, nodes, rng):
    model = build(f"a = Relu(x) r = {UP}(a,,double) y = Neg(r)", outputs=outputs)
    assert rm.report(model, onnxruntime=True)[0]["nodes"] == nodes.split()
    hosted.check(model, draw_feeds(model, rng))


def test_a_tensor_that_a_subgraph_reads_stays(rng):
    body = f"""r = {UP}(x,,double) n = Neg(r) y = If(flag) <
        then_branch = t () => (float[1,8,12,12] a) {{ a = Sin(r) }},
        else_branch = e () => (float[1,8,12,12] b) {{ b = Sin(n) }}>"""
    model = build(body, "float[1,8,6,6] x, bool flag")
    assert rm.report(model, onnxruntime=True)[0]["nodes"] == ["r"]
    x = rng.random((1, 8, 6, 6), np.float32)
    hosted.check(model, *({"x": x, "flag": np.array(flag)} for flag in (True, False)))


def test_sizes_from_another_tensor_show_that_nothing_broadcasts(rng):
    body = f"s = Shape(w) r = {UP}(x,,,s) y = Add(r,w)"
    model = build(body, "float[N,8,?,?] x, float[N,8,?,?] w")
    assert rm.report(model, onnxruntime=True)[0]["nodes"] == ["r", "y"]
    hosted.check(model, draw_feeds(model, rng) | {"x": np.ones((6, 8, 2, 3), "f")})


LEFT = {
    "blocked": f"c = Conv(x,kernel) r = {UP}(c,,double) y = Conv(r,kernel)",
    "blocked layout": f"""c = Conv(x,kernel) a = Relu(c) r = {NEAREST}(a,,double)
        b = Add(r,r) y = Conv(b,kernel)""",
    "between quantized": f"""{pair("x", "a")} c = Conv(a,kernel) {pair("c", "b")}
        r = {UP}(b,,odd) {pair("r", "d")} y = Conv(d,kernel)""",
    "converting": f"""s = Sin(x) {pair("s", "a")} r = {NEAREST}(a,,double)
        {pair("r", "b")} y = Sin(b)""",
    "converting its": f"h = Cast<to=10>(x) r = {NEAREST}(h,,double) y = Sin(r)",
    "changes no length": f"y = {UP}(x,,same)",
    "from constants": f"c = Sin(kernel) y = {UP}(c,,double)",
    "folding has removed it": f"r = {UP}(kernel,,double) y = Conv(x,r)",
    "inside a subgraph": f"""m = ReduceMax<keepdims=0>(x) b = Less(m,k) y = If(b) <
        then_branch = t () => (float[1,8,12,12] p) {{ p = {UP}(x,,double) }},
        else_branch = e () => (float[1,8,6,6] q) {{ q = Sin(x) }}>""",
    "rank of an input": f"""n = NonZero(x) f = Reshape(n,minus) u = Unique(f)
        a = Reshape(x,u) y = {UP}(a,,double)""",
    "isn't real numbers": "s = Cast<to=8>(x) y = Resize(s,,double)",
}


@pytest.mark.filterwarnings("ignore:the shapes of all inputs are pinned")
@pytest.mark.parametrize("reason", LEFT)
def test_left(reason):
    model = build("minus = Constant<value_ints=[-1]>() " + LEFT[reason])
    (entry,) = rm.report(model, onnxruntime=True)
    assert not entry["taken"] and entry["nodes"] == [] and reason in entry["reason"]


@pytest.mark.parametrize("scale, is_taken", [(1.3, False), (1.5, True)])
def test_results_that_are_joined_have_one_size(scale, is_taken, rng):
    # ONNX Runtime makes 116 of 90 × 1.3, and we make 117.
    body = f"""s = Constant<value_floats=[1.0,1.0,{scale},{scale}]>() a = {UP}(x,,s)
        t = Sin(x) {pair("t", "b")} r = {NEAREST}(b,,s) {pair("r", "c")}
        y = Concat<axis=1>(a,c)"""
    model = build(body, "float[1,8,H,W] x")
    report = rm.report(model, onnxruntime=True)
    assert [entry["taken"] for entry in report] == [is_taken, False]
    hosted.check(model, {"x": rng.random((1, 8, 90, 90), np.float32)})


def test_float16_arithmetic_stays_with_its_wider_range(rng):
    body = f"""big = Constant<value_float=1000.0>() h = Cast<to=10>(big)
        a = Cast<to=10>(x) r = {UP}(a,,double) b = Mul(r,h) y = Div(b,h)"""
    model = build(body, "uint8[1,8,6,6] x")
    assert rm.report(model, onnxruntime=True)[0]["nodes"] == ["a", "r"]
    feeds = {"x": rng.integers(0, 256, (1, 8, 6, 6), np.uint8)}
    found = hosted.session(model).run(None, feeds)
    hosted.assert_close(found, peer.run(model, feeds), tolerance=1e-3)


def test_resizes_of_one_name_are_told_apart():
    body = f"up = {UP}(kernel,,double) c = Conv(x,up) [up] y = {UP}(c,,double)"
    report = rm.report(build(body), onnxruntime=True)
    assert [(e["node"], e["taken"]) for e in report] == [("up", False), ("up", True)]


def test_take_all():
    (entry,) = rm.report(build(LEFT["blocked"]), onnxruntime=True, take_all=True)
    assert entry["taken"] and "though" in entry["reason"]
    with pytest.raises(rm.Error, match="onnxruntime=True"):
        rm.report(build(LEFT["blocked"]), take_all=True)


def test_a_new_opset_is_left():
    (entry,) = rm.report(build(f"y = {UP}(x,,double)", opset=99), onnxruntime=True)
    assert not entry["taken"] and "opset" in entry["reason"]


@pytest.mark.parametrize(
    "name, regions",
    [
        ("detector", []),
        ("unet", []),
        ("fastscnn_argmax", [2]),
        ("lraspp_argmax", [2, 2]),
        ("preprocess_mobilenet", [5]),
    ],
)
def test_networks(name, regions):
    report = rm.report(networks.load_network(f"timing/{name}.onnx"), onnxruntime=True)
    assert [len(entry["nodes"]) for entry in report if entry["taken"]] == regions


@pytest.mark.parametrize("form", ["QDQ", "QOperator"])
def test_only_the_end_of_a_quantised_network_is_taken(form, tmp_path):
    source = data.model_path("nets/aspp.ts13.static.onnx")
    feeds = networks.draw_picture(onnx.load(source), (1, 1, 1, 1))
    networks.quantise_as(form, source, tmp_path / "q.onnx", feeds)
    report = rm.report(tmp_path / "q.onnx", onnxruntime=True)
    assert [entry["taken"] for entry in report] == [False, True]


def test_an_initializer_can_still_be_fed(rng):
    model = build(f"r = {UP}(x,,double) y = Mul(r,k)", "float[1,8,6,6] x, float k")
    assert rm.report(model, onnxruntime=True)[0]["nodes"] == ["r", "y"]
    feeds = {"x": rng.random((1, 8, 6, 6), np.float32)}
    hosted.check(model, feeds, feeds | {"k": np.array(7, np.float32)})


def test_long_chains_are_cut(rng):
    count = 400
    lines = ["s0 = Shape(x) t0 = Relu(x)"]
    lines += [f"s{i + 1} = Abs(s{i}) t{i + 1} = Neg(t{i})" for i in range(count)]
    lines.append(f"n = Mul(s{count},times) u0 = {UP}(t{count},,,n)")
    lines += [f"u{i + 1} = Neg(u{i})" for i in range(count)]
    body = "times = Constant<value_ints=[1,1,2,2]>() " + " ".join(lines)
    model = build(body, "float[N,8,H,W] x", f"u{count}")
    assert len(rm.report(model, onnxruntime=True)[0]["nodes"]) == 49
    feeds = draw_feeds(model, rng)
    hosted.assert_close(hosted.session(model).run(None, feeds), peer.run(model, feeds))

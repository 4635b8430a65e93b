"""Files that are broken, odd or past a limit, and what is written for them."""

import copy
import re

import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper, numpy_helper

import peer
import resize_mlir as rm
from graphs import op_types, parse, resize_shapes
from shell import output, refusal
from support import assert_same_bits

WEIGHTS = np.linspace(0, 1, 6000, dtype=np.float32).reshape(1500, 4, 1, 1)
X = np.ones([1, 4, 2, 3], np.float32)


@pytest.fixture
def model():
    model = parse("""
        g (float[N,4,2,W] x) => (float[N,?,?,?] y) <float[4] scales = {1, 1, 2, 2}> {
          conv = Conv(x, w)
          y = Resize(conv, , scales)
        }""")
    model.graph.initializer.append(numpy_helper.from_array(WEIGHTS, "w"))
    return model


def refused(model, message, **options):
    with pytest.raises(rm.Error, match=re.escape(message)):
        rm.fold(model, **options)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "the file is empty"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not an ONNX model"),
        (b"<!DOCTYPE html><title>404</title>", "it is text, but not ONNX's syntax"),
        (b"version https://git-lfs.github.com/spec/v1\nsize 9\n", "Git LFS pointer"),
        (b"g (float x) => (float x) {}", "it has no opset"),
        (b"g (" + b"seq(" * 10**5, "nested deeper than the limit"),
    ],
    ids=["empty", "picture", "html", "lfs", "no-opset", "nested-text"],
)
def test_not_a_model(data, message):
    refused(data, message)


def test_missing_file(tmp_path):
    refused(tmp_path / "absent.onnx", "No such file")


def test_truncated(model):
    data = model.SerializeToString()
    for length in [*range(1, 200), *range(len(data) - 100, len(data))]:
        refused(data[:length], "truncated")


@pytest.mark.parametrize(
    ("nodes", "message"),
    [
        ("a = Add(x, y) y = Neg(a)", "the graph has a cycle, through '"),
        ("y = Add(x, z)", "node 'y': 'z' is used, but nothing defines it"),
        ("y = Neg(x) y = Abs(x)", "'y' is defined twice"),
    ],
)
def test_bad_graph(nodes, message):
    refused(parse(f"g (float x) => (float y) {{ {nodes} }}"), message)


@pytest.mark.parametrize(
    ("dims", "message"),
    [
        ([1500, 5], "'w' doesn't match its shape: it has 24000 bytes, and needs 30000"),
        ([-1500, 4], "'w' has a negative dimension"),
        ([2**40, 2**40], "its size in bytes overflows"),
    ],
)
def test_data_does_not_match_shape(model, dims, message):
    model.graph.initializer[-1].dims[:] = dims
    refused(model, message)


def test_file_past_the_size_limit(tmp_path):
    with open(tmp_path / "huge.onnx", "wb") as file:
        file.truncate(2**31)
    refused(tmp_path / "huge.onnx", "limit of 2 GiB")


def nested_ifs(depth):
    nodes = f"y{depth} = Neg(x)"
    for i in reversed(range(depth)):
        nodes = f"""y{i} = If(c) <
            then_branch = a () => (float y{i + 1}) {{ {nodes} }},
            else_branch = b () => (float z{i}) {{ z{i} = Abs(x) }}>"""
    return parse(f"g (float x, bool c) => (float y0) {{ {nodes} }}")


def test_nesting_limit():
    assert op_types(rm.fold(nested_ifs(24))).count("If") == 24
    refused(nested_ifs(25), "nested deeper than the limit, 24")


def with_functions(*bodies):
    header = '<domain: "f", opset_import: ["" : 19, "f" : 1]>'
    functions = [f"{header} f{i} (a) => (b) {{ {b} }}" for i, b in enumerate(bodies)]
    model = parse("g (float x) => (float y) { y = f.f0(x) }" + "\n".join(functions))
    model.opset_import.add(domain="f", version=1)
    return model


def test_recursive_function():
    with pytest.raises(rm.Error, match="(?i)cycle"):
        rm.fold(with_functions("b = f.f1(a)", "b = f.f0(a)"))


def test_functions_that_expand_past_the_node_limit():
    doubling = [f"t = f.f{i}(a) b = f.f{i}(t)" for i in range(1, 23)]
    refused(with_functions(*doubling, "b = Neg(a)"), "more nodes than the limit")


def test_rank_limit():
    nodes = " ".join(f"x{i + 1} = Gather(x{i}, x{i})" for i in range(40))
    refused(parse(f"g (int64[1,1] x0) => (x40) {{ {nodes} }}"), "the limit is 1024")


@pytest.mark.parametrize(("length", "left"), [(1024, []), (1025, ["ConstantOfShape"])])
def test_large_constant_is_not_folded(length, left):
    model = parse(f"""
        g () => (int64[?] y) <int64[1] shape = {{{length}}}> {{
          y = ConstantOfShape<value = int64[1] {{7}}>(shape)
        }}""")
    assert op_types(rm.fold(model)) == left


@pytest.mark.parametrize(
    "node",
    [
        "y, mean = LayerNormalization<axis = 2147483648>(x, x)",
        "y = DepthToSpace<blocksize = 4611686018427387904>(x)",
        "y = GatherND<batch_dims = -9>(x, pair)",
        'y = Einsum<equation = "...a,a...->">(v, x, v)',
        'y = Einsum<equation = "...a,...a->...">(v, x)',
        'y = Einsum<equation = "->i">(zero)',
        "y = Attention<q_num_heads = 0, kv_num_heads = 0>(q, q, q)",
        "y = OneHot(v, empty, v)",
        "y = SplitToSequence(x, zero)",
        "y = Reshape(x, long)",
        "y = AffineGrid(x, long)",
    ],
)
def test_node_that_would_crash_libonnx(node):
    inputs = "float[1,4,2,2] x, float[2] v, int64[2] pair, int64[2147483648] long"
    constants = "int64 zero = {0}, float[0] empty = {}, float[1,1,2] q = {1, 2}"
    model = parse(f"g ({inputs}) => (y) <{constants}> {{ {node} }}", opset=24)
    with pytest.warns(UserWarning, match="node 'y': its shape can't be inferred"):
        rm.fold(model)


@pytest.fixture
def external(model, tmp_path):
    """The path of a model whose weights lie beside it."""
    path = tmp_path / "source" / "model.onnx"
    path.parent.mkdir()
    onnx.save(copy.deepcopy(model), path, save_as_external_data=True, location="w.bin")
    return path


def test_external_data_survives(model, external, tmp_path):
    folded = tmp_path / "folded.onnx"
    output("resize-compile", external, "-o", folded, "--input-shape=x=1x4x2x3")
    (external.parent / "w.bin").unlink()
    assert folded.stat().st_size < 1000
    onnx.checker.check_model(folded)
    assert resize_shapes(onnx.load(folded)) == [[1, 1500, 4, 6]]
    assert_same_bits(*peer.run(onnx.load(folded), {"x": X}), *peer.run(model, {"x": X}))


def test_external_data_is_embedded_by_fold(external):
    weights = rm.fold(external).graph.initializer[-1]
    assert weights.data_location == TensorProto.DEFAULT
    assert_same_bits(numpy_helper.to_array(weights), WEIGHTS)


def test_external_data_needs_a_path(external):
    refused(external.read_bytes(), "only if the model is given as a path")


def test_external_data_missing_or_truncated(external):
    data = external.parent / "w.bin"
    data.write_bytes(bytes(100))
    refused(external, "external data of 'w', 'w.bin', is truncated: it has 100 bytes")
    data.unlink()
    refused(external, "external data of 'w', 'w.bin', is missing")


@pytest.mark.parametrize("route", ["relative", "absolute", "link"])
def test_external_data_outside_the_folder(external, tmp_path, route):
    outside = (external.parent / "w.bin").rename(tmp_path / "w.bin")
    (external.parent / "link.bin").symlink_to(outside)
    location = {"relative": "../w.bin", "absolute": str(outside), "link": "link.bin"}
    model = onnx.load(external, load_external_data=False)
    model.graph.initializer[-1].external_data[0].value = location[route]
    external.write_bytes(model.SerializeToString())
    refused(external, "isn't a plain file inside the model's folder")


@pytest.mark.parametrize("name", ["out.onnx", "out.so", "out.mlir"])
def test_failed_run_leaves_the_output(model, tmp_path, name):
    model.graph.initializer[0].float_data[3] = -2
    onnx.save(model, tmp_path / "bad.onnx")
    (tmp_path / name).write_text("earlier")
    message = refusal("resize-compile", tmp_path / "bad.onnx", "-o", tmp_path / name)
    assert "scales[3] is -2" in message
    assert (tmp_path / name).read_text() == "earlier"
    assert {path.name for path in tmp_path.iterdir()} == {"bad.onnx", name}


def test_text_output_keeps_every_digit(external, tmp_path):
    output("resize-compile", external, "-o", tmp_path / "out.onnxtxt")
    written = onnx.parser.parse_model((tmp_path / "out.onnxtxt").read_text())
    assert_same_bits(numpy_helper.to_array(written.graph.initializer[-1]), WEIGHTS)


def test_text_output_refuses_data_that_it_would_lose(model, tmp_path):
    table = helper.make_tensor("table", TensorProto.FLOAT16, [2], b"abcd", raw=True)
    model.graph.initializer.append(table)
    onnx.save(model, tmp_path / "in.onnx")
    out = tmp_path / "out.onnxtxt"
    message = refusal("resize-compile", tmp_path / "in.onnx", "-o", out)
    assert "write it to an .onnx file" in message
    assert not out.exists()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_text_saved_on_windows(encoding):
    text = """<ir_version: 9, opset_import: ["" : 19]>
        g (float[2] x) => (float[?] y) <float[1] s = {2}> { y = Resize(x, , s) }"""
    data = text.replace("\n", "\r\n").encode(encoding)
    assert resize_shapes(rm.fold(data)) == [[4]]


@pytest.mark.parametrize(
    ("shapes", "message"),
    [
        ({"image": [1]}, "a shape is given for 'image', which is not a tensor input"),
        ({"w": [1]}, "a shape is given for 'w', which is a constant"),
        ({"x": [4, 2, 3]}, "the shape given for 'x' has rank 3, not 4"),
        ({"x": [1, 3, 2, 3]}, "has 3 in dimension 1, which the model fixes at 4"),
        ({"x": [-1, 4, 2, 3]}, "has -1 in dimension 0, which can't be negative"),
    ],
)
def test_bad_input_shapes(model, shapes, message):
    listing = "; the model's inputs are 'x' (Nx4x2xW)"
    refused(model, message + listing, input_shapes=shapes)


@pytest.mark.parametrize("length", [None, "0"])
def test_external_data_without_a_length(model, tmp_path, length):
    model.graph.initializer.append(numpy_helper.from_array(WEIGHTS + 1, "unused"))
    path = tmp_path / "model.onnx"
    onnx.save(copy.deepcopy(model), path, save_as_external_data=True, location="w.bin")
    stored = onnx.load(path, load_external_data=False)
    for tensor in stored.graph.initializer[1:]:
        assert tensor.external_data.pop().key == "length"
        if length:
            tensor.external_data.add(key="length", value=length)
    path.write_bytes(stored.SerializeToString())
    for tensor, x in zip(
        rm.fold(path).graph.initializer[1:], [WEIGHTS, WEIGHTS + 1], strict=True
    ):
        assert_same_bits(numpy_helper.to_array(tensor), x)


@pytest.fixture
def snapshot(external, tmp_path):
    """The model as a download cache keeps it: links into a folder of blobs."""
    folder = tmp_path / "snapshots" / "main" / "onnx"
    folder.mkdir(parents=True)
    (tmp_path / "blobs").mkdir()
    for name, blob in [("model.onnx", "3f0a"), ("w.bin", "c41d")]:
        (external.parent / name).rename(tmp_path / "blobs" / blob)
        (folder / name).symlink_to(f"../../../blobs/{blob}")
    return folder / "model.onnx"


def test_model_in_a_download_cache(snapshot):
    weights = rm.fold(snapshot).graph.initializer[-1]
    assert_same_bits(numpy_helper.to_array(weights), WEIGHTS)


@pytest.mark.parametrize("route", ["elsewhere", "through-a-blob", "plain-model"])
def test_link_that_leaves_the_blobs(snapshot, tmp_path, route):
    link, blob = snapshot.with_name("w.bin"), tmp_path / "blobs" / "c41d"
    if route == "plain-model":
        snapshot.resolve().replace(snapshot)
    else:
        secret = blob.rename(tmp_path / "secret")
        link.unlink()
        link.symlink_to(secret if route == "elsewhere" else blob)
        blob.symlink_to(secret)
    refused(snapshot, "copy it there, in place of any link")

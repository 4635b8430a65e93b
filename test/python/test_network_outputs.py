"""Whole networks give the same outputs with our operators."""

import numpy as np
import onnx
import onnxruntime as ort
import pytest

import hosted
import peer
import resize_mlir as rm
from graphs import parse, passes_full_check
from harness import manifest_feeds
from settings import CASES, generator
from support import data, networks

NETWORKS = data.manifest("nets/") | data.manifest("public/")
# One export of each, since these compile every Resize.
SOME = [file for file in NETWORKS if "ts13.dyn.onnx" in file or "public" in file]


def load(file):
    if not data.model_path(file).exists():
        pytest.skip("the published models are not part of the repository")
    return networks.load_network(file)


@pytest.mark.parametrize(
    "file, take_all", [*((f, False) for f in NETWORKS), *((f, True) for f in SOME)]
)
def test_at_each_shape(file, take_all, rng):
    model = load(file)
    if "selfie" in file:
        # On noise its last Sigmoid is 0 throughout, which would prove nothing.
        last = [node for node in model.graph.node if node.op_type == "Sigmoid"][-1]
        model.graph.output[0].CopyFrom(onnx.ValueInfoProto(name=last.input[0]))
    all_feeds = [manifest_feeds(case, rng) for case in NETWORKS[file]["cases"]]
    hosted.check(model, *all_feeds, take_all=take_all)


@pytest.mark.parametrize("file", networks.TIMING)
def test_at_full_size(file):
    model = load(file)
    feeds = networks.draw_picture(model, (1, 1, 1, 1))
    (y, *others) = hosted.session(model, threads=2).run(None, feeds)
    (wanted, *rest) = ort.InferenceSession(model.SerializeToString()).run(None, feeds)
    if y.dtype == np.int64:
        # Two scores that are within the accuracy of each other may swap.
        assert y.shape == wanted.shape and np.mean(y != wanted) < 1e-4
    elif "preprocess" in file:
        # Bytes are within a level.
        hosted.assert_close([y], [wanted], tolerance=1 / 255)
    else:
        hosted.assert_close([y, *others], [wanted, *rest])


@pytest.mark.parametrize("form", networks.FORMS)
@pytest.mark.parametrize("name", ["aspp", "fpn", "yolo_neck"])
def test_quantised(name, form, rng, tmp_path):
    file = f"nets/{name}.ts13.static.onnx"
    feeds = manifest_feeds(NETWORKS[file]["cases"][0], rng)
    networks.quantise_as(form, data.model_path(file), tmp_path / "q.onnx", feeds)
    model = onnx.load(tmp_path / "q.onnx")
    fast = hosted.session(model, level="DISABLE_ALL")
    # The last Resize may round to the next of the outputs' 256 levels.
    hosted.assert_close(fast.run(None, feeds), peer.run(model, feeds), 2.001 / 255)


def draw_graph(rng):
    """Nodes that read any earlier tensor of their size, and any outputs."""
    tensors, lines = {"x": 4, "w": 8}, []
    for number in range(rng.integers(4, 14)):
        a = rng.choice(list(tensors)[-4:])
        size = tensors[a]
        b = rng.choice([name for name in tensors if tensors[name] == size])
        like = rng.choice(list(tensors))
        mode = rng.choice(["linear", "cubic"])
        choices = [
            (f'Resize<mode="{mode}">({a},,double)', size * 2),
            (f'Resize<mode="{mode}">({a},,,shape{number})', tensors[like]),
            (f"Add({a},{b})", size),
            (f"Mul({b},{a})", size),
            (f"Sub({a},means)", size),
            (f"Relu({a})", size),
            (f"Sin({a})", size),
            (f"Conv({a},kernel)", size),
            (f"Softmax<axis=1>({a})", size),
            (f"Transpose<perm=[0,1,3,2]>({a})", size),
            (f"Slice({a},last,before,one,last)", size),
            (f"Gather<axis=1>({a},swap)", size),
            (f"Squeeze(wide{number},one)", size),
            (f"Reshape({a},own{number})", size),
        ]
        odds = np.array([3 * (size < 32), 3, *[1] * (len(choices) - 2)])
        node, tensors[f"t{number}"] = choices[
            rng.choice(len(odds), p=odds / odds.sum())
        ]
        helpers = {
            f"shape{number}": f"Shape({like})",
            f"own{number}": f"Shape({b})",
            f"wide{number}": f"Unsqueeze({a},one)",
        }
        lines += [f"{name} = {made}" for name, made in helpers.items() if name in node]
        lines.append(f"t{number} = {node}")
    names = list(tensors)[2:]
    outputs = [name for name in names[:-1] if rng.random() < 0.2] + names[-1:]
    x, w = ("N,2,?,?",) * 2 if rng.random() < 0.25 else ("2,2,4,4", "2,2,8,8")
    return parse(f"""g (float[{x}] x, float[{w}] w)
        => ({", ".join(f"float[?,2,?,?] {name}" for name in outputs)})
        <float[4] double = {{1,1,2,2}}, float[2,1,1] means = {{0.25,0.5}},
         float[2,2,1,1] kernel = {{1,0.5,-0.5,1}}, int64[2] swap = {{1,0}},
         int64[1] last = {{-1}}, int64[1] before = {{-3}}, int64[1] one = {{1}}>
        {{ {" ".join(lines)} }}""")


@pytest.mark.parametrize("index", range(CASES // 2))
def test_random_graph(index, tmp_path):
    rng = generator(17, index)
    model = draw_graph(rng)
    feeds = {
        "x": rng.random((2, 2, 4, 4), np.float32),
        "w": rng.random((2, 2, 8, 8), np.float32),
    }
    path = tmp_path / "fast.onnx"
    library = hosted.write_pair(model, path, *["--take-all"] * (index % 2))
    fast = ort.InferenceSession(path, hosted.options(library))
    hosted.assert_close(fast.run(None, feeds), peer.run(model, feeds), 1e-4)

    # The checker finds a cycle, or a tensor that is gone.
    written = onnx.load(path)
    assert passes_full_check(written)
    report = rm.report(model, onnxruntime=True, take_all=bool(index % 2))
    taken = [name for entry in report for name in entry["nodes"]]
    kept = {node.output[0] for node in written.graph.node if not node.domain}
    assert len(taken) == len(set(taken)) and not kept & set(taken)
    calls = [node for node in written.graph.node if node.domain]
    assert len(calls) == sum(entry["taken"] for entry in report)

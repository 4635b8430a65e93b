"""fold() on every model of the manifest."""

import numpy as np
import onnx
import pytest

import peer
import resize_mlir as rm
from graphs import computed_parameters, passes_full_check, recorded_shapes, resizes
from harness import manifest_feeds
from support import data
from support.reference import evaluate

MANIFEST = data.manifest()
DYNAMIC = [file for file, entry in MANIFEST.items() if entry["dynamic"]]
# No float32 gives these linear resizes both their size in other runtimes and their
# exact scale, so the written model differs from the original by its nudge.
NUDGED = "bare/short_side."


def load(file):
    if file.startswith("public/") and not data.model_path(file).exists():
        pytest.skip("the published models are not part of the repository")
    return data.load_model(file)


def erase_shapes(model):
    del model.graph.value_info[:]
    for output in model.graph.output:
        output.type.tensor_type.ClearField("shape")
    return model


def find_shapes(file, shapes):
    """The recorded shape of each Resize, even of one that became a constant."""
    model = erase_shapes(load(file))
    folded = rm.fold(model, input_shapes=shapes)
    nodes = resizes(folded if model.functions else model)
    return [recorded_shapes(folded)[node.output[0]] for node in nodes]


def input_shapes(case, free_batch=False):
    return {
        name: [None, *x["shape"][1:]] if free_batch else x["shape"]
        for name, x in case["inputs"].items()
    }


def expected_outputs(model, inputs):
    outputs = peer.run(model, inputs)
    if model.opset_import[0].version == 10:
        # From float32 scales, ONNX Runtime's own sizes can be one short.
        exact = evaluate(model, inputs)
        if [y.shape for y in exact] != [y.shape for y in outputs]:
            return exact
    return outputs


def undo_nudges(folded):
    """Steps back each scale that is one float32 above its output over its input."""
    model = onnx.ModelProto.FromString(folded.SerializeToString())
    tensors = {tensor.name: tensor for tensor in model.graph.initializer}
    for node, resize in zip(resizes(model), rm.report(model), strict=True):
        tensor = tensors.get(node.input[-1])
        if tensor and tensor.data_type == tensor.FLOAT:
            scales = onnx.numpy_helper.to_array(tensor)
            pairs = zip(resize["input"], resize["output"], strict=True)
            exact = np.float32([1 if m == n else m / n for n, m in pairs])
            nudged = scales == np.nextafter(exact, np.float32(np.inf))
            tensor.raw_data = np.where(nudged, exact, scales).tobytes()
    return model


def check_folded(file, shapes, inputs):
    model = load(file)
    folded = rm.fold(model, input_shapes=shapes)
    onnx.checker.check_model(folded)
    assert passes_full_check(folded) or not passes_full_check(model)
    opsets = [
        {o.domain: o.version for o in m.opset_import}[""] for m in (model, folded)
    ]
    assert opsets[0] == opsets[1]
    if file.startswith("bare/vit_pos_embed."):
        assert not resizes(folded)
    elif not model.functions:
        names = [[node.output[0] for node in resizes(m)] for m in (model, folded)]
        assert names[0] == names[1]

    # Both sides are ONNX Runtime's, whose float32 coordinates move with the form of
    # the parameters. A wrong size or sample is off by far more.
    outputs, wanted = peer.run(folded, inputs), expected_outputs(model, inputs)
    if file.startswith(NUDGED):
        assert [y.shape for y in outputs] == [y.shape for y in wanted]
        outputs, wanted = evaluate(undo_nudges(folded), inputs), evaluate(model, inputs)
    for y, expected in zip(outputs, wanted, strict=True):
        limit = 1e-5 * float(np.abs(expected).max())
        np.testing.assert_allclose(y, expected, rtol=0, atol=limit, strict=True)

    assert rm.fold(folded) == folded
    return folded


@pytest.mark.parametrize("file", MANIFEST)
def test_pinned(file, rng):
    for case in MANIFEST[file]["cases"]:
        shapes = input_shapes(case)
        assert find_shapes(file, shapes) == case["resize_outputs"]

        folded = check_folded(file, shapes, manifest_feeds(case, rng))
        assert not computed_parameters(folded)
        read = {name for node in folded.graph.node for name in node.input}
        read |= {output.name for output in folded.graph.output}
        assert [n.name for n in folded.graph.node if read.isdisjoint(n.output)] == []


@pytest.mark.parametrize("file", DYNAMIC)
def test_free_batch(file, rng):
    for case in MANIFEST[file]["cases"]:
        shapes = input_shapes(case, free_batch=True)
        found = [shape[1:] for shape in find_shapes(file, shapes)]
        assert found == [shape[1:] for shape in case["resize_outputs"]]

        # A batch that the folder has never seen shows that it is still free.
        inputs = {
            name: np.concatenate([x, x[:1], x[:1]])
            for name, x in manifest_feeds(case, rng).items()
        }
        check_folded(file, shapes, inputs)

"""Networks after ONNX Runtime's quantisers and its optimiser have run."""

import warnings

import numpy as np
import onnx
import pytest
from onnxruntime.quantization import QuantFormat, QuantType

import peer
import resize_mlir as rm
from graphs import computed_parameters, passes_full_check
from harness import manifest_feeds
from support import data, networks

NETWORKS = data.manifest("nets/") | data.manifest("public/")


def qoperator(source, target, feeds):
    # It needs every weight as an initializer, which its manual gets this way.
    networks.optimise(source, source, "BASIC")
    graph = onnx.load(source).graph
    weights = {tensor.name for tensor in graph.initializer}
    layers = [node for node in graph.node if node.op_type.startswith("Conv")]
    types = {"activation_type": QuantType.QUInt8, "weight_type": QuantType.QUInt8}
    types["nodes_to_exclude"] = [n.name for n in layers if set(n.input[1:]) - weights]
    networks.quantise(
        source, target, feeds, quant_format=QuantFormat.QOperator, **types
    )


def qdq16(source, target, feeds):
    types = {"activation_type": QuantType.QUInt16, "weight_type": QuantType.QInt16}
    contrib = {"UseQDQContribOps": True}
    networks.quantise(source, target, feeds, extra_options=contrib, **types)


def optimise(source, target, feeds):
    networks.optimise(source, target, "EXTENDED")


def optimise_layouts(source, target, feeds):
    networks.optimise(source, target, "ALL")


@pytest.mark.parametrize("tool", [qoperator, qdq16, optimise, optimise_layouts])
@pytest.mark.parametrize("file", NETWORKS)
def test_folds_completely(file, tool, rng, tmp_path):
    if not data.model_path(file).exists():
        pytest.skip("the published models are not part of the repository")
    feeds = manifest_feeds(NETWORKS[file]["cases"][-1], rng)
    source, target = tmp_path / "source.onnx", tmp_path / "target.onnx"
    original = data.load_model(file)
    onnx.save(original, source)
    try:
        with warnings.catch_warnings(action="ignore"):
            tool(source, target, feeds)
        model = onnx.load(target)
        expected = peer.run(model, feeds)
    except Exception as error:
        # Before opset 11 the shape code is in floats, which a quantiser rounds.
        if tool not in (qoperator, qdq16) or original.opset_import[0].version >= 11:
            raise
        pytest.skip(f"the quantiser breaks this model: {error}")

    pins = {name: x.shape for name, x in feeds.items()}
    with warnings.catch_warnings(action="ignore"):
        folded = rm.fold(model, pins)
    assert not computed_parameters(folded)
    assert [entry["cause"] for entry in rm.report(folded) if entry["cause"]] == []
    assert passes_full_check(folded) or not passes_full_check(model)
    for y, wanted in zip(peer.run(folded, feeds), expected, strict=True):
        # As in test_fold_models.py: a scale of opset 10 may have been nudged.
        limit = 1e-5 * float(np.abs(wanted).max())
        np.testing.assert_allclose(y, wanted, rtol=0, atol=limit, strict=True)

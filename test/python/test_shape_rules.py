"""Each operator's shape rule, against what ONNX Runtime really computes."""

import warnings

import numpy as np
import onnx
import pytest
from onnx import helper, numpy_helper

import peer
import random_contrib_nodes  # noqa: F401  (adds to MAKERS)
import resize_mlir as rm
import settings
from graphs import passes_full_check, recorded_shapes
from random_nodes import MAKERS, Fed, number

WINDOWS = ("MaxPool", "AveragePool", "LpPool", "Conv", "ConvTranspose")
# For some attributes and sizes runtimes disagree on these, and a size is withheld.
DISPUTED = (*WINDOWS, "Slice", "Squeeze", "Range", "NhwcMaxPool", "QLinearAveragePool")
LATEST_OPSET = 24


def build(node, opset):
    """The node, and the Shape of each of its outputs. Also the inputs to feed."""
    names = ["" if x is None else f"x{i}" for i, x in enumerate(node.inputs)]
    given = dict(zip(names, node.inputs, strict=True))
    feeds = {name: x.value for name, x in given.items() if isinstance(x, Fed)}
    if node.op in WINDOWS:
        # Their attributes may be rewritten, and the values would show a mistake.
        feeds["x0"] = np.random.default_rng(0).random(feeds["x0"].shape, np.float32)
    results = [f"y{i}" for i in range(node.outputs)]
    domain, _, op = node.op.rpartition(".")
    graph = helper.make_graph(
        [
            helper.make_node(op, names, results, domain=domain, **node.attributes),
            *(helper.make_node("Shape", [y], [f"{y}_shape"]) for y in results),
        ],
        "g",
        [describe(name, x) for name, x in feeds.items()],
        [describe(f"{y}_shape", np.int64([0])) for y in results],
        [
            numpy_helper.from_array(np.asarray(x), name)
            for name, x in given.items()
            if name and name not in feeds
        ],
    )
    opsets = [helper.make_opsetid("", opset), helper.make_opsetid("com.microsoft", 1)]
    model = helper.make_model(graph, opset_imports=opsets, ir_version=10)
    model.graph.output.extend(onnx.ValueInfoProto(name=y) for y in results)
    return model, feeds


def describe(name, x):
    element = helper.np_dtype_to_tensor_dtype(x.dtype)
    return helper.make_tensor_value_info(name, element, [None] * x.ndim)


def draw(op, rng):
    """A model that ONNX Runtime runs, with its inputs and outputs."""
    since, make = MAKERS[op]
    for _ in range(200):
        opset = number(rng, since, LATEST_OPSET)
        model, feeds = build(make(rng, opset), opset)
        try:
            outputs = peer.run(model, feeds)
        except Exception:
            continue
        for info, y in zip(model.graph.output, outputs, strict=True):
            info.CopyFrom(describe(info.name, y))
        return model, feeds, outputs
    pytest.fail(f"ONNX Runtime runs no {op}")


def is_known_rightly(model, feeds, outputs, batch):
    """Whether folding finds the whole first output. What it finds must be right."""
    shapes = {name: [*batch(x.shape[:1]), *x.shape[1:]] for name, x in feeds.items()}
    with warnings.catch_warnings(record=True, action="always") as caught:
        folded = rm.fold(model, shapes)
    context = f"{shapes} {onnx.printer.to_text(model)} {[w.message for w in caught]}"
    found = recorded_shapes(folded)
    for info, y in zip(folded.graph.output, outputs, strict=True):
        pairs = zip(found[info.name], y.shape, strict=True)
        assert all(n in (None, real) for n, real in pairs), (y.shape, found, context)
    for y, expected in zip(peer.run(folded, feeds), outputs, strict=True):
        np.testing.assert_array_equal(y, expected, context, strict=True)
    assert passes_full_check(folded) or not passes_full_check(model), context
    return None not in found["y0"]


@pytest.mark.parametrize("op", MAKERS)
def test_rule(op, rng):
    count = max(settings.CASES // 40, 4) * (10 if op in WINDOWS else 1)
    known = 0
    for _ in range(count):
        case = draw(op, rng)
        is_known_rightly(*case, batch=lambda extents: [None] * len(extents))
        known += is_known_rightly(*case, batch=list)
    if op.rpartition(".")[2] in DISPUTED:
        assert known >= count // 2
    else:
        assert known == count

"""Folding a random graph changes neither ONNX Runtime's outputs nor the full check."""

import warnings

import numpy as np
import onnx
import pytest

import peer
import resize_mlir as rm
import settings
from graphs import passes_full_check
from random_nodes import number, numbers
from shape_graphs import ShapeGraph


def draw_inputs(rng, batch, planes=None):
    planes = planes or [numbers(rng, 3, 24, 2) for _ in range(2)]
    return {
        name: rng.random([batch, 2, *plane], np.float32)
        for name, plane in zip(["x", "like"], planes, strict=True)
    }


def try_run(model, inputs):
    """The outputs, or None for inputs that the model doesn't take."""
    try:
        outputs = peer.run(model, inputs)
    except Exception:
        return None
    return outputs if all(0 < y.size < 10**6 for y in outputs) else None


def check(graph, model, pins, all_inputs):
    with warnings.catch_warnings(record=True, action="always") as caught:
        folded = rm.fold(model, pins)
    context = f"{pins}\n{onnx.printer.to_text(model)}\n{onnx.printer.to_text(folded)}"
    assert passes_full_check(folded), context
    # The one difference that is meant, and it must be announced.
    if any("borderline" in str(warning.message) for warning in caught):
        assert any(entry["onnxruntime_output"] for entry in rm.report(model, pins))
        return
    # A filter's float32 positions move with the form of its parameters. A wrong
    # sample of this noise is off by far more.
    limit = 1e-4 if graph.filters else 0
    for inputs in all_inputs:
        if expected := try_run(model, inputs):
            for y, wanted in zip(peer.run(folded, inputs), expected, strict=True):
                assert y.shape == wanted.shape, context
                assert np.abs(y - wanted).max() <= limit, context


@pytest.mark.parametrize("index", range(settings.CASES))
def test_random_graph(index, rng):
    while True:
        graph = ShapeGraph(rng)
        model = graph.model()
        inputs = draw_inputs(rng, number(rng, 1, 2))
        if passes_full_check(model) and try_run(model, inputs):
            break
    planes = [x.shape[2:] for x in inputs.values()]
    check(graph, model, {name: x.shape for name, x in inputs.items()}, [inputs])
    free_batch = {name: [None, *x.shape[1:]] for name, x in inputs.items()}
    check(graph, model, free_batch, [inputs, draw_inputs(rng, 3, planes)])
    check(graph, model, {}, [inputs, draw_inputs(rng, 3)])

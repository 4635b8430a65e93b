"""A Resize of a constant becomes a constant."""

import numpy as np
import pytest
from onnx import numpy_helper

import peer
import resize_mlir as rm
import settings
from graphs import op_types, parse, passes_full_check
from support import build_model, check, random_input
from support.generator import random_case
from support.reference import evaluate


def test_random_cases(rng):
    folded_cases = 0
    for _ in range(settings.CASES):
        case = random_case(rng)
        x = random_input(case.shape, case.dtype, rng)
        model = build_model(case)
        del model.graph.input[:]
        model.graph.initializer.append(numpy_helper.from_array(x, "x"))
        folded = rm.fold(model, align_corners=case.align_corners)
        if not op_types(folded):
            check(case, x, *evaluate(folded, {}))
            folded_cases += 1
    assert folded_cases > settings.CASES // 2


def with_table(graph, table):
    model = parse(graph)
    model.graph.initializer.append(numpy_helper.from_array(table, "table"))
    return model


@pytest.mark.parametrize("is_input", [False, True])
def test_position_embedding(is_input, rng):
    graph = f"""
        g (float[N,96,H,W] x{", float[1,197,96] table" * is_input})
            => (float[N,96,?,?] y)
        <int64[1] one = {{1}}, int64[1] end = {{999}},
         int64[4] grid = {{1, 14, 14, 96}}> {{
          patches = Slice(table, one, end, one)
          square = Reshape(patches, grid)
          planes = Transpose<perm = [0, 3, 1, 2]>(square)
          sizes = Shape<start = 2>(x)
          fitted = Resize<mode = "cubic", axes = [2, 3]>(planes, , , sizes)
          y = Add(x, fitted)
        }}"""
    model = with_table(graph, random_input([1, 197, 96], "float32", rng))
    folded = rm.fold(model, {"x": [None, 96, 24, 20]})
    assert op_types(folded) == ["Add"] and passes_full_check(folded)
    assert [tensor.name for tensor in folded.graph.initializer] == ["fitted"]
    assert [info.name for info in folded.graph.input] == ["x"]
    inputs = {"x": np.zeros([2, 96, 24, 20], np.float32)}
    (expected,) = peer.run(model, inputs)
    limit = 1e-5 * np.abs(expected).max()
    np.testing.assert_allclose(*peer.run(folded, inputs), expected, rtol=0, atol=limit)


def test_resize_of_a_resize():
    graph = """g () => (float[8] y) <float[1] k = {2}> {
        t = Resize(table, , k)  y = Resize(t, , k) }"""
    folded = rm.fold(with_table(graph, np.float32([1, 2])))
    assert op_types(folded) == []
    assert peer.run(folded, {})[0].tolist() == [1] * 4 + [2] * 4


@pytest.mark.parametrize(
    ("length", "attributes", "parameters"),
    [
        (2, "", ", , huge"),
        (4, '<mode = "linear">', ", slight"),
        (
            14,
            '<coordinate_transformation_mode = "asymmetric", nearest_mode = "floor">',
            ", , two",
        ),
    ],
    ids=["too-large", "copied-by-runtimes", "picked-otherwise-by-runtimes"],
)
def test_what_stays_a_resize(length, attributes, parameters):
    graph = f"""g () => (float[?] y)
        <int64[1] huge = {{{2**24}}}, int64[1] two = {{2}},
         float[1] slight = {{1.2}}> {{
          y = Resize{attributes}(table, {parameters})
        }}"""
    model = with_table(graph, np.arange(length, dtype=np.float32))
    assert op_types(rm.fold(model)) == ["Resize"]


def test_mask_that_is_computed_from_weights():
    graph = """g () => (bool[20] y) <float[1] k = {2}, float zero = {0}> {
        mask = Greater(table, zero)  t = Resize(mask, , k)  y = Resize(t, , k) }"""
    table = np.float32([0, 1, 0, 0, 1])
    folded = rm.fold(with_table(graph, table))
    assert op_types(folded) == []
    assert peer.run(folded, {})[0].tolist() == (table > 0).repeat(4).tolist()

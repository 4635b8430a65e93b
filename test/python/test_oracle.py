"""The oracle and the checks built on it, without the compiler."""

import itertools
from dataclasses import replace
from fractions import Fraction

import numpy as np
import onnx
import onnx.parser
import pytest

import peer
from support import (
    EVERYTHING,
    Case,
    assert_accurate,
    assert_same_bits,
    build_model,
    check,
    data,
    feeds,
    oracle,
    random_case,
    random_input,
    redraw,
)
from support.bounds import bounds, check_graph
from support.case import CROP, DTYPES, NEAREST_MODES, RULES
from support.reference import evaluate

EXAMPLES = data.worked_examples()


@pytest.mark.parametrize("name", EXAMPLES)
def test_worked_example(name):
    case, x, expected = EXAMPLES[name]
    exact = oracle.resize(case, x)
    assert exact.shape == expected.shape
    assert np.all(np.abs(exact - expected) < 1e-6)


@pytest.mark.parametrize(
    ("n", "scale", "fraction"),
    [(10, 0.7, "7/10"), (11, 13 / 11, "13/11"), (7, 0.6, "3/5"), (4, 1 / 3, "1/3")],
)
def test_scale_is_recovered(n, scale, fraction):
    assert oracle.recover_scale(n, scale) == Fraction(fraction)


def test_fractional_align_corners():
    attributes = {"mode": "linear", "coordinate_transformation_mode": "align_corners"}
    case = Case([4], "float32", attributes, scales=[0.6], align_corners="fractional")
    exact = oracle.resize(case, np.float32([1, 2, 3, 4]))
    np.testing.assert_allclose(exact, [1, 22 / 7], rtol=1e-15)


def test_rounding_saturates():
    exact = np.array([-1e30, -0.6, 2.6, 1e30])
    assert oracle.to_dtype(exact, "uint8").tolist() == [0, 0, 3, 255]
    assert oracle.to_dtype(exact, "int64").tolist() == [-(2**63), -1, 3, 2**63 - 1]


FILTERS = [{"mode": "nearest", "nearest_mode": mode} for mode in NEAREST_MODES] + [
    {"mode": "linear"},
    {"mode": "cubic"},
    {"mode": "cubic", "cubic_coeff_a": -0.5, "exclude_outside": 1},
    {"mode": "linear", "antialias": 1, "exclude_outside": 1},
    {"mode": "cubic", "antialias": 1, "exclude_outside": 1},
]


@pytest.mark.parametrize("attributes", FILTERS, ids=str)
@pytest.mark.parametrize("rule", RULES)
def test_agrees_with_onnx_runtime(rule, attributes):
    attributes = attributes | {"coordinate_transformation_mode": rule}
    case = Case([11, 17], "float32", attributes | {"extrapolation_value": 0.5})
    if rule == CROP:
        case = replace(case, roi=[0.137, -0.219, 0.913, 0.831])
    x = random_input(case.shape, case.dtype, np.random.default_rng(0))
    # These put no sample on a tie, where its float32 coordinates go astray.
    for parameter in ({"sizes": [8, 12]}, {"scales": [1.371, 0.613]}):
        case_ = replace(case, **parameter)
        check(case_, x, *peer.run(build_model(case_), {"x": x}))


@pytest.mark.parametrize("seed", range(4))
def test_random_cases_are_valid_models(seed):
    rng = np.random.default_rng(seed)
    for _ in range(25):
        case = random_case(rng)
        onnx.checker.check_model(build_model(case))
        model, other = build_model(case, EVERYTHING), redraw(case, rng)
        assert model == build_model(other, EVERYTHING)
        x = random_input(other.shape, other.dtype, rng)
        other = replace(other, align_corners="integer")
        check(other, x, *evaluate(model, feeds(other, x, EVERYTHING)))


def test_random_cases_cover_the_operator():
    rng = np.random.default_rng(0)
    cases = [random_case(rng) for _ in range(400)]
    assert {case.dtype for case in cases} == set(DTYPES)
    assert {len(case.shape) for case in cases} == {1, 2, 3, 4, 5}
    kinds = itertools.product(["nearest", "linear", "cubic"], RULES)
    assert {(case.mode, case.rule) for case in cases} == set(kinds)


@pytest.mark.parametrize(
    ("dtype", "error"),
    [
        ("uint8", 0.8),
        ("int64", 0.6),
        ("float64", 2e-12),
        ("float32", 2e-5),
        ("float32", np.nan),
        ("float16", 2e-3),
        ("bfloat16", 9e-3),
        ("complex64", 2e-5j),
    ],
)
def test_accuracy_check_rejects(dtype, error):
    ones = np.ones(3, dtype)
    assert_accurate(ones, oracle.widen(ones), ones)
    with pytest.raises(AssertionError, match="1 of"):
        assert_accurate(ones, oracle.widen(ones) + [0, error, 0], ones)


def test_bit_check_tells_zeros_apart():
    with pytest.raises(AssertionError, match="1 of 2"):
        assert_same_bits(np.float32([1, 0.0]), np.float32([1, -0.0]))


def test_bounds_open_only_at_a_discontinuity():
    model = onnx.parser.parse_model("""
        <ir_version: 9, opset_import: ["" : 19]>
        g (float[2,2] x) => (float[2,3] y, int64[3] label) <int64[2] sizes = {2,3}> {
          big = Resize<mode = "linear">(x, , , sizes)
          y = Round(big)
          label = ArgMax<axis = 0, keepdims = 0>(big)
        }""")
    inputs = {"x": np.float32([[1, 2], [3, 0]])}
    y, label = bounds(model, inputs)
    assert y.low.tolist() == [[1, 1, 2], [3, 1, 0]]
    assert y.high.tolist() == [[1, 2, 2], [3, 2, 0]]
    assert (label.low.tolist(), label.high.tolist()) == ([1, 0, 0], [1, 1, 0])
    with pytest.raises(AssertionError, match="2 of 3"):
        check_graph(model, inputs, [y.low, 1 - label.low])

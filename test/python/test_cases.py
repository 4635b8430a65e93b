"""The worked examples, and the corners that random cases seldom reach."""

import numpy as np
import pytest

from harness import check_case, run_case
from support import (
    EVERYTHING,
    Case,
    assert_same_bits,
    check,
    data,
    oracle,
    random_input,
)

EXAMPLES = data.worked_examples()
LINEAR = {"mode": "linear"}

static_and_dynamic = pytest.mark.parametrize(
    "runtime", [(), EVERYTHING], ids=["static", "dynamic"]
)


@static_and_dynamic
@pytest.mark.parametrize("name", EXAMPLES)
def test_worked_example(name, runtime, target):
    # The file's y has six decimals; test_oracle.py holds the oracle to it.
    case, x, _ = EXAMPLES[name]
    check(case, x, run_case(case, x, runtime, target=target))


@pytest.mark.parametrize("name", data.workloads())
def test_workload(name, rng):
    check_case(data.workloads()[name], rng)


@static_and_dynamic
@pytest.mark.parametrize(
    ("shape", "sizes"), [([0, 4], [0, 8]), ([3, 4], [6, 0]), ([3, 0], [5, 0])]
)
def test_empty_output(shape, sizes, runtime, target, rng):
    check_case(Case(shape, "float32", LINEAR, sizes), rng, runtime, target=target)


def test_scales_are_recovered_at_run_time(target, rng):
    for n in range(1, 25):
        ratios = [m / n for m in range(1, 25)]
        for scale in ratios + [tenths / 10 for tenths in range(1, 31)]:
            case = Case([n], "float32", LINEAR, scales=[scale])
            check_case(case, rng, EVERYTHING, target=target)


@pytest.mark.parametrize("dtype", ["uint8", "int8", "uint16", "int32"])
@pytest.mark.parametrize("mode", ["linear", "cubic"])
def test_constant_image_stays_constant(mode, dtype, target):
    # Rounding errors in fixed-point weights add up most over a wide filter.
    attributes = {"mode": mode, "antialias": 1}
    case = Case([211, 301, 3], dtype, attributes, sizes=[7, 23, 3])
    for value in (np.iinfo(dtype).min, 1, np.iinfo(dtype).max):
        y = run_case(case, np.full(case.shape, value, dtype), target=target)
        assert_same_bits(y, np.full(case.sizes, value, dtype))


@pytest.mark.parametrize(
    "dtype", ["uint8", "int8", "int16", "uint32", "int64", "uint64"]
)
def test_integers_saturate_once_at_the_end(dtype, target, rng):
    # Black and white noise overshoots in both passes.
    case = Case([19, 45], dtype, {"mode": "cubic"}, sizes=[41, 107])
    extremes = np.array([np.iinfo(dtype).min, np.iinfo(dtype).max], dtype)
    x = rng.choice(extremes, case.shape)
    check(case, x, run_case(case, x, target=target))


def test_floats_overflow_to_infinity(target):
    case = Case([4], "float16", {"mode": "cubic"}, sizes=[8])
    x = np.float16([-65504, -65504, 65504, 65504])
    y = run_case(case, x, target=target)
    assert y[1:3].tolist() == [-np.inf] * 2
    assert y[5:7].tolist() == [np.inf] * 2
    assert np.isfinite(y[3:5]).all()


@pytest.mark.parametrize("dtype", ["float16", "bfloat16", "float32", "complex128"])
def test_nearest_keeps_every_bit(dtype, target, rng):
    # Random bytes include signalling NaNs and subnormals.
    case = Case([40, 100], dtype, sizes=[57, 131])
    x = random_input([40, 100 * np.dtype(dtype).itemsize], "uint8", rng).view(dtype)
    assert_same_bits(run_case(case, x, target=target), oracle.resize(case, x))

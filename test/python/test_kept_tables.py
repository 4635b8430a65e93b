"""Tables last from one call to the next, and no call can tell."""

import ctypes
import platform
from dataclasses import replace

import numpy as np
import pytest

import resize_mlir as rm
from allocations import count_allocated
from harness import compile_case, run_case
from support import (
    EVERYTHING,
    Case,
    assert_same_bits,
    build_model,
    check,
    feeds,
    random_input,
)
from support.case import CROP

CUBIC = Case([2, 21, 40], "uint8", {"mode": "cubic", "antialias": 1}, [2, 30, 27])
CROPPED = Case(
    [21, 40],
    "float32",
    {"mode": "linear", "coordinate_transformation_mode": CROP},
    [30, 27],
    roi=[0, 0, 1, 1],
)
SCALED = Case([21, 40], "float32", {"mode": "linear"}, scales=[1.5, 2.0])
# Within a family the model is the same, and most of what it is given.
FAMILIES = {
    "sizes": [
        CUBIC,
        replace(CUBIC, sizes=[2, 30, 28]),
        replace(CUBIC, sizes=[2, 31, 27]),
        replace(CUBIC, shape=[2, 21, 41]),
        replace(CUBIC, shape=[3, 21, 40], sizes=[3, 30, 27]),
        replace(CUBIC, sizes=[2, 21, 27]),
        replace(CUBIC, sizes=[2, 0, 27]),
        # Its tables don't all fit.
        replace(CUBIC, sizes=[2, 30, 5000]),
    ],
    # Each takes another kernel or method, and so has other tables.
    "kernels": [
        Case([6, 40, channels], "float32", {"mode": "linear"}, [*sides, channels])
        for channels in (1, 3, 20)
        for sides in ((12, 80), (24, 80), (12, 81), (3, 20), (3, 5), (6, 80), (9, 40))
    ],
    "roi": [replace(CROPPED, roi=[0, x, 1, 1 - x]) for x in (0, 0.01, 0.9, -0.2)],
    "scales": [replace(SCALED, scales=[1.5, s]) for s in (2.0, 2.01, 2.02, 0.5)],
}


@pytest.mark.parametrize("name", FAMILIES)
def test_any_order_of_calls_gives_the_same_bits(name, rng):
    calls = []
    for case in FAMILIES[name]:
        x = random_input(case.shape, case.dtype, rng)
        y = run_case(case, x, EVERYTHING)
        check(case, x, y)
        calls.append((case, x, y))
    for number in rng.integers(len(calls), size=200):
        case, x, y = calls[number]
        assert_same_bits(run_case(case, x, EVERYTHING), y, case)


@pytest.mark.skipif(platform.machine() != "x86_64", reason="has another FE_DOWNWARD")
def test_call_in_another_rounding_mode_leaves_no_trace(rng):
    case = replace(SCALED, scales=[1.7, 2.3])
    x = random_input(case.shape, case.dtype, rng)
    y = run_case(case, x, EVERYTHING)
    model, given = compile_case(case, EVERYTHING), feeds(case, x, EVERYTHING)
    run_case(SCALED, x, EVERYTHING)
    libm = ctypes.CDLL("libm.so.6")
    assert libm.fesetround(0x400) == 0
    try:
        model.run(given)
    finally:
        libm.fesetround(0)
    assert_same_bits(*model.run(given), y)


def test_refused_call_between_two(rng):
    model = compile_case(CUBIC, EVERYTHING)
    x = random_input(CUBIC.shape, CUBIC.dtype, rng)
    given = feeds(CUBIC, x, EVERYTHING)
    (y,) = model.run(given)
    with pytest.raises(rm.Error):
        model.run(given | {"sizes": np.array([2, 30, -1])})
    assert_same_bits(*model.run(given), y)


def test_small_tables_take_no_memory_of_the_call(rng, tmp_path):
    case = replace(SCALED, shape=[1000, 2], scales=[2.0, 2.0])
    x, y = random_input(case.shape, case.dtype, rng), np.zeros([2000, 4], "float32")
    arrays = [x, np.array(x.shape), np.array(case.scales, "float32"), y]
    allocated = count_allocated(build_model(case, EVERYTHING), arrays, tmp_path)
    check(case, x, y)
    # The tables take over 50 bytes for each row, and the ring 13 KiB.
    assert allocated < 2000 * 25

"""A NaN or an infinity spoils its neighbourhood and nothing else."""

import functools

import numpy as np
import pytest

from harness import run_case
from support import EVERYTHING, Case, assert_accurate, oracle, random_input

LINEAR, CUBIC, WIDE = {"mode": "linear"}, {"mode": "cubic"}, {"antialias": 1}
CASES = {
    "planar-up": Case([3, 12, 50], "float32", LINEAR, [3, 24, 100]),
    "planar-ring": Case([3, 12, 50], "float32", LINEAR, [3, 29, 101]),
    "doubled-channels": Case([9, 21, 24], "float32", LINEAR, [18, 42, 24]),
    "planar-cubic": Case([3, 20, 70], "float32", CUBIC, [3, 31, 53]),
    "rows-only": Case([2, 9, 70], "float32", CUBIC, [2, 9, 171]),
    "columns-only": Case([2, 30, 37], "float64", LINEAR, [2, 47, 37]),
    "three-channels": Case([14, 45, 3], "float32", LINEAR, [23, 71, 3]),
    "blocks": Case([24, 90, 3], "float32", LINEAR, [12, 45, 3]),
    "many-channels": Case([9, 21, 24], "float16", CUBIC, [20, 30, 24]),
    # Zero weights that pad a filter to the vector width must not be multiplied.
    "antialias": Case([2, 60, 200], "float32", LINEAR | WIDE, [2, 23, 37]),
    "antialias-channels": Case([40, 150, 4], "float32", CUBIC | WIDE, [17, 41, 4]),
}


def reach(case, point):
    """The outputs within the filter's radius plus one of an input point."""
    masks = []
    for axis, position in zip(oracle.geometry(case), point, strict=True):
        if axis.untouched:
            masks.append(np.arange(axis.m) == position)
        else:
            numerators, d = oracle.coordinates(case, axis)
            limit = oracle.filter_radius(case, axis) + 1
            masks.append(abs(numerators - position * d) <= limit * d)
    return functools.reduce(np.logical_and.outer, masks)


@pytest.mark.parametrize(
    ("name", "runtime"),
    [(name, ()) for name in CASES]
    + [(name, EVERYTHING) for name in ("planar-up", "three-channels", "antialias")],
)
def test_containment(name, runtime, target, rng):
    case = CASES[name]
    clean = random_input(case.shape, case.dtype, rng)
    exact = oracle.resize(case, clean)
    corners = [[0] * len(case.shape), [n - 1 for n in case.shape]]
    points = corners + rng.integers(case.shape, size=(10, len(case.shape))).tolist()
    for point in points:
        bumped = clean.copy()
        bumped[tuple(point)] += 1
        has_weight = np.abs(oracle.resize(case, bumped) - exact) > 1e-3
        near = reach(case, point)
        for poison in (np.nan, np.inf, -np.inf):
            x = clean.copy()
            x[tuple(point)] = poison
            y = run_case(case, x, runtime, target=target)
            assert_accurate(y[~near], exact[~near], clean, f"{poison} at {point}")
            assert not np.isfinite(y[has_weight]).any()

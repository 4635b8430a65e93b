"""Filters on bytes keep their accuracy on the pictures that are worst for them."""

import numpy as np
import pytest

from harness import run_case
from settings import BACK_ENDS
from support import EVERYTHING, Case, check, oracle

CPUS = [name for name in BACK_ENDS if name != "cuda-emulated"]
FILTERS = {
    "linear": {"mode": "linear", "antialias": 1},
    "cubic": {"mode": "cubic", "antialias": 1, "cubic_coeff_a": -1.0},
    "excluding": {"mode": "cubic", "antialias": 1, "exclude_outside": 1},
    "steep": {"mode": "cubic", "cubic_coeff_a": -3.0},
    "absurd": {"mode": "cubic", "antialias": 1, "cubic_coeff_a": -30.0},
}


def signs(attributes, before, after, output):
    """Those of an output's weights, and of the errors of rounding them."""
    case = Case([before, before], "float64", attributes, [after, before])
    weights = oracle.resize(case, np.eye(before))[output]
    scaled = [weights * 2**bits for bits in (14, 15)]
    return [np.sign(w) for w in (weights, *(w.round() - w for w in scaled))]


@pytest.mark.parametrize("back_end", CPUS)
@pytest.mark.parametrize("dtype", ["uint8", "int8"])
@pytest.mark.parametrize("name", FILTERS)
def test_worst_pictures(name, dtype, back_end):
    attributes, limits = FILTERS[name], np.iinfo(dtype)
    for before, after in [(23, 61), (70, 61), (70, 31), (200, 23), (300, 17), (400, 3)]:
        case = Case([before, before, 3], dtype, attributes, [after, after, 3])
        for output in (0, after // 2):
            # Each channel pushes one sum as far as it goes, along both axes.
            lines = signs(attributes, before, after, output)
            errors = [np.add.outer(s, s) for s in lines[1:]]
            worst = np.dstack([np.outer(lines[0], lines[0]), *errors])
            for pattern in (worst, -worst):
                x = np.where(pattern > 0, limits.max, limits.min).astype(dtype)
                check(case, x, run_case(case, x, EVERYTHING, **BACK_ENDS[back_end]))


@pytest.mark.parametrize("name", FILTERS)
def test_constant_picture_stays_constant(name):
    for before, after in [(23, 61), (70, 31), (300, 17)]:
        case = Case([before, before, 256], "uint8", FILTERS[name], [after, after, 256])
        x = np.broadcast_to(np.arange(256, dtype="uint8"), case.shape)
        assert (run_case(case, x, EVERYTHING) == x[0, 0]).all()

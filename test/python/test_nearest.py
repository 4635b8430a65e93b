"""Nearest picks the exact sample for every pair of lengths from 1 to 64."""

import itertools

import numpy as np
import pytest

from harness import compile_case
from support import EVERYTHING, Case, check, feeds
from support.case import NEAREST_MODES, RULES

PAIRS = list(itertools.product(range(1, 65), repeat=2))


def compile_for_all_lengths(case, target):
    model = compile_case(case, EVERYTHING, target=target)

    def run(case):
        x = np.arange(case.shape[0], dtype=np.float32)
        return x, *model.run(feeds(case, x, EVERYTHING))

    return run


@pytest.mark.parametrize("nearest_mode", NEAREST_MODES)
@pytest.mark.parametrize("rule", RULES)
def test_every_pair_of_lengths(rule, nearest_mode, target):
    # A crop without a roi has rational coordinates too, so its ties are held exact.
    attributes = {"coordinate_transformation_mode": rule, "nearest_mode": nearest_mode}
    cases = [Case([n], "float32", attributes, sizes=[m]) for n, m in PAIRS]
    run = compile_for_all_lengths(cases[0], target)
    for case in cases:
        check(case, *run(case))


def test_every_pair_of_lengths_in_opset_10(target):
    cases = [Case([n], scales=[m / n], opset=10) for n, m in PAIRS]
    run = compile_for_all_lengths(cases[0], target)
    for case in cases:
        check(case, *run(case))

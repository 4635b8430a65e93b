"""ONNX's own node tests, driven by ONNX's own runner."""

import functools

import numpy as np
import onnx.backend.test
import pytest
from onnx import helper
from onnx.backend.test.loader import load_model_tests

import resize_mlir as rm
from support import Case, build_model, check, random_input

NAMES = sorted(
    test.name
    for test in load_model_tests(kind="node")
    if test.name.startswith(("test_resize_", "test_upsample_"))
)
# These two expect the reference's reading of align_corners.
FRACTIONAL = [
    "test_resize_downsample_scales_linear_align_corners",
    "test_resize_downsample_scales_cubic_align_corners",
]


@functools.cache
def node_tests(target):
    """The runner's test class, kept from pytest: it has a test for every ONNX op."""
    options = {name: {"target": target} for name in NAMES}
    for name in FRACTIONAL:
        options[name]["align_corners"] = "fractional"
    runner = onnx.backend.test.BackendTest(rm.backend, __name__, options)
    return runner.test_cases["OnnxBackendNodeModelTest"]


def test_no_node_test_is_left_out():
    assert len(NAMES) == 40
    assert rm.backend.supports_device("CPU")  # or the runner would skip them all


@pytest.mark.parametrize("name", NAMES)
def test_node(name, target):
    node_tests(target)(f"{name}_cpu").debug()


def test_prepare_passes_options_on():
    with pytest.raises(rm.Error):
        rm.backend.prepare(build_model(Case([4], sizes=[7])), "CPU", target="abacus")


def test_run_model_and_run_node(rng):
    case = Case([3, 4], "float32", {"mode": "linear"}, sizes=[5, 7])
    x = random_input(case.shape, case.dtype, rng)
    check(case, x, *rm.backend.run_model(build_model(case), [x]))
    node = helper.make_node("Resize", ["x", "", "", "sizes"], ["y"], mode="linear")
    check(case, x, *rm.backend.run_node(node, [x, np.int64(case.sizes)]))

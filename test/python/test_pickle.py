"""Compiled models and errors cross process boundaries."""

import multiprocessing
import pickle

import onnx
import pytest

import resize_mlir as rm
from support import Case, assert_same_bits, build_model, check, random_input


def test_pickle_keeps_options_and_outlives_the_file(tmp_path, target, rng):
    attributes = {"mode": "linear", "coordinate_transformation_mode": "align_corners"}
    case = Case([4], "float32", attributes, scales=[0.6], align_corners="fractional")
    path = tmp_path / "model.onnx"
    onnx.save(build_model(case, ("shape",)), path)
    model = rm.compile(path, {"x": [4]}, target, align_corners="fractional")
    path.unlink()
    copy = pickle.loads(pickle.dumps(model))
    assert repr(copy) == repr(model)
    x = random_input(case.shape, case.dtype, rng)
    check(case, x, *copy.run({"x": x}))


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_multiprocessing(method, rng):
    # Large enough that the parent has started its threads before it forks.
    case = Case([4, 256, 256], "float32", {"mode": "linear"}, sizes=[4, 512, 512])
    model = rm.compile(build_model(case), threads=2)
    x = random_input(case.shape, case.dtype, rng)
    (expected,) = model.run({"x": x})
    with multiprocessing.get_context(method).Pool(1) as pool:
        (y,) = pool.apply_async(model.run, [{"x": x}]).get(timeout=120)
        assert_same_bits(y, expected)
        with pytest.raises(rm.Error, match="'x' is missing"):
            pool.apply_async(model.run, [{}]).get(timeout=120)

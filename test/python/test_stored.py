"""What a released version wrote still opens: see test/data/README.md."""

import pickle

import numpy as np
import pytest

import resize_mlir as rm
from resize_mlir._compiled import Recipe
from shell import text
from support import data, random_input
from support.reference import evaluate

STORED = data.DATA / "stored"
INPUTS = {
    "shape_code": {"x": ([2, 1, 3, 5], "float32")},
    "pipeline": {"x": ([6, 8, 3], "uint8")},
    "shared_names": {"x": ([1, 1, 4, 3], "float32"), "like": ([1, 1, 4, 3], "float32")},
}


def check(path, compiled, rng):
    name = path.name.partition(".")[0]
    feeds = {x: random_input(*kind, rng) for x, kind in INPUTS[name].items()}
    (expected,) = evaluate(data.load_model(f"../stored/{name}.onnxtxt"), feeds)
    (y,) = compiled.run(feeds)
    limit = 1e-5 * np.abs(expected).max()
    np.testing.assert_allclose(y, expected, rtol=0, atol=limit, strict=True)


@pytest.mark.parametrize("name", INPUTS)
def test_pickle(name, rng):
    path = STORED / f"{name}.pickle"
    check(path, pickle.loads(path.read_bytes()), rng)


def test_pickle_keeps_the_check_that_its_sizes_rely_on():
    compiled = pickle.loads((STORED / "shared_names.pickle").read_bytes())
    feeds = {"x": np.ones([1, 1, 4, 3], "f"), "like": np.ones([1, 1, 8, 6], "f")}
    with pytest.raises(rm.Error, match="they must be equal"):
        compiled.run(feeds)


@pytest.mark.parametrize("name", sorted(path.name for path in STORED.glob("*.mlir*")))
def test_ir(name, rng):
    assert "llvm.func @main_run" in text(
        "resize-opt", STORED / name, "--resize-cpu-pipeline"
    )
    # Once it is expanded, IR no longer says which inputs are unsigned.
    if "fused" not in name:
        ir = text("resize-opt", STORED / name, "--resize-fold-shapes")
        check(STORED / name, rm.CompiledModel(Recipe(ir, [], "cpu", "native", 1)), rng)

"""Pinning the values of inputs."""

import re

import numpy as np
import onnx
import pytest

import peer
import resize_mlir as rm
from graphs import parse, passes_full_check, resize_shapes
from shell import output, refusal, text
from support import assert_same_bits, data

RATIO = data.DATA / "faults" / "ratio_as_input.onnxtxt"


def echo(declaration):
    return parse(f"g ({declaration}) => (y) {{ y = Identity(v) }}")


@pytest.mark.parametrize(
    ("declaration", "values", "expected"),
    [
        ("float v", 0.1, np.float32(0.1)),
        ("float[1] v", np.float32(0.1), np.float32([0.1])),
        ("double[2] v", [0.1, -np.inf], np.float64([0.1, -np.inf])),
        ("int64[2] v", [2**63 - 1, 2.0], np.int64([2**63 - 1, 2])),
        ("uint64 v", 2**64 - 1, np.uint64(2**64 - 1)),
        ("bool[2] v", [True, 0], np.array([True, False])),
        ("int8[2,N] v", [1, 2, 3, -4], np.int8([[1, 2], [3, -4]])),
        ("float16[A,B] v", np.ones([1, 3]), np.ones([1, 3], np.float16)),
        ("float[N] v", [], np.float32([])),
        ("float[2] v = {1, 2}", [3, 4], np.float32([3, 4])),
    ],
)
def test_types_and_shapes(declaration, values, expected):
    folded = rm.fold(echo(declaration), input_values={"v": values})
    assert not folded.graph.input and passes_full_check(folded)
    assert_same_bits(*peer.run(folded, {}), np.asarray(expected))


@pytest.mark.parametrize(
    ("declaration", "values", "message"),
    [
        ("float v", {"w": 1}, "a value is given for 'w', which is not a tensor input"),
        ("float[2] v", {"v": [1]}, "1 values are given for 'v', which don't fit"),
        ("float[2,N] v", {"v": [1, 2, 3]}, "3 values are given for 'v'"),
        ("float[A,B] v", {"v": [1, 2]}, "don't tell its shape"),
        ("float[2,3] v", {"v": np.ones([3, 2])}, "has 3 in dimension 0"),
        ("int64 v", {"v": 0.5}, "'0.5' is given for 'v', but int64 has no such"),
        ("uint8 v", {"v": 256}, "uint8 has no such number"),
        ("uint8 v", {"v": -1}, "uint8 has no such number"),
        ("bool v", {"v": 2}, "bool has no such number"),
        ("float16 v", {"v": 1e9}, "float16 has no such number"),
        ("float v", {"v": None}, "'None' is given for 'v'"),
        ("string v", {"v": 1}, "isn't a tensor of real numbers or bools"),
        ("float v", [1], "it must map names to numbers"),
    ],
)
def test_bad_values(declaration, values, message):
    with pytest.raises(rm.Error, match=re.escape(message)):
        rm.fold(echo(declaration), input_values=values)


def test_every_function_takes_them():
    pins = {"input_shapes": {"x": [1, 3, 8, 8]}, "input_values": {"ratio": [0.25]}}
    assert rm.report(RATIO, **pins)[0]["output"] == [1, 3, 2, 2]
    assert "dense<2.500000e-01>" in rm.to_mlir(RATIO, **pins)
    (y,) = rm.compile(RATIO, **pins).run({"x": np.ones([1, 3, 8, 8], np.float32)})
    assert y.shape == (1, 3, 2, 2)


def test_every_command_takes_them(tmp_path):
    pins = [RATIO, "--input-shape=x=1x3x8x8", "--input-value", "ratio=0.25"]
    output("resize-compile", *pins, "--require-static", "-o", tmp_path / "m.onnx")
    assert resize_shapes(onnx.load(tmp_path / "m.onnx")) == [[1, 3, 2, 2]]
    assert "dense<2.500000e-01>" in text("onnx-to-mlir", *pins)
    np.save(tmp_path / "x.npy", np.ones([1, 3, 8, 8], np.float32))
    output("resize-run", *pins, "--input", tmp_path / "x.npy", "-o", tmp_path / "y.npy")
    assert np.load(tmp_path / "y.npy").shape == (1, 3, 2, 2)


@pytest.mark.parametrize("command", ["resize-compile", "resize-run"])
@pytest.mark.parametrize(
    ("values", "message"),
    [
        (["0.25"], "must look like ratio=0.25,0.5"),
        (["ratio=1", "ratio=2"], "a second time"),
        (["ratio=0,25"], "2 values are given for 'ratio'"),
        (["ratio=half"], "'half' is given for 'ratio'"),
    ],
)
def test_malformed_option(command, values, message):
    options = [f"--input-value={value}" for value in values]
    assert message in refusal(command, RATIO, "-o", "-", *options)

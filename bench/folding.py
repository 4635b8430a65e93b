"""Time and memory of `fold` on generated networks, each in a fresh process."""

import json
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import onnx
from onnx.helper import make_node

from bench.remote import ROOT
from support.builder import make_model, value_info

NODES_PER_BLOCK = 10
# Nodes and channels. The last has 500 MB of weights.
NETWORKS = [(1000, 4), (2000, 4), (5000, 4), (10000, 4), (530, 512)]


@dataclass(frozen=True)
class Folding:
    """`peak` counts the whole process; `growth` only what came after the imports."""

    nodes: int
    file_bytes: int
    seconds: float
    peak: int
    growth: int


def _block(index: int) -> list[onnx.NodeProto]:
    """Halves, convolves and upsamples. Its shapes depend on the block before."""

    def node(op: str, inputs: str, output: str, **attributes: object) -> onnx.NodeProto:
        names = inputs.format(i=index).split(",")
        return make_node(op, names, [output.format(i=index)], **attributes)

    return [
        node("Conv", "x{i},w{i}", "conv{i}", pads=[1] * 4, strides=[2, 2]),
        node("Relu", "conv{i}", "low{i}"),
        node("Shape", "low{i}", "shape{i}"),
        node("Slice", "shape{i},zero,two", "lead{i}"),
        node("Gather", "shape{i},spatial", "extents{i}"),
        node("Mul", "extents{i},two", "doubled{i}"),
        node("Cast", "doubled{i}", "cast{i}", to=onnx.TensorProto.INT64),
        node("Concat", "lead{i},cast{i}", "sizes{i}", axis=0),
        node("Resize", "low{i},,,sizes{i}", "high{i}", mode="linear"),
        node("Add", "high{i},x{i}", f"x{index + 1}"),
    ]


def network(nodes: int, channels: int) -> onnx.ModelProto:
    blocks = nodes // NODES_PER_BLOCK
    weights = np.full((channels, channels, 3, 3), 0.01, np.float32)
    constants = {f"w{i}": weights for i in range(blocks)}
    for name, values in {"zero": [0], "two": [2], "spatial": [2, 3]}.items():
        constants[name] = np.array(values, np.int64)
    return make_model(
        [node for i in range(blocks) for node in _block(i)],
        [value_info("x0", "float32", [1, channels, 32, 32])],
        [value_info(f"x{blocks}", "float32", [None] * 4)],
        constants,
        opset=19,
    )


def measure(nodes: int, channels: int) -> Folding:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "network.onnx")
        onnx.save(network(nodes, channels), path)
        command = [sys.executable, "-m", "bench.fold_probe", path]
        figures = json.loads(subprocess.check_output(command, cwd=ROOT))
        return Folding(nodes, path.stat().st_size, **figures)

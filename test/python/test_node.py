"""Compiling one Resize of a network, and refusing the whole."""

import re

import numpy as np
import onnx
import pytest

import resize_mlir as rm
from graphs import parse
from shell import output, refusal
from support import Case, check, random_input

NETWORK = parse("""
    g (float[N,2,H,W] x) => (y)
    <float[2,2,1,1] w = {1, 2, 3, 4}, float[4] scales = {1, 1, 3, 3}> {
      conv = Conv<strides = [2, 2]>(x, w)
      sizes = Shape(x)
      [restore] up = Resize<mode = "linear">(conv, , , sizes)
      soft = Hardmax(up)
      [triple] y = Resize(soft, , scales)
    }""")
LINEAR = {"mode": "linear"}


@pytest.mark.parametrize("name", ["restore", "up"])
def test_by_name_or_output_with_a_free_batch(name, rng):
    compiled = rm.compile(NETWORK, {"x": [None, 2, 6, 8]}, node=name)
    x = random_input([3, 2, 3, 4], "float32", rng)
    case = Case(x.shape, attributes=LINEAR, sizes=[3, 2, 6, 8])
    check(case, x, *compiled.run({"conv": x}))


def test_unknown_parameter_becomes_an_input(rng):
    compiled = rm.compile(NETWORK, node="restore")
    x = random_input([1, 2, 3, 4], "float32", rng)
    case = Case(x.shape, attributes=LINEAR, sizes=[1, 2, 5, 7])
    check(case, x, *compiled.run({"conv": x, "sizes": np.int64(case.sizes)}))


def test_wrong_name_lists_the_resizes():
    message = "no Resize has the name or output 'conv'; the model has 'restore', 'tri"
    with pytest.raises(rm.Error, match=re.escape(message)):
        rm.compile(NETWORK, node="conv")


def test_ambiguous_name():
    model = onnx.ModelProto.FromString(NETWORK.SerializeToString())
    model.graph.node[-1].name = "restore"
    with pytest.raises(rm.Error, match="more than one Resize has the name"):
        rm.compile(model, node="restore")


def test_command_refuses_the_network_and_takes_a_node(tmp_path):
    onnx.save(NETWORK, tmp_path / "net.onnx")
    command = ["resize-compile", tmp_path / "net.onnx", "-o", tmp_path / "up.o"]
    message = refusal(*command)
    assert "these operators can't be compiled: 'Conv', 'Hardmax'" in message
    assert "--node" in message and "--emit=onnx" in message

    output(*command, "--node=triple", "--input-shape=x=1x2x6x8")
    assert "soft" in (tmp_path / "up.h").read_text()

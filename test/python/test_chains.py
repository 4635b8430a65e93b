"""Fusion keeps the meaning of random chains of ops around a Resize."""

import onnx.printer
import pytest

import resize_mlir as rm
from chains import random_chain
from settings import CASES, generator
from support.bounds import check_graph


def check_chain(chain, inputs, target):
    model = chain.model()
    compiled, text = rm.compile(model, target=target), onnx.printer.to_text(model)
    for x in inputs:
        check_graph(model, {"x": x}, compiled.run({"x": x}), f"x: {x.shape}\n{text}")


@pytest.mark.parametrize("index", range(CASES // 4))
def test_static(index, target):
    chain = random_chain(generator(4, index), dynamic=False)
    check_chain(chain, [chain.x], target)


@pytest.mark.parametrize("index", range(CASES // 16))
def test_run_time_height_and_width(index, target):
    chain = random_chain(generator(5, index), dynamic=True)
    check_chain(chain, [chain.x] + [chain.another_input() for _ in range(4)], target)

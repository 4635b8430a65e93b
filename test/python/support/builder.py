"""One-node ONNX models from x to y.

`runtime` says what arrives at run time: any of "roi", "scales" and "sizes", and
either "shape" for all of x's extents or the numbers of single axes.
"""

from collections.abc import Collection

import numpy as np
import onnx
from onnx import helper, numpy_helper

from . import oracle
from .case import Case

Runtime = Collection[str | int]
EVERYTHING = ("shape", "roi", "scales", "sizes")


def value_info(name: str, dtype, shape) -> onnx.ValueInfoProto:
    element = helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
    return helper.make_tensor_value_info(name, element, shape)


def make_model(nodes, inputs, outputs, constants, opset: int) -> onnx.ModelProto:
    """A model in an IR version that ONNX Runtime reads; constants is a dict."""
    tensors = [numpy_helper.from_array(v, name) for name, v in constants.items()]
    graph = helper.make_graph(nodes, "graph", inputs, outputs, tensors)
    opsets = [helper.make_opsetid("", opset)]
    return helper.make_model(graph, opset_imports=opsets, ir_version=10)


def _parameters(case: Case) -> dict[str, np.ndarray]:
    """The node's inputs after x."""
    if case.opset < 9:
        return {}
    dtypes = {"roi": case.roi_dtype, "scales": "float32", "sizes": "int64"}
    return {
        name: np.array(getattr(case, name), dtype)
        for name, dtype in dtypes.items()
        if getattr(case, name) is not None
    }


def build_model(case: Case, runtime: Runtime = ()) -> onnx.ModelProto:
    given = _parameters(case)
    constants = {name: v for name, v in given.items() if name not in runtime}
    attributes = dict(case.attributes)
    if case.opset < 9:
        attributes["scales"] = [float(scale) for scale in case.scales]
    if case.legacy:
        operands = list(given)
    else:
        if case.opset < 13:  # these two are not yet optional
            absent = [name for name in ("roi", "scales") if name not in given]
            constants |= {name: np.zeros(0, np.float32) for name in absent}
        slots = ["roi", "scales"] + ["sizes"] * ("sizes" in given)
        operands = [name if name in given | constants else "" for name in slots]
    node = helper.make_node(case.op, ["x", *operands], ["y"], "resize", **attributes)

    shape = [
        f"n{axis}" if "shape" in runtime or axis in runtime else int(n)
        for axis, n in enumerate(case.shape)
    ]
    inputs = [value_info("x", case.dtype, shape)]
    inputs += [
        value_info(k, v.dtype, v.shape) for k, v in given.items() if k in runtime
    ]
    result = [None] * len(shape) if runtime else oracle.output_shape(case)
    outputs = [value_info("y", case.dtype, result)]
    return make_model([node], inputs, outputs, constants, case.opset)


def feeds(case: Case, x: np.ndarray, runtime: Runtime = ()) -> dict[str, np.ndarray]:
    """The inputs of build_model(case, runtime)."""
    return {"x": x} | {k: v for k, v in _parameters(case).items() if k in runtime}

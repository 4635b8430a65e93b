"""onnx.reference, with the oracle in place of its Resize and Upsample."""

import numpy as np
import onnx
from onnx import helper
from onnx.reference import ReferenceEvaluator
from onnx.reference.op_run import OpRun

from . import oracle
from .case import Case


class Resize(OpRun):
    op_domain = ""

    def case(self, x: np.ndarray, *operands: np.ndarray | None) -> Case:
        """This node, given its inputs."""
        node, opset = self.onnx_node, self.run_params["opsets"][""]
        attributes = {
            a.name: a.s.decode()
            if a.type == a.STRING
            else helper.get_attribute_value(a)
            for a in node.attribute
        }
        names = ("scales",) if opset < 11 else ("roi", "scales", "sizes")
        given = {
            name: value.tolist()
            for name, value in zip(names, operands, strict=False)
            if value is not None and value.size
        }
        if "scales" in attributes:
            given["scales"] = attributes.pop("scales")
        given |= {"roi_dtype": "float64", "op": node.op_type, "opset": opset}
        return Case(x.shape, x.dtype.name, attributes, **given)

    def _run(self, x, *operands, **_):
        return (oracle.to_dtype(oracle.resize(self.case(x, *operands), x), x.dtype),)


class Upsample(Resize):
    pass


def evaluator(model: onnx.ModelProto) -> ReferenceEvaluator:
    return ReferenceEvaluator(model, new_ops=[Resize, Upsample])


def evaluate(model: onnx.ModelProto, feeds: dict[str, np.ndarray]) -> list[np.ndarray]:
    """The graph's outputs, one op at a time."""
    return evaluator(model).run(None, feeds)

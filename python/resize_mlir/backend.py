"""The compiler as an ONNX back end, so that `onnx.backend.test` can drive it.

The module itself has the interface of `onnx.backend.base.Backend`. Keyword
arguments go to `resize_mlir.compile`.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import onnx
from onnx import helper
from onnx.backend import base

from ._compiled import CompiledModel, compile
from ._native import Error

# ONNX's test runner passes its tolerances along with our options.
_RUNNER_OPTIONS = ("rtol", "atol")


class PreparedModel(base.BackendRep):
    """A compiled model that takes its inputs by position or by name."""

    def __init__(self, model: CompiledModel) -> None:
        self.model = model

    def run(self, inputs: Any, **kwargs: Any) -> tuple[Any, ...]:
        if not isinstance(inputs, Mapping):
            arrays = [inputs] if isinstance(inputs, np.ndarray) else list(inputs)
            names = [port.name for port in self.model.inputs]
            if len(arrays) != len(names):
                raise Error(f"{len(arrays)} inputs are given; the model's are {names}")
            inputs = zip(names, arrays, strict=True)
        return tuple(self.model.run(dict(inputs), **kwargs))


class Backend(base.Backend):
    """Runs on the CPU, or with `target="cuda"` on a GPU."""

    @classmethod
    def supports_device(cls, device: str) -> bool:
        return device.split(":")[0] == "CPU"

    @classmethod
    def prepare(
        cls, model: onnx.ModelProto, device: str = "CPU", **kwargs: Any
    ) -> PreparedModel:
        if not cls.supports_device(device):
            raise Error(f"device is {device!r}; use 'CPU', and target= for a GPU")
        options = {k: v for k, v in kwargs.items() if k not in _RUNNER_OPTIONS}
        return PreparedModel(compile(model, **options))

    @classmethod
    def run_model(
        cls, model: onnx.ModelProto, inputs: Any, device: str = "CPU", **kwargs: Any
    ) -> tuple[Any, ...]:
        return cls.prepare(model, device, **kwargs).run(inputs)

    @classmethod
    def run_node(
        cls,
        node: onnx.NodeProto,
        inputs: Any,
        device: str = "CPU",
        outputs_info: Sequence[tuple[np.dtype[Any], tuple[int, ...]]] | None = None,
        **kwargs: Any,
    ) -> tuple[Any, ...]:
        opset = kwargs.pop("opset_version", onnx.defs.onnx_opset_version())
        names = [name for name in node.input if name]
        if len(inputs) != len(names):
            raise Error(f"{len(inputs)} inputs are given; the node's are {names}")
        feeds = dict(zip(names, map(np.asarray, inputs), strict=True))
        graph = helper.make_graph(
            [node],
            "node",
            [
                helper.make_tensor_value_info(
                    name, helper.np_dtype_to_tensor_dtype(x.dtype), x.shape
                )
                for name, x in feeds.items()
            ],
            [helper.make_empty_tensor_value_info(name) for name in node.output],
        )
        model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", opset)])
        return cls.run_model(model, feeds, device, **kwargs)


is_compatible = Backend.is_compatible
prepare = Backend.prepare
run_model = Backend.run_model
run_node = Backend.run_node
supports_device = Backend.supports_device

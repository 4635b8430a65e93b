"""Graphs that the package makes itself, as IR and as ONNX.

ONNX has no word for `like` or for some modes, so the IR doesn't go through it.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from ._compiled import Port
from ._filters import Filter
from ._native import Error

if TYPE_CHECKING:
    import onnx

_OPSET = 19
_IR_VERSION = 9
_ELEMENTS = {
    "bool": "i1",
    **{f"int{bits}": f"i{bits}" for bits in (8, 16, 32, 64)},
    **{f"uint{bits}": f"ui{bits}" for bits in (8, 16, 32, 64)},
    **{f"float{bits}": f"f{bits}" for bits in (16, 32, 64)},
    "bfloat16": "bf16",
    "complex64": "complex<f32>",
    "complex128": "complex<f64>",
}
# ONNX's numbers for the types that are cast to.
_TYPE_CODES = {"float32": 1, "uint8": 2, "int64": 7, "float16": 10, "float64": 11}


@dataclass(frozen=True)
class _Node:
    op: str
    inputs: Sequence[str]
    attributes: dict[str, Any]
    filter: Filter | None = None


def _type(dtype: np.dtype[Any], shape: Sequence[int | str | None]) -> str:
    if dtype.name not in _ELEMENTS:
        kind = "string" if dtype.kind in "OSTU" else dtype
        raise Error(f"the array has type {kind}, which can't be resized")
    extents = "".join(f"{n}x" if isinstance(n, int) else "?x" for n in shape)
    return f"tensor<{extents}{_ELEMENTS[dtype.name]}>"


def _attribute(value: int | Sequence[int]) -> str:
    if isinstance(value, int):
        return f"{value} : i64"
    return f"array<i64: {', '.join(map(str, value))}>"


def _float32(value: float) -> str:
    with np.errstate(over="ignore"):
        return f"0x{np.float32(value).view(np.uint32):08X} : f32"


def _resize_attributes(how: Filter, axes: Sequence[int]) -> str:
    flags = ("antialias", "exclude_outside", "fractional_corners", "premultiply")
    entries = [
        f"cubic_coeff_a = {_float32(how.cubic_coeff_a)}",
        f"extrapolation_value = {_float32(how.extrapolation_value)}",
        *(name for name in flags if getattr(how, name)),
    ]
    return (
        (f"axes {list(axes)} " if axes else "")
        + f"coordinates {how.coordinate_transformation_mode} "
        + f"rounding {how.nearest_mode} policy {how.keep_aspect_ratio_policy} "
        + f"like {how.like or 'onnx'} {{{', '.join(entries)}}}"
    )


def _onnx_attributes(how: Filter) -> dict[str, Any]:
    if how.mode in ("lanczos", "area"):
        raise Error(f"ONNX has no mode {how.mode!r}; it has nearest, linear and cubic")
    if how.like and how.mode == "nearest":
        raise Error(
            f"ONNX's nearest doesn't always pick the samples of like={how.like!r}, "
            "whose floats round; give like=None"
        )
    if how.premultiply:
        raise Error("ONNX's Resize can't premultiply alpha; give premultiply=False")
    return {"mode": how.mode, **how.spell_out()}


@dataclass
class Graph:
    """Its last node gives the output. Each method gives the name of its result."""

    inputs: list[Port]
    _constants: dict[str, NDArray[Any]] = field(default_factory=dict)
    _nodes: dict[str, _Node] = field(default_factory=dict)

    def constant(self, value: ArrayLike, dtype: DTypeLike = np.int64) -> str:
        name = f"constant{len(self._constants)}"
        self._constants[name] = np.array(value, dtype)
        return name

    def node(self, op: str, *inputs: str, **attributes: int | Sequence[int]) -> str:
        name = f"{op.lower()}{len(self._nodes)}"
        self._nodes[name] = _Node(op, inputs, attributes)
        return name

    def cast(self, x: str, dtype: str) -> str:
        return self.node("Cast", x, to=_TYPE_CODES[dtype])

    def resize(
        self,
        x: str,
        how: Filter,
        axes: Sequence[int],
        roi: str = "",
        scales: str = "",
        sizes: str = "",
    ) -> str:
        operands = (x, roi, scales, sizes)
        self._nodes["resize"] = _Node("Resize", operands, {"axes": axes}, how)
        return "resize"

    def to_mlir(self, output: Port) -> str:
        """The types of the nodes are left for the compiler to infer."""
        types = {port.name: _type(port.dtype, port.shape) for port in self.inputs}
        arguments = ", ".join(
            f'%{name}: {type} {{onnx.name = "{name}"}} loc("{name}"("input"))'
            for name, type in types.items()
        )
        result = _type(output.dtype, output.shape)
        named = f'{result} {{onnx.name = "{output.name}"}}'
        lines = [f"func.func @main({arguments}) -> ({named}) {{"]
        for name, value in self._constants.items():
            types[name] = _type(value.dtype, value.shape)
            data = f'dense<"0x{value.tobytes().hex()}">'
            lines.append(f"%{name} = arith.constant {data} : {types[name]}")
        last = list(self._nodes)[-1]
        for name, node in self._nodes.items():
            element = '!resize.onnx<"undefined">'
            if node.filter:
                element = _ELEMENTS[self.inputs[0].dtype.name]
            types[name] = result if name == last else f"tensor<*x{element}>"
            op = self._print(node, types)
            lines.append(f'%{name} = {op} -> {types[name]} loc("{name}")')
        return "\n".join([*lines, f"return %{last} : {result}", "}"])

    @staticmethod
    def _print(node: _Node, types: dict[str, str]) -> str:
        """All but the result's type."""
        if node.filter:
            x, *parameters = node.inputs
            given = zip(("roi", "scales", "sizes"), parameters, strict=True)
            operands = " ".join(f"{role}(%{p} : {types[p]})" for role, p in given if p)
            rest = _resize_attributes(node.filter, node.attributes["axes"])
            return (
                f"resize.resize {node.filter.mode} %{x} {operands} {rest} : {types[x]}"
            )
        operands = ", ".join(f"%{x}" for x in node.inputs)
        entries = ", ".join(
            f"{k} = {_attribute(v)}" for k, v in node.attributes.items()
        )
        return (
            f'resize.onnx "{node.op}"({operands}) opset {_OPSET} with {{{entries}}} '
            f": ({', '.join(types[x] for x in node.inputs)})"
        )

    def to_onnx(self, name: str, output: Port) -> "onnx.ModelProto":
        from onnx import helper, numpy_helper

        def describe(port: Port) -> "onnx.ValueInfoProto":
            element = helper.np_dtype_to_tensor_dtype(port.dtype)
            return helper.make_tensor_value_info(port.name, element, port.shape)

        nodes = []
        for own, node in self._nodes.items():
            more = _onnx_attributes(node.filter) if node.filter else {}
            nodes.append(
                helper.make_node(
                    node.op, node.inputs, [own], own, **node.attributes, **more
                )
            )
        nodes[-1].output[0] = output.name
        graph = helper.make_graph(
            nodes,
            name,
            [describe(port) for port in self.inputs],
            [describe(output)],
            [numpy_helper.from_array(x, own) for own, x in self._constants.items()],
        )
        opsets = [helper.make_opsetid("", _OPSET)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=_IR_VERSION)

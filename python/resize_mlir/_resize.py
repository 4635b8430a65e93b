"""Resizing an array, for callers who have no model."""

import functools
import numbers
import operator
from collections.abc import Callable, Sequence
from typing import Any, Literal, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._compiled import CompiledModel, Target, compile
from ._models import AlignCorners
from ._native import Error

_T = TypeVar("_T")
_OPSET = 19
_CACHED_MODELS = 64


def _integer(value: Any) -> int:
    return int(np.int64(operator.index(value)))


def _real(value: Any) -> float:
    if not isinstance(value, numbers.Real):
        raise TypeError
    return float(value)


def _flag(value: Any) -> int:
    return (False, True).index(value)


def _text(value: Any) -> str:
    return str.encode(value).decode()


_KINDS: dict[Callable[[Any], Any], str] = {
    _integer: "an int64",
    _real: "a number",
    _flag: "True or False",
    _text: "a string",
}


def _one(name: str, value: Any, convert: Callable[[Any], _T]) -> _T:
    try:
        return convert(value)
    except (TypeError, ValueError, OverflowError):
        raise Error(f"{name} is {value!r}; it must be {_KINDS[convert]}") from None


def _list(name: str, values: Any, convert: Callable[[Any], _T]) -> tuple[_T, ...]:
    try:
        return () if values is None else tuple(map(convert, values))
    except (TypeError, ValueError, OverflowError):
        raise Error(
            f"{name} is {values!r}; it must be a list, each entry {_KINDS[convert]}"
        ) from None


@functools.lru_cache(maxsize=_CACHED_MODELS)
def _compile_resize(
    dtype: np.dtype[Any],
    shape: tuple[int, ...],
    roi_length: int,
    scales: tuple[float, ...],
    sizes: tuple[int, ...],
    attributes: tuple[tuple[str, Any], ...],
    **options: Any,
) -> CompiledModel:
    from onnx import TensorProto, helper, numpy_helper

    try:
        element = helper.np_dtype_to_tensor_dtype(dtype.newbyteorder("="))
    except (KeyError, ValueError):
        raise Error(f"the array has type {dtype}, which ONNX lacks") from None
    inputs = [helper.make_tensor_value_info("array", element, shape)]
    if roi_length:
        inputs.append(
            helper.make_tensor_value_info("roi", TensorProto.DOUBLE, [roi_length])
        )
    # An empty tensor is an absent one.
    constants = [
        numpy_helper.from_array(np.array(scales, np.float32), "scales"),
        numpy_helper.from_array(np.array(sizes, np.int64), "sizes"),
    ]
    operands = ["array", "roi" if roi_length else "", "scales", "sizes"]
    node = helper.make_node("Resize", operands, ["result"], "resize")
    node.attribute.extend(
        helper.make_attribute(name, value) for name, value in attributes if value != ()
    )
    result = helper.make_tensor_value_info("result", element, [None] * len(shape))
    graph = helper.make_graph([node], "resize", inputs, [result], constants)
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", _OPSET)])
    return compile(model, **options)


def resize(
    array: ArrayLike,
    sizes: Sequence[int] | None = None,
    *,
    scales: Sequence[float] | None = None,
    roi: Sequence[float] | None = None,
    axes: Sequence[int] | None = None,
    mode: Literal["nearest", "linear", "cubic"] = "nearest",
    antialias: bool = False,
    coordinate_transformation_mode: str = "half_pixel",
    cubic_coeff_a: float = -0.75,
    exclude_outside: bool = False,
    extrapolation_value: float = 0.0,
    keep_aspect_ratio_policy: str = "stretch",
    nearest_mode: str = "round_prefer_floor",
    out: NDArray[Any] | None = None,
    target: Target = "cpu",
    threads: int | None = None,
    align_corners: AlignCorners = "integer",
) -> NDArray[Any]:
    """Resizes an array as ONNX's Resize does, with its names and defaults.

    Give `sizes` or `scales`, with an entry for each of `axes` or else for every
    axis. `out` is as for `CompiledModel.run`, and the last three as for `compile`.

    The first call with a given shape, type and options compiles; the 64 most
    recently used are kept. The values in `roi` may change without a new compile.
    For many different shapes, compile one model with dynamic extents instead.
    """
    try:
        x = np.asarray(array)
    except (TypeError, ValueError) as error:
        raise Error(f"the array can't be read: {error}") from None
    region = _list("roi", roi, _real)
    given = (
        ("mode", mode, _text),
        ("antialias", antialias, _flag),
        ("coordinate_transformation_mode", coordinate_transformation_mode, _text),
        ("cubic_coeff_a", cubic_coeff_a, _real),
        ("exclude_outside", exclude_outside, _flag),
        ("extrapolation_value", extrapolation_value, _real),
        ("keep_aspect_ratio_policy", keep_aspect_ratio_policy, _text),
        ("nearest_mode", nearest_mode, _text),
    )
    attributes = [(name, _one(name, value, kind)) for name, value, kind in given]
    model = _compile_resize(
        x.dtype,
        x.shape,
        len(region),
        _list("scales", scales, _real),
        _list("sizes", sizes, _integer),
        (*attributes, ("axes", _list("axes", axes, _integer))),
        target=_one("target", target, _text),
        threads=None if threads is None else _one("threads", threads, _integer),
        align_corners=_one("align_corners", align_corners, _text),
    )
    feeds = {"array": x, "roi": np.array(region)} if region else {"array": x}
    result: NDArray[Any] = model.run(feeds, None if out is None else [out])[0]
    return result

"""Reading, folding and describing models."""

import json
import operator
import os
from collections.abc import Mapping, Sequence
from typing import Any, Literal

import onnx

from ._native import Error, Source

Model = str | os.PathLike[str] | bytes | onnx.ModelProto
InputShapes = Mapping[str, Sequence[int | None]]
AlignCorners = Literal["integer", "fractional"]


def read_model(
    model: Model, input_shapes: InputShapes | None, align_corners: AlignCorners
) -> Source:
    """Checks the arguments that every function on a model takes."""
    if align_corners not in ("integer", "fractional"):
        raise Error(
            f"align_corners is {align_corners!r}; it must be 'integer' or 'fractional'"
        )
    is_path = isinstance(model, str | os.PathLike)
    if isinstance(model, str | os.PathLike):
        # Unlike the commands, a function doesn't take "-" for standard input.
        data = os.fsencode(model if model != "-" else "./-")
    elif isinstance(model, bytes | bytearray | memoryview):
        data = bytes(model)
    elif isinstance(model, onnx.ModelProto):
        data = model.SerializeToString()
    else:
        raise Error(
            f"the model is a {type(model).__name__}; "
            "it must be a path, bytes or an onnx.ModelProto"
        )
    try:
        shapes = {
            name: [None if n is None else operator.index(n) for n in shape]
            for name, shape in (input_shapes or {}).items()
        }
        return Source(data, is_path, shapes, align_corners == "fractional")
    except (TypeError, AttributeError):
        raise Error(
            f"input_shapes is {input_shapes!r}; "
            "it must map names to lists of int64 or None"
        ) from None


def to_mlir(
    model: Model,
    input_shapes: InputShapes | None = None,
    align_corners: AlignCorners = "integer",
) -> str:
    """Returns the model in the resize dialect, as `onnx-to-mlir` prints it."""
    return read_model(model, input_shapes, align_corners).to_mlir()


def fold(
    model: Model,
    input_shapes: InputShapes | None = None,
    align_corners: AlignCorners = "integer",
) -> onnx.ModelProto:
    """Returns a copy of the model whose Resize nodes have constant parameters.

    Dead shape code goes, and shapes are recorded in `value_info`. `input_shapes`
    pins extents by input name; None keeps a dimension as it is. External data
    ends up inside the result.
    """
    data = read_model(model, input_shapes, align_corners).fold()
    folded: onnx.ModelProto = onnx.ModelProto.FromString(data)
    return folded


def report(
    model: Model,
    input_shapes: InputShapes | None = None,
    align_corners: AlignCorners = "integer",
) -> list[dict[str, Any]]:
    """Describes each Resize after folding, as `resize-compile --report=json` does."""
    text = read_model(model, input_shapes, align_corners).report()
    return list(json.loads(text))

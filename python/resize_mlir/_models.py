"""Reading, folding and describing models."""

import json
import operator
import os
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, Union, get_args

import numpy as np
from numpy.typing import ArrayLike

from ._native import Error, Source

if TYPE_CHECKING:
    import onnx

Model = Union[str, os.PathLike[str], bytes, "onnx.ModelProto"]
InputShapes = Mapping[str, Sequence[int | None]]
InputValues = Mapping[str, ArrayLike]
AlignCorners = Literal["integer", "fractional"]


def _as_text(number: object) -> str:
    """With every digit; the compiler says what isn't a number."""
    text = str(number.item() if isinstance(number, np.generic) else number)
    return text.encode(errors="replace").decode()


def _read_values(
    input_values: InputValues,
) -> tuple[dict[str, list[str]], dict[str, list[int | None]]]:
    """The values as text, and the shapes of those that aren't flat lists."""
    try:
        # As objects, large integers beside floats keep their digits.
        arrays = {name: np.array(x, object) for name, x in input_values.items()}
        if all(isinstance(name, str) for name in arrays):
            return (
                {name: [_as_text(v) for v in x.flat] for name, x in arrays.items()},
                {name: list(x.shape) for name, x in arrays.items() if x.ndim > 1},
            )
    except (TypeError, ValueError, AttributeError):
        pass
    raise Error(f"input_values is {input_values!r}; it must map names to numbers")


def _serialize(model: object) -> bytes:
    import onnx

    if not isinstance(model, onnx.ModelProto):
        raise Error(
            f"the model is a {type(model).__name__}; "
            "it must be a path, bytes or an onnx.ModelProto"
        )
    data: bytes = model.SerializeToString()
    return data


def is_fractional(align_corners: object) -> bool:
    if not (isinstance(align_corners, str) and align_corners in get_args(AlignCorners)):
        raise Error(
            f"align_corners is {align_corners!r}; it must be 'integer' or "
            "'fractional', and only says what the rule of that name divides by. To "
            "align corners, give Resize coordinate_transformation_mode='align_corners'"
        )
    return align_corners == "fractional"


def read_model(
    model: Model,
    input_shapes: InputShapes | None,
    align_corners: AlignCorners,
    input_values: InputValues | None = None,
) -> Source:
    """Checks the arguments that every function on a model takes."""
    fractional = is_fractional(align_corners)
    is_path = isinstance(model, str | os.PathLike)
    if isinstance(model, str | os.PathLike):
        # Unlike the commands, a function doesn't take "-" for standard input.
        data = os.fsencode(model if model != "-" else "./-")
    elif isinstance(model, bytes | bytearray | memoryview):
        data = bytes(model)
    else:
        data = _serialize(model)
    values, shapes = _read_values({} if input_values is None else input_values)
    try:
        shapes |= {
            name: [None if n is None else operator.index(n) for n in shape]
            for name, shape in (input_shapes or {}).items()
        }
        return Source(data, is_path, shapes, values, fractional)
    except (TypeError, AttributeError):
        raise Error(
            f"input_shapes is {input_shapes!r}; "
            "it must map names to lists of int64 or None"
        ) from None


def to_mlir(
    model: Model,
    input_shapes: InputShapes | None = None,
    align_corners: AlignCorners = "integer",
    input_values: InputValues | None = None,
) -> str:
    """Returns the model in the resize dialect, as `onnx-to-mlir` prints it."""
    return read_model(model, input_shapes, align_corners, input_values).to_mlir()


def fold(
    model: Model,
    input_shapes: InputShapes | None = None,
    align_corners: AlignCorners = "integer",
    input_values: InputValues | None = None,
) -> "onnx.ModelProto":
    """Returns a copy of the model whose Resize nodes have constant parameters.

    Dead shape code goes, and shapes are recorded in `value_info`. `input_shapes`
    pins extents by input name; None keeps a dimension as it is. `input_values`
    turns inputs into constants. External data ends up inside the result.
    """
    import onnx

    data = read_model(model, input_shapes, align_corners, input_values).fold()
    folded: onnx.ModelProto = onnx.ModelProto.FromString(data)
    return folded


def report(
    model: Model,
    input_shapes: InputShapes | None = None,
    align_corners: AlignCorners = "integer",
    input_values: InputValues | None = None,
    *,
    onnxruntime: bool = False,
    take_all: bool = False,
) -> list[dict[str, Any]]:
    """Describes each Resize after folding, as `resize-compile --report=json` does.

    With `onnxruntime`, it also says whether `session` would take each, and why.
    """
    if take_all and not onnxruntime:
        raise Error("take_all is for a report with onnxruntime=True")
    source = read_model(model, input_shapes, align_corners, input_values)
    text = source.report_network(bool(take_all)) if onnxruntime else source.report()
    return list(json.loads(text))

"""Full-size networks, and ONNX Runtime's optimiser and quantiser."""

import logging
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime as ort
from onnxruntime import quantization
from onnxruntime.quantization import QuantFormat, QuantType

from . import data

Feeds = Mapping[str, np.ndarray]

TIMING = sorted(
    f"timing/{path.name}" for path in (data.MODELS / "timing").glob("*.onnx")
)


def load_network(file: str) -> onnx.ModelProto:
    """One of timing/ gets weights that keep its activations near 1."""
    model, rng = data.load_model(file), np.random.default_rng(0)
    for tensor in model.graph.initializer:
        if tensor.doc_string == "left out":
            _, *others = tensor.dims
            deviation = (1.5 / np.prod(others)) ** 0.5 if others else 0.1
            weights = deviation * rng.standard_normal(tuple(tensor.dims))
            tensor.raw_data = weights.astype(np.float32).tobytes()
    return model


def draw_picture(model: onnx.ModelProto, free: tuple[int, ...]) -> Feeds:
    """Noise for a network's one input, whose open extents are those of `free`."""
    first = model.graph.input[0]
    tensor = first.type.tensor_type
    shape = [
        dim.dim_value if dim.dim_value > 0 else extent
        for dim, extent in zip(tensor.shape.dim, free, strict=True)
    ]
    dtype = onnx.helper.tensor_dtype_to_np_dtype(tensor.elem_type)
    noise = np.random.default_rng(1).random(shape) * (256 if dtype == np.uint8 else 1)
    return {first.name: noise.astype(dtype)}


class _Calibration(quantization.CalibrationDataReader):
    def __init__(self, feeds: Feeds) -> None:
        self._left = iter([feeds])

    def get_next(self) -> Feeds | None:
        return next(self._left, None)


def quantise(source: Path, target: Path, feeds: Feeds | None, **options: Any) -> None:
    """Statically if there are `feeds` to calibrate with, and dynamically if not."""
    logging.disable(logging.WARNING)
    try:
        with warnings.catch_warnings(action="ignore"):
            if feeds is None:
                quantization.quantize_dynamic(source, target, **options)
            else:
                calibration = _Calibration(feeds)
                quantization.quantize_static(source, target, calibration, **options)
    finally:
        logging.disable(logging.NOTSET)


# The forms that the quantiser writes, and the options for each.
FORMS: dict[str, dict[str, Any]] = {
    "QDQ": {},
    "QDQ uint8": {"activation_type": QuantType.QUInt8},
    "QOperator": {
        "quant_format": QuantFormat.QOperator,
        "activation_type": QuantType.QUInt8,
    },
    "dynamic": {"weight_type": QuantType.QUInt8},
}


def optimise(source: Path, target: Path, level: str) -> None:
    options = ort.SessionOptions()
    options.log_severity_level = 4
    levels = ort.GraphOptimizationLevel
    options.graph_optimization_level = getattr(levels, f"ORT_ENABLE_{level}")
    options.optimized_model_filepath = str(target)
    ort.InferenceSession(source, options, ["CPUExecutionProvider"])


def quantise_as(form: str, source: Path, target: Path, feeds: Feeds) -> None:
    # The quantiser's manual asks for a model that has been optimised so far.
    optimise(source, target, "BASIC")
    quantise(target, target, None if form == "dynamic" else feeds, **FORMS[form])

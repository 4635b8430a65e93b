"""Whole networks, in ONNX Runtime."""

import tempfile
import weakref
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ._compiled import MOST_THREADS, check_cpu
from ._models import AlignCorners, InputShapes, InputValues, Model, read_model
from ._native import Error

if TYPE_CHECKING:
    from onnxruntime import InferenceSession, SessionOptions

# ONNX Runtime makes no session from options that have one library twice.
_registered: "weakref.WeakKeyDictionary[SessionOptions, set[bytes]]" = (
    weakref.WeakKeyDictionary()
)


def _register(options: "SessionOptions", library: bytes) -> None:
    libraries = _registered.setdefault(options, set())
    if library in libraries:
        return
    # Once loaded, a library needs no file. NFS keeps one until it is unloaded.
    with tempfile.TemporaryDirectory(
        prefix="resize-mlir-", ignore_cleanup_errors=True
    ) as folder:
        path = Path(folder, "kernels.so").absolute()
        path.write_bytes(library)
        options.register_custom_ops_library(str(path))
    libraries.add(library)


def session(
    model: Model,
    input_shapes: InputShapes | None = None,
    align_corners: AlignCorners = "integer",
    input_values: InputValues | None = None,
    *,
    sess_options: "SessionOptions | None" = None,
    providers: Sequence[Any] | None = None,
    cpu: str | Sequence[str] = "native",
    take_all: bool = False,
) -> "InferenceSession":
    """Returns an `onnxruntime.InferenceSession` with our kernels where they pay.

    It warns if they pay nowhere; `report` with `onnxruntime=True` says why.

    Args:
        model, input_shapes, align_corners, input_values, cpu: as for `compile`.
        sess_options: ONNX Runtime's. The kernels are registered with them, and run
            on the threads that they ask for.
        providers: ONNX Runtime's; by default the CPU's, where the kernels always run.
        take_all: whether to take each Resize even where that won't pay.
    """
    try:
        import onnxruntime
    except ModuleNotFoundError as error:
        error.add_note("resize_mlir.session needs it: pip install onnxruntime")
        raise

    options = onnxruntime.SessionOptions() if sess_options is None else sess_options
    if not isinstance(options, onnxruntime.SessionOptions):
        raise Error(
            f"sess_options is a {type(options).__name__}; "
            "it must be None or an onnxruntime.SessionOptions"
        )
    threads = min(max(options.intra_op_num_threads, 0), MOST_THREADS)
    source = read_model(model, input_shapes, align_corners, input_values)
    network, library = source.split_network(bool(take_all), check_cpu(cpu), threads)
    _register(options, library)
    if providers is None:
        providers = ["CPUExecutionProvider"]
    return onnxruntime.InferenceSession(network, options, providers)

"""An MLIR compiler for ONNX Resize.

`compile` turns a model into native code, and `fold` gives a model's Resize nodes
constant sizes for another back end. `resize` needs no model, only an array.
"""

from . import _native, backend
from ._compiled import CompiledModel, Port, compile
from ._models import fold, report, to_mlir
from ._native import Error
from ._resize import resize

__version__: str = _native.version
__all__ = [
    "CompiledModel",
    "Error",
    "Port",
    "backend",
    "compile",
    "fold",
    "report",
    "resize",
    "to_mlir",
]

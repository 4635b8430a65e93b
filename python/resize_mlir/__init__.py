"""An MLIR compiler for ONNX Resize.

`compile` turns a model into native code, and `fold` gives a model's Resize nodes
constant sizes for another back end. `session` runs a whole network in ONNX Runtime,
with our kernels inside. `resize` needs no model, only an array, and `Preprocess` makes
a network's input of pictures.
"""

import importlib
from typing import TYPE_CHECKING

from . import _native
from ._compiled import CompiledModel, Port, compile
from ._models import fold, report, to_mlir
from ._native import Error
from ._preprocess import Preprocess
from ._resize import resize
from ._session import session

__version__: str = _native.version
__all__ = [
    "CompiledModel",
    "Error",
    "Port",
    "Preprocess",
    "backend",
    "compile",
    "fold",
    "report",
    "resize",
    "session",
    "to_mlir",
]

# Importing onnx can take half a second, so the package waits until it needs it.
if TYPE_CHECKING:
    from . import backend
else:

    def __getattr__(name: str) -> object:
        if name == "backend":
            return importlib.import_module(".backend", __name__)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})

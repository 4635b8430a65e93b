"""What DLPack leaves out: a framework's current stream, and its allocator.

Neither framework is imported here; whoever has one of its tensors has done that.
"""

import sys
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np


@dataclass(frozen=True)
class PyTorch:
    name: ClassVar[str] = "PyTorch"
    module: Any
    ordinal: int

    def select(self) -> AbstractContextManager[Any]:
        device: AbstractContextManager[Any] = self.module.cuda.device(self.ordinal)
        return device

    def stream(self) -> int:
        return int(self.module.cuda.current_stream().cuda_stream)

    def empty(self, shape: tuple[int, ...], dtype: np.dtype[Any]) -> Any:
        element = getattr(self.module, dtype.name)
        return self.module.empty(shape, dtype=element, device=f"cuda:{self.ordinal}")


@dataclass(frozen=True)
class CuPy:
    name: ClassVar[str] = "CuPy"
    module: Any
    ordinal: int

    def select(self) -> AbstractContextManager[Any]:
        device: AbstractContextManager[Any] = self.module.cuda.Device(self.ordinal)
        return device

    def stream(self) -> int:
        return int(self.module.cuda.get_current_stream().ptr)

    def empty(self, shape: tuple[int, ...], dtype: np.dtype[Any]) -> Any:
        return self.module.empty(shape, dtype)


# A framework on one GPU. `stream` and `empty` work inside `with select()`.
Framework = PyTorch | CuPy


def find_framework(value: object) -> Framework | None:
    """Returns None unless the value is a tensor on a GPU."""
    torch, cupy = sys.modules.get("torch"), sys.modules.get("cupy")
    if torch and isinstance(value, torch.Tensor) and value.is_cuda:
        return PyTorch(torch, value.device.index)
    if cupy and isinstance(value, cupy.ndarray):
        return CuPy(cupy, value.device.id)
    return None

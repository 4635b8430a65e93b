"""Checks the arrays and tensors that a GPU model is called on."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ._cuda_dlpack import read_capsule
from ._cuda_frameworks import find_framework
from ._native import Error


@dataclass(frozen=True)
class Slot:
    """An input or an output of the C interface. Open extents are strings."""

    name: str
    dtype: np.dtype[Any]
    # NumPy takes microseconds to work out `dtype.name`.
    type_name: str
    shape: Sequence[int | str]
    on_host: bool
    is_static: bool


@dataclass(frozen=True)
class Argument:
    """Dense memory of a slot's type: a NumPy array's, or a GPU tensor's."""

    value: Any
    shape: tuple[int, ...]
    address: int
    size: int
    # DLPack's claim on a GPU tensor.
    capsule: object = None

    @property
    def on_gpu(self) -> bool:
        return self.capsule is not None


def from_array(array: np.ndarray[Any, Any]) -> Argument:
    return Argument(array, array.shape, array.ctypes.data, array.nbytes)


def _format(shape: Sequence[int | str]) -> str:
    return "x".join("?" if n == "" else str(n) for n in shape) or "scalar"


def _check_type(subject: str, given: str, slot: Slot) -> None:
    if given != slot.type_name:
        raise Error(f"{subject} has type {given}; the model needs {slot.dtype}")


def from_tensor(subject: str, tensor: Any, slot: Slot) -> Argument:
    try:
        # The work goes on the tensor's own current stream, so nothing need wait.
        view = read_capsule(tensor.__dlpack__(stream=-1))
    except (BufferError, RuntimeError, TypeError, ValueError) as error:
        raise Error(f"{subject} can't be passed through DLPack: {error}") from None
    _check_type(subject, view.dtype, slot)
    size = math.prod(view.shape) * slot.dtype.itemsize
    # Kernels access an element whole, even a complex one.
    if not view.is_dense or (size and view.address % slot.dtype.itemsize):
        raise Error(f"{subject} must be C-contiguous and aligned")
    return Argument(tensor, view.shape, view.address, size, view.capsule)


def _from_array_like(subject: str, value: Any, slot: Slot) -> Argument:
    try:
        array = np.asarray(value)
        _check_type(subject, array.dtype.name, slot)
        return from_array(np.require(array, slot.dtype, ["C", "A"]))
    except (MemoryError, RuntimeError, TypeError, ValueError) as error:
        raise Error(f"{subject}: {error}") from None


def check_input(value: Any, slot: Slot) -> Argument:
    subject = f"input '{slot.name}'"
    convert = from_tensor if find_framework(value) else _from_array_like
    argument = convert(subject, value, slot)
    if len(argument.shape) != len(slot.shape) or any(
        isinstance(wanted, int) and wanted != extent
        for wanted, extent in zip(slot.shape, argument.shape, strict=True)
    ):
        raise Error(
            f"{subject} has shape {_format(argument.shape)}; "
            f"the model needs {_format(slot.shape)}"
        )
    return argument


def _overlap(a: Argument, b: Argument) -> bool:
    end = min(a.address + a.size, b.address + b.size)
    return a.on_gpu == b.on_gpu and max(a.address, b.address) < end


def check_output(
    value: Any, slot: Slot, shape: tuple[int, ...], others: Sequence[Argument]
) -> Argument:
    subject = f"the out buffer for '{slot.name}'"
    if find_framework(value):
        argument = from_tensor(subject, value, slot)
    elif isinstance(value, np.ndarray):
        _check_type(subject, value.dtype.name, slot)
        if not value.flags.writeable:
            raise Error(f"{subject} is read-only; it must be writable")
        if not (value.flags.carray and value.dtype.isnative):
            raise Error(
                f"{subject} must be C-contiguous, aligned and in native byte order"
            )
        argument = from_array(value)
    else:
        raise Error(
            f"{subject} is not a NumPy array, nor a PyTorch or CuPy tensor on a GPU"
        )
    if argument.shape != shape:
        raise Error(
            f"{subject} has shape {_format(argument.shape)}; "
            f"it must be {_format(shape)}"
        )
    if any(_overlap(argument, other) for other in others):
        raise Error(f"{subject} overlaps an input or another output")
    return argument

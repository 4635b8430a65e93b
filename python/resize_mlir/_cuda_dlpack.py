"""Reads where a tensor is, and what it holds, from its DLPack capsule."""

import ctypes
from ctypes import POINTER, c_int32, c_int64, c_uint8, c_uint16, c_uint64
from typing import Any, NamedTuple

_KINDS = {0: "int", 1: "uint", 2: "float", 4: "bfloat", 5: "complex"}
_BOOL = 6


class _DLTensor(ctypes.Structure):
    """The first member of a DLManagedTensor."""

    _fields_ = [
        ("data", c_uint64),
        ("device_type", c_int32),
        ("device_id", c_int32),
        ("rank", c_int32),
        ("code", c_uint8),
        ("bits", c_uint8),
        ("lanes", c_uint16),
        ("shape", POINTER(c_int64)),
        ("strides", POINTER(c_int64)),
        ("byte_offset", c_uint64),
    ]


# A prototype of our own, as those on ctypes.pythonapi are shared with everyone.
_get_pointer = ctypes.PYFUNCTYPE(POINTER(_DLTensor), ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


class View(NamedTuple):
    address: int
    dtype: str
    shape: tuple[int, ...]
    is_dense: bool
    # Never marked as consumed, so dropping it releases the tensor.
    capsule: object


def _type_name(tensor: _DLTensor) -> str:
    if tensor.lanes == 1 and (tensor.code, tensor.bits) == (_BOOL, 8):
        return "bool"
    if tensor.lanes == 1 and tensor.code in _KINDS:
        return f"{_KINDS[tensor.code]}{tensor.bits}"
    return f"DLPack ({tensor.code}, {tensor.bits}, {tensor.lanes})"


def _is_dense(shape: tuple[int, ...], strides: list[int]) -> bool:
    step = 1
    for extent, stride in zip(reversed(shape), reversed(strides), strict=True):
        if extent != 1 and stride != step:
            return 0 in shape
        step *= extent
    return True


def read_capsule(capsule: Any) -> View:
    tensor = _get_pointer(capsule, b"dltensor").contents
    shape = tuple(tensor.shape[: tensor.rank])
    is_dense = not tensor.strides or _is_dense(shape, tensor.strides[: tensor.rank])
    address = tensor.data + tensor.byte_offset
    return View(address, _type_name(tensor), shape, is_dense, capsule)

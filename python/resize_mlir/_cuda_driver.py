"""Copies between NumPy arrays and a GPU, on the CUDA driver API."""

import ctypes
import functools
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from ctypes import byref, c_char_p, c_int, c_size_t, c_void_p
from typing import Any

from numpy.typing import NDArray

from ._native import Error

_OUT_OF_MEMORY = 2
_STUB_LIBRARY = 34
_NO_DEVICE = 100
_INVALID_CONTEXT = 201


def _check(library: ctypes.CDLL, function: str, result: int) -> None:
    if result == 0:
        return
    if result == _STUB_LIBRARY:
        raise Error("no NVIDIA driver was found: libcuda.so.1 is a toolkit's stub")
    if result == _NO_DEVICE:
        raise Error("no CUDA device was found; see nvidia-smi and CUDA_VISIBLE_DEVICES")
    function = function.removesuffix("_v2")
    if result == _OUT_OF_MEMORY:
        raise Error(f"out of GPU memory in {function}")
    name, text = c_char_p(), c_char_p()
    library.cuGetErrorName(result, byref(name))
    library.cuGetErrorString(result, byref(text))
    if not (name.value and text.value):
        raise Error(f"{function} failed with CUDA error {result}")
    raise Error(f"{function} failed with {name.value.decode()}: {text.value.decode()}")


@functools.cache
def _load() -> ctypes.CDLL:
    try:
        library = ctypes.CDLL("libcuda.so.1")
    except OSError as error:
        raise Error(f"no NVIDIA driver was found: {error}") from None
    _check(library, "cuInit", library.cuInit(0))
    return library


def _call(function: str, *arguments: object) -> None:
    library = _load()
    _check(library, function, getattr(library, function)(*arguments))


def _current_device() -> int:
    """The device of this thread's context, or the first if it has none."""
    library, device = _load(), c_int()
    result = library.cuCtxGetDevice(byref(device))
    if result == _INVALID_CONTEXT:
        return _device(0)
    _check(library, "cuCtxGetDevice", result)
    return device.value


def _device(ordinal: int) -> int:
    device = c_int()
    _call("cuDeviceGet", byref(device), ordinal)
    return device.value


@functools.cache
def _primary_context(device: int) -> c_void_p:
    """Retained for good, since making it again takes a fraction of a second."""
    context = c_void_p()
    _call("cuDevicePrimaryCtxRetain", byref(context), device)
    return context


class Transfers:
    """One call's copies and device memory; see `transfers`. Arrays are dense."""

    def __init__(self, stream: int) -> None:
        self._stream = c_void_p(stream)
        self._blocks: list[c_void_p] = []

    def allocate(self, size: int) -> int:
        if size == 0:
            return 0
        block = c_void_p()
        _call("cuMemAlloc_v2", byref(block), c_size_t(size))
        self._blocks.append(block)
        return block.value or 0

    def upload(self, array: NDArray[Any]) -> int:
        address = self.allocate(array.nbytes)
        self._copy("cuMemcpyHtoDAsync_v2", address, array.ctypes.data, array.nbytes)
        return address

    def download(self, array: NDArray[Any], address: int) -> None:
        self._copy("cuMemcpyDtoHAsync_v2", array.ctypes.data, address, array.nbytes)

    def _copy(self, function: str, target: int, source: int, size: int) -> None:
        if size:
            ends = c_void_p(target), c_void_p(source)
            _call(function, *ends, c_size_t(size), self._stream)

    def close(self) -> None:
        """Takes every step even if one fails, and then raises the first failure."""
        steps: list[tuple[str, object]] = [("cuStreamSynchronize", self._stream)]
        steps += [("cuMemFree_v2", block) for block in self._blocks]
        steps.append(("cuCtxPopCurrent_v2", byref(c_void_p())))
        library = _load()
        results = [getattr(library, name)(argument) for name, argument in steps]
        for (name, _), result in zip(steps, results, strict=True):
            _check(library, name, result)


@contextmanager
def transfers(ordinal: int | None, stream: int) -> Iterator[Transfers]:
    """Enters a GPU's primary context. On leaving, the stream's work is done."""
    device = _current_device() if ordinal is None else _device(ordinal)
    _call("cuCtxPushCurrent_v2", _primary_context(device))
    session = Transfers(stream)
    try:
        yield session
    except BaseException:
        with suppress(Error):
            session.close()
        raise
    session.close()

"""A precompiled model, called through its C interface."""

import ctypes
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from support.case import Case

FOLDER = Path(__file__).resolve().parent


class Library:
    """One entry of manifest.json."""

    def __init__(self, entry: dict[str, Any]) -> None:
        self.entry = entry
        self.name = entry["name"]
        self.case = Case(**entry["case"])
        self._library = ctypes.CDLL(str(FOLDER / entry["library"]))

    def _bind(self, name: str, arguments: list[Any]) -> Callable[[], None]:
        """An argument is an address, a host array, or has a `data_ptr`."""
        function = getattr(self._library, name)
        message = ctypes.create_string_buffer(512)
        pointers = [_to_pointer(argument) for argument in arguments]

        def call() -> None:
            if function(*pointers, message):
                raise RuntimeError(message.value.decode())

        call.arguments = arguments  # keeps their memory alive
        return call

    def _inputs(self, device: Any, x: Any) -> list[Any]:
        arguments = [x]
        if self.entry["passes_shape"]:
            arguments.append(np.array(self.case.shape, np.int64))
        for name, (dtype, values) in self.entry["parameters"].items():
            array = np.array(values, dtype)
            on_host = self.entry["places"][name] == "host"
            arguments.append(array if on_host else device.upload(array))
        return arguments

    def output_shape(self, device: Any) -> tuple[int, ...]:
        shape = np.zeros(len(self.case.shape), np.int64)
        self._bind("model_shapes", [*self._inputs(device, 0), shape])()
        return tuple(shape.tolist())

    def bind(self, device: Any, x: Any, y: Any) -> Callable[[], None]:
        """Returns a function that queues the model, from x to y."""
        return self._bind("model_run", [*self._inputs(device, x), y, device.stream])


def _to_pointer(argument: Any) -> ctypes.c_void_p:
    if isinstance(argument, np.ndarray):
        return ctypes.c_void_p(argument.ctypes.data)
    return ctypes.c_void_p(
        argument if isinstance(argument, int) else argument.data_ptr()
    )

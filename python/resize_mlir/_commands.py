"""Entry points for the commands that are part of the native module."""

import os
import signal
import sys
from collections.abc import Callable
from typing import NoReturn

from . import _native


def _become(command: Callable[[list[bytes]], NoReturn]) -> NoReturn:
    # Python's own handling of these would never get its turn.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    command([os.fsencode(argument) for argument in sys.argv])


def onnx_to_mlir() -> NoReturn:
    _become(_native.onnx_to_mlir)


def resize_compile() -> NoReturn:
    _become(_native.resize_compile)


def resize_opt() -> NoReturn:
    _become(_native.resize_opt)

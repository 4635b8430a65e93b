"""Entry points for the commands that are part of the native module.

They are outside the package, whose import would bring NumPy. That takes time, and
starts threads that would get the signals which a command blocks while it renames.
"""

import importlib.util
import os
import signal
import sys
from typing import NoReturn


def _become(command: str) -> NoReturn:
    # Python's own handling of these would never get its turn.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    # The package, without running its __init__.py.
    package = importlib.util.find_spec("resize_mlir")
    assert package
    sys.modules[package.name] = importlib.util.module_from_spec(package)
    from resize_mlir import _native

    _native.become(command, [os.fsencode(argument) for argument in sys.argv])


def onnx_to_mlir() -> NoReturn:
    _become("onnx-to-mlir")


def resize_compile() -> NoReturn:
    _become("resize-compile")


def resize_opt() -> NoReturn:
    _become("resize-opt")

"""Entry points for the native tools, which a wheel keeps inside the package."""

import os
import signal
import sys
from pathlib import Path
from typing import NoReturn


def _execute(name: str) -> NoReturn:
    # Python ignores this signal, and the tool would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    os.execv(Path(__file__).parent / "bin" / name, [name, *sys.argv[1:]])


def onnx_to_mlir() -> NoReturn:
    _execute("onnx-to-mlir")


def resize_compile() -> NoReturn:
    _execute("resize-compile")


def resize_opt() -> NoReturn:
    _execute("resize-opt")

"""Counts the memory that compiled code asks for."""

import ctypes
from pathlib import Path

import onnx

import shell


def _link(model, folder, target="cpu"):
    """A library whose `requested` adds up the bytes that it asks for."""
    onnx.save(model, folder / "model.onnx")
    code, library = folder / "model.o", folder / "model.so"
    shell.output(
        "resize-compile", folder / "model.onnx", "-o", code, f"--target={target}"
    )
    counter = Path(__file__).with_name("count_malloc.c")
    flags = ["-shared", "-fPIC", "-fuse-ld=lld", "-Wl,--wrap=malloc"]
    shell.output("clang", *flags, code, counter, "-lm", "-o", library)
    return ctypes.CDLL(library)


def count_allocated(model, arrays, folder, target="cpu"):
    """Calls the model's C function on the arrays, and returns what it asked for."""
    loaded = _link(model, folder, target)
    pointers = [ctypes.c_void_p(array.ctypes.data) for array in arrays]
    assert loaded.model_run(*pointers, None, None) == 0
    return ctypes.c_size_t.in_dll(loaded, "requested").value

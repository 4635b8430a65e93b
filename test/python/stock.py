"""Running our IR with stock MLIR and Clang alone, as another compiler would."""

import ctypes
import os
import tempfile
from pathlib import Path

import numpy as np

import shell

BUFFERIZE = (
    "--one-shot-bufferize=bufferize-function-boundaries "
    "function-boundary-type-conversion=identity-layout-map"
)
TO_LOOPS = ["--convert-linalg-to-loops", "--llvm-request-c-wrappers"]
TO_LLVM = [
    "--expand-strided-metadata",
    "--lower-affine",
    "--convert-scf-to-cf",
    "--arith-expand=include-bf16",
    "--convert-to-llvm",
    "--reconcile-unrealized-casts",
]
# It has the copy of a strided memref.
RUNNER = next(Path(os.environ["CONDA_PREFIX"], "lib").glob("libmlir_c_runner_utils.*"))


def resize_opt(ir: bytes, *passes) -> bytes:
    return shell.output("resize-opt", *passes, input=ir)


def link(ir: bytes, *flags) -> ctypes.CDLL:
    """Loads a module in the LLVM dialect."""
    code = shell.output("mlir-translate", "--mlir-to-llvmir", input=ir)
    # A path that dlopen has seen would give the earlier library.
    with tempfile.TemporaryDirectory() as folder:
        path = f"{folder}/model.so"
        command = ["clang", "-x", "ir", "-", "-x", "none", "-shared", "-lm", *flags]
        shell.output(*command, "-o", path, input=code)
        return ctypes.CDLL(path)


def lower(ir: bytes, *first) -> ctypes.CDLL:
    """Scalar loops, by upstream's passes."""
    passes = [*first, *TO_LOOPS, *TO_LLVM]
    return link(shell.output("mlir-opt", *passes, input=ir), RUNNER)


def _descriptor(array):
    strides = [stride // array.itemsize for stride in array.strides]
    fields = [array.ctypes.data, array.ctypes.data, 0, *array.shape, *strides]
    return (ctypes.c_int64 * len(fields))(*fields)


def call_on_memrefs(library, name, arrays):
    getattr(library, f"_mlir_ciface_{name}")(*map(_descriptor, arrays))


def _read(fields, like):
    _, data, offset, *layout = fields
    shape = layout[: like.ndim]
    count = int(np.prod(shape)) * like.itemsize
    raw = ctypes.string_at(data + offset * like.itemsize, count) if count else b""
    return np.frombuffer(raw, like.dtype).reshape(shape)


def run_exported(ir: bytes):
    """Compiles `main` on tensors. A call takes arrays like the results, too."""
    library = lower(ir, BUFFERIZE)

    def run(inputs, likes):
        sizes = [3 + 2 * like.ndim for like in likes]
        results = (ctypes.c_int64 * sum(sizes))()
        arrays = [np.array(x, order="C") for x in inputs]
        library._mlir_ciface_main(results, *map(_descriptor, arrays))
        fields = np.split(results, np.cumsum(sizes[:-1], dtype=int))
        return [_read(f.tolist(), like) for f, like in zip(fields, likes, strict=True)]

    return run


def run_c(library, name, inputs, is_dynamic, *outputs):
    """Calls the C interface. `is_dynamic` says which inputs take a shape."""
    arrays = []
    for x, has_shape in zip(inputs, is_dynamic, strict=True):
        arrays += [x, np.int64(x.shape)] if has_shape else [x]
    message = ctypes.create_string_buffer(512)
    pointers = [ctypes.c_void_p(array.ctypes.data) for array in [*arrays, *outputs]]
    return getattr(library, name)(*pointers, message), message.value.decode()

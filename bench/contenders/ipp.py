"""Intel IPP, with its tables made ahead of the call."""

import ctypes
import sys
import tempfile
from collections.abc import Iterator
from functools import cache, partial
from importlib import metadata
from pathlib import Path
from typing import Any

import numpy as np

from bench.contenders import native
from bench.contenders.views import View, views
from bench.job import Job, Variant, Workload, aligned_copy, aligned_zeros

VERSION = metadata.version("ipp")

_TYPES = {"uint8": "8u", "uint16": "16u", "int16": "16s", "float32": "32f"}
_INTERPOLATIONS = {"Nearest": 1, "Linear": 2, "Cubic": 6, "Super": 8}
# Super averages areas, which is also what linear does when it halves.
_FILTERS = {"nearest": ["Nearest"], "linear": ["Linear", "Super"], "cubic": ["Cubic"]}
_REPLICATE = 1


class _Size(ctypes.Structure):
    _fields_ = [("width", ctypes.c_int), ("height", ctypes.c_int)]


@cache
def _libraries() -> tuple[ctypes.CDLL, ctypes.CDLL, object]:
    # IPP looks beside itself for its kernels, by names that its wheel lacks.
    folder = tempfile.TemporaryDirectory()
    for path in Path(sys.prefix, "lib").glob("libipp*.so.12"):
        for name in (path.name, f"{path.name}.1"):
            Path(folder.name, name).symlink_to(path)
    ctypes.CDLL(f"{folder.name}/libippcore.so.12", ctypes.RTLD_GLOBAL)
    return ctypes.CDLL(f"{folder.name}/libippi.so.12"), native.load(__file__), folder


def _function(name: str) -> Any:
    return getattr(_libraries()[0], f"ippiResize{name}")


def _call(name: str, *arguments: object) -> None:
    if status := _function(name)(*arguments):
        raise RuntimeError(f"ippiResize{name} returned {status}")


def _address(name: str) -> int | None:
    return ctypes.cast(_function(name), ctypes.c_void_p).value


def _make_spec(workload: Workload, view: View, name: str) -> np.ndarray:
    kind = _TYPES[workload.dtype]
    sizes = [_Size(shape[2], shape[1]) for shape in (view.input, view.output)]
    lengths = ctypes.c_int(), ctypes.c_int()
    options = _INTERPOLATIONS[name], int(workload.antialias)
    _call(f"GetSize_{kind}", *sizes, *options, *map(ctypes.byref, lengths))
    spec, scratch = (aligned_zeros([n.value + 1], "uint8") for n in lengths)
    a = workload.attributes.get("cubic_coeff_a", -0.75)
    shape = [ctypes.c_float(0), ctypes.c_float(-a)] if name == "Cubic" else []
    init = f"Antialiasing{name}Init" if workload.antialias else f"{name}Init_{kind}"
    _call(init, *sizes, *shape, spec.ctypes, scratch.ctypes)
    return spec


def _variant(job: Job, w: Workload, view: View, name: str, threads: int) -> Variant:
    kind, spec = _TYPES[w.dtype], _make_spec(w, view, name)
    size, length = _Size(*view.size[::-1]), ctypes.c_int()
    _call(
        f"GetBufferSize_{kind}", spec.ctypes, size, view.channels, ctypes.byref(length)
    )
    buffer = aligned_zeros([threads, -(-length.value // 64) * 64], "uint8")
    image = aligned_copy(job.image).reshape(view.input)
    out = job.new_output().reshape(view.output)
    task = (ctypes.c_int64 * 15)(
        _address(f"{'Antialiasing' if w.antialias else name}_{kind}_C{view.channels}R"),
        _address(f"GetSrcOffset_{kind}"),
        _REPLICATE if name in ("Linear", "Cubic") else 0,
        *(array.ctypes.data for array in (spec, image, out, buffer)),
        *(buffer.shape[1], threads, view.images),
        *(image.shape[1], image.strides[1], out.shape[1], out.strides[1]),
        size.width,
    )
    # The task holds bare addresses, so it must keep the arrays alive too.
    task.arrays = spec, image, out, buffer
    call = partial(_libraries()[1].resizeAll, task)
    return Variant(f"{view} {name}, threads={threads}", call, lambda _: out)


def variants(job: Job, threads: int) -> Iterator[Variant]:
    workload = job.workload
    if not workload or workload.dtype not in _TYPES:
        return
    shrinks = all(workload.output[a] < workload.input[a] for a in workload.axes)
    for view in views(workload, 2):
        for name in _FILTERS[workload.mode] if view.channels in (1, 3, 4) else ():
            if name != "Super" or (shrinks and not workload.antialias):
                for count in sorted({1, threads}):
                    yield _variant(job, workload, view, name, count)

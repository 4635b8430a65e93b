"""fast_image_resize, on images converted beforehand, into images of its own."""

from collections.abc import Iterator
from importlib import metadata

import cykooz_resizer as fir
import numpy as np

from bench.contenders.views import View, views
from bench.job import Job, Variant, Workload

VERSION = metadata.version("cykooz-resizer")

_TYPES = {"uint8": "U8", "uint16": "U16", "float32": "F32"}
_FILTERS = {"linear": fir.FilterType.bilinear, "cubic": fir.FilterType.catmull_rom}


def _algorithm(workload: Workload) -> fir.ResizeAlg:
    if workload.mode == "nearest":
        return fir.ResizeAlg.nearest()
    algorithm = fir.ResizeAlg.convolution(_FILTERS[workload.mode])
    if not workload.antialias:
        # The package lists this algorithm, but has no constructor for it.
        algorithm._algorithm = fir.Algorithm.interpolation
    return algorithm


def _variant(job: Job, workload: Workload, view: View, threads: int) -> Variant:
    suffix = f"x{view.channels}" if view.channels > 1 else ""
    pixel = fir.PixelType[_TYPES[workload.dtype] + suffix]
    pairs = [
        (
            fir.ImageData(image.shape[1], image.shape[0], pixel, image.tobytes()),
            fir.ImageData(*view.size[::-1], pixel),
        )
        for image in job.image.reshape(view.input)
    ]
    pool = fir.ResizerThreadPool(threads)
    options = fir.ResizeOptions(_algorithm(workload), use_alpha=False, thread_pool=pool)
    resizer = fir.Resizer()

    def resize_all() -> None:
        for source, target in pairs:
            resizer.resize(source, target, options)

    def collect(_: None) -> np.ndarray:
        data = b"".join(target.get_buffer() for _, target in pairs)
        return np.frombuffer(data, workload.dtype)

    return Variant(f"{view}, threads={threads}", resize_all, collect)


def variants(job: Job, threads: int) -> Iterator[Variant]:
    if (workload := job.workload) and workload.dtype in _TYPES:
        for view in views(workload, 2):
            for count in sorted({1, threads}) if view.channels <= 4 else ():
                yield _variant(job, workload, view, count)

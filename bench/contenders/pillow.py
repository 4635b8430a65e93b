"""Pillow, on images converted beforehand. It has no threads and no `out=`."""

from collections.abc import Iterator

import numpy as np
from PIL import Image

from bench.contenders.views import View, views
from bench.job import Job, Variant

VERSION = Image.__version__

# Four channels pass as CMYK, because RGBA would be premultiplied.
_MODES = {
    ("uint8", 1): "L",
    ("uint8", 3): "RGB",
    ("uint8", 4): "CMYK",
    ("float32", 1): "F",
}
_FILTERS = {"nearest": Image.NEAREST, "linear": Image.BILINEAR, "cubic": Image.BICUBIC}


def _variant(job: Job, view: View, mode: str, resample: int) -> Variant:
    images = [
        Image.frombytes(mode, (array.shape[1], array.shape[0]), array.tobytes())
        for array in job.image.reshape(view.input)
    ]
    size = view.size[::-1]
    return Variant(
        str(view), lambda: [image.resize(size, resample) for image in images], np.stack
    )


def variants(job: Job, threads: int) -> Iterator[Variant]:
    if workload := job.workload:
        for view in views(workload, 2):
            if mode := _MODES.get((workload.dtype, view.channels)):
                yield _variant(job, view, mode, _FILTERS[workload.mode])

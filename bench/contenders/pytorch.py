"""PyTorch's upsampling kernels, called below `interpolate` to pass `out=`."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import torch

from bench.contenders.views import View, views
from bench.job import Job, Variant, Workload, aligned_copy

VERSION = torch.__version__

_KERNELS = {
    ("nearest", 1, False): "upsample_nearest1d",
    ("nearest", 2, False): "upsample_nearest2d",
    ("nearest", 3, False): "upsample_nearest3d",
    ("linear", 1, False): "upsample_linear1d",
    ("linear", 2, False): "upsample_bilinear2d",
    ("linear", 3, False): "upsample_trilinear3d",
    ("cubic", 2, False): "upsample_bicubic2d",
    ("linear", 2, True): "_upsample_bilinear2d_aa",
    ("cubic", 2, True): "_upsample_bicubic2d_aa",
}


def _as_batch(array: np.ndarray) -> torch.Tensor:
    """Channels-last memory behind PyTorch's channels-first shape."""
    return torch.from_numpy(array).movedim(-1, 1)


def _as_channels(array: np.ndarray) -> torch.Tensor:
    return torch.from_numpy(array)[None, ..., 0]


def _view_variants(
    job: Job, workload: Workload, view: View, kernel: str
) -> Iterator[Variant]:
    arguments: list[object] = [view.size]
    if workload.mode != "nearest":
        arguments.append(workload.coordinates == "align_corners")
    layouts = {"batch": _as_batch}
    if view.channels == 1 and view.images > 1:
        layouts["channels"] = _as_channels
    image = aligned_copy(job.image).reshape(view.input)
    for name, layout in layouts.items():
        out = job.new_output().reshape(view.output)
        function = getattr(torch._C._nn, kernel)
        call = partial(function, layout(image), *arguments, out=layout(out))
        yield Variant(f"{view} as {name}", call, lambda _, out=out: out)


def variants(job: Job, threads: int) -> Iterator[Variant]:
    if not (workload := job.workload):
        return
    torch.set_num_threads(threads)
    resized = len(workload.axes)
    for rank in range(resized, max(resized, 2) + 1):
        if kernel := _KERNELS.get((workload.mode, rank, workload.antialias)):
            for view in views(workload, rank):
                yield from _view_variants(job, workload, view, kernel)

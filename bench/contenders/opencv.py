"""OpenCV, one call per image, writing into the output."""

from collections.abc import Callable, Iterator
from functools import partial

import cv2
import numpy as np
import onnx

from bench.contenders.views import View, views
from bench.job import Job, Variant, Workload, aligned_copy

VERSION = cv2.__version__

_FILTERS = {
    "nearest": ["INTER_NEAREST", "INTER_NEAREST_EXACT"],
    "linear": ["INTER_LINEAR", "INTER_LINEAR_EXACT"],
    "cubic": ["INTER_CUBIC"],
}


def _corner_warp(view: View, flag: int) -> Callable[..., object]:
    """`resize` can't align corners, but a warp can."""
    y, x = ((view.input[a] - 1) / max(view.output[a] - 1, 1) for a in (1, 2))
    return partial(
        cv2.warpAffine,
        M=np.array([[x, 0, 0], [0, y, 0]]),
        dsize=view.size[::-1],
        flags=flag | cv2.WARP_INVERSE_MAP,
        borderMode=cv2.BORDER_REPLICATE,
    )


def _per_image(job: Job, workload: Workload, view: View, filter_name: str) -> Variant:
    image = aligned_copy(job.image).reshape(view.input)
    out = job.new_output()
    target = out.reshape(view.output)
    if workload.mode == "nearest":
        # A copy needs no arithmetic, so float16 can pass as an integer.
        bits = {2: np.uint16}.get(image.itemsize, image.dtype)
        image, target = image.view(bits), target.view(bits)
    pairs = list(zip(image, target, strict=True))
    flag, size = getattr(cv2, filter_name), view.size[::-1]
    warp = _corner_warp(view, flag)

    def resize_all() -> None:
        for source, destination in pairs:
            cv2.resize(source, size, destination, 0, 0, flag)

    def warp_all() -> None:
        for source, destination in pairs:
            warp(source, dst=destination)

    call = warp_all if workload.coordinates == "align_corners" else resize_all
    return Variant(f"{view} {filter_name}", call, lambda _: out)


def _stacked(view: View) -> View:
    """All the images as one tall one, which only nearest can't tell apart."""
    shapes = ((1, n * h, w, c) for n, h, w, c in (view.input, view.output))
    return View(*shapes)


def _letterbox(job: Job) -> Iterator[Variant]:
    """`blobFromImageWithParams`, for a graph that resizes, pads and divides."""
    graph = onnx.load_from_string(job.graph.model).graph
    constants = {t.name: onnx.numpy_helper.to_array(t) for t in graph.initializer}
    inputs = {node.op_type: node.input for node in graph.node}
    if not {"Pad", "Div"} <= inputs.keys():
        return
    parameters = cv2.dnn.Image2BlobParams()
    parameters.size = job.shape[:1:-1]
    parameters.paddingmode = cv2.dnn.DNN_PMODE_LETTERBOX
    parameters.borderValue = (constants[inputs["Pad"][2]].item(),) * 3
    parameters.scalefactor = (1 / constants[inputs["Div"][1]].item(),) * 3
    image, out = aligned_copy(job.image)[0], job.new_output()
    call = partial(cv2.dnn.blobFromImageWithParams, image, out, parameters)
    yield Variant("blobFromImageWithParams", call)


def variants(job: Job, threads: int) -> Iterator[Variant]:
    cv2.setNumThreads(threads)
    if not (workload := job.workload):
        yield from _letterbox(job)
        return
    if workload.antialias:
        return
    candidates = list(views(workload, 2))
    if workload.mode == "nearest":
        candidates += [_stacked(view) for view in candidates if view.images > 1]
    for view in candidates:
        for filter_name in _FILTERS[workload.mode]:
            yield _per_image(job, workload, view, filter_name)

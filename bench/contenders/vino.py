"""OpenVINO's CPU plugin, with a request that owns its input and output."""

import sys
from collections.abc import Iterator

import numpy as np

from bench.contenders import vino_ir
from bench.job import Feeds, Job, Variant

# Importing openvino imports its converter, which reports usage over the network.
sys.modules["openvino.tools.ovc"] = None
sys.modules["openvino_telemetry"] = None

from openvino import Core  # noqa: E402

_core = Core()
VERSION = _core.get_versions("CPU")["CPU"].build_number.split("-")[0]


def _variant(
    name: str, model: bytes, weights: bytes, feeds: Feeds, threads: int
) -> Variant:
    config = {
        "INFERENCE_NUM_THREADS": threads,
        "PERFORMANCE_HINT": "LATENCY",
        # The default is bfloat16 where the CPU has it.
        "INFERENCE_PRECISION_HINT": "f32",
    }
    compiled = _core.compile_model(_core.read_model(model, weights), "CPU", config)
    request = compiled.create_infer_request()
    for index, array in enumerate(feeds.values()):
        request.get_input_tensor(index).data[...] = array
    # The base class's method skips Python code that sorts out the arguments.
    infer = super(type(request), request).infer
    no_inputs: Feeds = {}
    return Variant(
        name,
        lambda: infer(no_inputs, True, False),
        lambda _: np.array(request.get_output_tensor().data),
    )


def variants(job: Job, threads: int) -> Iterator[Variant]:
    models = {"model": (job.graph.model, b"")}
    if job.transposed:
        models["transposed"] = job.transposed.model, b""
    # The ONNX reader ignores `antialias`, but the plugin has Pillow's filters.
    if job.workload and job.workload.antialias:
        models = {"Pillow mode": vino_ir.antialiased(job.workload)}
    errors = []
    for name, (model, weights) in models.items():
        try:
            yield _variant(name, model, weights, job.graph.feeds, threads)
        except RuntimeError as error:
            errors.append(error)
    if len(errors) == len(models):
        raise errors[0]

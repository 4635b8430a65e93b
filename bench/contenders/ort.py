"""ONNX Runtime, with input and output bound ahead of the call."""

from collections.abc import Iterator
from contextlib import suppress

import onnxruntime as ort

from bench.job import Graph, Job, Variant, aligned_feeds

VERSION = ort.__version__


def _variant(name: str, graph: Graph, job: Job, threads: int) -> Variant:
    options = ort.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 4
    session = ort.InferenceSession(graph.model, options, ["CPUExecutionProvider"])
    wrap = ort.OrtValue.ortvalue_from_numpy
    inputs = {name: wrap(array) for name, array in aligned_feeds(graph).items()}
    out = job.new_output()
    binding = session.io_binding()
    for input_name, value in inputs.items():
        binding.bind_ortvalue_input(input_name, value)
    binding.bind_ortvalue_output(session.get_outputs()[0].name, wrap(out))
    # The binding doesn't keep its arrays alive, so the closure does.
    return Variant(
        name, lambda: session.run_with_iobinding(binding), lambda _, __=inputs: out
    )


def variants(job: Job, threads: int) -> Iterator[Variant]:
    yield _variant("model", job.graph, job, threads)
    if job.transposed:
        # Not every type and mode has a kernel in both layouts.
        with suppress(Exception):
            yield _variant("transposed", job.transposed, job, threads)

"""Turns workloads and pipelines into jobs."""

import json
import subprocess
from dataclasses import replace
from pathlib import Path

import numpy as np
import onnx
from onnx import helper

import support
from bench.job import Graph, Job, Workload
from support import oracle
from support.builder import make_model, value_info

# A stretch of input that is worth skipping: shorter gaps get prefetched anyway.
SHORTEST_ROW_BYTES = 256
# Threads share out whole spans.
LONGEST_SPAN_BYTES = 1 << 16
# How many sizes take turns when the size changes at every call.
CHANGING_SIZES = 4


def load_workloads(file: str) -> list[Workload]:
    entries = json.loads(Path(__file__).with_name(file).read_text())
    return [
        Workload(**entry | {key: tuple(entry[key]) for key in ("input", "output")})
        for entry in entries
    ]


def case_of(workload: Workload) -> support.Case:
    return support.Case(
        workload.input, workload.dtype, workload.attributes, sizes=workload.output
    )


def noise(shape: tuple[int, ...], dtype: np.dtype | str) -> np.ndarray:
    """Noise, in which a picture that is off by part of a pixel looks nothing alike."""
    generator = np.random.default_rng(0)
    if np.dtype(dtype).kind == "f":
        return (generator.random(shape, np.float32) * 2 - 1).astype(dtype, copy=False)
    # Peers clamp between passes, so leave room for a cubic's overshoot.
    return generator.integers(40, 216, shape, dtype)


def _has_weight(workload: Workload, axis: int) -> np.ndarray:
    n, m = workload.input[axis], workload.output[axis]
    case = support.Case((n, n), "float64", workload.attributes, sizes=(m, n))
    return oracle.resize(case, np.eye(n)).any(axis=0)


def _spans(rows: np.ndarray, row_bytes: int) -> np.ndarray:
    """(offset, length) in bytes of the runs in a mask of rows."""
    edges = np.flatnonzero(np.diff(rows, prepend=False, append=False)) * row_bytes
    spans = [
        (offset, min(LONGEST_SPAN_BYTES, end - offset))
        for start, end in edges.reshape(-1, 2)
        for offset in range(start, end, LONGEST_SPAN_BYTES)
    ]
    return np.array(spans, np.int64)


def _all_of(x: np.ndarray) -> np.ndarray:
    return _spans(np.ones(1, bool), x.nbytes)


def _rows_with_weight(workload: Workload, x: np.ndarray) -> np.ndarray:
    rows = np.ones(1, bool)
    for axis, stride in enumerate(x.strides):
        if stride < SHORTEST_ROW_BYTES:
            break
        used = np.ones(x.shape[axis], bool)
        if workload.output[axis] < workload.input[axis]:
            used = _has_weight(workload, axis)
        rows = np.outer(rows, used).ravel()
    return _spans(rows, x.nbytes // rows.size)


def _graph(case: support.Case, x: np.ndarray, runtime: tuple[str, ...] = ()) -> Graph:
    model = support.build_model(case, runtime)
    return Graph(model.SerializeToString(), support.feeds(case, x, runtime))


def _transposed(workload: Workload, x: np.ndarray) -> Graph | None:
    """A channels-last Resize as exporters write it: planar, between Transposes."""
    rank = x.ndim
    if workload.axes != list(range(1, rank - 1)):
        return None
    order = [0, rank - 1, *range(1, rank - 1)]
    nodes = [
        helper.make_node("Transpose", ["x"], ["a"], perm=order),
        helper.make_node("Resize", ["a", "", "", "s"], ["b"], **workload.attributes),
        helper.make_node("Transpose", ["b"], ["y"], perm=np.argsort(order).tolist()),
    ]
    model = make_model(
        nodes,
        [value_info("x", x.dtype, workload.input)],
        [value_info("y", x.dtype, workload.output)],
        {"s": np.array(workload.output, np.int64)[order]},
        case_of(workload).opset,
    )
    return Graph(model.SerializeToString(), {"x": x})


def resize_job(workload: Workload) -> Job:
    case, x = case_of(workload), noise(workload.input, workload.dtype)
    return Job(
        workload.name,
        _graph(case, x),
        workload.output,
        workload.dtype,
        _rows_with_weight(workload, x),
        workload,
        dynamic=_graph(case, x, ("shape", "sizes")),
        transposed=_transposed(workload, x),
    )


def changing_job(workload: Workload) -> Job:
    """The workload, and then outputs that are larger by one pixel more each."""

    def grown(pixels: int) -> Job:
        output = [
            n + pixels * (a in workload.axes) for a, n in enumerate(workload.output)
        ]
        return resize_job(replace(workload, output=tuple(output)))

    return replace(grown(0), others=tuple(map(grown, range(1, CHANGING_SIZES))))


def with_linalg(job: Job) -> Job:
    def run(command: list[str], source: bytes) -> bytes:
        return subprocess.check_output(command, input=source)

    imported = run(["onnx-to-mlir", "-"], job.graph.model)
    passes = ["--resize-fold-shapes", "--convert-resize-to-linalg"]
    return replace(job, linalg=run(["resize-opt", *passes], imported).decode())


def _type(value: onnx.ValueInfoProto) -> tuple[tuple[int, ...], str]:
    tensor = value.type.tensor_type
    shape = tuple(dimension.dim_value for dimension in tensor.shape.dim)
    return shape, helper.tensor_dtype_to_np_dtype(tensor.elem_type).name


def pipeline_job(path: Path) -> Job:
    model = onnx.parser.parse_model(path.read_text())
    (source,), (result,) = model.graph.input, model.graph.output
    x = noise(*_type(source))
    graph = Graph(model.SerializeToString(), {source.name: x})
    return Job(path.stem, graph, *_type(result), _all_of(x))


def enlarged(workload: Workload, factor: float) -> Workload:
    """The same ratios, on about `factor` times the pixels."""
    source, target = list(workload.input), list(workload.output)
    for axis in workload.axes:
        source[axis] = round(source[axis] * factor ** (1 / len(workload.axes)))
        target[axis] = round(target[axis] * source[axis] / workload.input[axis])
    return replace(workload, input=tuple(source), output=tuple(target))

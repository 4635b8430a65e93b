"""Compile time, the cost of a call, and how both ends grow with the picture."""

import math
from dataclasses import dataclass, replace
from statistics import median
from time import perf_counter

import numpy as np
from onnx.helper import make_node

import resize_mlir as rm
import support
from bench.contenders import floor
from bench.job import Graph, Job, Workload, aligned_feeds
from bench.jobs import case_of, enlarged, resize_job
from bench.race import QUICK
from bench.timing import burst
from support.builder import make_model, value_info

FACTOR = 10
CHAINS = (1000, 4000, 16000)
TINY = Workload("tiny", "", "float32", (1, 1, 2, 2), (1, 1, 4, 4), {"mode": "linear"})


@dataclass(frozen=True)
class Cost:
    """Seconds, on one thread."""

    compile: float
    call: float
    floor: float
    elements: int


@dataclass(frozen=True)
class Scaling:
    name: str
    static: Cost
    dynamic: Cost
    large: Cost | None


def _check_one_slice(workload: Workload, x: np.ndarray, y: np.ndarray) -> None:
    """The oracle is too slow for all of an enlarged picture."""
    untouched = [a for a in range(x.ndim) if a not in workload.axes]
    if untouched:
        axis = max(untouched, key=x.shape.__getitem__)
        x, y = x.take([-1], axis), y.take([-1], axis)
    support.check(case_of(replace(workload, input=x.shape, output=y.shape)), x, y)


def _cost(job: Job, graph: Graph) -> Cost:
    start = perf_counter()
    model = rm.compile(graph.model, threads=1)
    compile_seconds = perf_counter() - start

    feeds, out = aligned_feeds(graph), [job.new_output()]
    model.run(feeds, out=out)
    _check_one_slice(job.workload, job.image, out[0])
    calls = [lambda: model.run(feeds, out=out)]
    calls += [variant.call for variant in floor.variants(job, 1)]
    samples: list[list[float]] = [[] for _ in calls]
    for _ in range(QUICK.rounds):
        for call, times in zip(calls, samples, strict=True):
            times += burst(call, QUICK.burst_seconds)
    ours, *floors = map(median, samples)
    return Cost(compile_seconds, ours, min(floors), math.prod(job.shape))


def measure(workload: Workload, enlarge: bool = True) -> Scaling:
    job = resize_job(workload)
    static, dynamic = (_cost(job, graph) for graph in (job.graph, job.dynamic))
    if not enlarge:
        return Scaling(workload.name, static, dynamic, None)
    large = resize_job(enlarged(workload, FACTOR))
    return Scaling(workload.name, static, dynamic, _cost(large, large.graph))


def compile_chain(length: int) -> float:
    """Seconds to compile a Resize and `length` pointwise ops after it."""
    steps = [("Add", ["c"]), ("Relu", []), ("Mul", ["c"]), ("Sub", ["t0"])]
    nodes = [make_node("Resize", ["x", "", "scales"], ["t0"], mode="linear")]
    for i in range(length):
        op, others = steps[i % len(steps)]
        nodes.append(make_node(op, [f"t{i}", *others], [f"t{i + 1}"]))
    model = make_model(
        nodes,
        [value_info("x", "float32", [1, 3, 32, 32])],
        [value_info(f"t{length}", "float32", [None] * 4)],
        {"scales": np.float32([1, 1, 2, 2]), "c": np.float32([[[1]], [[2]], [[3]]])},
        opset=19,
    )
    start = perf_counter()
    rm.compile(model, threads=1)
    return perf_counter() - start

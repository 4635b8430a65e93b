"""Compile time, the cost of a call, and how both ends grow with the picture."""

import math
from dataclasses import dataclass, replace
from statistics import median
from time import perf_counter

import numpy as np

import resize_mlir as rm
import support
from bench.contenders import floor
from bench.job import Graph, Job, Workload, aligned_feeds
from bench.jobs import case_of, enlarged, resize_job
from bench.race import QUICK
from bench.timing import burst

FACTOR = 10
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

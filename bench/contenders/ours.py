"""resize-mlir, through its Python package."""

import platform
from collections.abc import Iterator
from functools import cache

import resize_mlir as rm
from bench.job import Job, Variant, aligned_feeds

VERSION = getattr(rm, "__version__", "")

# Workloads that differ only in shape share one dynamic model.
_compile = cache(rm.compile)


def variants(
    job: Job, threads: int, dynamic: bool = False, cpu: str = "native"
) -> Iterator[Variant]:
    graph = job.dynamic if dynamic else job.graph
    if graph is None or (cpu.startswith("x86") and platform.machine() != "x86_64"):
        return
    model = _compile(graph.model, threads=threads, cpu=cpu)
    feeds = aligned_feeds(graph)
    out = [job.new_output()]
    yield Variant("run", lambda: model.run(feeds, out=out), lambda _: out[0])

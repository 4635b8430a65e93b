"""What one very long axis costs: to compile, to run, and in memory."""

import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from time import perf_counter

import numpy as np

import support
from bench.timing import elapsed

CASES = {
    "1M to 2M, linear": support.Case(
        [10**6], "float32", {"mode": "linear"}, [2 * 10**6]
    ),
    "10M to 30M, cubic": support.Case(
        [10**7], "float32", {"mode": "cubic"}, [3 * 10**7]
    ),
    "64 MiB to one byte, antialias": support.Case(
        [64 << 20], "uint8", {"mode": "linear", "antialias": 1}, [1]
    ),
}


@dataclass(frozen=True)
class Cost:
    name: str
    compile: float
    call: float
    # How far compiling and calling raise the process's peak, past its arrays.
    extra_bytes: int


def _peak() -> int:
    """This process's own; `getrusage` would count its parent's too."""
    status = Path("/proc/self/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) << 10


def _measure(name: str) -> Cost:
    # Imported late, to keep the compiler out of the harness's process.
    import resize_mlir as rm

    case = CASES[name]
    source = support.build_model(case).SerializeToString()
    x, y = np.full(case.shape, 7, case.dtype), np.ones(case.sizes, case.dtype)
    before, start = _peak(), perf_counter()
    model = rm.compile(source, threads=1)
    seconds = perf_counter() - start
    call = elapsed(lambda: model.run({"x": x}, out=[y]))
    extra = _peak() - before
    np.testing.assert_allclose(y, 7, rtol=1e-5)
    return Cost(name, seconds, call, extra)


def measure() -> list[Cost]:
    """Each in a new process, since a peak never falls."""
    context = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(1, context, max_tasks_per_child=1) as pool:
        return list(pool.map(_measure, CASES))

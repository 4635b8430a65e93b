"""The one timing loop that every contender goes through."""

from collections.abc import Callable
from time import perf_counter

# Calls are batched up to this many seconds, so that reading the clock is free.
SHORTEST_SAMPLE = 1e-4


def elapsed(call: Callable[[], object], repeats: int = 1) -> float:
    """Mean seconds per call."""
    start = perf_counter()
    for _ in range(repeats):
        call()
    return (perf_counter() - start) / repeats


def burst(call: Callable[[], object], seconds: float) -> list[float]:
    """Warms up with one call, then samples seconds per call for about `seconds`."""
    call()
    deadline = perf_counter() + seconds
    samples = [elapsed(call)]
    while perf_counter() < deadline:
        samples.append(elapsed(call, max(1, int(SHORTEST_SAMPLE / samples[-1]))))
    return samples

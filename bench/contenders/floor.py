"""The memory floor: one read of the rows that have weight, and one fill of the output.

It is in C because a NumPy call for each row would cost more than the row.
"""

import ctypes
from collections.abc import Iterator
from functools import cache, partial

import numpy as np

from bench.contenders import native
from bench.job import Job, Variant, aligned_copy

VERSION = ""

# In the order of the enum in floor.c.
_STORES = ["memset", "plain stores", "streaming stores"]


@cache
def _library() -> ctypes.CDLL:
    return native.load(__file__, "-march=native")


def _variant(job: Job, threads: int, stores: str) -> Variant:
    image, spans, out = aligned_copy(job.image), job.reads, job.new_output()
    task = (ctypes.c_int64 * 7)(
        image.ctypes.data,
        spans.ctypes.data,
        len(spans),
        out.ctypes.data,
        out.nbytes,
        threads,
        _STORES.index(stores),
    )
    # The task holds bare addresses, so it must keep the arrays alive too.
    task.arrays = image, spans, out
    call = partial(_library().touch, task)
    return Variant(f"{stores}, threads={threads}", call, lambda _: np.empty(0))


def variants(job: Job, threads: int) -> Iterator[Variant]:
    # A small job is quicker without threads.
    for count in sorted({1, threads}):
        for stores in _STORES:
            yield _variant(job, count, stores)

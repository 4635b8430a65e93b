"""Runs a case on arrays that touch inaccessible pages."""

import ctypes
import math
import mmap

import numpy as np

from harness import compile_case
from support import check, feeds, oracle, random_input

PROT_NONE = 0
FILLER = 0xA5
mprotect = ctypes.CDLL(None).mprotect
mprotect.argtypes = [ctypes.c_void_p, ctypes.c_size_t, ctypes.c_int]


class Guarded:
    """An array that touches an inaccessible page at its start or at its end."""

    def __init__(self, shape, dtype, at_end):
        page, size = mmap.PAGESIZE, math.prod(shape) * np.dtype(dtype).itemsize
        pages = size // page + 3
        memory = np.frombuffer(mmap.mmap(-1, pages * page), np.uint8)
        for guard in (memory[:page], memory[-page:]):
            assert mprotect(guard.ctypes.data, page, PROT_NONE) == 0
        usable = memory[page:-page]
        usable[:] = FILLER
        if at_end:
            self.rest, own = np.split(usable, [usable.size - size])
        else:
            own, self.rest = np.split(usable, [size])
        self.array = own.view(dtype).reshape(shape)


def guard_rows(x, at_end, first=1):
    """A copy in which each element of the axes before `first` has pages of its own."""
    page, rows = mmap.PAGESIZE, math.prod(x.shape[:first])
    size = x.nbytes // rows
    pitch = (size // page + 2) * page
    memory = np.frombuffer(mmap.mmap(-1, rows * pitch + page), np.uint8)
    for start in range(0, memory.size, pitch):
        assert mprotect(memory[start:].ctypes.data, page, PROT_NONE) == 0
    usable = memory[:-page].reshape(rows, pitch)[:, page:]
    own = (usable[:, -size:] if at_end else usable[:, :size]).view(x.dtype)
    own = own.reshape(x.shape, copy=False)
    own[...] = x
    return own


def guard_view(view, at_end):
    """A copy of the same strides, whose first or last byte touches a guard page."""
    reaches = [(n - 1) * step for n, step in zip(view.shape, view.strides, strict=True)]
    memory = Guarded([sum(map(abs, reaches)) + view.itemsize], np.uint8, at_end).array
    # What lies between the rows must not count, and as a float this is a NaN.
    memory[:] = 0xFF
    offset = -sum(reach for reach in reaches if reach < 0)
    copy = np.ndarray(view.shape, view.dtype, memory, offset, view.strides)
    copy[...] = view
    return copy


def check_guarded(case, rng, runtime=(), **options):
    model = compile_case(case, runtime, **options)
    x = random_input(case.shape, case.dtype, rng)
    exact = oracle.resize(case, x)
    for at_end in (False, True):
        inputs = {}
        for name, value in feeds(case, x, runtime).items():
            inputs[name] = Guarded(value.shape, value.dtype, at_end).array
            inputs[name][...] = value
        y = Guarded(exact.shape, case.dtype, at_end)
        model.run(inputs, out=[y.array])
        check(case, x, y.array, exact)
        assert (y.rest == FILLER).all(), case

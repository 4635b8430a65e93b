"""What the harness asks of a contender. Both environments import this file."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

Shape = tuple[int, ...]
Feeds = dict[str, np.ndarray]


@dataclass(frozen=True)
class Workload:
    """One Resize with constant sizes."""

    name: str
    source: str
    dtype: str
    input: Shape
    output: Shape
    attributes: dict[str, Any]

    @property
    def axes(self) -> list[int]:
        """The axes whose length changes."""
        return [a for a, n in enumerate(self.input) if n != self.output[a]]

    @property
    def mode(self) -> str:
        return self.attributes.get("mode", "nearest")

    @property
    def coordinates(self) -> str:
        return self.attributes.get("coordinate_transformation_mode", "half_pixel")

    @property
    def antialias(self) -> bool:
        return bool(self.attributes.get("antialias"))


@dataclass(frozen=True)
class Graph:
    """A serialized ONNX model with one output, and its inputs."""

    model: bytes
    feeds: Feeds


@dataclass(frozen=True)
class Job:
    """One picture to compute, in each form that some contender needs."""

    name: str
    graph: Graph
    shape: Shape
    dtype: str
    # Rows of (offset, length): the bytes of the input that the output depends on.
    reads: np.ndarray
    # The rest describe a lone Resize; a pipeline has none of them.
    workload: Workload | None = None
    dynamic: Graph | None = None
    transposed: Graph | None = None
    # What --convert-resize-to-linalg makes of `graph`, for other compilers.
    linalg: str | None = None
    # Jobs of other sizes, which a timed call does too, one after another.
    others: tuple["Job", ...] = ()

    @property
    def image(self) -> np.ndarray:
        return next(iter(self.graph.feeds.values()))

    def new_output(self) -> np.ndarray:
        return aligned_zeros(self.shape, self.dtype)


@dataclass(frozen=True)
class Variant:
    """One way in which a contender can do a job. Only `call` is timed."""

    name: str
    call: Callable[[], object]
    # Turns what `call` returned into the output's elements, in order.
    result: Callable[[Any], np.ndarray] = np.asarray


def aligned_zeros(shape: Sequence[int], dtype: np.dtype | str) -> np.ndarray:
    """An array on a cache-line boundary, so that no contender gets lucky."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    raw = np.zeros(size + 64, np.uint8)
    start = -raw.ctypes.data % 64
    return raw[start : start + size].view(dtype).reshape(shape)


def aligned_copy(array: np.ndarray) -> np.ndarray:
    copy = aligned_zeros(array.shape, array.dtype)
    copy[...] = array
    return copy


def aligned_feeds(graph: Graph) -> Feeds:
    return {name: aligned_copy(array) for name, array in graph.feeds.items()}

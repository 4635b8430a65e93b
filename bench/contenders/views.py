"""A workload as the stack of images that an image library expects."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from bench.job import Shape, Workload


@dataclass(frozen=True)
class View:
    """Input and output shapes, both as (images, *extents, channels)."""

    input: Shape
    output: Shape

    @property
    def images(self) -> int:
        return self.input[0]

    @property
    def channels(self) -> int:
        return self.input[-1]

    @property
    def size(self) -> Shape:
        return self.output[1:-1]

    def __str__(self) -> str:
        return "x".join(map(str, self.input))


def _group(shape: Shape, start: int, stop: int) -> Shape:
    return (math.prod(shape[:start]), *shape[start:stop], math.prod(shape[stop:]))


def views(workload: Workload, rank: int) -> Iterator[View]:
    """Every view with `rank` extents that include all the resized axes."""
    first, last = workload.axes[0], workload.axes[-1]
    for start in range(max(last + 1 - rank, 0), first + 1):
        stop = start + rank
        if stop <= len(workload.input):
            yield View(
                _group(workload.input, start, stop),
                _group(workload.output, start, stop),
            )

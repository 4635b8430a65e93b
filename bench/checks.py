"""Judges an output before it may be timed."""

from collections.abc import Callable

import numpy as np
import onnx

import support
from bench.contenders import Role
from bench.job import Job
from bench.jobs import case_of
from bench.race import Check
from support import oracle, reference
from support.bounds import check_graph

# A peer's picture is the same if it is within this share of the largest value:
# two levels of an 8-bit image.
PEER_TOLERANCE = 0.01
# Where the output is a choice, peers may break ties otherwise, this often.
PEER_TIES = 0.05
# Libraries differ in what a stretched filter reads past an edge. That reaches
# this many outputs, in which a peer may have another picture.
PEER_MARGIN = 2


def _check(
    ours: Callable[[np.ndarray], None],
    expected: np.ndarray,
    choice: bool,
    judged: tuple[slice, ...] = (),
) -> Check:
    coarse = expected.astype(np.float32)
    limit = PEER_TOLERANCE * np.abs(coarse).max()

    def check(y: np.ndarray, role: Role) -> str | None:
        if role == "ours":
            try:
                ours(y)
            except AssertionError as error:
                return str(error).splitlines()[0]
        elif role == "peer":
            if y.size != coarse.size:
                return f"{y.size} elements, not {coarse.size}"
            wrong = np.mean(
                ~(np.abs(y.reshape(coarse.shape) - coarse) <= limit)[judged]
            )
            if wrong > (PEER_TIES if choice else 0):
                return f"another picture: {wrong * 100:.3g}% of the elements differ"
        return None

    return check


def check_for(job: Job) -> Check:
    """Holds ours to the documented accuracy, and peers to the same picture."""
    if job.workload:
        case = case_of(job.workload)
        exact = oracle.resize(case, job.image)
        return _check(
            lambda y: support.check(case, job.image, y, exact),
            oracle.to_dtype(exact, job.dtype),
            choice=case.mode == "nearest",
            judged=tuple(
                slice(PEER_MARGIN, -PEER_MARGIN)
                if job.workload.antialias and axis in job.workload.axes
                else slice(None)
                for axis in range(exact.ndim)
            ),
        )
    model = onnx.load_from_string(job.graph.model)
    return _check(
        lambda y: check_graph(model, job.graph.feeds, [y]),
        reference.evaluate(model, job.graph.feeds)[0],
        choice=any(node.op_type == "ArgMax" for node in model.graph.node),
    )

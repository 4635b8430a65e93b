"""The range in which each element of a graph's outputs must lie.

A tolerance on the output cannot judge Round, Cast or ArgMax after a Resize: a
permitted error flips them. So the Resize's tolerance is carried through the graph
as an interval, which stays a single value wherever no flip is possible.

Every op must be monotonic in each input, element by element, or be an ArgMax.
"""

import itertools
from typing import NamedTuple

import numpy as np
import onnx

from . import oracle, reference
from .accuracy import assert_none, assert_type, tolerance

# Fusion may contract or reorder these, within a few roundings.
_INEXACT = {"Add", "Sub", "Mul", "Div", "Sigmoid", "DequantizeLinear"}
_ROUNDINGS = 4


class Interval(NamedTuple):
    low: np.ndarray
    high: np.ndarray


def _inward(low: np.ndarray, high: np.ndarray, dtype: np.dtype) -> Interval:
    """The outermost values of a type between two float64 bounds."""
    if dtype.kind in "iu":
        ends = np.ceil(low), np.floor(high)
        return Interval(*(oracle.to_dtype(end, dtype) for end in ends))
    a, b = low.astype(dtype), high.astype(dtype)
    return Interval(
        np.where(a < low, np.nextafter(a, np.inf), a),
        np.where(b > high, np.nextafter(b, -np.inf), b),
    )


def _resize(node: reference.Resize, x, *operands) -> Interval:
    x = x if isinstance(x, Interval) else Interval(x, x)
    case = node.case(x.low, *operands)
    low, high = (oracle.resize(case, end) for end in x)
    if oracle.is_copy(case):
        return Interval(low, high)
    slack = max(map(tolerance, x))
    if case.mode == "cubic":  # whose negative weights sum to under 1, in 1 to 3 axes
        slack += (oracle.widen(x.high) - x.low).max(initial=0)
    return _inward(low - slack, high + slack, x.low.dtype)


def _argmax(node, x: Interval) -> Interval:
    low, high = (np.moveaxis(oracle.widen(end), node.axis, 0) for end in x)
    count = len(low)
    # An index can win if it can beat those that take a tie, and match the rest.
    can_win = np.empty(low.shape, bool)
    for i in range(count):
        preferred = low[i + 1 :] if node.select_last_index else low[:i]
        can_win[i] = (high[i] > preferred).all(0) & (high[i] >= low).all(0)
    ends = can_win.argmax(0), count - 1 - can_win[::-1].argmax(0)
    return Interval(
        *(np.expand_dims(e, node.axis) if node.keepdims else e for e in ends)
    )


def _monotonic(node, *inputs) -> Interval:
    choices = [v if isinstance(v, Interval) else [v] for v in inputs]
    corners = np.stack([node.run(*c)[0] for c in itertools.product(*choices)])
    low, high = corners.min(0), corners.max(0)
    if node.op_type in _INEXACT and corners.dtype.kind == "f":
        slack = _ROUNDINGS * np.finfo(low.dtype).eps * np.abs(corners).max(initial=0)
        return Interval(low - slack, high + slack)
    return Interval(low, high)


def bounds(model: onnx.ModelProto, feeds: dict[str, np.ndarray]) -> list[Interval]:
    """An interval for each output. All feeds are data, not Resize parameters."""
    graph = reference.evaluator(model)
    # Constants and shape code stay plain arrays: they are evaluated exactly.
    values = {"": None, **graph.rt_inits_}
    values |= {name: Interval(x, x) for name, x in feeds.items()}
    for node in graph.rt_nodes_:
        inputs = [values[name] for name in node.input]
        if node.op_type in ("Shape", "Size") and isinstance(inputs[0], Interval):
            inputs = [inputs[0].low]
        if isinstance(node, reference.Resize):
            results = [_resize(node, *inputs)]
        elif not any(isinstance(value, Interval) for value in inputs):
            results = node.run(*inputs)
        else:
            rule = _argmax if node.op_type == "ArgMax" else _monotonic
            results = [rule(node, *inputs)]
        values.update(zip(node.output, results, strict=True))
    outputs = [values[name] for name in graph.output_names]
    return [v if isinstance(v, Interval) else Interval(v, v) for v in outputs]


def check_graph(model: onnx.ModelProto, feeds: dict, outputs, label="") -> None:
    """Raises AssertionError unless every output is within its bounds."""
    for y, (low, high) in zip(outputs, bounds(model, feeds), strict=True):
        assert_type(y, low.dtype, low.shape, label)
        assert_none(~((low <= y) & (y <= high)), label, got=y, low=low, high=high)

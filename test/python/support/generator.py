"""Seeded random cases and inputs. Every `rng` is a numpy.random.Generator."""

import math
from dataclasses import replace

import numpy as np

from . import oracle
from .case import COMPLEX, CROP, DTYPES, NEAREST_MODES, RULES, Case

MAX_ELEMENTS = 60_000


def pick(rng, options):
    return options[rng.integers(len(options))]


def _between(rng, low: int, high: int) -> int:
    return int(rng.integers(low, high + 1))


def random_input(shape, dtype, rng) -> np.ndarray:
    """Integers over their whole range; floats between -1 and 1."""
    dtype = np.dtype(dtype)
    if dtype.kind == "b":
        return rng.random(shape) < 0.5
    if dtype.kind in "iu":
        info = np.iinfo(dtype)
        return rng.integers(info.min, info.max, shape, dtype, endpoint=True)
    x = rng.uniform(-1, 1, shape)
    if dtype.kind == "c":
        x = x + 1j * rng.uniform(-1, 1, shape)
    return x.astype(dtype)


def _attributes(rng, rank: int, dtype: str, opset: int) -> dict:
    modes = ["nearest", "linear"] + ["linear", "cubic", "cubic"] * (opset >= 11)
    result = {"mode": "nearest" if dtype == "bool" else pick(rng, modes)}
    if opset < 11:
        return result
    rules = [rule for rule in RULES if opset >= 19 or rule != "half_pixel_symmetric"]
    # No rule says what a nonzero fill is for these types.
    fills = [0.0] if dtype in (*COMPLEX, "bool") else [0.0, -3.25, 7.75, 300.0, -4e4]
    result |= {
        "coordinate_transformation_mode": pick(rng, rules),
        "nearest_mode": pick(rng, NEAREST_MODES),
        "cubic_coeff_a": pick(rng, [-0.75, -0.5, -0.6]),
        "exclude_outside": _between(rng, 0, 1),
        "extrapolation_value": pick(rng, fills),
    }
    if opset >= 18:
        result["antialias"] = _between(rng, 0, 1)
        if rng.random() < 0.4:
            axes = rng.permutation(rank)[: _between(rng, 1, rank)]
            result["axes"] = [int(axis) - pick(rng, [0, rank]) for axis in axes]
    return result


def random_case(rng) -> Case:
    """A valid case of rank 1 to 5, in any opset and type, with any attributes."""
    rank = pick(rng, [1, 2, 3, 3, 4, 4, 4, 5])
    opset = pick(rng, [7, 9, 10, 11, 11, 13, 13] + [18, 18, 19, 19, 19, 21] * 2)
    # The common types have the most kernels.
    dtype = pick(rng, DTYPES + ("float32", "uint8") * 5 + ("float16",))
    if dtype == "bfloat16":
        opset = max(opset, 13)
    attributes = _attributes(rng, rank, dtype, opset)
    op = "Upsample" if opset < 10 else "Resize"
    case = Case([1] * rank, dtype, attributes, op=op, opset=opset)

    ones = [1] * len(case.axes)
    if case.legacy or rng.random() < 0.4:
        corners = pick(rng, ["integer", "fractional"])
        case = replace(case, scales=ones, align_corners=corners)
    else:
        case = replace(case, sizes=ones)
        if opset >= 18 and rng.random() < 0.3:
            policy = pick(rng, ["not_larger", "not_smaller"])
            attributes["keep_aspect_ratio_policy"] = policy
    if not case.legacy and rng.random() < (0.9 if case.rule == CROP else 0.1):
        roi = [0, 1] * pick(rng, [len(ones), rank])
        roi_dtype = pick(rng, ["float16", "float32", "float64"])
        case = replace(case, roi=roi, roi_dtype=roi_dtype)
    return redraw(case, rng)


def _layout(rng, rank: int) -> tuple[list[int], set[int]]:
    """A shape, and the axes to resize."""
    shape = [_between(rng, 1, 9) for _ in range(rank)]
    kind = pick(rng, ["small", "planar", "planar", "channels", "channels", "tall"])
    if kind == "small":
        return shape, {axis for axis in range(rank) if rng.random() < 0.7}
    row = rank - 1
    if kind == "channels" and rank > 1:
        shape[-1] = pick(rng, [1, 2, 3, 3, 4, 4, 24])
        row -= 1
    shape[row] = _between(rng, 30, 300)
    if kind == "tall" and row > 0:
        shape[row - 1] = _between(rng, 30, 120)
    spatial = range(max(row + 1 - pick(rng, [1, 2, 2, 2, 3]), 0), row + 1)
    shape[: spatial[0]] = [min(n, 3) for n in shape[: spatial[0]]]
    return shape, {axis for axis in spatial if rng.random() < 0.9}


def _scale(rng, n: int, upsample: bool) -> float:
    scale = pick(
        rng,
        [
            pick(rng, [2, 2, 3, 4, 1.5, 0.5, 0.25]),
            _between(rng, 1, 30) / 10,
            _between(rng, 1, 3 * n) / n,
            _between(rng, 1, n) / n,
            float(rng.uniform(0.3, 2.5)),
            max(1 / _between(rng, 5, 40), 1 / n),
        ],
    )
    return max(scale, 1 / scale) if upsample else scale


def _roi(rng, case: Case, resized: set[int]) -> list[float]:
    count = len(case.roi) // 2
    listed = case.axes if count == len(case.axes) else range(count)
    starts, ends = [], []
    for axis in listed:
        start, end = 0, 1
        if axis in resized and axis in case.axes:
            start = pick(rng, [0, 0.25, float(rng.uniform(-0.3, 0.6))])
            end = pick(rng, [1, 0.875, float(rng.uniform(0.4, 1.3))])
            if rng.random() < 0.15:
                start, end = end, start
        starts.append(start)
        ends.append(end)
    return starts + ends


def _is_settled(case: Case, axis: oracle.Axis) -> bool:
    """Whether the definition leaves an implementation no choice on this axis."""
    if axis.untouched or axis.m == 0:
        return True
    numerators, d = oracle.coordinates(case, axis)
    if case.rule != CROP:
        # At n, dropping the outside taps leaves no weight to normalise.
        return not case.attributes.get("exclude_outside") or numerators[-1] < axis.n * d
    if axis.n == 1:
        return True
    # A crop may use float64, which can miss a tie or an edge between the ends.
    inner = numerators[1:-1] if axis.m > 1 else numerators
    x = (inner / d).astype(float)
    if case.mode == "nearest":
        return bool(np.all(np.abs(2 * x - np.rint(2 * x)) > 1e-9))
    return bool(np.all(np.minimum(np.abs(x), np.abs(x - (axis.n - 1))) > 1e-9))


def redraw(case: Case, rng) -> Case:
    """New extents and parameters that build_model(case, EVERYTHING) accepts."""
    fixed_scales = case.opset < 9 and any(scale != 1 for scale in case.scales)
    while True:
        shape, resized = _layout(rng, len(case.shape))
        scales = [
            _scale(rng, shape[axis], case.op == "Upsample") if axis in resized else 1
            for axis in case.axes
        ]
        new = replace(case, shape=shape)
        if case.sizes is not None:
            pairs = zip(case.axes, scales, strict=True)
            new = replace(new, sizes=[math.ceil(shape[a] * s) for a, s in pairs])
        elif not fixed_scales:
            new = replace(new, scales=scales)
        if case.roi is not None:
            new = replace(new, roi=_roi(rng, case, resized))

        axes = oracle.geometry(new)
        largest = max(math.prod(shape), math.prod(axis.m for axis in axes))
        # A few copies and empty outputs are enough.
        dull = all(a.untouched for a in axes) or any(a.m == 0 for a in axes)
        if largest > MAX_ELEMENTS or (dull and rng.random() < 0.9):
            continue
        if all(_is_settled(new, axis) for axis in axes):
            return new

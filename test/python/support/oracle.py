"""What Resize computes, from its definition.

Sizes, coordinates and weights are exact fractions. Only the weighted sums are
float64, whose error is a thousandth of the tightest tolerance.
"""

import functools
import math
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from .case import CROP, Case

HALF = Fraction(1, 2)
WHOLE = (Fraction(0), Fraction(1))


@dataclass(frozen=True)
class Axis:
    """Input length, output length, scale and roi."""

    n: int
    m: int
    s: Fraction
    roi: tuple[Fraction, Fraction] = WHOLE

    @property
    def untouched(self) -> bool:
        return self.s == 1 and self.roi == WHOLE


def _simplest_between(low: Fraction, high: Fraction) -> Fraction:
    """The fraction with the smallest denominator in [low, high]."""
    if math.ceil(low) <= high:
        return Fraction(math.ceil(low))
    whole = math.floor(low)
    return whole + 1 / _simplest_between(1 / (high - whole), 1 / (low - whole))


def recover_scale(n: int, scale: float) -> Fraction:
    """The fraction that a float32 scale stands for on an axis of length n."""
    f = np.float32(scale)
    exact = Fraction(float(f))
    k = round(n * exact)
    k32, n32 = np.float32(k), np.float32(n)
    if 0 < k < 2**22 and (k32 / n32 == f or n32 * f == k32):
        return Fraction(k, n)
    if exact.denominator == 1:
        return exact
    below, above = map(Fraction, np.nextafter(f, np.float32([0, np.inf])).tolist())
    return _simplest_between((below + exact) / 2, (exact + above) / 2)


def _rois(case: Case) -> dict[int, tuple[Fraction, Fraction]]:
    if case.rule != CROP or case.roi is None:
        return {}
    roi = [Fraction(float(v)) for v in np.array(case.roi, case.roi_dtype)]
    count = len(roi) // 2
    listed = case.axes if count == len(case.axes) else range(count)
    return {axis: (roi[i], roi[count + i]) for i, axis in enumerate(listed)}


def geometry(case: Case) -> list[Axis]:
    """One Axis for each axis of the tensor."""
    lengths = [int(case.shape[axis]) for axis in case.axes]
    if case.sizes is None:
        scales = list(map(recover_scale, lengths, case.scales))
        sizes = [math.floor(n * s) for n, s in zip(lengths, scales, strict=True)]
    else:
        sizes = [int(m) for m in case.sizes]
        pairs = zip(lengths, sizes, strict=True)
        scales = [Fraction(m, n) if n else Fraction(1) for n, m in pairs]
        if case.policy != "stretch":
            shared = min(scales) if case.policy == "not_larger" else max(scales)
            scales = [shared] * len(lengths)
            sizes = [math.floor(shared * n + HALF) for n in lengths]
    rois = _rois(case)
    result = [Axis(int(n), int(n), Fraction(1)) for n in case.shape]
    for axis, n, m, s in zip(case.axes, lengths, sizes, scales, strict=True):
        result[axis] = Axis(n, m, s, rois.get(axis, WHOLE))
    return result


def output_shape(case: Case) -> tuple[int, ...]:
    return tuple(axis.m for axis in geometry(case))


def _coordinate(case: Case, axis: Axis, i: int) -> Fraction:
    n, m, s = axis.n, axis.m, axis.s
    match case.rule:
        case "pytorch_half_pixel" | "align_corners" if m == 1:
            return Fraction(0)
        case "half_pixel" | "pytorch_half_pixel":
            return (i + HALF) / s - HALF
        case "half_pixel_symmetric":
            return n * HALF * (1 - m / (n * s)) + (i + HALF) / s - HALF
        case "align_corners":
            length = n * s if case.align_corners == "fractional" else m
            return Fraction(i * (n - 1), length - 1)
        case "asymmetric":
            return i / s
        case "tf_half_pixel_for_nn":
            return (i + HALF) / s
        case "tf_crop_and_resize":
            start, end = axis.roi
            along = Fraction(i, m - 1) if m > 1 else HALF
            return (start + along * (end - start)) * (n - 1)
    raise ValueError(f"unknown coordinate rule {case.rule}")


def coordinates(case: Case, axis: Axis) -> tuple[np.ndarray, int]:
    """Every output's source coordinate: Python integers over one denominator."""
    # Each rule is affine, and integers are far quicker than fractions.
    first = _coordinate(case, axis, 0)
    step = _coordinate(case, axis, 1) - first
    d = math.lcm(first.denominator, step.denominator)
    return int(first * d) + int(step * d) * np.arange(axis.m, dtype=object), d


def _nearest_indices(case: Case, axis: Axis) -> np.ndarray:
    p, d = coordinates(case, axis)
    if case.legacy:
        mode = "ceil" if axis.s < 1 else "floor"
    else:
        mode = case.attributes.get("nearest_mode", "round_prefer_floor")
    bias = {
        "floor": 0,
        "round_prefer_floor": d - 1,
        "round_prefer_ceil": d,
        "ceil": 2 * d - 1,
    }[mode]
    return ((2 * p + bias) // (2 * d)).astype(np.int64).clip(0, axis.n - 1)


def _kernel(t: Fraction, cubic_a: Fraction | None) -> Fraction:
    """The weight at a distance t inside the filter; linear if cubic_a is None."""
    if cubic_a is None:
        return 1 - t
    if t <= 1:
        return ((cubic_a + 2) * t - (cubic_a + 3)) * t * t + 1
    return cubic_a * (((t - 5) * t + 8) * t - 4)


@functools.lru_cache(maxsize=4096)
def _taps(phase: Fraction, radius: Fraction, cubic_a: Fraction | None):
    """(offset, weight) for each sample that the filter centred on phase covers."""
    unit = (1 if cubic_a is None else 2) / radius
    offsets = range(math.floor(phase - radius) + 1, math.ceil(phase + radius))
    return [(j, _kernel(abs(j - phase) * unit, cubic_a)) for j in offsets]


def filter_radius(case: Case, axis: Axis) -> Fraction:
    """How far a linear or cubic filter reaches, in input samples."""
    radius = Fraction(2 if case.mode == "cubic" else 1)
    return radius / min(axis.s, 1) if case.attributes.get("antialias") else radius


def _weight_table(case: Case, axis: Axis) -> tuple[np.ndarray, np.ndarray]:
    """Input indices and their weights, both of shape (taps, m)."""
    a = Fraction(float(np.float32(case.attributes.get("cubic_coeff_a", -0.75))))
    cubic_a = a if case.mode == "cubic" else None
    radius = filter_radius(case, axis)
    index = np.zeros((math.ceil(2 * radius), axis.m), np.int64)
    weight = np.zeros(index.shape)
    numerators, d = coordinates(case, axis)
    for i, p in enumerate(numerators):
        taps = [(p // d + j, w) for j, w in _taps(Fraction(p % d, d), radius, cubic_a)]
        if case.attributes.get("exclude_outside"):
            taps = [(j, w) for j, w in taps if 0 <= j < axis.n]
        total = sum(w for _, w in taps)
        if total:  # else the point is outside a crop, and gets the fill
            index[:, i] = taps[0][0]  # padding stays local, as 0 * NaN is NaN
            index[: len(taps), i] = [j for j, _ in taps]
            weight[: len(taps), i] = [float(w / total) for _, w in taps]
    return index.clip(0, axis.n - 1), weight


def _interpolate(x: np.ndarray, case: Case, axis: Axis, position: int) -> np.ndarray:
    trailing = (1,) * (x.ndim - 1 - position)
    total = 0
    for index, weight in zip(*_weight_table(case, axis), strict=True):
        total += x.take(index, position) * weight.reshape(-1, *trailing)
    return total


def widen(x: np.ndarray) -> np.ndarray:
    """x as float64, or as complex128."""
    return x.astype(np.complex128 if x.dtype.kind == "c" else np.float64, copy=False)


def to_dtype(exact, dtype) -> np.ndarray:
    """Rounds to nearest; integers saturate, and floats overflow to infinity."""
    exact, dtype = np.asarray(exact), np.dtype(dtype)
    with np.errstate(over="ignore", invalid="ignore"):
        if dtype.kind not in "iu" or exact.dtype == dtype:
            return exact.astype(dtype)
        info, rounded = np.iinfo(dtype), np.rint(widen(exact))
        # float64 cannot hold the largest 64-bit integers, so clip() won't do.
        inside = np.maximum(rounded, info.min).astype(dtype)
        return np.where(rounded >= info.max, dtype.type(info.max), inside)


def is_copy(case: Case) -> bool:
    """Whether the result must be bit-exact."""
    return case.mode == "nearest" or all(axis.untouched for axis in geometry(case))


def resize(case: Case, x: np.ndarray) -> np.ndarray:
    """The exact result: in x's type if is_copy(case), else widened and unrounded."""
    assert x.shape == tuple(case.shape), (x.shape, case.shape)
    axes = geometry(case)
    y = x if is_copy(case) else widen(x)
    if any(axis.m == 0 for axis in axes):
        return np.zeros([axis.m for axis in axes], y.dtype)
    # The order of the passes is free, so shrink first.
    touched = [(i, axis) for i, axis in enumerate(axes) if not axis.untouched]
    touched.sort(key=lambda item: item[1].s)
    for position, axis in touched:
        if case.mode == "nearest":
            y = y.take(_nearest_indices(case, axis), position)
        else:
            y = _interpolate(y, case, axis, position)
    if case.rule == CROP:
        fill = np.float32(case.attributes.get("extrapolation_value", 0))
        for position, axis in touched:
            p, d = coordinates(case, axis)
            outside = (p < 0) | (p > (axis.n - 1) * d)
            y.swapaxes(0, position)[outside] = to_dtype(fill, x.dtype)
    return y

"""What each `like` computes, and the modes that ONNX lacks, as dense matrices.

Where a library's own rounding decides which samples count, this rounds as that
does. Everything else is float64.
"""

import itertools
import math
from dataclasses import dataclass

import numpy as np

MODES = {
    None: ("lanczos", "area"),
    "pillow": ("nearest", "linear", "cubic", "lanczos", "area"),
    "opencv": ("nearest", "linear", "cubic", "lanczos", "area"),
    "pytorch": ("nearest", "linear", "cubic", "area"),
}


@dataclass(frozen=True)
class Preset:
    like: str | None
    mode: str
    antialias: bool = False
    corners: bool = False

    def __str__(self):
        flags = ["antialias"] * self.antialias + ["corners"] * self.corners
        return "-".join([self.like or "onnx", self.mode, *flags])

    @property
    def options(self):
        """The arguments of `resize_mlir.resize`."""
        options = {"like": self.like, "mode": self.mode}
        if self.antialias:
            options["antialias"] = True
        if self.corners:
            options["coordinate_transformation_mode"] = "align_corners"
        return options


PRESETS = [Preset(like, mode) for like, modes in MODES.items() for mode in modes] + [
    Preset(None, "lanczos", antialias=True),
    *(Preset("pytorch", mode, antialias=True) for mode in ("linear", "cubic")),
    *(Preset("pytorch", mode, corners=True) for mode in ("linear", "cubic")),
]


def output_length(like, n, scale):
    return math.floor(n * scale) if like == "pytorch" else round(n * scale)


def _picks(like, n, m, scale, dtype):
    i = np.arange(m)
    if like == "opencv":
        x = i * (1 / (scale or m / n))
    elif like == "pytorch":
        step = np.float32(1 / scale) if scale else np.float32(n) / np.float32(m)
        x = i.astype(np.float32) * step
    elif dtype == np.uint16:
        x = (i + 0.5) * (n / m)
    else:
        x = np.array(list(itertools.accumulate([n / m / 2] + [n / m] * (m - 1))))
    return np.minimum(x.astype(int), n - 1)


def _filter(preset, t):
    t = np.abs(t)
    if preset.mode == "linear":
        return np.maximum(1 - t, 0)
    if preset.mode == "lanczos":
        lobes = 4 if preset.like == "opencv" else 3
        return np.where(t < lobes, np.sinc(t) * np.sinc(t / lobes), 0)
    a = -0.5 if preset.like == "pillow" or preset.antialias else -0.75
    near, far = (a + 2) * t**3 - (a + 3) * t**2 + 1, a * (t**3 - 5 * t**2 + 8 * t - 4)
    return np.where(t <= 1, near, np.where(t < 2, far, 0))


def _areas(like, n, m, scale, enlarges):
    i, j = np.arange(m)[:, None], np.arange(n)
    if like == "pytorch":
        return (i * n // m <= j) & (j < -(-(i + 1) * n // m))
    if like == "pillow":
        centre, width = (i + 0.5) * (n / m), max(n / m, 1)
        low, high = (np.trunc(centre + side * width + 0.5) for side in (-0.5, 0.5))
        t = (j - centre + 0.5) * (1 / width)
        return (low <= j) & (j < high) & (t > -0.5) & (t <= 0.5)
    s = scale or m / n
    if like == "opencv" and enlarges:
        first = np.floor(i * (1 / s))
        second = np.maximum((i + 1) - (first + 1) * s, 0).astype(np.float32) % 1
        at = np.minimum([first, first + 1], n - 1)
        return (j == at[0]) * (1.0 - second) + (j == at[1]) * second
    return np.maximum(np.minimum((i + 1) / s, j + 1) - np.maximum(i / s, j), 0)


def _matrix(preset, n, m, scale, enlarges):
    if preset.mode == "area":
        weights = _areas(preset.like, n, m, scale, enlarges).astype(float)
        return weights / weights.sum(1, keepdims=True)
    s, i = scale or m / n, np.arange(m)[:, None]
    x = i * (n - 1) / max(m - 1, 1) if preset.corners else (i + 0.5) / s - 0.5
    squeeze = min(s, 1) if preset.antialias or preset.like == "pillow" else 1
    drops = preset.like == "pillow" or (preset.like == "pytorch" and preset.antialias)
    reach = 0 if drops else math.ceil(5 / min(s, 1))
    j = np.arange(-reach, n + reach)
    weights = np.zeros((m, n))
    np.add.at(weights.T, j.clip(0, n - 1), _filter(preset, (j - x) * squeeze).T)
    return weights / weights.sum(1, keepdims=True)


def _forgets_scale(preset, n, m, sizes, dtype):
    """Where PyTorch's kernels go by the lengths alone."""
    if preset.mode == "nearest":
        return m in (n, 2 * n) and (sum(sizes) <= 128 or len(sizes) != 2)
    return m == n and (preset.mode != "cubic" or preset.antialias or dtype == np.uint8)


def resize(preset, x, sizes=None, scales=None, axes=(0, 1)):
    """Exact for nearest, and unrounded otherwise. No channel is alpha."""
    lengths = [x.shape[axis] for axis in axes]
    if scales:
        pairs = zip(lengths, scales, strict=True)
        sizes = [output_length(preset.like, n, scale) for n, scale in pairs]
    pools = (preset.like, preset.mode) == ("pytorch", "area")
    if not scales or preset.like == "pillow" or pools:
        scales = [None] * len(axes)
    if preset.like == "opencv" and list(sizes) == lengths:
        return x
    steps = list(zip(axes, lengths, sizes, scales, strict=True))
    enlarges = any((scale or m / n) > 1 for _, n, m, scale in steps)
    dtype = x.dtype
    for axis, n, m, scale in steps:
        if preset.like == "pytorch" and _forgets_scale(preset, n, m, sizes, dtype):
            scale = None
        if preset.mode == "nearest":
            x = x.take(_picks(preset.like, n, m, scale, dtype), axis)
        else:
            matrix = _matrix(preset, n, m, scale, enlarges)
            x = np.moveaxis(np.tensordot(matrix, x.astype(float), (1, axis)), 0, axis)
    return x

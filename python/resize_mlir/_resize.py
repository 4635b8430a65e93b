"""Resizing an array, for callers who have no model."""

import functools
import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import get_pillow_mode, to_array
from ._compiled import CompiledModel, Port, Recipe, Target, check_target, check_threads
from ._filters import CROP, Filter, Like, Mode, choose_filter
from ._graph import Graph
from ._models import AlignCorners, is_fractional
from ._native import Error
from ._values import DEFAULT, flag, integer, one, real, several

_CACHED_MODELS = 64
_MOST_CHANNELS = 4


@functools.lru_cache(maxsize=_CACHED_MODELS)
def _compile_resize(
    dtype: np.dtype[Any],
    shape: tuple[int | None, ...],
    parameters: tuple[tuple[str, np.dtype[Any], tuple[int, ...]], ...],
    axes: tuple[int, ...],
    how: Filter,
    target: Target,
    threads: int | None,
) -> CompiledModel:
    graph = Graph([Port("array", dtype, shape), *(Port(*one) for one in parameters)])
    graph.resize(how, axes, **{name: name for name, _, _ in parameters})
    ir = graph.to_mlir(Port("result", dtype, (None,) * len(shape)))
    return CompiledModel(Recipe(ir, [], target, "native", threads), waits=True)


def _find_picture_axes(
    shape: tuple[int, ...], entries: tuple[float, ...], unchanged: tuple[int, ...]
) -> range:
    """Leaves out channels and leading axes that stay, as code is quicker for that.

    Two axes remain, so that a side that happens to stay needs no new code.
    """
    first, end = 0, len(shape)
    if end > 2 and shape[-1] <= _MOST_CHANNELS and entries[-1] == unchanged[-1]:
        end -= 1
    while end - first > 2 and entries[first] == unchanged[first]:
        first += 1
    return range(first, end)


def _has_alpha(x: NDArray[Any], pillow_mode: str | None, axes: Sequence[int]) -> bool:
    """Whether Pillow would take the last channel for alpha."""
    keeps_last = bool(axes) and all(axis not in (-1, x.ndim - 1) for axis in axes)
    is_picture = x.ndim > 2 and x.shape[-1] in (2, 4) and x.dtype == np.uint8
    return is_picture and keeps_last and pillow_mode in (None, "LA", "RGBA")


def resize(
    array: ArrayLike,
    sizes: Sequence[int] | None = None,
    *,
    scales: Sequence[float] | None = None,
    roi: Sequence[float] | None = None,
    axes: Sequence[int] | None = None,
    mode: Mode = DEFAULT,
    like: Like | None = None,
    antialias: bool = DEFAULT,
    coordinate_transformation_mode: str = DEFAULT,
    cubic_coeff_a: float = DEFAULT,
    exclude_outside: bool = DEFAULT,
    extrapolation_value: float = DEFAULT,
    keep_aspect_ratio_policy: str = DEFAULT,
    nearest_mode: str = DEFAULT,
    premultiply: bool = DEFAULT,
    out: NDArray[Any] | None = None,
    target: Target = "cpu",
    threads: int | None = None,
    align_corners: AlignCorners = "integer",
) -> NDArray[Any]:
    """Resizes an array as ONNX's Resize does, or as the library `like` does.

    Give `sizes` or `scales`, with an entry for each of `axes` or else for every
    axis. The options have ONNX's names, and the defaults of ONNX or of `like`. One
    that contradicts `like` is an error. `mode` may also be "lanczos" or "area".

    `premultiply` weighs bytes by the last channel of the last axis, their alpha.
    Like Pillow, it is the default for two or four channels. `out` is as for
    `CompiledModel.run`, and the last three as for `compile`.

    The first call with a given type, rank, layout and options compiles code for
    every size; the 64 most recently used are kept.
    """
    how = choose_filter(
        mode,
        like,
        {
            "antialias": antialias,
            "coordinate_transformation_mode": coordinate_transformation_mode,
            "cubic_coeff_a": cubic_coeff_a,
            "exclude_outside": exclude_outside,
            "extrapolation_value": extrapolation_value,
            "keep_aspect_ratio_policy": keep_aspect_ratio_policy,
            "nearest_mode": nearest_mode,
        },
    )
    if is_fractional(align_corners):
        if like:
            raise Error(f"align_corners='fractional' contradicts like={like!r}")
        aligns = how.coordinate_transformation_mode == "align_corners"
        if not aligns:
            warnings.warn(
                "align_corners='fractional' has no effect without "
                "coordinate_transformation_mode='align_corners'",
                stacklevel=2,
            )
        how = how._replace(fractional_corners=aligns)
    pillow_mode = get_pillow_mode(array)
    if pillow_mode in ("P", "PA") and how.mode != "nearest":
        raise Error(
            f"the image has a palette, whose indices mode={how.mode!r} would mix; "
            "give image.convert('RGB') or 'RGBA', or mode='nearest'"
        )
    x = to_array(array, "the array")

    region = several("roi", roi, real)
    if region and how.coordinate_transformation_mode != CROP:
        raise Error(
            f"roi has no effect without coordinate_transformation_mode={CROP!r}; "
            "give that, or resize a slice of the array, which isn't copied"
        )
    listed = several("axes", axes, integer)
    lengths, factors = several("sizes", sizes, integer), several("scales", scales, real)
    entries = lengths or factors
    # Otherwise an error would name the wrong entry, or the result would change.
    if (
        not (listed or region or (lengths and factors))
        and how.keep_aspect_ratio_policy == "stretch"
        and len(entries) == x.ndim
        and all(0 < entry < 2**31 for entry in entries)
    ):
        kept = _find_picture_axes(
            x.shape, entries, x.shape if lengths else (1,) * x.ndim
        )
        listed = tuple(kept)
        lengths, factors = (
            lengths[kept.start : kept.stop],
            factors[kept.start : kept.stop],
        )

    if premultiply is not DEFAULT:
        how = how._replace(premultiply=one("premultiply", premultiply, flag))
    elif like == "pillow" and how.mode != "nearest":
        how = how._replace(premultiply=_has_alpha(x, pillow_mode, listed))

    feeds = {}
    if region:
        feeds["roi"] = np.array(region)
    if factors:
        with np.errstate(over="ignore"):
            feeds["scales"] = np.array(factors, np.float64 if like else np.float32)
    if lengths:
        feeds["sizes"] = np.array(lengths, np.int64)
    shape: list[int | None] = [None] * x.ndim
    if listed and x.ndim > 1 and -1 not in listed and x.ndim - 1 not in listed:
        shape[-1] = x.shape[-1] if x.shape[-1] <= _MOST_CHANNELS else None
    model = _compile_resize(
        x.dtype,
        tuple(shape),
        tuple((name, value.dtype, value.shape) for name, value in feeds.items()),
        listed,
        how,
        check_target(target),
        check_threads(threads),
    )
    result: NDArray[Any]
    (result,) = model.run(feeds | {"array": x}, None if out is None else [out])
    return result

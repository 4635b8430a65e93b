"""Resizing an array, for callers who have no model."""

import functools
import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import MOST_CHANNELS, get_pillow_mode, to_array
from ._compiled import CompiledModel, Port, Recipe, Target, check_target, check_threads
from ._filters import CROP, Filter, Like, Mode, choose_filter
from ._graph import Graph
from ._models import AlignCorners, is_fractional
from ._native import Error
from ._values import DEFAULT, integer, real, several, switch

_CACHED_MODELS = 64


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
    graph.resize("array", how, axes, **{name: name for name, _, _ in parameters})
    ir = graph.to_mlir(Port("result", dtype, (None,) * len(shape)))
    return CompiledModel(Recipe(ir, [], target, "native", threads), lazy=True)


def _drop_unchanged(
    shape: tuple[int, ...],
    axes: tuple[int, ...],
    entries: tuple[float, ...],
    are_sizes: bool,
) -> dict[int, float]:
    """The entry of each axis, less channels and leading axes that stay.

    Code is quicker for that. Two axes remain, so that a side that happens to stay
    needs no new code. Empty if they are wrong, which the compiler will say.
    """
    rank = len(shape)
    listed = [axis + rank * (axis < 0) for axis in axes or range(rank)]
    kept = dict(zip(listed, entries, strict=False))
    if not (
        len(kept) == len(listed) == len(entries)
        and all(0 <= axis < rank for axis in listed)
        and all(0 < n < 2**31 or (are_sizes and n == 0) for n in entries)
    ):
        return {}
    channels = [rank - 1] if rank and shape[-1] <= MOST_CHANNELS else []
    for group in (channels, sorted(kept)):
        for axis in group:
            if len(kept) <= 2 or kept.get(axis) != (shape[axis] if are_sizes else 1):
                break
            del kept[axis]
    return kept


def _refuse_codes(pillow_mode: str | None, mode: str) -> None:
    """Some images' bytes are no amounts."""
    kinds = {"P": "a palette, whose indices", "LAB": "signed channels, whose bytes"}
    kind = kinds.get("P" if pillow_mode == "PA" else pillow_mode or "")
    if kind and mode != "nearest":
        raise Error(
            f"the image has {kind} mode={mode!r} would mix; "
            "give image.convert('RGB') or 'RGBA', or mode='nearest'"
        )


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
    _refuse_codes(pillow_mode, how.mode)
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
    if not listed and len(entries) == 2 < x.ndim:
        raise Error(
            f"{'sizes' if lengths else 'scales'} has 2 entries; it needs {x.ndim}, or "
            "else axes, such as axes=[0, 1] for HxWxC"
        )
    if (
        not (region or (lengths and factors))
        and how.keep_aspect_ratio_policy == "stretch"
    ):
        kept = _drop_unchanged(x.shape, listed, entries, bool(lengths))
        if kept:
            listed, entries = tuple(kept), tuple(kept.values())
    keeps_last = x.ndim > 1 and listed and -1 not in listed and x.ndim - 1 not in listed
    channels = x.shape[-1] if keeps_last and x.shape[-1] <= MOST_CHANNELS else None
    may_have_alpha = (
        x.ndim > 2 and x.dtype == np.uint8 and pillow_mode in (None, "LA", "RGBA")
    )
    how = how.with_alpha(
        switch("premultiply", premultiply), channels if may_have_alpha else None
    )

    feeds = {}
    if region:
        feeds["roi"] = np.array(region)
    if factors:
        with np.errstate(over="ignore"):
            feeds["scales"] = np.array(
                factors if lengths else entries, np.float64 if like else np.float32
            )
    if lengths:
        feeds["sizes"] = np.array(entries, np.int64)
    model = _compile_resize(
        x.dtype,
        (*[None] * (x.ndim - 1), channels)[: x.ndim],
        tuple((name, value.dtype, value.shape) for name, value in feeds.items()),
        listed,
        how,
        check_target(target),
        check_threads(threads),
    )
    result: NDArray[Any]
    (result,) = model.run(feeds | {"array": x}, None if out is None else [out])
    return result

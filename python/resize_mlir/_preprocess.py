"""From pictures to a network's input, in one kernel."""

import functools
import math
import numbers
import warnings
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, Literal, TypeVar, get_args

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from ._arrays import MOST_CHANNELS
from ._batches import Region, find_regions, read_pixels
from ._compiled import CompiledModel, Recipe, check_threads
from ._filters import Like, Mode, choose_filter
from ._native import Error
from ._steps import Size, Steps
from ._values import DEFAULT, choice, flag, integer, one, real, several, switch

if TYPE_CHECKING:
    import onnx

_T = TypeVar("_T")
Layout = Literal["chw", "hwc"]

_LAYOUTS = get_args(Layout)
_DTYPES = ("float32", "float16", "uint8")
_CACHED_MODELS = 64
# Pictures go to the threads this many at a time, which bounds the copies of boxes.
_GROUP = 128


@functools.lru_cache(maxsize=_CACHED_MODELS)
def _compile_steps(steps: Steps, channels: int, threads: int | None) -> CompiledModel:
    graph, output = steps.build(1, channels)
    recipe = Recipe(graph.to_mlir(output), [], "cpu", "native", threads)
    return CompiledModel(recipe, lazy=True)


def _one_or_more(name: str, value: Any, convert: Callable[[Any], _T]) -> tuple[_T, ...]:
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, bool):
        raise Error(f"{name} is {value}; it must be a number")
    if isinstance(value, numbers.Number):
        return (one(name, value, convert),)
    return several(name, value, convert)


def _read_size(name: str, value: Any) -> int | Size:
    sides = _one_or_more(name, value, integer)
    if len(sides) not in (1, 2) or not all(0 < side < 2**31 for side in sides):
        raise Error(
            f"{name} is {value!r}; it must be a positive integer, "
            "or a height and a width"
        )
    return sides[0] if len(sides) == 1 else (sides[0], sides[1])


def _as_pair(size: int | Size) -> Size:
    return (size, size) if isinstance(size, int) else size


def _read_values(
    name: str,
    value: Any,
    convert: Callable[[Any], _T],
    valid: Callable[[_T], bool],
    rule: str,
) -> tuple[_T, ...]:
    values = _one_or_more(name, value, convert)
    if not (1 <= len(values) <= MOST_CHANNELS and all(map(valid, values))):
        raise Error(f"{name} is {value!r}; it must be {rule}, or one for each channel")
    return values


def _read_scaling(
    scale: Any, mean: Any, std: Any, dtype: str
) -> tuple[float, tuple[float, ...], tuple[float, ...]]:
    if dtype == "uint8":
        if not (scale is DEFAULT and mean is None and std is None):
            raise Error("scale, mean and std need a dtype of floats, not uint8")
        return 1, (0,), (1,)
    means = _read_values(
        "mean", 0 if mean is None else mean, real, math.isfinite, "a finite number"
    )
    stds = _read_values(
        "std",
        1 if std is None else std,
        real,
        lambda x: 0 < x < math.inf,
        "a finite, positive number",
    )
    if scale is DEFAULT and max(means + stds) > 1:
        warnings.warn(
            f"mean or std has {max(means + stds)}, but bytes are first divided by 255; "
            "give scale=1 if they are in levels, or scale=1/255 if this is meant",
            stacklevel=3,
        )
    factor = 1 / 255 if scale is DEFAULT else one("scale", scale, real)
    if not (255 * abs(factor) + max(map(abs, means))) / min(stds) <= float(
        np.finfo(dtype).max
    ):
        raise Error(f"scale, mean and std give values that {dtype} can't hold")
    return factor, means, stds


def _read_dtype(dtype: DTypeLike) -> str:
    try:
        return choice("dtype", np.dtype(dtype).name, _DTYPES)
    except TypeError:
        return choice("dtype", dtype, _DTYPES)


def _count_channels(channels: Any, steps: Steps) -> int | None:
    counts = {name: len(getattr(steps, name)) for name in ("mean", "std", "fill")}
    counts = {name: count for name, count in counts.items() if count > 1}
    if channels is not None:
        counts["channels"] = one("channels", channels, integer)
        if not 1 <= counts["channels"] <= MOST_CHANNELS:
            raise Error(f"channels is {channels}; it must be from 1 to {MOST_CHANNELS}")
    if len(set(counts.values())) > 1:
        listing = ", ".join(f"{name} has {count}" for name, count in counts.items())
        raise Error(f"the numbers of channels differ: {listing}")
    return next(iter(counts.values()), None)


class Preprocess:
    """Resizes, crops or pads, and normalises pictures of bytes, in one kernel.

    By default it is torchvision's antialiased linear `Resize(size)`, then
    `CenterCrop(crop)`, division by 255 and `Normalize(mean, std)`. It may be pickled,
    and called from several threads and after a fork.

    Args:
        size: the short side, or a height and a width.
        crop: the side, or the height and width, to cut from the centre.
        letterbox: fit the picture inside `size` instead, and pad it to that.
        fill: the byte, or one for each channel, of padding and past a box's edges.
        mode, like, antialias, premultiply: as for `resize`, but PyTorch's linear and
            cubic, and ONNX's filters, have antialias unless it is False.
        reverse_channels: make RGB of BGR, or BGR of RGB.
        scale, mean, std: the output is `(byte * scale - mean) / std`. Values for
            channels, `fill` too, are in the output's order.
        layout: the output's, "chw" or "hwc".
        dtype: the output's: float32, float16, or uint8 with the bytes as they are.
        channels: the number that each picture is given, where that loses nothing.
            By default as many as `mean` has, or else the pictures' own.
        input_layout: that of arrays and tensors, whose shapes tell it by default.
        threads: as for `compile`.
    """

    # A pickle holds public names alone, so that later versions can open it.
    __module__ = "resize_mlir"

    def __init__(
        self,
        size: int | Sequence[int],
        crop: int | Sequence[int] | None = None,
        *,
        letterbox: bool = False,
        fill: int | Sequence[int] = 0,
        mode: Mode = "linear",
        like: Like | None = "pytorch",
        antialias: bool = DEFAULT,
        premultiply: bool = DEFAULT,
        reverse_channels: bool = False,
        scale: float = DEFAULT,
        mean: float | Sequence[float] | None = None,
        std: float | Sequence[float] | None = None,
        layout: Layout = "chw",
        dtype: DTypeLike = "float32",
        channels: int | None = None,
        input_layout: Layout | None = None,
        threads: int | None = None,
    ) -> None:
        letterbox = one("letterbox", letterbox, flag)
        if letterbox and crop is not None:
            raise Error("crop and letterbox=True exclude each other; give one")
        dtype = _read_dtype(dtype)
        how = choose_filter(mode, like, {"antialias": antialias})
        if antialias is DEFAULT and how.like in (None, "pytorch"):
            how = how._replace(antialias=how.mode not in ("nearest", "area"))
        fitted = _read_size("size", size)
        self._steps = Steps(
            _as_pair(fitted) if letterbox else fitted,
            None if crop is None else _as_pair(_read_size("crop", crop)),
            letterbox,
            _read_values("fill", fill, integer, lambda x: 0 <= x <= 255, "a byte"),
            how,
            one("reverse_channels", reverse_channels, flag),
            *_read_scaling(scale, mean, std, dtype),
            choice("layout", layout, _LAYOUTS),
            dtype,
        )
        self._premultiply = switch("premultiply", premultiply)
        self._channels = _count_channels(channels, self._steps)
        self._input_layout = (
            None
            if input_layout is None
            else choice("input_layout", input_layout, _LAYOUTS)
        )
        self._threads = check_threads(threads)
        # What is wrong for any number of channels shows now.
        how.with_alpha(self._premultiply, self._channels or MOST_CHANNELS)

    def _get_steps(self, channels: int) -> Steps:
        steps = self._steps
        if steps.reverse_channels and channels in (2, 4):
            raise Error(
                f"reverse_channels would put the alpha of {channels} channels first; "
                "drop that from the picture, or give channels=3 if it is opaque"
            )
        return steps._replace(how=steps.how.with_alpha(self._premultiply, channels))

    def _read(self, picture: Any, name: str) -> Region:
        pixels = read_pixels(picture, name, self._input_layout, self._channels)
        return Region.whole(name, pixels)

    def _get_shape(self, regions: Sequence[Region], channels: int) -> tuple[int, ...]:
        """That of each output."""
        steps = self._steps
        size = steps.get_output_size(*regions[0].size) if regions else steps.fixed_size
        if size is None:
            raise Error(
                "an empty batch has no size; give crop, or a height and a width"
            )
        for region in regions[1:]:
            if region.pixels.shape[2] != channels:
                raise Error(
                    f"{regions[0].name} has {channels} channels and {region.name} has "
                    f"{region.pixels.shape[2]}; give channels= to make one batch"
                )
            if (own := steps.get_output_size(*region.size)) != size:
                raise Error(
                    f"{regions[0].name} becomes {size} and {region.name} {own}; for "
                    "one batch, give crop, letterbox=True, or a height and a width"
                )
        return steps.get_output_shape(size, channels)

    def __call__(
        self,
        pictures: Any,
        boxes: ArrayLike | Sequence[ArrayLike] | None = None,
        *,
        out: NDArray[Any] | None = None,
    ) -> NDArray[Any]:
        """Gives one picture's output, or a batch for a list or for `boxes`.

        Args:
            pictures: a PIL image, or a NumPy array or CPU tensor of bytes; a list of
                them, of any sizes; or an array or tensor of four axes.
            boxes: left, top, right and bottom of each, rounded to whole pixels: those
                of the one picture, or for each picture a box or a list of them.
            out: where to write, as for `CompiledModel.run`.
        """
        is_list = (
            isinstance(pictures, list | tuple) or getattr(pictures, "ndim", 0) == 4
        )
        if is_list:
            regions = [self._read(x, f"picture {i}") for i, x in enumerate(pictures)]
        else:
            regions = [self._read(pictures, "the picture")]
        channels = self._channels or (regions[0].pixels.shape[2] if regions else 3)
        if boxes is not None:
            regions = find_regions(regions, boxes)
        steps = self._get_steps(channels)
        shape = self._get_shape(regions, channels)
        is_batch = is_list or boxes is not None
        result = _get_output(
            out, (len(regions),) * is_batch + shape, steps.dtype, regions
        )

        model = _compile_steps(steps, channels, self._threads)
        fill = steps.fill[::-1] if steps.reverse_channels else steps.fill
        outputs = result.reshape(len(regions), 1, *shape)
        for first in range(0, len(regions), _GROUP):
            group = slice(first, first + _GROUP)
            model._run_each(
                [{"pictures": region.cut(fill)[None]} for region in regions[group]],
                [[y] for y in outputs[group]],
            )
        return result

    def to_onnx(self) -> "onnx.ModelProto":
        """The same steps, from `pictures` of NxHxWxC bytes to a `batch`.

        C is 3 unless the options give another number. Raises for a filter that ONNX
        can't express.
        """
        channels = self._channels or 3
        graph, output = self._get_steps(channels).build("N", channels, is_portable=True)
        return graph.to_onnx("preprocess", output)

    def _get_options(self) -> dict[str, Any]:
        options = self._steps._asdict()
        how = options.pop("how")
        options |= {"mode": how.mode, "like": how.like}
        if how.like in (None, "pytorch"):
            options["antialias"] = how.antialias
        if self._premultiply is not None:
            options["premultiply"] = self._premultiply
        if self._steps.dtype == "uint8":
            del options["scale"], options["mean"], options["std"]
        return options | {
            "channels": self._channels,
            "input_layout": self._input_layout,
            "threads": self._threads,
        }

    def __reduce__(self) -> tuple[Callable[[], "Preprocess"], tuple[()]]:
        return functools.partial(type(self), **self._get_options()), ()

    def __repr__(self) -> str:
        listing = ", ".join(f"{k}={v!r}" for k, v in self._get_options().items())
        return f"Preprocess({listing})"


def _get_output(
    out: Any, shape: tuple[int, ...], dtype: str, regions: Sequence[Region]
) -> NDArray[Any]:
    if out is None:
        try:
            return np.empty(shape, dtype)
        except (MemoryError, ValueError):
            raise Error(
                f"out of memory: an output of {list(shape)} can't be allocated"
            ) from None
    if not (
        isinstance(out, np.ndarray)
        and (out.shape, out.dtype) == (shape, dtype)
        and out.flags.carray
    ):
        raise Error(
            f"out must be a writable, C-contiguous NumPy array of {dtype}, with shape "
            f"{list(shape)}"
        )
    if any(np.may_share_memory(out, region.pixels) for region in regions):
        raise Error("out overlaps a picture")
    return out

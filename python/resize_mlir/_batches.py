"""From pictures and boxes, as callers hold them, to rows of pixels."""

import warnings
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._arrays import MOST_CHANNELS, get_pillow_mode, to_array, with_channels
from ._native import Error

Pixels = NDArray[np.uint8]
Box = tuple[int, int, int, int]

# A box that reaches past an edge may have this many pixels, or four pictures' worth.
_LARGEST_BOX = 2**26


def _decode(image: Any, mode: str, name: str) -> Any:
    """Grey or RGB, with or without alpha."""
    if mode[0] in "IF":
        raise Error(f"{name} has mode {mode!r}, and so no bytes; scale it to 8 bits")
    if mode in ("LA", "RGBA") or (
        mode in ("L", "RGB") and "transparency" not in image.info
    ):
        return image
    plain = "L" if mode in ("1", "L", "La") else "RGB"
    try:
        return image.convert(plain + "A" if image.has_transparency_data else plain)
    except (ValueError, OSError, AssertionError) as error:
        raise Error(f"{name} can't be read: {error}") from None


def _has_channels_first(shape: Sequence[int], is_array: bool) -> bool:
    """Where the shape allows both, arrays have channels last and tensors first."""
    return shape[0] <= MOST_CHANNELS and (shape[2] > MOST_CHANNELS or not is_array)


def read_pixels(
    picture: Any, name: str, layout: str | None, channels: int | None
) -> Pixels:
    """HxWxC, in the picture's own memory if it has so many `channels`."""
    mode = get_pillow_mode(picture)
    x = to_array(_decode(picture, mode, name) if mode else picture, name)
    if x.dtype != np.uint8:
        kind = x.dtype if x.ndim else type(picture).__name__
        raise Error(
            f"{name} has type {kind}; it must be a PIL image, or an array or tensor "
            "of uint8"
        )
    shape = list(x.shape)
    if x.ndim == 2:
        x = x[:, :, None]
    elif x.ndim == 3 and not mode:
        is_array = isinstance(picture, np.ndarray)
        if layout == "chw" or (not layout and _has_channels_first(shape, is_array)):
            x = x.transpose(1, 2, 0)
    if x.ndim != 3 or x.size == 0 or x.shape[2] > MOST_CHANNELS:
        raise Error(
            f"{name} has shape {shape}; it must be HxW, HxWxC or CxHxW, with 1 to "
            f"{MOST_CHANNELS} channels and at least one pixel"
        )
    try:
        return x if channels in (None, x.shape[2]) else with_channels(x, channels)
    except Error as error:
        raise Error(
            f"{name} has {x.shape[2]} channels, not {channels}: {error}"
        ) from None


class Region(NamedTuple):
    """What one output is made of."""

    name: str
    pixels: Pixels
    box: Box

    @classmethod
    def whole(cls, name: str, pixels: Pixels) -> "Region":
        return cls(name, pixels, (0, 0, pixels.shape[1], pixels.shape[0]))

    @property
    def size(self) -> tuple[int, int]:
        left, top, right, bottom = self.box
        return bottom - top, right - left

    def cut(self, fill: Sequence[int]) -> Pixels:
        """A view or, past an edge, a copy that has `fill` there."""
        left, top, right, bottom = self.box
        inside = self.pixels[max(top, 0) : max(bottom, 0), max(left, 0) : max(right, 0)]
        if inside.shape[:2] == self.size:
            return inside
        result = np.empty((*self.size, self.pixels.shape[2]), np.uint8)
        # NumPy repeats a row far quicker than a pixel.
        result[:] = np.tile(
            np.array(fill, np.uint8), (self.size[1], result.shape[2] // len(fill))
        )
        result[max(-top, 0) :, max(-left, 0) :][: len(inside), : inside.shape[1]] = (
            inside
        )
        return result


def _read_boxes(boxes: Any, name: str) -> list[Box]:
    """Rounded as Pillow's `crop` rounds."""
    x = to_array(boxes, name)
    # A list of one picture's boxes may stand in a list.
    if x.ndim > 1 and len(x) == 1:
        x = x[0]
    if x.shape == (0,):
        return []
    if x.dtype.kind not in "iuf" or x.ndim not in (1, 2) or x.shape[-1] != 4:
        raise Error(
            f"{name} has type {x.dtype} and shape {list(x.shape)}; a box is four "
            "numbers: left, top, right and bottom"
        )
    if x.dtype.kind == "f" and x.size and abs(x).max() <= 1:
        warnings.warn(
            f"{name} is in pixels, but seems to hold fractions of the picture",
            stacklevel=1,
        )
    x = x.reshape(-1, 4).astype(float)
    if not (abs(x) < 2**31).all():
        raise Error(
            f"{name} has {x[~(abs(x) < 2**31)][0]}; an edge must be a number below 2^31"
        )
    return [tuple(box) for box in np.rint(x).astype(int).tolist()]


def _check_box(region: Region) -> Region:
    height, width = region.size
    if height <= 0 or width <= 0:
        raise Error(
            f"{region.name} is {list(region.box)} once rounded, and so has no pixel; "
            "a box is left, top, right and bottom"
        )
    limit = max(_LARGEST_BOX, 4 * region.pixels[:, :, 0].size)
    if height * width > limit:
        raise Error(
            f"{region.name} is {list(region.box)}, which is far past the picture; "
            f"it may have up to {limit} pixels"
        )
    return region


def find_regions(pictures: Sequence[Region], boxes: Any) -> list[Region]:
    """All `boxes` are the one picture's, or else each entry is a picture's."""
    # torchvision's boxes say which numbers they hold, and their rows don't.
    for own in [boxes, *(boxes if isinstance(boxes, list | tuple) else [])]:
        if (form := getattr(getattr(own, "format", None), "name", "XYXY")) != "XYXY":
            raise Error(f"boxes has the format {form}; convert it to XYXY")
    if len(pictures) == 1:
        owned = [("boxes", boxes)]
    elif (
        hasattr(boxes, "__len__")
        and getattr(boxes, "shape", None) != ()
        and len(boxes) == len(pictures)
    ):
        owned = [(f"boxes[{i}]", own) for i, own in enumerate(boxes)]
    else:
        raise Error(
            f"boxes must have an entry for each of the {len(pictures)} pictures: "
            "a box, or a list of them"
        )
    return [
        _check_box(Region(f"box {i} of {picture.name}", picture.pixels, box))
        for picture, (name, own) in zip(pictures, owned, strict=True)
        for i, box in enumerate(_read_boxes(own, name))
    ]

"""Pictures to tensors and back. Samples keep their values: white is 255 or 65535."""

import io
import re
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps, UnidentifiedImageError

from . import _colour
from ._arrays import with_channels
from ._compiled import Port
from ._native import Error

LAYOUTS = ("chw", "hwc")
_WHITE_8, _WHITE_16 = 255, 65535
_FORMATS_WITH_16_BITS = ("PNG", "PPM", "TIFF")
_FORMATS_WITH_ALPHA = (
    *("AVIF", "DDS", "IM", "JPEG2000", "PDF", "PNG", "QOI"),
    *("SGI", "TGA", "TIFF", "WEBP"),
)


@dataclass(frozen=True)
class Style:
    """How an input picture became a tensor, for the outputs to follow."""

    layout: str | None = None
    white: int | None = None
    # What Pillow found beside the pixels, such as a colour profile.
    info: dict[Any, Any] = field(default_factory=dict)


def join(styles: Sequence[Style]) -> Style:
    """The first picture's style, with the first colour profile that any has."""
    infos = [style.info for style in styles if style.info.get("icc_profile")]
    if len({info["icc_profile"] for info in infos}) > 1:
        warnings.warn(
            "the inputs' colour profiles differ; the first is used", stacklevel=1
        )
    return replace(styles[0], info=infos[0]) if infos else styles[0]


def find_format(extension: str) -> str | None:
    """Pillow's name for a format that it can write."""
    name = Image.registered_extensions().get(extension.lower())
    # Icons have sizes of their own.
    return name if name in Image.SAVE and name not in ("ICNS", "ICO") else None


def _decode(data: bytes) -> tuple[NDArray[Any], dict[Any, Any]]:
    """Upright rows of grey or RGB pixels, with or without alpha, and their `info`."""
    image: Image.Image = Image.open(io.BytesIO(data))
    # The later frames of a camera's MPO are previews.
    if getattr(image, "n_frames", 1) > 1 and image.format != "MPO":
        raise Error("it has several frames; save the one to use by itself")
    is_deep = re.search(";16[BLN]", str(getattr(image, "tile", "")))
    image = _colour.resolve_cmyk(ImageOps.exif_transpose(image) or image)
    if image.mode[0] in "IF":
        samples = np.asarray(image)
        if image.mode == "F" or samples.min() < 0 or samples.max() > _WHITE_16:
            raise Error("its 32-bit samples have no agreed white; use an .npy file")
        planes = [samples]
        if "transparency" in image.info:
            planes.append(np.where(samples == image.info["transparency"], 0, _WHITE_16))
        return np.stack(planes, axis=2).astype(np.uint16), image.info
    if is_deep:
        warnings.warn("Pillow reads 16-bit colour at 8 bits", stacklevel=1)
    mode = "L" if image.mode in ("1", "L", "LA") else "RGB"
    image = image.convert(mode + "A" if image.has_transparency_data else mode)
    return np.atleast_3d(np.asarray(image)), image.info


def _to_8_bits(samples: NDArray[Any]) -> NDArray[np.uint8]:
    return np.asarray(np.rint(samples / (_WHITE_16 / _WHITE_8)), np.uint8)


def _choose_layout(
    port: Port, height: int, width: int, layout: str | None
) -> tuple[str, int | None]:
    """The one layout in which the picture fits, and its channel count if fixed."""
    extents = [n if isinstance(n, int) else None for n in port.shape]
    if len(extents) == 2:
        extents, layout = [1, *extents], "chw"
    if len(extents) < 3 or any(n not in (1, None) for n in extents[:-3]):
        raise Error(f"the model takes {port}, which is not one picture")
    fits = {}
    for name in [layout] if layout else LAYOUTS:
        h, w, c = (extents[-3:][name.index(axis)] for axis in "hwc")
        if h in (height, None) and w in (width, None) and c in (1, 2, 3, 4, None):
            fits[name] = c
    # An extent fixed at 3 is far more likely the channels than the height.
    fits = {name: c for name, c in fits.items() if c} or fits
    if not fits:
        raise Error(f"it is {height} high and {width} wide; the model takes {port}")
    if len(fits) > 1:
        raise Error(f"the channels of {port} may be first or last; give --layout")
    return fits.popitem()


def read(data: bytes, port: Port, layout: str | None) -> tuple[NDArray[Any], Style]:
    """Decodes a picture, and arranges it as the model's input wants."""
    try:
        pixels, info = _decode(data)
    except UnidentifiedImageError:
        raise Error("it is neither an .npy file nor a picture") from None
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        raise Error(f"the picture can't be decoded: {error}") from None
    layout, channels = _choose_layout(port, pixels.shape[0], pixels.shape[1], layout)
    pixels = with_channels(pixels, channels or pixels.shape[2])
    if pixels.dtype == np.uint16 and port.dtype == np.uint8:
        pixels = _to_8_bits(pixels)
    white = int(np.iinfo(pixels.dtype).max)
    if not np.can_cast(pixels.dtype, port.dtype):
        raise Error(f"its samples run to {white}, which {port.dtype} can't hold")
    x = pixels.transpose(2, 0, 1) if layout == "chw" else pixels
    x = x[0] if len(port.shape) == 2 else x[(None,) * (len(port.shape) - 3)]
    return x.astype(port.dtype), Style(layout, white, info)


def _to_pixels(y: NDArray[Any], layout: str | None) -> NDArray[Any]:
    """Rows of pixels. `layout` settles a shape that could be read both ways."""
    what = f"a {y.dtype} tensor of shape {list(y.shape)}"
    if y.ndim == 2:
        y, layout = y[..., None], "hwc"
    is_one = y.ndim >= 3 and y.size > 0 and all(n == 1 for n in y.shape[:-3])
    fits = [name for name in LAYOUTS if is_one and y.shape[name.index("c") - 3] <= 4]
    if not fits or y.dtype.kind == "c":
        raise Error(f"{what} is not one picture; write an .npy file")
    if len(fits) == 1:
        layout = fits[0]
    elif not layout:
        raise Error(f"the channels of {what} may be first or last; give --layout")
    y = y.reshape(y.shape[-3:])
    return y.transpose(1, 2, 0) if layout == "chw" else y


def write(y: NDArray[Any], format: str, style: Style) -> bytes:
    """Encodes an output, rounded and clipped to the depth of the input picture."""
    white = style.white or (_WHITE_16 if y.dtype == np.uint16 else _WHITE_8)
    if y.dtype == np.uint8:
        white = _WHITE_8
    samples = _to_pixels(y, style.layout).astype(np.float32)
    if np.isnan(samples).any():
        raise Error("the output has NaNs, which no picture holds; write an .npy file")
    if y.dtype == np.bool_:
        samples *= white
    if 0 < (brightest := samples.max()) < white / 50:
        warnings.warn(
            f"the picture is nearly black: white is {white}, "
            f"and the output reaches {brightest:.3g}",
            stacklevel=1,
        )
    pixels: NDArray[Any] = np.rint(samples.clip(0, white))
    if white == _WHITE_8:
        pixels = pixels.astype(np.uint8)
    elif pixels.shape[2] == 1 and format in _FORMATS_WITH_16_BITS:
        pixels = pixels.astype(np.uint16)
    else:
        pixels = _to_8_bits(pixels)
    if pixels.shape[2] in (2, 4) and format not in _FORMATS_WITH_ALPHA:
        if (pixels[..., -1] != _WHITE_8).any():
            raise Error(
                f"the output is partly transparent, and {format} would lose its "
                "alpha channel; write a PNG"
            )
        pixels = pixels[..., :-1]
    stream = io.BytesIO()
    try:
        image = Image.fromarray(pixels[..., 0] if pixels.shape[2] == 1 else pixels)
        image, options = _colour.carry(style.info, image, format)
        image.save(stream, format, **options)
    except (OSError, ValueError) as error:
        raise Error(str(error)) from None
    return stream.getvalue()

"""From what a caller holds to an array that means the same."""

import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._native import Error

MOST_CHANNELS = 4


def get_pillow_mode(value: Any) -> str | None:
    """None unless it is a PIL image, which it can't be unless PIL is imported."""
    module = sys.modules.get("PIL.Image")
    return value.mode if module and isinstance(value, module.Image) else None


def to_array(value: Any, what: str) -> NDArray[Any]:
    """Shares its memory where NumPy can."""
    if type(value) is np.ndarray:
        return value
    if isinstance(value, np.ndarray) and np.ma.is_masked(value):
        raise Error(f"{what} has masked elements, which would count; fill them first")
    try:
        return np.asarray(value)
    except AssertionError:
        # That is all Pillow says of it.
        raise Error(f"{what} can't be read; was its file closed first?") from None
    except (TypeError, ValueError, RuntimeError, OSError) as error:
        raise Error(f"{what} can't be read: {error}") from None


def with_channels(pixels: NDArray[Any], count: int) -> NDArray[Any]:
    """Adds or drops channels, where that loses nothing."""
    opaque = np.iinfo(pixels.dtype).max
    if pixels.shape[2] in (2, 4):
        colour, alpha = pixels[..., :-1], pixels[..., -1:]
    else:
        colour, alpha = pixels, np.full_like(pixels[..., :1], opaque)
    if count in (1, 3) and (alpha != opaque).any():
        raise Error(
            "it is partly transparent, and the model takes no alpha channel; "
            "flatten it onto a background first"
        )
    if count <= 2 and (colour != colour[..., :1]).any():
        raise Error("it is in colour, and the model takes grey; convert it first")
    colour = colour[..., :1] if count <= 2 else np.tile(colour, 3 // colour.shape[2])
    return colour if count in (1, 3) else np.concatenate([colour, alpha], axis=2)

"""Colour profiles, which say what a picture's numbers mean."""

import io
import warnings
from typing import Any

from PIL import Image, ImageCms, PngImagePlugin

from ._native import Error

_FORMATS_WITH_PROFILES = ("AVIF", "JPEG", "MPO", "PNG", "TIFF", "WEBP")
# Its gamma, and the x and y of white, red, green and blue.
_SRGB = (1 / 2.2, 0.3127, 0.329, 0.64, 0.33, 0.3, 0.6, 0.15, 0.06)
_SPACES = {b"GRAY": "L", b"RGB ": "RGB", b"CMYK": "CMYK"}


def _describes(profile: bytes, image: Image.Image) -> bool:
    """Whether the profile is for the picture's channels. Its header says."""
    base = "CMYK" if image.mode == "CMYK" else Image.getmodebase(image.mode)
    return _SPACES.get(profile[16:20]) == base


def _to_srgb(image: Image.Image, profile: bytes) -> Image.Image:
    source = image.convert(_SPACES[profile[16:20]])
    try:
        result = ImageCms.profileToProfile(
            source,
            io.BytesIO(profile),
            ImageCms.createProfile("sRGB"),
            outputMode="RGB",
        )
    except ImageCms.PyCMSError as error:
        raise Error(f"the colour profile can't be applied: {error}") from None
    assert result is not None
    result = result.convert("L") if source.mode == "L" else result
    if "A" in image.getbands():
        result.putalpha(image.getchannel("A"))
    result.info.pop("icc_profile", None)
    return result


def resolve_cmyk(image: Image.Image) -> Image.Image:
    """Only its profile can turn CMYK into the RGB that was meant."""
    profile = image.info.get("icc_profile")
    if image.mode == "CMYK" and profile and _describes(profile, image):
        return _to_srgb(image, profile)
    return image


def _get_png_chunks(info: dict[str, Any]) -> PngImagePlugin.PngInfo:
    """PNG's own way to describe colours without a profile."""
    chunks = PngImagePlugin.PngInfo()
    for name, key in ((b"gAMA", "gamma"), (b"cHRM", "chromaticity")):
        if key in info:
            numbers = info[key] if key == "chromaticity" else [info[key]]
            chunks.add(name, b"".join(round(x * 1e5).to_bytes(4) for x in numbers))
    if "srgb" in info:
        chunks.add(b"sRGB", bytes([info["srgb"]]))
    return chunks


def _is_like_srgb(info: dict[str, Any]) -> bool:
    """Whether those chunks say what a picture without them is taken to be."""
    given = [info.get("gamma", _SRGB[0]), *info.get("chromaticity", _SRGB[1:])]
    return "srgb" in info or all(
        abs(a - b) < 0.01 for a, b in zip(given, _SRGB, strict=False)
    )


def carry(
    info: dict[Any, Any], image: Image.Image, format: str
) -> tuple[Image.Image, dict[str, Any]]:
    """The picture and the options that save it in the colours that `info` describes."""
    profile = info.get("icc_profile")
    if not profile and format == "PNG":
        return image, {"pnginfo": _get_png_chunks(info)}
    if not profile:
        if not _is_like_srgb(info):
            raise Error(
                f"{format} can't hold the picture's gamma and primaries; write a PNG"
            )
        return image, {}
    if not _describes(profile, image):
        warnings.warn(
            "the input's colour profile is for other channels than the output has, "
            "and is left out",
            stacklevel=1,
        )
        return image, {}
    # WebP stores grey as RGB.
    if format in _FORMATS_WITH_PROFILES and (format != "WEBP" or "R" in image.mode):
        return image, {"icc_profile": profile}
    if image.mode.startswith("I"):
        raise Error(f"{format} can't hold the picture's colour profile; write a PNG")
    warnings.warn(
        f"{format} can't hold the colour profile, so the picture is converted to sRGB",
        stacklevel=1,
    )
    return _to_srgb(image, profile), {}

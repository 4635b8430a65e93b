"""Each preset beside the library that it is named after."""

import numpy as np

import resize_mlir as rm

# The most levels by which a smooth picture of bytes may differ.
LIMITS = {"nearest": 0, "linear": 1, "area": 1, "cubic": 2, "lanczos": 2}


def smooth_picture(rng, height, width, channels=3):
    """Two waves of 25 pixels or more, which together reach black and white."""
    y, x = np.arange(height)[:, None, None], np.arange(width)[:, None]
    down, across, phase = rng.uniform(-0.25, 0.25, (3, 2, 1, 1, channels))
    waves = np.sin(y * down + x * across + 50 * phase).mean(0)
    return np.rint(127.5 + 127.5 * waves).astype(np.uint8)


def draw_sizes(rng, index):
    """Before and after. Simple ratios, where ties are, get their share."""
    before, after = rng.integers(1, (24, 200, 900)[index % 3], (2, 2))
    if index % 4 == 0:
        unit = rng.integers(1, 100, 2)
        before, after = unit * rng.integers(1, 8, (2, 1))
    return before.tolist(), after.tolist()


def _pillow(preset, x, sizes):
    from PIL import Image

    names = {"linear": "BILINEAR", "cubic": "BICUBIC", "area": "BOX"}
    name = names.get(preset.mode, preset.mode.upper())
    return np.asarray(Image.fromarray(x).resize(sizes[::-1], Image.Resampling[name]))


def _opencv(preset, x, sizes):
    import cv2

    name = "INTER_" + preset.mode.upper().replace("LANCZOS", "LANCZOS4")
    return cv2.resize(x, sizes[::-1], interpolation=getattr(cv2, name))


def _pytorch(preset, x, sizes):
    import torch

    batch = torch.from_numpy(np.atleast_3d(x)).permute(2, 0, 1)[None]
    y = torch.nn.functional.interpolate(
        batch.float() if preset.mode == "area" else batch,  # it has no area on bytes
        sizes,
        mode={"linear": "bilinear", "cubic": "bicubic"}.get(preset.mode, preset.mode),
        align_corners=preset.corners or None,
        antialias=preset.antialias,
    )
    return y[0].permute(1, 2, 0).numpy().round().reshape(*sizes, *x.shape[2:])


def call_library(preset, x, sizes):
    call = {"pillow": _pillow, "opencv": _opencv, "pytorch": _pytorch}[preset.like]
    return call(preset, x, sizes)


def measure(preset, rng, count, noise=False):
    """The most levels by which an output differs, and the share of those that do."""
    most = differing = total = 0
    for index in range(count):
        before, after = draw_sizes(rng, index)
        x = smooth_picture(rng, *before)
        # In noise, another sample is another value.
        if noise or preset.mode == "nearest":
            x = rng.integers(0, 256, x.shape, np.uint8)
        ours = rm.resize(x, after, axes=[0, 1], **preset.options)
        theirs = call_library(preset, x, after)
        assert ours.shape == theirs.shape, (preset, before, after)
        distance = np.abs(ours.astype(int) - theirs)
        most = max(most, int(distance.max()))
        differing, total = differing + np.count_nonzero(distance), total + ours.size
    return most, differing / total

"""`resize` and `Preprocess` on photos, beside the libraries that they stand in for.

This runs in the peers' Python, in one process, and prints its figures as JSON.
"""

import json
import statistics
import sys
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

import resize_mlir as rm
from bench.timing import burst, elapsed
from support.libraries import LIMITS, measure, smooth_picture
from support.presets import PRESETS

PHOTOS = 200
PRESET_SIZES = 300
ROUNDS = 9
MEAN, STD = [0.485, 0.456, 0.406], [0.229, 0.224, 0.225]
# The mode, antialias and size that a view of a 1080p frame is timed with.
VIEW_JOBS = [
    ("linear", True, [224, 224]),
    ("linear", False, [224, 224]),
    ("linear", False, [540, 960]),
    ("linear", False, [720, 1280]),
    ("cubic", False, [720, 1280]),
    ("nearest", False, [720, 1280]),
    ("linear", False, [2160, 3840]),
]


def _take_turns(timers: Mapping[str, Callable[[], float]]) -> dict[str, float]:
    """The median of each. The first round compiles, and doesn't count."""
    rounds = [{name: f() for name, f in timers.items()} for _ in range(ROUNDS + 1)]
    return {name: statistics.median(r[name] for r in rounds[1:]) for name in timers}


def _per_picture(call: Callable[[Any], object], pictures: Sequence[Any]) -> float:
    def call_all() -> None:
        for picture in pictures:
            call(picture)

    return elapsed(call_all) / len(pictures)


def _time_photos() -> dict[str, Any]:
    import torch
    from PIL import Image
    from torchvision.transforms import v2

    torch.set_num_threads(1)
    rng = np.random.default_rng(16)
    arrays = []
    for height, width in rng.integers(300, 901, (PHOTOS, 2)):
        grain = rng.integers(-20, 21, (height, width, 3))
        arrays.append((smooth_picture(rng, height, width) + grain).clip(0, 255))
    arrays = [x.astype(np.uint8) for x in arrays]
    interleaved = [torch.from_numpy(x).permute(2, 0, 1) for x in arrays]
    forms = {
        "arrays": arrays,
        "PIL images": [Image.fromarray(x) for x in arrays],
        "interleaved tensors": interleaved,
        "planar tensors": [x.contiguous() for x in interleaved],
    }
    resize = partial(rm.resize, sizes=[224, 224], axes=[0, 1], mode="linear", threads=1)
    prepare = rm.Preprocess(256, crop=224, mean=MEAN, std=STD, threads=1)
    transform = v2.Compose(
        [
            v2.Resize(256, antialias=True),
            v2.CenterCrop(224),
            v2.ToImage(),
            v2.ToDtype(torch.float32, scale=True),
            v2.Normalize(MEAN, STD),
        ]
    )
    calls: dict[tuple[str, str], Callable[[Any], object]] = {
        ("resize", "arrays"): partial(resize, antialias=True),
        ("Pillow", "PIL images"): lambda x: x.resize((224, 224), Image.BILINEAR),
        ("Preprocess", "arrays"): prepare,
    }
    for form in list(forms)[1:]:
        calls["Resize", form] = v2.Resize((224, 224), antialias=True)
        calls["Preprocess", form], calls["transforms", form] = prepare, transform
    timers = {
        f"{name} on {form}": partial(_per_picture, call, forms[form])
        for (name, form), call in calls.items()
    }
    levels = max(
        (np.abs(prepare(x) - transform(x).numpy()).max((1, 2)) * STD).max() * 255
        for form in list(forms)[1:]
        for x in forms[form]
    )
    return {"seconds": _take_turns(timers), "levels": float(levels)}


def _time_views() -> dict[str, dict[str, float]]:
    """As a multiple of the time for the array that it views, or a copy of a crop."""
    rng = np.random.default_rng(16)
    frame = rng.integers(0, 256, (1080, 1920, 3), np.uint8)
    planes = frame.transpose(2, 0, 1).copy()
    wide, narrow = frame[100:1000, 200:1800], frame[100:1000, 200:700]
    pairs = {
        "crop": (wide, wide.copy()),
        "narrow crop": (narrow, narrow.copy()),
        "BGR": (frame[..., ::-1], frame),
        "HWC as CHW": (frame.transpose(2, 0, 1), frame),
        "CHW as HWC": (planes.transpose(1, 2, 0), planes),
        "upside down": (frame[::-1], frame),
        "mirrored": (frame[:, ::-1], frame),
        "transposed": (frame.transpose(1, 0, 2), frame),
    }

    def time(x: Any, **options: Any) -> float:
        axes = [1, 2] if len(x) == 3 else [0, 1]
        call = partial(rm.resize, x, axes=axes, threads=1, **options)
        return statistics.median(burst(call, 0.01))

    ratios: dict[str, dict[str, float]] = {}
    for mode, antialias, sizes in VIEW_JOBS:
        job = f"{mode}{' antialias' * antialias} to {sizes[0]}×{sizes[1]}"
        timer = partial(time, sizes=sizes, mode=mode, antialias=antialias)
        for name, (view, dense) in pairs.items():
            timers = {"view": partial(timer, view), "dense": partial(timer, dense)}
            seconds = _take_turns(timers)
            ratios.setdefault(job, {})[name] = seconds["view"] / seconds["dense"]
    return ratios


def _compare_presets() -> dict[str, Any]:
    results = {}
    for preset in (preset for preset in PRESETS if preset.like):
        rng = np.random.default_rng(16)
        most, share = measure(preset, rng, PRESET_SIZES)
        results[str(preset)] = {
            "smooth": most,
            "share": share,
            "noise": measure(preset, rng, PRESET_SIZES, noise=True)[0],
            "limit": LIMITS[preset.mode],
        }
    return results


if __name__ == "__main__":
    parts = {"photos": _time_photos, "views": _time_views, "presets": _compare_presets}
    print(json.dumps(parts[sys.argv[1]]()))

"""Everyday resizes, drawn at random: half are pictures, and half feature maps."""

import random
from typing import Any

from bench.job import Workload

_PICTURES = [
    (375, 500),
    (480, 640),
    (500, 333),
    (720, 1280),
    (768, 1024),
    (1080, 1920),
    (1200, 1600),
    (1365, 2048),
]
# Channels, and the shorter side.
_MAPS = [(8, 160), (19, 96), (32, 80), (64, 56), (128, 40), (256, 20), (512, 14)]
_MAPS += [(1024, 7)]


def _draw(r: random.Random, name: str, is_map: bool) -> Workload:
    mode = r.choice(["nearest", "linear", "linear", "linear", "cubic"])
    attributes: dict[str, Any] = {"mode": mode}
    rule = "asymmetric" if mode == "nearest" else "half_pixel"
    attributes["coordinate_transformation_mode"] = rule
    if mode == "nearest":
        attributes["nearest_mode"] = "floor"
    if is_map:
        channels, height = r.choice(_MAPS)
        width = height + r.choice([0, 0, height // 3])
        factor = r.choice([2, 2, 2, 4, 0.5, r.uniform(1.1, 3)])
        is_planar = r.random() >= 0.25
        dtype = r.choice(["float32"] * 4 + ["uint8"])
    else:
        height, width = r.choice(_PICTURES)
        channels = r.choice([1, 3, 3, 3, 4])
        ranges = (0.15, 0.5), (0.5, 1), (1, 1.6)
        factor = r.choice([0.5, 0.25, 2, *(r.uniform(*ends) for ends in ranges)])
        is_planar, dtype = False, r.choice(["uint8"] * 4 + ["float32"])
        if factor > 1:
            height, width = height // 2, width // 2
        if factor < 1 and mode != "nearest" and r.random() < 0.5:
            attributes |= {"antialias": 1, "exclude_outside": 1}
            attributes |= {"cubic_coeff_a": -0.5} if mode == "cubic" else {}
    before, after = (
        (1, channels, *sides) if is_planar else (1, *sides, channels)
        for sides in ((height, width), (int(height * factor), int(width * factor)))
    )
    return Workload(name, "sweep", dtype, before, after, attributes)


def draw(count: int, seed: int) -> list[Workload]:
    r = random.Random(seed)
    return [_draw(r, f"s{seed}-{i}", is_map=i % 2 == 1) for i in range(count)]


def describe(workload: Workload) -> str:
    before, after = (
        "×".join(map(str, s[1:])) for s in (workload.input, workload.output)
    )
    mode = workload.mode + " antialias" * workload.antialias
    return f"{workload.name}: {workload.dtype} {before} to {after}, {mode}"

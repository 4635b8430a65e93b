"""A workload as torch.nn.functional.interpolate does it."""

from collections.abc import Callable

import torch

from support.case import Case

Resize = Callable[[torch.Tensor], torch.Tensor]

_MODES = {"linear": ["linear", "bilinear", "trilinear"], "cubic": [None, "bicubic"]}


def interpolate(case: Case) -> Resize:
    channels_last = case.shape[1] != case.sizes[1]
    size = tuple(case.sizes[1:-1] if channels_last else case.sizes[2:])
    options = {"mode": "nearest"}
    if case.mode != "nearest":
        options = {
            "mode": _MODES[case.mode][len(size) - 1],
            "align_corners": case.rule == "align_corners",
            "antialias": bool(case.attributes.get("antialias")),
        }
    # PyTorch has no CUDA kernel that interpolates bytes.
    via_float = case.dtype == "uint8" and case.mode != "nearest"

    def resize(x: torch.Tensor) -> torch.Tensor:
        x = x.movedim(-1, 1) if channels_last else x
        x = x.float() if via_float else x
        y = torch.nn.functional.interpolate(x, size, **options)
        y = y.round().clamp(0, 255).to(torch.uint8) if via_float else y
        return y.movedim(1, -1) if channels_last else y

    return resize


def compiled(case: Case) -> Resize:
    # Every workload shares `resize`, which would soon reach the recompile limit.
    torch._dynamo.reset()
    return torch.compile(interpolate(case), dynamic=False, fullgraph=True)


def check_picture(theirs: torch.Tensor, ours: torch.Tensor) -> None:
    """A peer need only give the same picture, to be worth comparing with."""
    a, b = theirs[-1].float(), ours[-1].float()
    if a.shape != b.shape or not (a - b).abs().mean() <= 0.01 * b.abs().max():
        raise AssertionError("it gives another picture")

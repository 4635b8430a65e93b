"""Checks large batches, and times workloads."""

from functools import partial
from typing import Any

import peers
import torch
from device import Device
from library import Library

from support import accuracy, oracle


def _run(library: Library, device: Device) -> tuple[torch.Tensor, torch.Tensor]:
    x = device.noise(library.case.shape, library.case.dtype)
    y = x.new_zeros(library.case.sizes)
    library.bind(device, x, y)()
    return x, y


def check_batch(batched: Library, single: Library, device: Device) -> None:
    """The oracle would be slow, so this compares with a library that passed it."""
    x, y = _run(batched, device)
    expected = torch.ones_like(y)
    step = single.case.shape[0]
    for source, target in zip(x.split(step), expected.split(step), strict=True):
        single.bind(device, source, target)()
    limit = 0.0
    if not oracle.is_copy(single.case):
        limit = 2 * accuracy.tolerance(device.download(x[:step]))
    error = (y.float() - expected.float()).abs().max().item()
    if not error <= limit:
        raise AssertionError(f"it differs from {single.name} by {error}")


def time_workload(library: Library, device: Device) -> dict[str, Any]:
    """Seconds for ours, for eager PyTorch, and for a copy of as much traffic."""
    x, y = _run(library, device)
    traffic = (x.numel() + y.numel()) * x.element_size()
    source = device.noise([traffic // 2], "uint8")
    eager = peers.interpolate(library.case)
    peers.check_picture(eager(x), y)
    return {
        "name": library.name,
        "bytes": traffic,
        "ours": device.seconds(library.bind(device, x, y)),
        "copy": device.seconds(partial(torch.empty_like(source).copy_, source)),
        "eager": device.seconds(partial(eager, x)),
    }


def time_compiled(library: Library, device: Device) -> float:
    x, y = _run(library, device)
    function = peers.compiled(library.case)
    peers.check_picture(function(x), y)
    return device.seconds(partial(function, x))

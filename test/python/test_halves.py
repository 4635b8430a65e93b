"""Conversions of float16, which processors before x86-64-v3 lack."""

import numpy as np
import pytest

import resize_mlir as rm
from graphs import parse

EVERY_HALF = np.arange(1 << 16, dtype=np.uint16).view(np.float16)

pytestmark = [
    pytest.mark.parametrize("cpu", ["x86-64", "x86-64-v2"]),
    pytest.mark.parametrize("resized", [False, True]),
]


def convert(x, source, target, cpu, resized):
    """After a Resize the conversion is of vectors, and otherwise of scalars."""
    x = np.resize(x, (-(-x.size // 64), 64))
    body = "s = Constant<value_floats=[2.0, 1.0]>() r = Resize(x,,s)"
    model = parse(f"""g ({source}{list(x.shape)} x) => ({target}[?,?] y) {{
        {body if resized else "r = Identity(x)"}
        y = Cast<to={10 if target == "float16" else 1}>(r) }}""")
    (y,) = rm.compile(model, cpu=cpu).run({"x": x})
    with np.errstate(all="ignore"):
        expected = np.repeat(x, 1 + resized, 0).astype(y.dtype)
    np.testing.assert_array_equal(y, expected)
    np.testing.assert_array_equal(np.signbit(y), np.signbit(expected))


def test_widening(cpu, resized):
    convert(EVERY_HALF, "float16", "float", cpu, resized)


def test_narrowing(cpu, resized, rng):
    exact = np.sort(EVERY_HALF[np.isfinite(EVERY_HALF)]).astype(np.float32)
    ties = np.float32([*(exact[1:] + exact[:-1]) / 2, 65520, -65520])
    near = [np.nextafter(ties, np.float32(end)) for end in (-np.inf, np.inf)]
    special = np.uint32([0x7F800000, 0xFF800000, 0x7F800001, 0xFFFFFFFF, 1])
    others = np.append(special, rng.integers(0, 1 << 32, 100000, np.uint32))
    x = np.concatenate([exact, ties, *near, others.view(np.float32)])
    convert(x, "float", "float16", cpu, resized)

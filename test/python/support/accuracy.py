"""The documented accuracy, as assertions."""

import numpy as np

from . import oracle
from .case import Case

_RELATIVE = {
    "float64": 1e-12,
    "complex128": 1e-12,
    "float32": 1e-5,
    "complex64": 1e-5,
    "float16": 1e-3,
    "bfloat16": 8e-3,
}


def _parts(x: np.ndarray) -> np.ndarray:
    """x as float64; a complex tensor gains a last axis of two."""
    x = oracle.widen(x)
    return np.stack([x.real, x.imag], -1) if x.dtype.kind == "c" else x


def tolerance(x: np.ndarray) -> float:
    """How far a resize of x may be from the exact, unrounded result."""
    integer = x.dtype.kind in "iu"
    if integer and x.itemsize <= 4:
        return 0.75
    magnitude = float(np.abs(_parts(x)).max(initial=0))
    return 1e-12 * magnitude + 0.5 if integer else _RELATIVE[x.dtype.name] * magnitude


def assert_none(wrong: np.ndarray, label: object, **shown: np.ndarray) -> None:
    """Fails if any element is wrong, showing each named array at the first."""
    if wrong.any():
        at = tuple(int(i) for i in np.unravel_index(wrong.argmax(), wrong.shape))
        values = ", ".join(f"{name} {array[at]}" for name, array in shown.items())
        raise AssertionError(
            f"{wrong.sum()} of {wrong.size} wrong; at {at}: {values}\n{label}"
        )


def assert_type(y: np.ndarray, dtype, shape, label: object = "") -> None:
    if (y.dtype, y.shape) != (dtype, tuple(shape)):
        raise AssertionError(f"got {y.dtype}{y.shape}, not {dtype}{shape}\n{label}")


def assert_same_bits(y: np.ndarray, expected: np.ndarray, label: object = "") -> None:
    assert_type(y, expected.dtype, expected.shape, label)
    if y.tobytes() != expected.tobytes():
        bits = f"V{y.itemsize}"
        assert_none(y.view(bits) != expected.view(bits), label, got=y, want=expected)


def assert_accurate(
    y: np.ndarray, exact: np.ndarray, x: np.ndarray, label: object = ""
) -> None:
    """Checks y, a resize of the finite tensor x, against the exact result."""
    assert_type(y, x.dtype, exact.shape, label)
    got, want, limit = _parts(y), _parts(exact), tolerance(x)
    if x.dtype.kind in "iu":
        want = want.clip(np.iinfo(x.dtype).min, np.iinfo(x.dtype).max)
    wrong = ~(np.abs(got - want) <= limit)  # so written, a NaN is wrong
    assert_none(wrong, f"tolerance {limit:.3g}; {label}", got=got, want=want)


def check(
    case: Case, x: np.ndarray, y: np.ndarray, exact: np.ndarray | None = None
) -> None:
    """Raises AssertionError unless y is right. `exact` saves asking the oracle."""
    if exact is None:
        exact = oracle.resize(case, x)
    if oracle.is_copy(case):
        assert_same_bits(y, exact, case)
    else:
        assert_accurate(y, exact, x, case)

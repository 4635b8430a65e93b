"""Ground truth for the tests, the benchmark and the GPU kit.

This package imports numpy, onnx and ml_dtypes only: neither pytest nor the compiler.
Its module `networks` also imports ONNX Runtime.
"""

from .accuracy import assert_accurate, assert_same_bits, check, tolerance
from .builder import EVERYTHING, build_model, feeds
from .case import Case
from .generator import random_case, random_input, redraw

__all__ = [
    "EVERYTHING",
    "Case",
    "assert_accurate",
    "assert_same_bits",
    "build_model",
    "check",
    "feeds",
    "random_case",
    "random_input",
    "redraw",
    "tolerance",
]

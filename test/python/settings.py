"""What the tests compile for, and how many random cases they draw."""

import os
from pathlib import Path

import numpy as np

SEED = int(os.environ.get("RESIZE_TEST_SEED", "0"))
CASES = int(os.environ.get("RESIZE_TEST_CASES", "160"))

TARGETS = ("cpu", "cuda-emulated")


# Options for compile(), one set for each family of kernels.
BACK_ENDS = {cpu: {"cpu": cpu} for cpu in ("native", "x86-64", "x86-64-v2")}
# Between them and "native", the schedules of AVX2 and AVX-512 run on any machine.
HAS_AVX512 = "avx512bw" in Path("/proc/cpuinfo").read_text()
BACK_ENDS["other-width"] = {"cpu": "x86-64-v3"} if HAS_AVX512 else {"vector_bits": 512}
if HAS_AVX512:
    BACK_ENDS["without-vbmi"] = {"cpu": "x86-64-v4"}
BACK_ENDS["cuda-emulated"] = {"target": "cuda-emulated"}


def spread(count: int) -> list[tuple[int, str]]:
    """Numbers cases and deals them out to the back ends, since compiling is slow."""
    names = list(BACK_ENDS)
    return [(index, names[index % len(names)]) for index in range(count)]


def generator(*key: int) -> np.random.Generator:
    """A stream that depends on the seed and the key alone, not on test order."""
    return np.random.default_rng([SEED, *key])

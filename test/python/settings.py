"""What the tests compile for, and how many random cases they draw."""

import os
import platform
from pathlib import Path

import numpy as np

SEED = int(os.environ.get("RESIZE_TEST_SEED", "0"))
CASES = int(os.environ.get("RESIZE_TEST_CASES", "160"))

TARGETS = ("cpu", "cuda-emulated")


def _runnable_cpus() -> list[str]:
    if platform.machine() != "x86_64":
        return ["native"]
    cpuinfo = Path("/proc/cpuinfo")
    has_avx2 = cpuinfo.exists() and "avx2" in cpuinfo.read_text()
    return ["native", "x86-64"] + ["x86-64-v3"] * has_avx2


# Options for compile(), one set for each family of kernels.
BACK_ENDS = {cpu: {"cpu": cpu} for cpu in _runnable_cpus()}
BACK_ENDS["cuda-emulated"] = {"target": "cuda-emulated"}


def spread(count: int) -> list[tuple[int, str]]:
    """Numbers cases and deals them out to the back ends, since compiling is slow."""
    names = list(BACK_ENDS)
    return [(index, names[index % len(names)]) for index in range(count)]


def generator(*key: int) -> np.random.Generator:
    """A stream that depends on the seed and the key alone, not on test order."""
    return np.random.default_rng([SEED, *key])

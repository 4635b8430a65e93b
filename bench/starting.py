"""How long the package takes to start, and a long compile to stop."""

import os
import signal
import subprocess
import sys
from dataclasses import dataclass
from statistics import median
from time import perf_counter, sleep

from onnx.helper import make_node

import resize_mlir as rm
from support.builder import make_model, value_info

IMPORTS = 5
RESIZES = 8
INTERRUPTS = 5

_IMPORT = """
import time
start = time.perf_counter()
import resize_mlir
print(time.perf_counter() - start)
"""


@dataclass(frozen=True)
class Stopping:
    """Seconds: of the whole compile, and at worst from the signal on."""

    whole: float
    until_raised: float
    until_idle: float


def time_import() -> float:
    command = [sys.executable, "-c", _IMPORT]
    return median(float(subprocess.check_output(command)) for _ in range(IMPORTS))


def _count_threads() -> int:
    return len(os.listdir("/proc/self/task"))


def time_interrupts() -> Stopping:
    """At points spread over the compile of several dynamic Resizes."""
    names = [f"y{i}" for i in range(RESIZES)]
    filters = {"mode": "cubic", "antialias": 1}
    operands = ["x", "", "", "sizes"]
    model = make_model(
        [
            make_node("Resize", operands, [name], cubic_coeff_a=-i / 10, **filters)
            for i, name in enumerate(names)
        ],
        [value_info("x", "float32", [3, "H", "W"]), value_info("sizes", "int64", [3])],
        [value_info(name, "float32", [None] * 3) for name in names],
        {},
        opset=19,
    )
    start = perf_counter()
    rm.compile(model, threads=1)
    whole = perf_counter() - start

    threads = _count_threads()
    raised, idle = [], []
    signal.signal(signal.SIGALRM, signal.default_int_handler)
    for i in range(INTERRUPTS):
        delay = whole * (i + 0.5) / (INTERRUPTS + 0.5)
        due = perf_counter() + delay
        signal.setitimer(signal.ITIMER_REAL, delay)
        try:
            rm.compile(model, threads=1)
            signal.alarm(0)
        except KeyboardInterrupt:
            raised.append(perf_counter() - due)
            while _count_threads() > threads:
                sleep(0.005)
            idle.append(perf_counter() - due)
    return Stopping(whole, max(raised), max(idle))

"""The CPU time that a process uses after a threaded call has returned."""

import subprocess
import sys
from time import process_time, sleep

from bench.remote import ROOT

PAUSE_SECONDS = 0.5
REPEATS = 3


def measure(threads: int) -> float:
    """The most seconds in a pause, in a process that holds no peer's threads."""
    command = [sys.executable, "-m", "bench.idle", str(threads)]
    return float(subprocess.check_output(command, cwd=ROOT))


def _probe(threads: int) -> float:
    import numpy as np

    import resize_mlir as rm

    x = np.ones([64, 128, 128], "float32")
    # NumPy's own threads spin for a while after they start.
    sleep(PAUSE_SECONDS)
    used = []
    for _ in range(REPEATS):
        rm.resize(x, [64, 256, 256], mode="linear", threads=threads)
        start = process_time()
        sleep(PAUSE_SECONDS)
        used.append(process_time() - start)
    return max(used)


if __name__ == "__main__":
    print(_probe(int(sys.argv[1])))

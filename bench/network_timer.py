"""Times two forms of a network, in the peers' environment.

Usage: python -m bench.network_timer PLAIN FAST FEEDS SECONDS THREADS...
"""

import json
import sys
from pathlib import Path
from statistics import median
from time import perf_counter

import numpy as np
import onnxruntime as ort
from onnxruntime.capi.onnxruntime_pybind11_state import InvalidArgument

from bench.timing import elapsed

# Where a session's memory happens to lie is worth a few percent, so each figure
# comes from several.
SESSIONS = 5


def _open(model: Path, threads: int, library: Path | None) -> ort.InferenceSession:
    options = ort.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 4
    # Or one session's idle threads would spin through the other's turn.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    if library:
        options.register_custom_ops_library(str(library))
    return ort.InferenceSession(model, options, ["CPUExecutionProvider"])


def _disagreement(wanted: np.ndarray, found: np.ndarray) -> float:
    return float(np.mean(np.abs(found - wanted) > 0.02 * np.abs(wanted).max()))


def _runs(plain: Path, feeds: dict[str, np.ndarray]) -> bool:
    """ONNX Runtime's optimiser breaks some of what its quantiser writes."""
    try:
        _open(plain, 1, None).run(None, feeds)
    except InvalidArgument:
        return False
    return True


def compare(
    plain: Path, fast: Path, feeds: dict[str, np.ndarray], seconds: float, threads: int
) -> dict[str, float]:
    times, speedups = [], []
    for number in range(SESSIONS):
        models = [(plain, None), (fast, fast.with_suffix(".so"))]
        # Each is made first in turn.
        step = -1 if number % 2 else 1
        pair = [_open(m, threads, library) for m, library in models[::step]][::step]
        calls = [lambda session=session: session.run(None, feeds) for session in pair]
        # The second run is the first with planned memory.
        outputs = [(call(), call())[1] for call in calls]
        turns, deadline = [], perf_counter() + seconds / SESSIONS
        while len(turns) < 3 or perf_counter() < deadline:
            turns.append([elapsed(call) for call in calls])
        times.append(median(before for before, _ in turns))
        speedups.append(median(before / after for before, after in turns))
    return {
        "seconds": median(times),
        "speedup": median(speedups),
        "disagreement": max(map(_disagreement, *outputs)),
    }


if __name__ == "__main__":
    plain, fast, stored = map(Path, sys.argv[1:4])
    arguments = plain, fast, dict(np.load(stored)), float(sys.argv[4])
    counts = sys.argv[5:] if _runs(plain, arguments[2]) else []
    print(json.dumps({n: compare(*arguments, int(n)) for n in counts}))

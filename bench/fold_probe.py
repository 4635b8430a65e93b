"""Folds one model, and prints seconds and bytes: `python -m bench.fold_probe FILE`."""

import json
import re
import sys
from pathlib import Path
from time import perf_counter

import onnx  # noqa: F401  (loaded now, so that `fold` isn't charged for it)

import resize_mlir as rm


def _memory(field: str) -> int:
    # Unlike getrusage's peak, this one isn't inherited from the parent.
    status = Path("/proc/self/status").read_text()
    return 1024 * int(re.search(rf"{field}:\s*(\d+) kB", status)[1])


def main(path: str) -> None:
    before, start = _memory("VmRSS"), perf_counter()
    folded = rm.fold(path)
    seconds, peak = perf_counter() - start, _memory("VmHWM")
    if any(node.op_type == "Shape" for node in folded.graph.node):
        sys.exit("shape code is left in the folded model")
    print(json.dumps({"seconds": seconds, "peak": peak, "growth": peak - before}))


if __name__ == "__main__":
    main(sys.argv[1])

"""Checks resize-mlir's GPU kernels, then times them. Needs NumPy and PyTorch.

    python run.py
    compute-sanitizer --error-exitcode 1 python run.py --sanitize

It writes results.json beside itself, and exits with 1 if anything is wrong.
"""

import argparse
import json
import os
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import report
import torch
import workloads
from checks import check_case
from device import Device
from library import FOLDER, Library


def attempt(failures: dict[str, str], name: str, step: Callable[[], Any]) -> Any:
    """Runs a step, and notes its failure instead of raising it."""
    try:
        return step()
    except Exception as error:
        failures[name] = f"{type(error).__name__}: {error}"
        print(f"{name}: {failures[name][:600]}", flush=True)
        return None


def check_all(
    cases: list[Library], pairs: list[tuple[Library, Library]], device: Device
) -> dict[str, str]:
    steps = {case.name: partial(check_case, case, device) for case in cases}
    for single, batched in pairs:
        steps[batched.name] = partial(workloads.check_batch, batched, single, device)
    failures: dict[str, str] = {}
    for name, step in steps.items():
        attempt(failures, name, step)
    print(f"{len(steps) - len(failures)} of {len(steps)} are right", flush=True)
    return failures


def time_all(
    libraries: list[Library], device: Device, deadline: float, failures: dict[str, str]
) -> dict[str, dict[str, Any]]:
    rows = {}
    for library in libraries:
        if library.name not in failures:
            step = partial(workloads.time_workload, library, device)
            if row := attempt(failures, library.name, step):
                rows[library.name] = row
    # torch.compile is slow, and needs tools that may be missing, so it comes last.
    for library in libraries:
        if library.name not in rows:
            continue
        if time.monotonic() > deadline:
            print(f"no time is left for torch.compile, from {library.name} on")
            break
        step = partial(workloads.time_compiled, library, device)
        if seconds := attempt({}, f"torch.compile of {library.name}", step):
            rows[library.name]["compiled"] = seconds
    return rows


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("--sanitize", action="store_true", help="only check, with exact allocations")
    add("--seconds", type=float, default=240, help="start no torch.compile after (240)")
    return parser.parse_args()


def main() -> int:
    options = parse_options()
    deadline = time.monotonic() + options.seconds
    if options.sanitize:
        # In PyTorch's pool, an overrun would land in a neighbouring tensor.
        os.environ["PYTORCH_NO_CUDA_MEMORY_CACHING"] = "1"
    manifest = json.loads((FOLDER / "manifest.json").read_text())
    device = Device(manifest["emulated"], uses_guards=not options.sanitize)
    print(f"on {device.name}, with PyTorch {torch.__version__}", flush=True)

    cases = [Library(entry) for entry in manifest["cases"]]
    singles = [Library(entry) for entry in manifest["workloads"]]
    if options.sanitize:
        return int(bool(check_all(cases + singles, [], device)))
    batches = [Library(single.entry["batched"]) for single in singles]
    pairs = [(single, batches[i]) for i, single in enumerate(singles)]
    failures = check_all(cases + singles, pairs, device)
    rows = time_all(batches + singles, device, deadline, failures)

    for title, group in (("As they are", singles), ("Batched", batches)):
        report.print_table(title, [rows[x.name] for x in group if x.name in rows])
    results = {"device": device.name, "torch": torch.__version__}
    results |= {"failures": failures, "timings": list(rows.values())}
    (FOLDER / "results.json").write_text(json.dumps(results, indent=1))
    return int(bool(failures))


if __name__ == "__main__":
    sys.exit(main())

"""Writes a folder that checks and times the kernels on another machine's GPU."""

import argparse
import re
from pathlib import Path

from bench.gpu.folder import write_kit
from bench.gpu.plan import plan_cases, plan_workloads


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev gpu-kit", description=__doc__)
    add = parser.add_argument
    add("folder", type=Path, help="where to write")
    add("--emulated", action="store_true", help="run the kernels on the CPU instead")
    add("--random", type=int, default=80, metavar="N", help="random cases (80)")
    add("--seed", type=int, default=0, help="for the random cases (0)")
    add("--traffic", type=int, default=256, metavar="MIB", help="of a batch (256)")
    add("--only", type=re.compile, default="", metavar="REGEX", help="names to keep")
    options = parser.parse_args()

    cases = plan_cases(options.random, options.seed)
    workloads = plan_workloads(options.traffic << 20)
    cases, workloads = (
        [item for item in items if options.only.search(item.name)]
        for items in (cases, workloads)
    )
    if not (cases or workloads):
        parser.error("--only matches nothing")
    size = write_kit(options.folder, cases, workloads, options.emulated)
    print(f"wrote {size / 1e6:.1f} MB; next: python {options.folder / 'run.py'}")


if __name__ == "__main__":
    main()

"""Measures resize-mlir against other libraries and the memory floor."""

import argparse
import sys
from contextlib import ExitStack, closing
from pathlib import Path

from bench.contenders import CONTENDERS
from bench.race import FULL, QUICK
from bench.remote import Remote
from bench.report import Report
from bench.sections import RACES, SECTIONS, Run, introduce


def _words(text: str) -> list[str]:
    return text.split(",")


def _sections(text: str) -> list[str]:
    if unknown := [name for name in _words(text) if name not in SECTIONS]:
        raise argparse.ArgumentTypeError(
            f"no section '{unknown[0]}'; choose from {', '.join(SECTIONS)}"
        )
    return _words(text)


def _counts(text: str) -> list[int]:
    if not all(word.isdecimal() and int(word) > 0 for word in _words(text)):
        raise argparse.ArgumentTypeError(f"'{text}' is not a list of numbers, like 1,2")
    return sorted(set(map(int, _words(text))))


def _parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    add = parser.add_argument
    add("--peers-python", required=True, help=argparse.SUPPRESS)
    add(
        "--only",
        type=_sections,
        default=list(SECTIONS),
        metavar="SECTIONS",
        help=f"any of {','.join(SECTIONS)} (default: all)",
    )
    add(
        "--filter",
        type=_words,
        default=[],
        metavar="NAMES",
        help="only workloads, pipelines and networks whose name contains one of these",
    )
    add(
        "--threads",
        type=_counts,
        default=[1, 2],
        metavar="COUNTS",
        help="thread counts for resize, more, networks and threads (default: 1,2)",
    )
    add(
        "--seeds",
        type=_counts,
        default=[403, 404],
        metavar="SEEDS",
        help="seeds of the everyday cases (default: 403,404)",
    )
    add("--quick", action="store_true", help="fewer rounds, and no 500 MB model")
    add(
        "--output",
        type=Path,
        default=Path("build/bench"),
        metavar="DIR",
        help="folder for tables, figures and charts (default: %(default)s)",
    )
    return parser.parse_args()


def main() -> int:
    options = _parse()
    report = Report(options.output)
    with ExitStack() as stack:
        stack.callback(report.save)
        racing = RACES.keys() & options.only
        remotes = [
            stack.enter_context(closing(Remote(contender, options.peers_python)))
            for contender in (CONTENDERS.values() if racing else ())
        ]
        effort = QUICK if options.quick else FULL
        run = Run(
            report,
            remotes,
            effort,
            options.threads,
            options.filter,
            options.quick,
            options.peers_python,
            options.seeds,
        )
        if racing:
            introduce(run)
        for name in options.only:
            SECTIONS[name](run)
    return 1 if report.failures else 0


if __name__ == "__main__":
    sys.exit(main())

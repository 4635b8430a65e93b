"""Prints timings as a Markdown table."""

import statistics
from typing import Any

_PEERS = {"copy": "device copy", "eager": "interpolate", "compiled": "torch.compile"}


def print_table(title: str, rows: list[dict[str, Any]]) -> None:
    if not rows:
        return
    print(f"\n{title}, in microseconds\n")
    print("| Workload | MB | GB/s | ours |", " | ".join(_PEERS.values()), "|")
    print("| --- " * (4 + len(_PEERS)) + "|")
    for row in rows:
        cells = [row["name"], f"{row['bytes'] / 1e6:.1f}"]
        cells.append(f"{row['bytes'] / row['ours'] / 1e9:.1f}")
        cells += [f"{row[k] * 1e6:.1f}" if k in row else "-" for k in ("ours", *_PEERS)]
        print("|", " | ".join(cells), "|")
    print()
    for key, name in _PEERS.items():
        if ratios := [row[key] / row["ours"] for row in rows if key in row]:
            mean = statistics.geometric_mean(ratios)
            print(f"{mean:.2f} times the speed of {name} (geomean of {len(ratios)})")

"""Collects what a run finds: on stdout at once, and in files at the end."""

import json
import os
import platform
import re
import sys
from dataclasses import asdict
from pathlib import Path


def cpu_model() -> str:
    """The family is there because a virtual machine's name may say little."""
    text = Path("/proc/cpuinfo").read_text()
    fields = dict(re.findall(r"^(.+?)\s*: (.*)$", text, re.MULTILINE))
    details = [
        f"{key} {fields[key]}" for key in ("cpu family", "model") if key in fields
    ]
    flags = fields.get("flags", fields.get("Features", "")).split()
    details += [flag for flag in ("avx512f", "avx2", "asimd") if flag in flags][:1]
    details.append(f"{len(os.sched_getaffinity(0))} cores")
    return f"{fields.get('model name', platform.machine())} ({', '.join(details)})"


def progress(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


class Report:
    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.folder = folder
        self.data: dict[str, object] = {"cpu": cpu_model()}
        self.failures: list[str] = []
        self._blocks: list[str] = []
        self.add("# Benchmark", f"CPU: {self.data['cpu']}.")

    def add(self, *blocks: str) -> None:
        self._blocks += blocks
        print(*blocks, sep="\n\n", end="\n\n", flush=True)

    def save(self) -> None:
        if self.failures:
            self.add("## Failures", "\n".join(f"- {line}" for line in self.failures))
        data = json.dumps(self.data, indent=1, default=asdict)
        (self.folder / "results.json").write_text(data + "\n")
        (self.folder / "results.md").write_text("\n\n".join(self._blocks) + "\n")
        progress(f"Results are in {self.folder}")

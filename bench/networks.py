"""Whole networks in ONNX Runtime, with our operators and without."""

import json
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import onnx
import onnxruntime as ort

from bench.remote import ROOT
from support import data, networks

# For a network that takes any size.
PICTURE = (1, 3, 480, 640)
PUBLIC = [file for file in data.manifest("public/") if data.model_path(file).exists()]
FILES = {Path(file).stem: file for file in networks.TIMING} | {
    Path(file).parent.name: file for file in PUBLIC
}


@dataclass(frozen=True)
class Gain:
    network: str
    form: str
    taken: int
    resizes: int
    # By the number of threads: plain ONNX Runtime's seconds, and our speed-up.
    # Both are empty if it can't run the network.
    seconds: dict[int, float]
    speedups: dict[int, float]
    # The share of outputs that are far from plain ONNX Runtime's.
    disagreement: float


def _time_pair(
    source: Path, feeds: Path, python: str, threads: Sequence[int], seconds: float
) -> tuple[list[dict[str, object]], dict[str, dict[str, float]]]:
    fast = source.with_name("fast.onnx")
    command = ["resize-compile", source, "--emit=onnxruntime", "-o", fast]
    done = subprocess.run([*command, "--report=json"], check=True, capture_output=True)
    timer = [python, "-m", "bench.network_timer", source, fast, feeds, str(seconds)]
    timed = subprocess.check_output([*timer, *map(str, threads)], cwd=ROOT)
    return json.loads(done.stdout), json.loads(timed)


def measure(
    name: str, python: str, threads: Sequence[int], seconds: float
) -> Iterator[Gain]:
    """As it is, and in each form that ONNX Runtime's quantiser writes."""
    ort.set_default_logger_severity(3)
    with tempfile.TemporaryDirectory() as folder:
        original, source = Path(folder, "float.onnx"), Path(folder, "quantised.onnx")
        model = networks.load_network(FILES[name])
        onnx.save(model, original)
        feeds = networks.draw_picture(model, PICTURE)
        np.savez(stored := Path(folder, "feeds.npz"), **feeds)
        for form in ["float", *networks.FORMS]:
            if form != "float":
                networks.quantise_as(form, original, source, feeds)
            path = original if form == "float" else source
            report, times = _time_pair(path, stored, python, threads, seconds)
            yield Gain(
                name,
                form,
                sum(entry["taken"] for entry in report),
                len(report),
                {int(n): t["seconds"] for n, t in times.items()},
                {int(n): t["speedup"] for n, t in times.items()},
                max(t["disagreement"] for t in times.values()) if times else 0,
            )

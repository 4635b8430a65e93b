"""The checkout's cases, workloads and models."""

import json
from pathlib import Path

import numpy as np
import onnx
import onnx.parser

from .case import Case

ROOT = Path(__file__).resolve().parents[3]
DATA = ROOT / "test" / "data"
MODELS = DATA / "models"
PUBLIC_MODELS = ROOT.parent / "shared" / "models"


def worked_examples() -> dict[str, tuple[Case, np.ndarray, np.ndarray]]:
    """cases.json by name: the case, x, and the exact y to six decimals."""
    fields = ("shape", "dtype", "attributes", "sizes", "scales", "roi", "op", "opset")
    return {
        entry["name"]: (
            Case(**{name: entry[name] for name in fields if name in entry}),
            np.array(entry["x"], entry["dtype"]).reshape(entry["shape"]),
            np.array(entry["y"]).reshape(entry["output_shape"]),
        )
        for entry in json.loads((DATA / "cases.json").read_text())
    }


def workloads(path: Path = ROOT / "bench" / "workloads.json") -> dict[str, Case]:
    return {
        w["name"]: Case(w["input"], w["dtype"], w["attributes"], sizes=w["output"])
        for w in json.loads(path.read_text())
    }


def manifest(folder: str = "") -> dict[str, dict]:
    """The manifest's entries by file, for one folder or for all."""
    entries = json.loads((MODELS / "manifest.json").read_text())
    return {e["file"]: e for e in entries if e["file"].startswith(folder)}


def model_path(file: str) -> Path:
    """Where a model is. One under public/ may be absent."""
    return (PUBLIC_MODELS if file.startswith("public/") else MODELS) / file


def load_model(file: str) -> onnx.ModelProto:
    path = model_path(file)
    if path.suffix == ".onnxtxt":
        return onnx.parser.parse_model(path.read_text())
    return onnx.load(path)

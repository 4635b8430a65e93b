"""What the GPU kernels look like. test/cuda counts the launches of pipelines."""

import re
import subprocess

import numpy as np
import onnx
import pytest

from support import EVERYTHING, build_model, data

WORKLOADS = data.workloads()
PIPELINES = sorted(f"pipelines/{p.name}" for p in data.MODELS.glob("pipelines/*"))
ARCHITECTURES = ["sm_80", "sm_90"]


def emit_ptx(model, architecture="sm_80") -> str:
    options = ["--target=cuda", f"--gpu-arch={architecture}", "--emit=ptx"]
    command = ["resize-compile", "-", *options, "-o", "-"]
    return subprocess.check_output(command, input=model.SerializeToString()).decode()


def kernels(ptx: str) -> list[str]:
    return ptx.split(".entry ")[1:]


def check_assembly(ptx: str, architecture: str, folder) -> None:
    """Assembles it, and requires that every kernel stays in registers."""
    assert f".target {architecture}\n" in ptx
    (folder / "m.ptx").write_text(ptx)
    command = ["ptxas", "--verbose", f"--gpu-name={architecture}", "m.ptx"]
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    usage = (
        r"(\d+) bytes stack frame, (\d+) bytes spill stores, (\d+) bytes spill loads"
    )
    found = re.findall(usage, result.stderr)
    assert len(found) >= len(kernels(ptx)) > 0
    assert set(found) == {("0", "0", "0")}


def widest_store(kernel: str) -> int:
    stores = re.findall(r"st\.global\S*?(?:\.v(\d))?\.[a-z](\d+)\s", kernel)
    return max(int(lanes or 1) * int(bits) // 8 for lanes, bits in stores)


@pytest.mark.parametrize("architecture", ARCHITECTURES)
@pytest.mark.parametrize("name", WORKLOADS)
def test_workload(name, architecture, tmp_path):
    case = WORKLOADS[name]
    ptx = emit_ptx(build_model(case), architecture)
    check_assembly(ptx, architecture, tmp_path)
    assert len(kernels(ptx)) == 1 + case.attributes.get("antialias", 0)
    assert not re.findall(r"\b(?:div|rem|rcp)\.\S+", ptx)
    # A thread takes at most eight elements.
    expected = min(16, 8 * np.dtype(case.dtype).itemsize)
    assert min(map(widest_store, kernels(ptx))) >= expected


@pytest.mark.parametrize("architecture", ARCHITECTURES)
@pytest.mark.parametrize("name", ["yolo-neck", "camera-u8", "imagenet-aa", "volume"])
def test_dynamic_workload(name, architecture, tmp_path):
    ptx = emit_ptx(build_model(WORKLOADS[name], EVERYTHING), architecture)
    check_assembly(ptx, architecture, tmp_path)


@pytest.mark.parametrize("architecture", ARCHITECTURES)
@pytest.mark.parametrize("file", PIPELINES)
def test_pipeline(file, architecture, tmp_path):
    model = data.load_model(file)
    ptx = emit_ptx(model, architecture)
    check_assembly(ptx, architecture, tmp_path)
    assert len(kernels(ptx)) == 1 + ("antialias" in onnx.printer.to_text(model))
    # A Div node may divide floats; no index is divided.
    assert not re.findall(r"\b(?:div|rem)\.[su]\d+", ptx)

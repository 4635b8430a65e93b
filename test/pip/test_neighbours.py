"""The wheel in one process with other copies of LLVM, Protobuf and OpenMP."""

import pytest

PACKAGES = {"cv2": "opencv-python-headless", "iree": "iree-base-compiler"}
# Each is put to work, since a clash may wait for that.
NEIGHBOURS = {
    "torch": """
import torch
assert torch.nn.functional.interpolate(torch.ones(8, 3, 99, 99), 256).min() == 1
""",
    "triton": """
from triton._C.libtriton import ir, llvm
llvm.init_targets()
ir.load_dialects(ir.context())
""",
    "onnxruntime": """
import onnx, onnxruntime
model = onnx.parser.parse_model(open("examples/upscale.onnxtxt").read())
session = onnxruntime.InferenceSession(model.SerializeToString())
assert session.run(None, {"x": x})[0].min() == 1
""",
    "onnx": """
import onnx
model = onnx.parser.parse_model(open("examples/upscale.onnxtxt").read())
onnx.checker.check_model(model, full_check=True)
""",
    "cv2": """
import cv2
assert cv2.resize(x[0, 0], (900, 900)).min() == 1
""",
    "llvmlite": """
import llvmlite.binding as llvm
llvm.initialize_native_target()
llvm.initialize_native_asmprinter()
machine = llvm.Target.from_default_triple().create_target_machine()
assert machine.emit_object(llvm.parse_assembly("define void @f() { ret void }"))
""",
    "iree": """
from iree.compiler import api
session = api.Session()
session.set_flags("--iree-hal-target-backends=llvm-cpu",
    "--iree-llvmcpu-target-cpu=generic")
invocation = session.invocation()
assert invocation.parse_source(api.Source.wrap_buffer(session, b"module {}"))
assert invocation.execute()
""",
}
START = """
import os, sys, numpy as np
x = np.ones((1, 3, 300, 300), np.float32)
"""
# None of this imports onnx, so that can come after it.
OURS = """
import concurrent.futures, resize_mlir as rm
def work(target):
    model = rm.compile("examples/upscale.onnxtxt", target=target, threads=2)
    try:
        rm.compile(b"not a model")
    except rm.Error:
        return target == "cuda" or model.run({"x": x})[0].min() == 1
with concurrent.futures.ThreadPoolExecutor() as pool:
    assert all(pool.map(work, ["cpu", "cpu", "cuda"]))
"""
FOLD = 'assert rm.fold("examples/upscale.onnxtxt").graph.node'


@pytest.fixture(params=NEIGHBOURS)
def neighbour(request, venv):
    package = PACKAGES.get(request.param, request.param)
    try:
        venv.install("--only-binary=:all:", package)
    except AssertionError as error:
        if f"No matching distribution found for {package}" not in str(error):
            raise
        pytest.skip(f"{package} has no wheel for this Python")
    return NEIGHBOURS[request.param]


def test_before(venv, neighbour):
    venv.run_python(START + OURS + neighbour + OURS + FOLD)


def test_after(venv, neighbour):
    venv.run_python(START + neighbour + OURS + neighbour + FOLD)


def test_after_one_whose_symbols_are_global(venv, neighbour):
    share = """
import ctypes
for line in open("/proc/self/maps").readlines():
    if "site-packages" in line and " r-xp " in line:
        ctypes.CDLL(line.split()[-1], os.RTLD_GLOBAL | os.RTLD_NOLOAD)
"""
    venv.run_python(START + neighbour + share + OURS)

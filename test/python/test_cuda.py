"""The host side of the CUDA target, against the stand-in driver in test/cuda.

The loader reads LD_LIBRARY_PATH once, so each driver needs a process of its own.
"""

import os
import subprocess
import sys

import pytest

from support.data import ROOT

FOLDER = ROOT / "test" / "cuda"

# Python loads the driver for arrays to copy, and the model's own code otherwise.
RUN_BOTH_WAYS = """
import numpy as np, models, resize_mlir as rm
model = rm.compile(models.STATIC, target="cuda")
for call in (
    lambda: model.run({"x": np.zeros((16, 32), "float32")}),
    lambda: model._executable.invoke(True, [0, 0, 0]),
):
    try:
        call()
    except rm.Error as error:
        print(error)
"""


def build_driver(folder, *options):
    flags = ["-std=gnu23", "-shared", "-fPIC", "-pthread", "-Wall", "-Werror"]
    files = [FOLDER / "stand_in.c", "-o", folder / "libcuda.so.1"]
    link = ["-fuse-ld=lld", "-rtlib=compiler-rt", "-unwindlib=none"]
    subprocess.run(["clang", *flags, *link, *options, *files], check=True)


def run_python(driver_folder, *arguments):
    paths = [str(FOLDER), *filter(None, sys.path)]
    environment = os.environ | {
        "LD_LIBRARY_PATH": str(driver_folder),
        "PYTHONPATH": os.pathsep.join(paths),
    }
    command = [sys.executable, *arguments]
    result = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout.splitlines()


@pytest.mark.parametrize("file", sorted(p.name for p in FOLDER.glob("test_*.py")))
def test_with_stand_in(file, tmp_path):
    build_driver(tmp_path)
    options = ["-p", "no:cacheprovider", "--tb=short", f"--basetemp={tmp_path}/inner"]
    run_python(tmp_path, "-m", "pytest", *options, FOLDER / file)


def test_no_driver(tmp_path):
    # An empty file ends the loader's search, even where a driver is installed.
    (tmp_path / "libcuda.so.1").touch()
    messages = run_python(tmp_path, "-c", RUN_BOTH_WAYS)
    assert [m.split(":")[0] for m in messages] == ["no NVIDIA driver was found"] * 2


def run_with_stand_in(folder, setting=""):
    prelude = f"""
import pathlib, stand_in
driver = stand_in.Driver(pathlib.Path({str(folder / "trace")!r}))
{setting}"""
    return run_python(folder, "-c", prelude + RUN_BOTH_WAYS)


def test_no_device(tmp_path):
    build_driver(tmp_path)
    messages = run_with_stand_in(tmp_path, "driver.state.device_count = 0")
    assert [m.split(";")[0] for m in messages] == ["no CUDA device was found"] * 2


def test_driver_without_a_function(tmp_path):
    build_driver(tmp_path, "-DcuMemAllocAsync=renamed")
    expected = "the NVIDIA driver is too old: libcuda.so.1 has no cuMemAllocAsync"
    assert run_with_stand_in(tmp_path) == [expected] * 2

"""The examples and the plugin, against an installed copy that has been moved."""

import os
import re
import shutil
import signal
import sys
from pathlib import Path

import pytest
from PIL import Image

import shell
from shell import BUILD, EXAMPLES, UPSCALE

FIRST_ROW = "2 by 4, first row: 0 1 3 4\n"


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("install")
    shell.output("cmake", "--install", BUILD, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved élsewhere")


@pytest.fixture(autouse=True)
def installed_only(prefix, tmp_path, monkeypatch):
    path = [p for p in os.get_exec_path() if p != str(BUILD / "bin")]
    monkeypatch.setenv("PATH", os.pathsep.join([str(prefix / "bin"), *path]))
    monkeypatch.delenv("PYTHONPATH")
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def ir():
    return shell.output("onnx-to-mlir", UPSCALE, "--input-shape", "x=1x3x4x4")


def test_nothing_points_at_the_build_tree(prefix):
    for binary in [*prefix.rglob("*.so"), prefix / "bin/resize-compile"]:
        libraries = shell.text("ldd", binary)
        assert f"{BUILD}/" not in libraries and "not found" not in libraries
    for script in [*prefix.rglob("*.cmake"), prefix / "bin/resize-run"]:
        assert f"{BUILD}/" not in script.read_text()
    assert not any(path.is_symlink() for path in prefix.rglob("*"))


def test_c_example():
    shell.output("resize-compile", UPSCALE, "-o", "upscale.so")
    inputs = (EXAMPLES / "upscale.c", "upscale.so", "-Wl,-rpath,$ORIGIN")
    shell.output("clang", *shell.STRICT_C99, "-I.", *inputs)
    assert shell.text("./a.out") == FIRST_ROW


def test_python_example(prefix, monkeypatch):
    (site,) = prefix.glob("lib/python*/site-packages")
    monkeypatch.setenv("PYTHONPATH", str(site))
    assert "-> [0. 1. 3. 4.]" in shell.text(sys.executable, EXAMPLES / "upscale.py")
    assert (site / "resize_mlir/py.typed").exists()


def test_resize_run():
    Image.new("RGB", (3, 2), "teal").save("x.png")
    shell.output("resize-run", UPSCALE, "--input", "x.png", "--output", "y.png")
    assert Image.open("y.png").getcolors() == [(24, (0, 128, 128))]


def test_downstream_project(prefix, ir, monkeypatch):
    monkeypatch.setenv("CC", "clang")
    monkeypatch.setenv("CXX", "clang++")
    source = shutil.copytree(EXAMPLES, "examples") + "/downstream"
    shell.output("cmake", source, "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={prefix}")
    shell.output("cmake", "--build", ".")
    assert shell.text("./print-types", input=ir) == "tensor<1x3x8x8xf32>\n"
    assert shell.text("./upscale") == FIRST_ROW
    converted = shell.text("./to-linalg", input=ir)
    assert "linalg.generic" in converted and "resize.resize" not in converted
    assert 'resize.onnx "Shape"' in converted


def test_conversion_library_stands_alone(prefix):
    library = prefix / "lib/libResizeToLinalg.so"
    assert not re.search("onnx|protobuf|Resize", shell.text("ldd", library))
    symbols = shell.text("llvm-nm", "--dynamic", "--demangle", library)
    assert "mlir::linalg::" in symbols and "mlir::LLVM::" not in symbols


def test_misuse_of_expr_stops(prefix):
    Path("misuse.cpp").write_text("""#include "resize/Staging/Expr.h"
        int main() { return mlir::resize::Expr().getInt(); }""")
    flags = ["-std=c++20", "-O2", "-DNDEBUG", f"-I{prefix}/include", f"-L{prefix}/lib"]
    flags += [f"-Wl,-rpath,{prefix}/lib", "-lResizeToLinalg", "-lLLVM"]
    shell.output("clang++", "misuse.cpp", *flags)
    result = shell.attempt("./a.out")
    assert result.returncode == -signal.SIGABRT
    assert b"getInt on what isn't a known integer" in result.stderr


@pytest.mark.parametrize(
    ("pipeline", "wanted", "unwanted"),
    [
        ("resize-fold-shapes", "-> tensor<1x3x8x8xf32>", "resize.onnx"),
        ("convert-resize-to-linalg", "linalg.generic", "resize."),
        ("resize-cpu-pipeline{cpu=x86-64}", "vector<4xf32>", "resize."),
        ("resize-gpu-pipeline{gpu-arch=sm_90}", "nvvm.", "resize.resize"),
    ],
)
def test_plugin_in_stock_mlir_opt(prefix, ir, pipeline, wanted, unwanted):
    plugin = prefix / "lib/libResizePlugin.so"
    loads = (f"--load-dialect-plugin={plugin}", f"--load-pass-plugin={plugin}")
    passes = f"--pass-pipeline=builtin.module({pipeline})"
    result = shell.text("mlir-opt", *loads, passes, input=ir)
    assert wanted in result and unwanted not in result
    assert result == shell.text("resize-opt", passes, input=ir)

"""pip builds from source, in the project's own environment."""

import os
import sys
from pathlib import Path

from PIL import Image

from installation import ROOT, Installation, run

UPSCALE = "examples/upscale.onnxtxt"
SHARING = ("--system-site-packages", "--without-pip")
JOBS = {"CMAKE_BUILD_PARALLEL_LEVEL": str(len(os.sched_getaffinity(0)))}


def check(venv):
    assert "-> [0. 1. 3. 4.]" in venv.output("python", "examples/upscale.py")
    pipe = f"onnx-to-mlir {UPSCALE} --input-shape x=1x3x4x4"
    pipe += " | resize-opt --resize-fold-shapes"
    assert "tensor<1x3x8x8xf32>" in venv.output("/bin/sh", "-ec", pipe)
    venv.output("resize-compile", UPSCALE, "-o", "upscale.so")
    run("clang", "-I.", "examples/upscale.c", "upscale.so", "-Wl,-rpath,$ORIGIN")
    assert "0 1 3 4" in run("./a.out").stdout
    Image.new("RGB", (4, 3), "red").save("x.png")
    venv.output("resize-run", UPSCALE, "--input", "x=x.png", "--output", "y.png")
    assert Image.open("y.png").size == (8, 6)

    (package,) = venv.path.glob("lib/*/site-packages/resize_mlir")
    assert (package / "lib/libResizePlugin.so").exists()
    assert (package / "lib/cmake/ResizeMLIR/ResizeMLIRConfig.cmake").exists()
    libraries = run("ldd", *package.rglob("*.so"), *package.glob("bin/*")).stdout
    assert f"{ROOT}/build/" not in libraries and "not found" not in libraries


def test_checkout_without_downloads():
    with Installation(sys.executable, *SHARING) as venv:
        venv.install("--no-index", "--no-build-isolation", ROOT, **JOBS)
        check(venv)


def test_git_url_and_its_wheel():
    """There is one build: pip keeps the wheel that it makes of a commit."""
    commit = run("git", "-C", ROOT, "rev-parse", "HEAD").stdout.strip()
    cache = Path("cache").resolve()
    with Installation(sys.executable, *SHARING) as venv:
        url = f"git+{ROOT.as_uri()}@{commit}"
        venv.install("--cache-dir", cache, url, **JOBS)
        check(venv)
    with Installation(sys.executable, *SHARING) as venv:
        venv.install("--no-index", *cache.glob("wheels/**/resize_mlir-*.whl"))
        check(venv)

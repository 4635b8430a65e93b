"""The wheels of `./dev wheel`, in a Python that isn't conda's."""

import re
import sys
import zipfile
from pathlib import Path

from installation import ROOT, run
from manual import read_examples

COMMANDS = ("onnx-to-mlir", "resize-compile", "resize-opt", "resize-run")
CALL_LIBRARY = """
import ctypes, numpy as np
x = np.ones((1, 3, 400, 400), np.float32)
y = np.zeros((1, 3, 800, 800), np.float32)
shape = np.array(x.shape)
for target in ("cpu", "cuda-emulated", "cuda"):
    library = ctypes.CDLL(f"./{target}.so")
    assert library.model_shapes(None, shape.ctypes, shape.copy().ctypes, None) == 0
assert ctypes.CDLL("./cpu.so").model_run(x.ctypes, shape.ctypes, y.ctypes, None) == 0
assert (y == 1).all()
"""


def write_libraries(venv, **variables):
    for target in ("cpu", "cuda-emulated", "cuda"):
        options = ("--name=model", f"--target={target}", "--threads=2")
        command = ("resize-compile", "examples/upscale.onnxtxt", "-o", f"{target}.so")
        venv.output(*command, *options, **variables)


def test_tags(wheels, extra):
    files = sorted(wheels.glob("*.whl"))
    assert [f.name.split("-")[2:4] for f in files] == [
        ["cp311", "cp311"],
        ["cp312", "abi3"],
    ]
    for file in files:
        verdict = run(extra / "bin/auditwheel", "show", file).stdout
        tag = re.search(r'"(manylinux_2_(\d+)_x86_64)"', verdict)
        assert tag[1] in file.name and int(tag[2]) <= 28
        assert file.stat().st_size < 60e6


def test_licences(wheels):
    bundled = "llvm mlir lld onnx protobuf abseil zlib zstd nanobind libstdc++"
    for file in wheels.glob("*.whl"):
        names = "\n".join(zipfile.ZipFile(file).namelist())
        assert set(bundled.split()) <= set(re.findall(r"/licenses/(.+?)/.", names))


def test_module_shares_nothing(venv):
    (module,) = venv.path.glob("lib/*/site-packages/resize_mlir/**/*.so")
    exported = run("llvm-nm", "--dynamic", "--defined-only", "-j", module).stdout
    # The linker marks a section's ends so, and binds them within the module.
    ours = ("PyInit__native", "resize_", "__start_", "__stop_")
    assert all(name.startswith(ours) for name in exported.split())
    dynamic = run("llvm-readelf", "--dynamic", module).stdout
    assert "PATH" not in dynamic and "libstdc++" not in dynamic


def test_examples_need_nothing_of_conda(venv):
    # The loader lists each file that it opens, in every process.
    trace = {"LD_DEBUG": "libs", "LD_DEBUG_OUTPUT": "trace"}
    for page in ("README.md", "docs/getting-started.md"):
        script, printed = "", ""
        for language, code, expected in read_examples(ROOT / page):
            if language == "python":
                # A block may use the names of those before it.
                script, printed = script + code, printed + expected
                assert venv.run_python(script, **trace) == printed
            # The other commands need a compiler, or tools of the system.
            elif "|" not in code and all(
                line.startswith(COMMANDS) for line in code.splitlines()
            ):
                assert venv.output("/bin/sh", "-ec", code, **trace) == expected
    assert Path("large.png").exists() and Path("libupscale.so").exists()
    write_libraries(venv, **trace)
    venv.run_python(CALL_LIBRARY, **trace)
    opened = "".join(file.read_text() for file in Path().glob("trace.*"))
    assert "resize_mlir/_native" in opened
    assert str(Path(sys.prefix).parent) not in opened


def test_commands_in_a_pipe(venv):
    pipe = "onnx-to-mlir examples/upscale.onnxtxt --input-shape x=1x3x4x4"
    pipe += " | resize-opt --resize-fold-shapes"
    assert "tensor<1x3x8x8xf32>" in venv.output("/bin/sh", "-ec", pipe)


def test_interrupts(install, python):
    """Each Python shuts down in its own way, and the C++ library is another."""
    with install(python) as venv:
        venv.install("pytest")
        tests = ROOT / "test/python/test_interrupts.py"
        venv.output("pytest", "-p", "no:cacheprovider", tests, LANG="C.UTF-8")


def test_versions_agree(venv):
    version, same = venv.run_python("""
import importlib.metadata, resize_mlir
print(importlib.metadata.version("resize-mlir"), resize_mlir.__version__)""").split()
    assert version == same
    for command in COMMANDS:
        assert venv.output(command, "--version") == f"resize-mlir {version}\n"


def test_on_the_oldest_glibc(install, extra):
    """conda's Python is the one at hand that is old enough itself."""
    system = extra / "x86_64-conda-linux-gnu/sysroot/lib64"
    code = f"""
import ctypes, numpy as np, resize_mlir as rm
version = ctypes.CDLL(None).gnu_get_libc_version
version.restype = ctypes.c_char_p
assert version() == b"2.28"
assert (rm.resize(np.ones((500, 500)), [900, 900], mode="cubic", threads=2) > 0.9).all()
{CALL_LIBRARY}"""
    with install(extra / "bin/python") as venv:
        write_libraries(venv)
        # NumPy needs a libstdc++ that is as old.
        path = ("--library-path", f"{system}:{extra}/lib")
        venv.output(system / "ld-linux-x86-64.so.2", *path, venv.python, "-c", code)

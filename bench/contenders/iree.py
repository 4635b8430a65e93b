"""IREE's CPU back end, from its own import of ONNX or from our linalg."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path

from iree import compiler, runtime

from bench.job import Job, Variant

VERSION = version("iree-base-compiler")

# IREE's wheel would load the system's libstdc++, which is too old for onnx.
_IMPORTER = """import onnx, runpy
runpy.run_module("iree.compiler.tools.import_onnx", run_name="__main__")"""


def _import(model: bytes) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "model.onnx")
        path.write_bytes(model)
        command = [sys.executable, "-c", _IMPORTER, path]
        return subprocess.check_output(command)


def _variant(source: bytes | str, level: str, job: Job) -> Variant:
    flags = ["--iree-llvmcpu-target-cpu=host", f"--iree-opt-level={level}"]
    code = compiler.compile_str(source, target_backends=["llvm-cpu"], extra_args=flags)
    config = runtime.Config("local-sync")
    module = runtime.load_vm_module(
        runtime.VmModule.copy_buffer(config.vm_instance, code), config
    )
    # The import also exports an asynchronous form, with a $ in its name.
    names = module.vm_module.function_names
    function = module[next(n for n in names if n.isidentifier() and n[0] != "_")]
    x = runtime.asdevicearray(config.device, job.image)
    return Variant(level, lambda: function(x), lambda y: y.to_host().copy())


def variants(job: Job, threads: int, linalg: bool = False) -> Iterator[Variant]:
    source = job.linalg if linalg else _import(job.graph.model)
    for level in ("O0", "O3"):
        yield _variant(source, level, job)

# ruff: noqa: F821  (lit defines `config`)

import os
from pathlib import Path

import lit.formats

config.name = "resize-mlir"
config.test_format = lit.formats.ShTest()
config.test_source_root = str(Path(__file__).parent)
config.suffixes = [".mlir", ".onnxtxt", ".test"]

llvm = Path(config.llvm_prefix)
folders = [config.tools_dir, llvm / "bin", llvm / "libexec/llvm", os.environ["PATH"]]
config.environment["PATH"] = os.pathsep.join(map(str, folders))

runner_libraries = [
    f"{llvm}/lib/libmlir_{name}.so.{config.llvm_version}"
    for name in ("runner_utils", "c_runner_utils")
]
config.substitutions.append(("%runner_libraries", ",".join(runner_libraries)))
config.substitutions.append(("%plugin", config.plugin))

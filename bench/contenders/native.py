"""Compiles the C half of a contender."""

import ctypes
import subprocess
import tempfile
from pathlib import Path


def load(module_file: str, *flags: str) -> ctypes.CDLL:
    """The library built from the .c file that lies beside a module."""
    source = Path(module_file).with_suffix(".c")
    command = ["clang", "-O3", "-fopenmp", "-shared", "-fPIC", *flags, str(source)]
    with tempfile.TemporaryDirectory() as folder:
        path = f"{folder}/{source.stem}.so"
        subprocess.run([*command, "-o", path], check=True)
        return ctypes.CDLL(path)

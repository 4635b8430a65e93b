"""A new virtual environment, and nothing else on PATH."""

import os
import subprocess
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def run(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result


class Installation:
    def __init__(self, python, *options):
        self._folder = tempfile.TemporaryDirectory(prefix="resize-mlir-venv-")
        self.path = Path(self._folder.name)
        self.python = self.path / "bin/python"
        run(python, "-m", "venv", *options, self.path)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._folder.cleanup()

    def install(self, *arguments, **variables):
        """With the caller's settings, which say where packages come from."""
        variables = os.environ | {"PYTHONPATH": ""} | variables
        run(self.python, "-m", "pip", "install", *arguments, env=variables)

    def output(self, *command, **variables):
        """What a command prints. It must have nothing to complain of."""
        variables["PATH"] = str(self.path / "bin")
        result = run(*command, env=variables)
        assert not result.stderr
        return result.stdout

    def run_python(self, code, *arguments, **variables):
        return self.output("python", "-c", code, *arguments, **variables)

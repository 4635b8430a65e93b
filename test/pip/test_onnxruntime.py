"""Whole networks from the wheel, with PyPI's ONNX Runtime."""

import pytest

from installation import ROOT

TESTS = ["test_partition.py", "test_network_library.py", "test_network_outputs.py"]


def test_it_is_optional(install, python):
    with install(python) as venv:
        assert "onnxruntime" not in venv.output("pip", "freeze")
        command = ("resize-compile", "examples/segment.onnxtxt", "--emit=onnxruntime")
        venv.output(*command, "-o", "fast.onnx")


@pytest.mark.parametrize("version", ["", "==1.20.*"])
def test_with(version, install, python):
    with install(python) as venv:
        try:
            venv.install(f"onnxruntime{version}", "pytest", "sympy")
        except AssertionError as error:
            if "No matching distribution found for onnxruntime" not in str(error):
                raise
            pytest.skip("that version has no wheel for this Python")
        files = [ROOT / "test/python" / name for name in TESTS]
        # The others need LLVM's tools.
        pytest_options = ("-p", "no:cacheprovider", "-k", "not needs_and_exports")
        venv.output("pytest", *pytest_options, *files, LANG="C.UTF-8")

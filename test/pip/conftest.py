"""`./dev check-pip`: the package as pip installs it."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from installation import ROOT, Installation

DEFAULT_PYTHONS = ["3.11", "newest"]
_DESCRIBE = "import sys; print(sys.version_info.minor, sys.base_prefix)"


def pytest_addoption(parser):
    parser.addoption("--extra", type=Path, help="the wheels' environment")
    parser.addoption("--wheels", type=Path, help="a folder that ./dev wheel wrote")
    parser.addoption("--python", action="append", help="a Python to try them in")


def find_python(wanted):
    """Of those on PATH or in pyenv that aren't conda's."""
    found = {}
    for folder in [*os.get_exec_path(), *Path.home().glob(".pyenv/versions/*/bin")]:
        for python in Path(folder).glob("python3.*"):
            if not re.fullmatch(r"python3\.\d\d", python.name):
                continue
            answer = subprocess.run([python, "-c", _DESCRIBE], capture_output=True)
            minor, _, prefix = answer.stdout.decode().strip().partition(" ")
            if minor and not Path(prefix, "conda-meta").exists():
                found.setdefault(int(minor), str(python))
    minor = 11 if wanted == "3.11" else max([12, *found])
    assert minor in found, f"there is no Python 3.{minor}; give --python=PATH"
    return found[minor]


def pytest_generate_tests(metafunc):
    if "python" in metafunc.fixturenames:
        pythons = metafunc.config.getoption("python") or DEFAULT_PYTHONS
        metafunc.parametrize("python", pythons, indirect=True, scope="session")


@pytest.fixture(scope="session")
def python(request):
    name = request.param
    return find_python(name) if name in DEFAULT_PYTHONS else name


@pytest.fixture(scope="session")
def extra(pytestconfig):
    return pytestconfig.getoption("extra")


@pytest.fixture(scope="session")
def wheels(pytestconfig, extra, tmp_path_factory):
    if folder := pytestconfig.getoption("wheels"):
        return folder.resolve()
    folder = tmp_path_factory.mktemp("wheels")
    build = [sys.executable, ROOT / "utils/wheel/build.py", "--extra", extra, folder]
    subprocess.run(build, check=True)
    return folder


@pytest.fixture(scope="session")
def install(wheels):
    def make(python):
        venv = Installation(python)
        venv.install("--no-index", "--no-deps", "-f", wheels, "resize-mlir")
        venv.install("resize-mlir")
        return venv

    return make


@pytest.fixture(scope="module")
def venv(install, python):
    with install(python) as venv:
        yield venv


@pytest.fixture(autouse=True)
def beside_the_examples(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "examples").symlink_to(ROOT / "examples")

"""Builds the wheels that stand alone. `./dev wheel DIR` runs this."""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
PREFIX = Path(sys.prefix)
PLATFORM = "manylinux_2_28_x86_64"
MOST_BYTES = 60_000_000


def run(*command: str | Path, **variables: str) -> None:
    environment = os.environ | variables
    # That has the development build of the package.
    environment.pop("PYTHONPATH", None)
    if subprocess.run(command, env=environment).returncode != 0:
        sys.exit(f"wheel: this failed: {' '.join(map(str, command))}")


def fetch_sources(python: Path, folder: Path) -> None:
    """Unpacks each package of sources.txt, unless that has been done."""
    listing = HERE / "sources.txt"
    done = folder / listing.name
    if done.exists() and done.read_text() == listing.read_text():
        return
    shutil.rmtree(folder, ignore_errors=True)
    run(python, "-m", "pip", "download", "--no-deps", "-r", listing, "-d", folder)
    for archive in list(folder.glob("*.tar.gz")):
        with tarfile.open(archive) as tar:
            tar.extractall(folder, filter="data")
        name = archive.name.removesuffix(".tar.gz")
        (folder / name).rename(folder / name.split("-")[0])
    shutil.copy(listing, done)


def find_licenses(prefix: Path, package: str) -> Path:
    """conda leaves them in its cache of packages."""
    (record,) = prefix.glob(f"conda-meta/{package}-[0-9]*.json")
    folder = Path(json.loads(record.read_text())["link"]["source"], "info/licenses")
    if not folder.exists():
        sys.exit(
            f"wheel: conda's cache has lost the licence of {package}; to get it back, "
            f"install --force-reinstall --prefix {prefix} {package}"
        )
    return folder


def gather_licenses(extra: Path, sources: Path, folder: Path) -> None:
    """Of all whose code is in the module."""
    utf8_range = sources / "grpcio_tools/third_party/protobuf/third_party/utf8_range"
    origins = {
        "llvm": find_licenses(PREFIX, "llvmdev") / "llvm",
        "mlir": find_licenses(PREFIX, "mlir") / "mlir",
        "lld": find_licenses(PREFIX, "lld") / "lld",
        "onnx": sources / "onnx/LICENSE",
        "protobuf": find_licenses(extra, "libprotobuf"),
        "utf8_range": utf8_range / "LICENSE",
        "abseil": find_licenses(extra, "libabseil"),
        "zlib": find_licenses(PREFIX, "zlib"),
        "zstd": find_licenses(extra, "zstd-static"),
        "nanobind": find_licenses(extra, "nanobind"),
        "numpy": find_licenses(extra, "numpy"),
        "libstdc++": PREFIX / "share/licenses/libstdc++",
    }
    shutil.rmtree(folder, ignore_errors=True)
    for name, origin in origins.items():
        if origin.is_dir():
            shutil.copytree(origin, folder / name)
        else:
            (folder / name).mkdir(parents=True)
            shutil.copy(origin, folder / name)


def build(python: Path, extra: Path, work: Path, output: Path) -> None:
    """Both Pythons share a folder, so the second compiles only the bindings."""
    # Clang's own configuration would add its sysroot and a run path.
    flags = f"--no-default-config --sysroot={extra}/x86_64-conda-linux-gnu/sysroot"
    settings = {
        "build-dir": work / "cmake",
        "wheel.py-api": "cp312",  # an older Python ignores this
        "cmake.define.CMAKE_C_FLAGS": flags,
        "cmake.define.CMAKE_CXX_FLAGS": flags,
        "cmake.define.CMAKE_CXX_COMPILER_LAUNCHER": "ccache",
        "cmake.define.RESIZE_STANDALONE": "ON",
        "cmake.define.RESIZE_WHEEL_PREFIX": extra,
        "cmake.define.RESIZE_WHEEL_SOURCES": work / "sources",
        "cmake.define.RESIZE_WHEEL_LICENSES": work / "licenses",
    }
    # It remembers the other Python.
    (work / "cmake/CMakeCache.txt").unlink(missing_ok=True)
    run(
        *(python, "-m", "pip", "wheel", "--verbose", "--no-deps", ROOT, "-w", output),
        "--no-build-isolation",
        *(f"-C{name}={value}" for name, value in settings.items()),
        CMAKE_PREFIX_PATH=str(PREFIX),
        CMAKE_BUILD_PARALLEL_LEVEL=str(len(os.sched_getaffinity(0))),
    )


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev wheel")
    parser.add_argument("--extra", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("output", type=Path, metavar="DIR", help="where to write")
    options = parser.parse_args()
    extra, work = options.extra, ROOT / "build/wheel"
    options.output.mkdir(parents=True, exist_ok=True)

    fetch_sources(extra / "bin/python", work / "sources")
    gather_licenses(extra, work / "sources", work / "licenses")
    with tempfile.TemporaryDirectory() as temporary:
        raw, tagged = Path(temporary, "raw"), Path(temporary, "tagged")
        for prefix in (PREFIX, extra):
            build(prefix / "bin/python", extra, work, raw)
        # There is nothing to repair: this checks the tag, and gives it.
        run(
            *(extra / "bin/auditwheel", "repair", "--plat", PLATFORM),
            *("-w", tagged, *raw.iterdir()),
            PATH=str(extra / "bin"),
        )
        for wheel in sorted(tagged.iterdir()):
            size = wheel.stat().st_size
            if size >= MOST_BYTES:
                sys.exit(f"wheel: {wheel.name} has {size} bytes, which is too many")
            print(f"{shutil.copy(wheel, options.output)}: {size / 1e6:.1f} MB")


if __name__ == "__main__":
    main()

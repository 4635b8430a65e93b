#!/usr/bin/env bash
# Tries both pip routes on the last commit, from another folder. Arguments, such
# as --no-build-isolation, go to pip.
#
# There is one build: installing from git makes a wheel, which pip keeps in its
# cache, and the second route installs that file.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
url=git+$(python -c 'import pathlib, sys; print(pathlib.Path(sys.argv[1]).as_uri())' "$root")
url+=@$(git -C "$root" rev-parse HEAD)

# Leaves the environment, and nothing of the checkout or its build tree.
unset PYTHONPATH LD_LIBRARY_PATH
PATH=$(tr : '\n' <<<"$PATH" | grep -vxF "$root/build/bin" | paste -sd :)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
git -C "$root" archive HEAD examples | tar x
unset PIP_NO_CACHE_DIR
export PIP_CACHE_DIR=$work/cache
export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}

# Installs into a new virtual environment, and uses the package and each command.
try() {
  local bin=$work/$1/bin
  echo "== pip install ${*:2}"
  python -m venv --system-site-packages --without-pip "$1"
  "$bin/python" -m pip install "${@:2}"

  "$bin/python" examples/upscale.py
  "$bin/onnx-to-mlir" examples/upscale.onnxtxt --input-shape x=1x3x4x4 |
    "$bin/resize-opt" --resize-fold-shapes | grep -F 'tensor<1x3x8x8xf32>'
  "$bin/resize-compile" examples/upscale.onnxtxt -o upscale.so
  clang -I. examples/upscale.c ./upscale.so -Wl,-rpath,"$work" -o upscale
  ./upscale
  "$bin/python" -c 'from PIL import Image; Image.new("RGB", (4, 3), "red").save("x.png")'
  "$bin/resize-run" examples/upscale.onnxtxt --input x=x.png --output y.png
  "$bin/python" -c 'from PIL import Image; assert Image.open("y.png").size == (8, 6)'
  rm upscale upscale.* ./?.png

  local libraries
  libraries=$(ldd "$1"/lib/python*/site-packages/resize_mlir/{_native*.so,bin/*,lib/*.so})
  if grep -F -e "$root/build/" -e "not found" <<<"$libraries"; then
    echo "check-pip: the package needs libraries that it wasn't installed with" >&2
    return 1
  fi
}

try from-git "$@" "$url"
rm -r from-git
try from-wheel --no-index "$(find cache/wheels -name 'resize_mlir-*.whl')"
echo "check-pip: both routes work"

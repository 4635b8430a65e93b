#!/usr/bin/env bash
# usage: run.sh BUILD_DIR [libFuzzer options]
# The corpus and any failing input are kept in BUILD_DIR.
set -euo pipefail

tests=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=$1
shift

mkdir -p "$build/corpus" "$build/seeds"
find "$tests" \( -name '*.onnx' -o -name '*.onnxtxt' \) -size -16k \
  -exec cp {} "$build/seeds" \;
# Comments would take most of the mutations.
sed -i '/^ *#/d' "$build"/seeds/*.onnxtxt

exec "$build/bin/resize-fuzz" -max_total_time=600 -max_len=16384 -timeout=30 \
  -print_funcs=0 -print_final_stats=1 -artifact_prefix="$build/" "$@" \
  "$build/corpus" "$build/seeds"

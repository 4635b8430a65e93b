// RUN: resize-opt %s --resize-set-target=cpu=znver3 | FileCheck %s
// CHECK: resize.target = {cpu = "x86-64-v3", simd_bits = 256 : i64, streaming_bytes = {{.*}}, tune = "znver3"}

// Without a cpu, the module's own stays.
// RUN: resize-opt %s --resize-set-target=cpu=aarch64 --resize-set-target=vector-bits=256 \
// RUN:   | FileCheck %s --check-prefix=KEPT
// KEPT: cpu = "aarch64", simd_bits = 256

// RUN: not resize-opt %s --resize-set-target=cpu=z80 2>&1 | FileCheck %s --check-prefix=UNKNOWN
// UNKNOWN: the cpu 'z80' isn't known

// RUN: echo 'module attributes {resize.target = {cpu = "x86-64"}} {}' \
// RUN:   | not resize-opt --resize-vectorize 2>&1 | FileCheck %s --check-prefix=PARTIAL
// PARTIAL: resize.target is {cpu = "x86-64"}; it needs just cpu, tune,

module {}

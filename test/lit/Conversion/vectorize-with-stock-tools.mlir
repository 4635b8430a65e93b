// RUN: split-file %s %t
// RUN: resize-opt %t/resize.mlir --convert-resize-to-linalg \
// RUN:   | mlir-opt --transform-preload-library=transform-library-paths=%t/schedule.mlir --transform-interpreter \
// RUN:       --canonicalize > %t/vectors.mlir
// RUN: FileCheck %s --implicit-check-not=linalg. < %t/vectors.mlir
// RUN: mlir-opt %t/vectors.mlir \
// RUN:     --one-shot-bufferize="bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map" \
// RUN:     --convert-vector-to-scf=full-unroll --convert-scf-to-cf --expand-strided-metadata --lower-affine \
// RUN:     --convert-vector-to-llvm --convert-to-llvm --reconcile-unrealized-casts \
// RUN:   | mlir-runner --entry-point-result=void --shared-libs=%runner_libraries \
// RUN:   | FileCheck %s --check-prefix=RESULT

// Along a row the reads are gathers, and between rows they are contiguous.
// CHECK-LABEL: @up
// CHECK-COUNT-2: vector.gather
// CHECK: vector.transfer_write
// CHECK-NOT: vector.gather
// CHECK: arith.mulf {{.*}} vector<1x8xf32>
// CHECK-NOT: vector.gather

// RESULT: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15]
// RESULT-NEXT: [10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25]
// RESULT-NEXT: [20, 21,
// RESULT-NEXT: [30, 31,

//--- resize.mlir
func.func private @printMemrefF32(tensor<*xf32>)

func.func @up(%x: tensor<2x4xf32>) -> tensor<4x16xf32> {
  %sizes = arith.constant dense<[4, 16]> : tensor<2xi64>
  %y = resize.resize linear %x sizes(%sizes : tensor<2xi64>) coordinates align_corners
      : tensor<2x4xf32> -> tensor<4x16xf32>
  return %y : tensor<4x16xf32>
}

func.func @main() {
  %x = arith.constant dense<[[0.0, 5.0, 10.0, 15.0], [30.0, 35.0, 40.0, 45.0]]> : tensor<2x4xf32>
  %y = call @up(%x) : (tensor<2x4xf32>) -> tensor<4x16xf32>
  %any = tensor.cast %y : tensor<4x16xf32> to tensor<*xf32>
  call @printMemrefF32(%any) : (tensor<*xf32>) -> ()
  return
}

//--- schedule.mlir
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %ops = transform.structured.match ops{["linalg.generic"]} in %root : (!transform.any_op) -> !transform.any_op
    %tiles, %loops:2 = transform.structured.tile_using_for %ops tile_sizes [1, 8]
        : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op)
    transform.structured.vectorize %tiles {vectorize_nd_extract} : !transform.any_op
    transform.yield
  }
}

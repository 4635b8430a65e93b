// RUN: split-file %s %t
// DEFINE: %{stock} = mlir-opt --load-dialect-plugin=%plugin
// DEFINE: %{tile} = %{stock} --transform-preload-library=transform-library-paths=%t/schedule.mlir --transform-interpreter
// DEFINE: %{run} = mlir-opt --convert-linalg-to-loops --convert-scf-to-cf --expand-strided-metadata \
// DEFINE:   --lower-affine --convert-to-llvm --reconcile-unrealized-casts \
// DEFINE:   | mlir-runner --entry-point-result=void --shared-libs=%runner_libraries | FileCheck %s
// DEFINE: %{bufferize} = --one-shot-bufferize=bufferize-function-boundaries

// RUN: %{tile} %t/resample.mlir > %t/tiled.mlir
// RUN: FileCheck %s --check-prefix=TILED < %t/tiled.mlir
// RUN: resize-opt %t/tiled.mlir --convert-resize-to-linalg | mlir-opt %{bufferize} | %{run}

// A tile has its own rows of the input along axis 0, and of the tables along 1.
// TILED-COUNT-2: scf.for
// TILED: resize.resample {{.*}} firsts(%{{.*}} : tensor<?xi32>) {{.*}} : tensor<1x?xf32> -> tensor<1x?xf32>

// RUN: %{stock} %t/resample.mlir %{bufferize} > %t/buffers.mlir
// RUN: FileCheck %s --check-prefix=BUFFERS < %t/buffers.mlir
// RUN: resize-opt %t/buffers.mlir --convert-resize-to-linalg | %{run}
// RUN: %{tile} %t/buffers.mlir | resize-opt --convert-resize-to-linalg | %{run}

// BUFFERS: resize.resample {{.*}} into(%{{.*}} : memref<2x?xf32{{.*}}) : memref<2x?xf32

// CHECK: [0, 2, 4, 6, 8]
// CHECK-NEXT: [10, 12, 14, 16, 18]
// The same op, where the axis turns out to be copied.
// CHECK: [0, 4, 8]
// CHECK-NEXT: [10, 14, 18]

//--- resample.mlir
func.func private @printMemrefF32(tensor<*xf32>)

func.func @print(%x: tensor<2x?xf32>, %count: index, %copied: i1) {
  %firsts = arith.constant dense<[0, 0, 1, 1, 1]> : tensor<5xi32>
  %weights = arith.constant dense<[[1.0, 0.0], [0.5, 0.5], [1.0, 0.0], [0.5, 0.5], [0.0, 1.0]]> : tensor<5x2xf32>
  %init = tensor.empty(%count) : tensor<2x?xf32>
  %y = resize.resample linear %x axes [1] firsts(%firsts : tensor<5xi32>) weights(%weights : tensor<5x2xf32>)
      copied(%copied) into(%init : tensor<2x?xf32>) : tensor<2x?xf32> -> tensor<2x?xf32>
  %any = tensor.cast %y : tensor<2x?xf32> to tensor<*xf32>
  call @printMemrefF32(%any) : (tensor<*xf32>) -> ()
  return
}

func.func @main() {
  %known = arith.constant dense<[[0.0, 4.0, 8.0], [10.0, 14.0, 18.0]]> : tensor<2x3xf32>
  %x = tensor.cast %known : tensor<2x3xf32> to tensor<2x?xf32>
  %c3 = arith.constant 3 : index
  %c5 = arith.constant 5 : index
  %false = arith.constant false
  %true = arith.constant true
  call @print(%x, %c5, %false) : (tensor<2x?xf32>, index, i1) -> ()
  call @print(%x, %c3, %true) : (tensor<2x?xf32>, index, i1) -> ()
  return
}

//--- schedule.mlir
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %op = transform.structured.match ops{["resize.resample"]} in %root : (!transform.any_op) -> !transform.any_op
    %tile, %loops:2 = transform.structured.tile_using_for %op tile_sizes [1, 2]
        : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op)
    transform.yield
  }
}

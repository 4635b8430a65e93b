// RUN: resize-opt %s --convert-resize-to-linalg \
// RUN:   | mlir-opt --one-shot-bufferize=bufferize-function-boundaries \
// RUN:       --convert-linalg-to-loops --convert-scf-to-cf --expand-strided-metadata \
// RUN:       --lower-affine --convert-to-llvm --reconcile-unrealized-casts \
// RUN:   | mlir-runner --entry-point-result=void --shared-libs=%runner_libraries \
// RUN:   | FileCheck %s

func.func private @printMemrefF32(tensor<*xf32>)

func.func @static(%x: tensor<2x2xf32>) {
  %sizes = arith.constant dense<[3, 5]> : tensor<2xi64>
  %y = resize.resize linear %x sizes(%sizes : tensor<2xi64>) coordinates align_corners
      : tensor<2x2xf32> -> tensor<3x5xf32>
  %any = tensor.cast %y : tensor<3x5xf32> to tensor<*xf32>
  call @printMemrefF32(%any) : (tensor<*xf32>) -> ()
  return
}

func.func @dynamic(%x: tensor<?x?xf32>, %scales: tensor<2xf32>) {
  %y = resize.resize linear %x scales(%scales : tensor<2xf32>)
      : tensor<?x?xf32> -> tensor<?x?xf32>
  %any = tensor.cast %y : tensor<?x?xf32> to tensor<*xf32>
  call @printMemrefF32(%any) : (tensor<*xf32>) -> ()
  return
}

func.func @main() {
  %x = arith.constant dense<[[0.0, 4.0], [8.0, 12.0]]> : tensor<2x2xf32>
  // CHECK: sizes = [3, 5]
  // CHECK-NEXT: [0, 1, 2, 3, 4]
  // CHECK-NEXT: [4, 5, 6, 7, 8]
  // CHECK-NEXT: [8, 9, 10, 11, 12]
  call @static(%x) : (tensor<2x2xf32>) -> ()

  %unsized = tensor.cast %x : tensor<2x2xf32> to tensor<?x?xf32>
  // CHECK: sizes = [2, 4]
  // CHECK-NEXT: [0, 1, 3, 4]
  // CHECK-NEXT: [8, 9, 11, 12]
  %wider = arith.constant dense<[1.0, 2.0]> : tensor<2xf32>
  call @dynamic(%unsized, %wider) : (tensor<?x?xf32>, tensor<2xf32>) -> ()

  // CHECK: sizes = [1, 2]
  // CHECK-NEXT: [4, 8]
  %lower = arith.constant dense<[0.5, 1.0]> : tensor<2xf32>
  call @dynamic(%unsized, %lower) : (tensor<?x?xf32>, tensor<2xf32>) -> ()
  return
}

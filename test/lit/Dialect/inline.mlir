// RUN: mlir-opt %s --load-dialect-plugin=%plugin --inline | FileCheck %s --implicit-check-not=@callee

func.func private @callee(%x: tensor<4xf32>, %sizes: tensor<1xi64>) -> tensor<?xf32> {
  %y = resize.resize linear %x sizes(%sizes : tensor<1xi64>) : tensor<4xf32> -> tensor<?xf32>
  return %y : tensor<?xf32>
}

// CHECK-LABEL: @main
// CHECK-NEXT: resize.resize linear %arg0
func.func @main(%x: tensor<4xf32>, %sizes: tensor<1xi64>) -> tensor<?xf32> {
  %y = call @callee(%x, %sizes) : (tensor<4xf32>, tensor<1xi64>) -> tensor<?xf32>
  return %y : tensor<?xf32>
}

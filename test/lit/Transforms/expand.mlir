// RUN: resize-opt %s --resize-expand --split-input-file --verify-diagnostics | FileCheck %s

// CHECK-LABEL: @constant_tables
// CHECK-NOT: resize.check
// CHECK-DAG: %[[FIRSTS:.*]] = arith.constant dense<[0, 0, 1, 1, 1, 1]> : tensor<6xi32>
// CHECK-DAG: %[[WEIGHTS:.*]] = arith.constant dense<{{\[}}[1.000000e+00, 0.000000e+00], [5.000000e-01, 5.000000e-01],
// CHECK: resize.resample linear %arg0 axes [1] firsts(%[[FIRSTS]] {{.*}} weights(%[[WEIGHTS]]
// CHECK-SAME: {is_unsigned} : tensor<2x3xi8> -> tensor<2x6xi8>
func.func @constant_tables(%x: tensor<2x3xui8>) -> tensor<2x6xui8> {
  %sizes = arith.constant dense<[2, 6]> : tensor<2xi64>
  %y = resize.resize linear %x sizes(%sizes : tensor<2xi64>) coordinates asymmetric
      : tensor<2x3xui8> -> tensor<2x6xui8>
  return %y : tensor<2x6xui8>
}

// -----

// CHECK-LABEL: @computed_tables
// CHECK: resize.check {{.*}} "sizes[0] is {}; a size must not be negative"
// CHECK: %[[FIRSTS:.*]] = linalg.generic
// CHECK: resize.resample nearest %arg0 axes [0] firsts(%[[FIRSTS]] : tensor<?xi32>) copied
func.func @computed_tables(%x: tensor<4xf32>, %sizes: tensor<1xi64>) -> tensor<?xf32> {
  %y = resize.resize nearest %x sizes(%sizes : tensor<1xi64>) : tensor<4xf32> -> tensor<?xf32>
  return %y : tensor<?xf32>
}

// -----

// expected-error @below {{these operators can't be compiled: 'Hardmax'}}
func.func @no_lowering(%x: tensor<4xf32>) -> tensor<4xf32> {
  %y = resize.onnx "Hardmax"(%x) opset 13 : (tensor<4xf32>) -> tensor<4xf32>
  return %y : tensor<4xf32>
}

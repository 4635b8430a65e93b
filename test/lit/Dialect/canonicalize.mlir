// RUN: resize-opt %s --canonicalize | FileCheck %s

// CHECK-LABEL: @copy
// CHECK-NEXT: return %arg0
func.func @copy(%x: tensor<?x4xf32>) -> tensor<?x4xf32> {
  %scales = arith.constant dense<1.0> : tensor<2xf32>
  %y = resize.resize cubic %x scales(%scales : tensor<2xf32>) : tensor<?x4xf32> -> tensor<?x4xf32>
  return %y : tensor<?x4xf32>
}

// CHECK-LABEL: @equal_lengths_are_no_copy
// CHECK: resize.resize
func.func @equal_lengths_are_no_copy(%x: tensor<4xf32>) -> tensor<4xf32> {
  %scales = arith.constant dense<1.2> : tensor<1xf32>
  %y = resize.resize linear %x scales(%scales : tensor<1xf32>) : tensor<4xf32> -> tensor<4xf32>
  return %y : tensor<4xf32>
}

// CHECK-LABEL: @crop_is_no_copy
// CHECK: resize.resize
func.func @crop_is_no_copy(%x: tensor<5xf32>) -> tensor<5xf32> {
  %roi = arith.constant dense<[0.25, 0.75]> : tensor<2xf32>
  %sizes = arith.constant dense<5> : tensor<1xi64>
  %y = resize.resize linear %x roi(%roi : tensor<2xf32>) sizes(%sizes : tensor<1xi64>)
      coordinates tf_crop_and_resize : tensor<5xf32> -> tensor<5xf32>
  return %y : tensor<5xf32>
}

// CHECK-LABEL: @refine_type
// CHECK: %[[Y:.*]] = resize.resize {{.*}} -> tensor<?x7xf32>
// CHECK: tensor.cast %[[Y]] : tensor<?x7xf32> to tensor<?x?xf32>
func.func @refine_type(%x: tensor<?x10xf32>) -> tensor<?x?xf32> {
  %scales = arith.constant dense<[2.0, 0.7]> : tensor<2xf32>
  %y = resize.resize linear %x scales(%scales : tensor<2xf32>) : tensor<?x10xf32> -> tensor<?x?xf32>
  return %y : tensor<?x?xf32>
}

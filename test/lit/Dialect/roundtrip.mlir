// RUN: resize-opt %s | resize-opt | FileCheck %s
// RUN: resize-opt %s --mlir-print-op-generic | resize-opt | FileCheck %s

// CHECK-LABEL: @defaults_are_elided
// CHECK: resize.resize nearest %arg0 sizes(%arg1 : tensor<1xi64>) : tensor<4xf32> -> tensor<?xf32>
func.func @defaults_are_elided(%x: tensor<4xf32>, %sizes: tensor<1xi64>) -> tensor<?xf32> {
  %y = resize.resize nearest %x sizes(%sizes : tensor<1xi64>)
      coordinates half_pixel rounding round_prefer_floor policy stretch
      {cubic_coeff_a = -0.75 : f32} : tensor<4xf32> -> tensor<?xf32>
  return %y : tensor<?xf32>
}

// CHECK-LABEL: @crop
// CHECK: resize.resize cubic %arg0 roi(%arg1 : tensor<2xf16>) sizes(%arg2 : tensor<1xi64>)
// CHECK-SAME: axes [-1] coordinates tf_crop_and_resize policy not_larger
// CHECK-SAME: {antialias, cubic_coeff_a = -5.000000e-01 : f32, exclude_outside, extrapolation_value = 7.000000e+00 : f32}
// CHECK-SAME: tensor<3x4xui8> -> tensor<3x?xui8>
func.func @crop(%x: tensor<3x4xui8>, %roi: tensor<2xf16>, %sizes: tensor<1xi64>) -> tensor<3x?xui8> {
  %y = resize.resize cubic %x roi(%roi : tensor<2xf16>) sizes(%sizes : tensor<1xi64>)
      axes [-1] coordinates tf_crop_and_resize policy not_larger
      {antialias, cubic_coeff_a = -0.5 : f32, exclude_outside, extrapolation_value = 7.0 : f32}
      : tensor<3x4xui8> -> tensor<3x?xui8>
  return %y : tensor<3x?xui8>
}

// CHECK-LABEL: @resample
// CHECK: resize.resample linear %arg0 axes [1] firsts(%arg1 : tensor<8xi32>) weights(%arg2 : tensor<8x2xf32>) copied(%arg3) into(%arg4 : tensor<3x8xi8>) {is_unsigned} : tensor<3x4xi8> -> tensor<3x8xi8>
func.func @resample(%x: tensor<3x4xi8>, %firsts: tensor<8xi32>, %weights: tensor<8x2xf32>,
                    %copied: i1, %init: tensor<3x8xi8>) -> tensor<3x8xi8> {
  %y = resize.resample linear %x axes [1] firsts(%firsts : tensor<8xi32>)
      weights(%weights : tensor<8x2xf32>) copied(%copied) into(%init : tensor<3x8xi8>)
      {is_unsigned} : tensor<3x4xi8> -> tensor<3x8xi8>
  return %y : tensor<3x8xi8>
}

// CHECK-LABEL: @check
// CHECK: resize.check %arg0, "plain"
// CHECK: resize.check %arg0, "{} and {}" (%arg1, %arg2 : i64, f64)
func.func @check(%ok: i1, %i: i64, %f: f64) {
  resize.check %ok, "plain"
  resize.check %ok, "{} and {}" (%i, %f : i64, f64)
  return
}

// CHECK-LABEL: @opaque
// CHECK: %[[NONE:.*]] = resize.none
// CHECK: resize.onnx "Repeat"(%arg0, %[[NONE]]) domain "example" opset 2 with {times = 3 : i64} subgraphs ["body"] {
// CHECK:   resize.yield %arg1 : tensor<f32>
// CHECK: } : (tensor<f32>, none) -> !resize.onnx<"seq(float)">
func.func @opaque(%x: tensor<f32>) -> !resize.onnx<"seq(float)"> {
  %none = resize.none
  %y = resize.onnx "Repeat"(%x, %none) domain "example" opset 2 with {times = 3} subgraphs ["body"] {
  ^bb0(%item: tensor<f32>):
    resize.yield %item : tensor<f32>
  } : (tensor<f32>, none) -> !resize.onnx<"seq(float)">
  return %y : !resize.onnx<"seq(float)">
}

// RUN: resize-opt %s --split-input-file --resize-partition --verify-diagnostics | FileCheck %s

// The activation stays with its convolution, and a large constant is an input.

// CHECK-LABEL: func.func @labels(
// CHECK:         %[[BIAS:.*]] = arith.constant
// CHECK:         %[[RELU:.*]] = resize.onnx "Relu"
// CHECK-NEXT:    %[[Y:.*]] = call @region0(%[[RELU]], %[[BIAS]])
// CHECK-NEXT:    return %[[Y]]
// CHECK:       func.func private @region0(%[[X:.*]]: tensor<1x8x16x16xf32>, %[[B:.*]]: tensor<8x32x32xf32>) -> tensor<1x1x32x32xi64>
// CHECK-NEXT:    %[[SCALES:.*]] = arith.constant
// CHECK-NEXT:    %[[UP:.*]] = resize.resize linear %[[X]] scales(%[[SCALES]] :
// CHECK-NEXT:    %[[SUM:.*]] = resize.onnx "Add"(%[[UP]], %[[B]])
// CHECK-NEXT:    %[[BEST:.*]] = resize.onnx "ArgMax"(%[[SUM]])
// CHECK-NEXT:    return %[[BEST]]
func.func @labels(%x: tensor<1x8x16x16xf32>, %w: tensor<8x8x1x1xf32>) -> tensor<*xi64> {
  %scales = arith.constant dense<[1.0, 1.0, 2.0, 2.0]> : tensor<4xf32>
  %bias = arith.constant dense<0.5> : tensor<8x32x32xf32>
  %0 = resize.onnx "Conv"(%x, %w) opset 19 : (tensor<1x8x16x16xf32>, tensor<8x8x1x1xf32>) -> tensor<*xf32>
  %1 = resize.onnx "Relu"(%0) opset 19 : (tensor<*xf32>) -> tensor<*xf32>
  %2 = resize.resize linear %1 scales(%scales : tensor<4xf32>) : tensor<*xf32> -> tensor<*xf32>
  %3 = resize.onnx "Add"(%2, %bias) opset 19 : (tensor<*xf32>, tensor<8x32x32xf32>) -> tensor<*xf32>
  %4 = resize.onnx "ArgMax"(%3) opset 19 with {axis = 1} : (tensor<*xf32>) -> tensor<*xi64>
  return %4 : tensor<*xi64>
}

// -----

// Shape code that is also used outside is copied. Equal extents share a name.

// CHECK-LABEL: func.func @shared_shape(
// CHECK-SAME:      %[[X:[a-z0-9]*]]: {{.*}}, %[[LIKE:.*]]: tensor
// CHECK-NEXT:    %[[SHAPE:.*]] = resize.onnx "Shape"(%[[LIKE]])
// CHECK-NEXT:    %[[Y:.*]] = call @region0(%[[LIKE]], %[[X]])
// CHECK-NEXT:    return %[[Y]], %[[SHAPE]]
// CHECK:       func.func private @region0(
// CHECK-SAME:      {onnx.dims = ["d0", ""]}, {{.*}} {onnx.dims = ["d0", ""]})
// CHECK-NEXT:    resize.onnx "Shape"
// CHECK-NEXT:    resize.resize cubic
func.func @shared_shape(%x: tensor<?x?xf32> {onnx.dims = ["N", ""]},
                        %like: tensor<?x?xf32> {onnx.dims = ["N", ""]})
    -> (tensor<?x?xf32>, tensor<2xi64>) {
  %0 = resize.onnx "Shape"(%like) opset 19 : (tensor<?x?xf32>) -> tensor<2xi64>
  %1 = resize.resize cubic %x sizes(%0 : tensor<2xi64>) : tensor<?x?xf32> -> tensor<?x?xf32>
  return %1, %0 : tensor<?x?xf32>, tensor<2xi64>
}

// -----

// An op of another dialect is outside, and keeps its types.

// CHECK-LABEL: func.func @foreign(
// CHECK:         %[[Y:.*]] = call @region0({{.*}}) -> tensor<?xf32>
// CHECK-NEXT:    arith.negf %[[Y]] : tensor<?xf32>
func.func @foreign(%x: tensor<4xf32>) -> tensor<?xf32> {
  %sizes = arith.constant dense<8> : tensor<1xi64>
  %0 = resize.resize linear %x sizes(%sizes : tensor<1xi64>) : tensor<4xf32> -> tensor<?xf32>
  %1 = arith.negf %0 : tensor<?xf32>
  return %1 : tensor<?xf32>
}

// -----

// CHECK-LABEL: func.func @blocked(
// CHECK:         resize.resize linear
// CHECK-NOT:   func.func
func.func @blocked(%x: tensor<1x8x16x16xf32>, %w: tensor<8x8x1x1xf32>) -> tensor<*xf32> {
  %scales = arith.constant dense<[1.0, 1.0, 2.0, 2.0]> : tensor<4xf32>
  %0 = resize.onnx "Conv"(%x, %w) opset 19 : (tensor<1x8x16x16xf32>, tensor<8x8x1x1xf32>) -> tensor<*xf32>
  // expected-remark @below {{left, as ONNX Runtime may keep it in the blocked layout}}
  %1 = resize.resize linear %0 scales(%scales : tensor<4xf32>) : tensor<*xf32> -> tensor<*xf32>
  %2 = resize.onnx "Conv"(%1, %w) opset 19 : (tensor<*xf32>, tensor<8x8x1x1xf32>) -> tensor<*xf32>
  return %2 : tensor<*xf32>
}

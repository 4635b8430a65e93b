// RUN: resize-opt %s --convert-resize-to-linalg --split-input-file --verify-diagnostics | FileCheck %s

func.func @wrong_result(%x: tensor<4xf32>) -> tensor<5xf32> {
  // expected-error @below {{the result is declared as tensor<5xf32>, but is tensor<4xf32>}}
  %y = resize.onnx "Relu"(%x) opset 18 : (tensor<4xf32>) -> tensor<5xf32>
  return %y : tensor<5xf32>
}

// -----

// expected-error @below {{the rank of this tensor is unknown}}
func.func @unranked(%x: tensor<*xf32>, %sizes: tensor<?xi64>) -> tensor<*xf32> {
  // expected-note @below {{--resize-fold-shapes infers the types that this Resize needs}}
  %y = resize.resize linear %x sizes(%sizes : tensor<?xi64>) : tensor<*xf32> -> tensor<*xf32>
  return %y : tensor<*xf32>
}

// -----

// A model may never take this branch.
// CHECK-LABEL: @invalid_in_a_branch
// CHECK: resize.onnx "Reshape"
func.func @invalid_in_a_branch(%x: tensor<6xf32>, %c: tensor<i1>) -> tensor<?xf32> {
  %y = resize.onnx "If"(%c) opset 18 subgraphs ["then_branch"] {
    %shape = arith.constant dense<8> : tensor<1xi64>
    %r = resize.onnx "Reshape"(%x, %shape) opset 18 : (tensor<6xf32>, tensor<1xi64>) -> tensor<?xf32>
    resize.yield %r : tensor<?xf32>
  } : (tensor<i1>) -> tensor<?xf32>
  return %y : tensor<?xf32>
}

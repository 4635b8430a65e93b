// RUN: resize-opt %s --cse | FileCheck %s

!t = tensor<4xf32>

// CHECK-LABEL: @random_ops_stay_apart
// CHECK-COUNT-2: "RandomUniformLike"
// CHECK-COUNT-2: "Bernoulli"
// CHECK-COUNT-2: "Noise"
func.func @random_ops_stay_apart(%x: !t) -> (!t, !t, !t, !t, !t, !t) {
  %a = resize.onnx "RandomUniformLike"(%x) opset 18 : (!t) -> !t
  %b = resize.onnx "RandomUniformLike"(%x) opset 18 : (!t) -> !t
  %c = resize.onnx "Bernoulli"(%x) opset 18 : (!t) -> !t
  %d = resize.onnx "Bernoulli"(%x) opset 18 : (!t) -> !t
  %e = resize.onnx "Noise"(%x) domain "example" opset 1 : (!t) -> !t
  %f = resize.onnx "Noise"(%x) domain "example" opset 1 : (!t) -> !t
  return %a, %b, %c, %d, %e, %f : !t, !t, !t, !t, !t, !t
}

// CHECK-LABEL: @in_a_subgraph
// CHECK-COUNT-2: "Loop"
func.func @in_a_subgraph(%x: !t) -> (!t, !t) {
  %a = resize.onnx "Loop"() opset 18 subgraphs ["body"] {
    %r = resize.onnx "RandomNormalLike"(%x) opset 18 : (!t) -> !t
    resize.yield %r : !t
  } : () -> !t
  %b = resize.onnx "Loop"() opset 18 subgraphs ["body"] {
    %r = resize.onnx "RandomNormalLike"(%x) opset 18 : (!t) -> !t
    resize.yield %r : !t
  } : () -> !t
  return %a, %b : !t, !t
}

// CHECK-LABEL: @others_merge_and_unused_ones_go
// CHECK-NEXT: %[[A:.*]] = resize.onnx "Relu"
// CHECK-NEXT: return %[[A]], %[[A]]
func.func @others_merge_and_unused_ones_go(%x: !t) -> (!t, !t) {
  %unused = resize.onnx "RandomUniformLike"(%x) opset 18 : (!t) -> !t
  %a = resize.onnx "Relu"(%x) opset 18 : (!t) -> !t
  %b = resize.onnx "Relu"(%x) opset 18 : (!t) -> !t
  return %a, %b : !t, !t
}

// RUN: resize-opt %s --resize-fold-shapes | FileCheck %s

func.func private @consume(tensor<?xf32>)

// An op of another dialect keeps the type that it was given.
// CHECK-LABEL: @main
// CHECK: %[[Y:.*]] = resize.resize {{.*}} -> tensor<8xf32>
// CHECK: %[[CAST:.*]] = tensor.cast %[[Y]]
// CHECK: call @consume(%[[CAST]])
func.func @main(%x: tensor<4xf32>, %like: tensor<8xf32>) {
  %shape = resize.onnx "Shape"(%like) opset 18 : (tensor<8xf32>) -> tensor<1xi64>
  %y = resize.resize linear %x sizes(%shape : tensor<1xi64>) : tensor<4xf32> -> tensor<?xf32>
  call @consume(%y) : (tensor<?xf32>) -> ()
  return
}

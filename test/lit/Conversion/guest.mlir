// DEFINE: %{stock} = mlir-opt --load-dialect-plugin=%plugin --load-pass-plugin=%plugin --split-input-file
// RUN: %{stock} %s --pass-pipeline='builtin.module(convert-resize-to-linalg)' | FileCheck %s

// Expansion leaves others' types alone too.
// RUN: sed /Hardmax/d %s | %{stock} --pass-pipeline='builtin.module(resize-expand)' \
// RUN:   | FileCheck %s --check-prefix=EXPAND

// CHECK-LABEL: @foreign_unsigned_cast(%arg0: tensor<4xui8>)
// CHECK-NEXT: tosa.cast %arg0 : (tensor<4xui8>) -> tensor<4xf32>
// EXPAND: tosa.cast %arg0 : (tensor<4xui8>) -> tensor<4xf32>
func.func @foreign_unsigned_cast(%x: tensor<4xui8>) -> tensor<4xf32> {
  %y = tosa.cast %x : (tensor<4xui8>) -> tensor<4xf32>
  return %y : tensor<4xf32>
}

// -----

// CHECK-LABEL: @foreign_unsigned_call(%arg0: tensor<4xui8>)
// CHECK-NEXT: call @sink(%arg0) : (tensor<4xui8>) -> ()
// EXPAND: call @sink(%arg0) : (tensor<4xui8>) -> ()
func.func private @sink(tensor<4xui8>)
func.func @foreign_unsigned_call(%x: tensor<4xui8>) {
  call @sink(%x) : (tensor<4xui8>) -> ()
  return
}

// -----

// CHECK-LABEL: @between_foreign_ops(%arg0: tensor<4xui8>) -> tensor<8xf32>
// CHECK: "Hardmax"
// CHECK: linalg.map {{.*}} ins(%arg0 : tensor<4xui8>) outs(%{{.*}} : tensor<4xi8>)
// CHECK: linalg.generic
// CHECK: arith.extui
// CHECK: %[[BACK:.*]] = linalg.map {{.*}} outs(%{{.*}} : tensor<8xui8>)
// CHECK: arith.addi
// CHECK: tosa.cast %[[BACK]] : (tensor<8xui8>)
// EXPAND: resize.resample {{.*}} {is_unsigned} : tensor<4xi8> -> tensor<8xi8>
// EXPAND: tosa.cast %{{.*}} : (tensor<8xui8>)
func.func @between_foreign_ops(%x: tensor<4xui8>) -> tensor<8xf32> {
  %sizes = arith.constant dense<8> : tensor<1xi64>
  %other = resize.onnx "Hardmax"(%x) opset 13 : (tensor<4xui8>) -> tensor<4xui8>
  call @keepHardmax(%other) : (tensor<4xui8>) -> ()
  %up = resize.resize linear %x sizes(%sizes : tensor<1xi64>) : tensor<4xui8> -> tensor<8xui8>
  %one = arith.constant 1 : i32
  %unused = arith.addi %one, %one : i32
  %y = tosa.cast %up : (tensor<8xui8>) -> tensor<8xf32>
  return %y : tensor<8xf32>
}
func.func private @keepHardmax(tensor<4xui8>)

// -----

// A model's own function becomes signless, unless it is called.
// CHECK-LABEL: @imported(%arg0: tensor<4xi8>) -> (tensor<4xi8>
// CHECK-NOT: linalg.map
// CHECK-LABEL: @called(%arg0: tensor<4xui8>) -> (tensor<4xui8>
func.func @imported(%x: tensor<4xui8>) -> (tensor<4xui8> {onnx.name = "y"}) {
  %y = resize.onnx "Add"(%x, %x) opset 18 : (tensor<4xui8>, tensor<4xui8>) -> tensor<4xui8>
  return %y : tensor<4xui8>
}
func.func @called(%x: tensor<4xui8>) -> (tensor<4xui8> {onnx.name = "y"}) {
  return %x : tensor<4xui8>
}
func.func @caller(%x: tensor<4xui8>) -> tensor<4xui8> {
  %y = call @called(%x) : (tensor<4xui8>) -> tensor<4xui8>
  return %y : tensor<4xui8>
}

// -----

// Others' functions and constants stay, even if they look like a model's.
// CHECK-LABEL: @not_ours(%arg0: tensor<4xui8>)
// CHECK-NEXT: arith.constant sparse
func.func @not_ours(%x: tensor<4xui8>) -> (tensor<4xui8> {onnx.name = "y"}, tensor<9xf32>) {
  %s = arith.constant sparse<[[1]], [2.0]> : tensor<9xf32>
  return %x, %s : tensor<4xui8>, tensor<9xf32>
}

// -----

// RUN: %{stock} %s --pass-pipeline='builtin.module(convert-resize-to-linalg{signless})' \
// RUN:   | FileCheck %s --check-prefix=SIGNLESS
// CHECK-LABEL: @signed(%arg0: tensor<4xsi32>)
// CHECK: arith.addi {{.*}} : i32
// SIGNLESS: tosa.cast %arg0 : (tensor<4xui8>)
// SIGNLESS: @signed(%arg0: tensor<4xi32>)
func.func @signed(%x: tensor<4xsi32>) -> tensor<4xsi32> {
  %y = resize.onnx "Add"(%x, %x) opset 18 : (tensor<4xsi32>, tensor<4xsi32>) -> tensor<4xsi32>
  return %y : tensor<4xsi32>
}

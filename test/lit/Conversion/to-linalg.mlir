// RUN: resize-opt %s --convert-resize-to-linalg | mlir-opt | FileCheck %s --implicit-check-not=call

// CHECK-LABEL: @static
// CHECK-NOT: cf.assert
// CHECK: linalg.generic
// CHECK: return %{{.*}} : tensor<3x8x12xf32>
func.func @static(%x: tensor<3x4x6xf32>) -> tensor<3x8x12xf32> {
  %scales = arith.constant dense<[1.0, 2.0, 2.0]> : tensor<3xf32>
  %y = resize.resize cubic %x scales(%scales : tensor<3xf32>) : tensor<3x4x6xf32> -> tensor<3x8x12xf32>
  return %y : tensor<3x8x12xf32>
}

// CHECK-LABEL: @dynamic
// CHECK: cf.assert {{.*}}scales[0] is {{.*}}; a scale must be finite and positive
// CHECK: linalg.generic
func.func @dynamic(%x: tensor<?xf32>, %scales: tensor<1xf32>) -> tensor<?xf32> {
  %y = resize.resize linear %x scales(%scales : tensor<1xf32>) {antialias} : tensor<?xf32> -> tensor<?xf32>
  return %y : tensor<?xf32>
}

// Nearest copies bits.
// CHECK-LABEL: @nearest
// CHECK-NOT: arith.mulf
// CHECK: tensor.extract %arg0
// CHECK-NOT: arith.mulf
func.func @nearest(%x: tensor<4xf16>) -> tensor<7xf16> {
  %sizes = arith.constant dense<7> : tensor<1xi64>
  %y = resize.resize nearest %x sizes(%sizes : tensor<1xi64>) : tensor<4xf16> -> tensor<7xf16>
  return %y : tensor<7xf16>
}

// CHECK-LABEL: @one_op_for_each_axis
// CHECK: %[[WIDE:.*]] = linalg.generic {{.*}} ins({{.*}} : tensor<12xf32>, tensor<12xf32>, tensor<12xi32>) outs(%{{.*}} : tensor<3x4x12xf32>)
// CHECK-NOT: scf.
// CHECK: linalg.generic {{.*}} ins({{.*}} : tensor<7xf32>, tensor<7xf32>) outs(%{{.*}} : tensor<3x7x12xf32>)
// CHECK-COUNT-2: tensor.extract %[[WIDE]]
// CHECK-NOT: linalg.generic
func.func @one_op_for_each_axis(%x: tensor<3x4x5xf32>) -> tensor<3x7x12xf32> {
  %sizes = arith.constant dense<[3, 7, 12]> : tensor<3xi64>
  %y = resize.resize linear %x sizes(%sizes : tensor<3xi64>) : tensor<3x4x5xf32> -> tensor<3x7x12xf32>
  return %y : tensor<3x7x12xf32>
}

// CHECK-LABEL: @many_taps
// CHECK: linalg.fill
// CHECK: linalg.generic {{.*}} ["parallel", "reduction", "parallel"]} ins(%{{.*}} : tensor<2x100xf32>)
func.func @many_taps(%x: tensor<100x8xf32>) -> tensor<2x8xf32> {
  %sizes = arith.constant dense<[2, 8]> : tensor<2xi64>
  %y = resize.resize linear %x sizes(%sizes : tensor<2xi64>) {antialias} : tensor<100x8xf32> -> tensor<2x8xf32>
  return %y : tensor<2x8xf32>
}

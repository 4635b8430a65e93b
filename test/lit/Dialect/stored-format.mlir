// Pickled models and users' files hold this syntax, so it must keep parsing.
// Add to this file; don't change what is in it.

// RUN: resize-opt %s --mlir-print-op-generic | FileCheck %s
// RUN: resize-opt %s --emit-bytecode | resize-opt --mlir-print-op-generic | FileCheck %s
// RUN: resize-opt %s --emit-bytecode --emit-bytecode-version=5 | resize-opt --mlir-print-op-generic | FileCheck %s

!f = tensor<?xf32>
!i = tensor<1xi64>

func.func @resize(%x: !f {onnx.dims = ["N"], onnx.name = "x"} loc("x"("input")),
                  %roi: tensor<2xf64>, %scales: tensor<1xf32>, %sizes: !i)
    -> (!f {onnx.name = "y"}) {
  // CHECK: "resize.resize"{{.*}}<mode nearest>, operandSegmentSizes = array<i32: 1, 0, 0, 1>
  %0 = resize.resize nearest %x sizes(%sizes : !i) coordinates half_pixel
      rounding round_prefer_floor policy stretch : !f -> !f loc("up")
  // CHECK: <coordinates half_pixel_symmetric>{{.*}}<policy not_larger>{{.*}}<rounding round_prefer_ceil>
  %1 = resize.resize nearest %x sizes(%sizes : !i) coordinates half_pixel_symmetric
      rounding round_prefer_ceil policy not_larger : !f -> !f
  // CHECK: <coordinates pytorch_half_pixel>{{.*}}<policy not_smaller>{{.*}}<rounding ceil>
  %2 = resize.resize nearest %x sizes(%sizes : !i) coordinates pytorch_half_pixel
      rounding ceil policy not_smaller : !f -> !f
  // CHECK: <coordinates asymmetric>{{.*}}array<i32: 1, 0, 1, 0>{{.*}}<rounding floor>, upsample
  %3 = resize.resize nearest %x scales(%scales : tensor<1xf32>) coordinates asymmetric
      rounding floor {upsample} : !f -> !f
  // CHECK: <coordinates tf_half_pixel_for_nn>{{.*}}<rounding ceil_if_shrinking>
  %4 = resize.resize nearest %x scales(%scales : tensor<1xf32>)
      coordinates tf_half_pixel_for_nn rounding ceil_if_shrinking : !f -> !f
  // CHECK: <coordinates align_corners>{{.*}}fractional_corners, mode = #resize<mode linear>
  %5 = resize.resize linear %x scales(%scales : tensor<1xf32>) coordinates align_corners
      {fractional_corners} : !f -> !f
  // CHECK: antialias, axes = array<i64: -1>, coordinates = #resize<coordinates tf_crop_and_resize>
  // CHECK-SAME: cubic_coeff_a = -5.000000e-01 : f32, exclude_outside, extrapolation_value = 2.000000e+00 : f32
  // CHECK-SAME: <mode cubic>{{.*}}array<i32: 1, 1, 0, 1>
  %6 = resize.resize cubic %x roi(%roi : tensor<2xf64>) sizes(%sizes : !i) axes [-1]
      coordinates tf_crop_and_resize
      {antialias, cubic_coeff_a = -0.5 : f32, exclude_outside, extrapolation_value = 2.0 : f32}
      : !f -> !f
  // CHECK: <coordinates asymmetric>{{.*}}<mode linear>{{.*}}<policy not_larger>{{.*}}<rounding floor>
  %generic = "resize.resize"(%x, %sizes) <{
      coordinates = #resize<coordinates asymmetric>, mode = #resize<mode linear>,
      operandSegmentSizes = array<i32: 1, 0, 0, 1>,
      policy = #resize<policy not_larger>, rounding = #resize<rounding floor>}>
      : (!f, !i) -> !f
  return %6 : !f
}

func.func @lowered(%x: tensor<4xi8>, %firsts: tensor<8xi32>, %weights: tensor<8x2xf32>,
                   %flag: i1, %init: tensor<8xi8>, %i: i64, %f: f64) {
  // CHECK: "resize.resample"{{.*}}axes = array<i64: 0>, is_unsigned{{.*}}array<i32: 1, 1, 1, 1, 1>
  %0 = resize.resample linear %x axes [0] firsts(%firsts : tensor<8xi32>)
      weights(%weights : tensor<8x2xf32>) copied(%flag) into(%init : tensor<8xi8>)
      {is_unsigned} : tensor<4xi8> -> tensor<8xi8>
  // CHECK: "resize.resample"{{.*}}array<i32: 1, 1, 0, 1, 1>
  %1 = resize.resample nearest %x axes [0] firsts(%firsts : tensor<8xi32>)
      copied(%flag) into(%init : tensor<8xi8>) : tensor<4xi8> -> tensor<8xi8>
  // CHECK: "resize.check"{{.*}}message = "{} or {}"
  resize.check %flag, "{} or {}" (%i, %f : i64, f64)
  return
}

func.func @opaque(%text: tensor<2x!resize.onnx<"string">>, %any: tensor<*x!resize.onnx<"undefined">>) {
  // CHECK: "resize.none"
  %none = resize.none
  // CHECK: "resize.onnx"{{.*}}attrs = {times = 3 : i64}, domain = "example", op_type = "Repeat", opset = 2 : i64, subgraphs = ["body"]
  // CHECK: "resize.yield"
  %y = resize.onnx "Repeat"(%text, %none) domain "example" opset 2 with {times = 3} subgraphs ["body"] {
    resize.yield %any : tensor<*x!resize.onnx<"undefined">>
  } : (tensor<2x!resize.onnx<"string">>, none) -> !resize.onnx<"seq(float[1,3])">
  return
}

func.func @planned(%x: memref<4xf32>, %firsts: memref<8xi32>, %flag: i1, %y: memref<8xf32>) {
  // CHECK: "resize.resample"{{.*}}<methods = [copy, windows, pairs, planes, dot, pixels], order = cheaper, arithmetic = bits, batch = 2, forced = true>
  resize.resample nearest %x axes [0] firsts(%firsts : memref<8xi32>) copied(%flag) into(%y : memref<8xf32>)
      {resize.plan = #resize.plan<methods = [copy, windows, pairs, planes, dot, pixels], order = cheaper,
                                  arithmetic = bits, batch = 2, forced = true>} : memref<4xf32>
  return
}

func.func @machine(%bytes: vector<16xi8>, %words: vector<32xi16>, %count: index) {
  // CHECK: "resize.shuffle_bytes"
  %0 = resize.shuffle_bytes %bytes, %bytes : vector<16xi8>
  // CHECK: "resize.permute"
  %1 = resize.permute %words, %words : vector<32xi16>
  // CHECK: "resize.multiply_fixed"
  %2 = resize.multiply_fixed %words, %words : vector<32xi16>
  // CHECK: "resize.multiply_pairs"
  %3 = resize.multiply_pairs %bytes, %bytes : vector<16xi8> -> vector<8xi16>
  // CHECK: "resize.fence"
  resize.fence
  // CHECK: "resize.call"{{.*}}callee = "resize_gpu_allocate"
  %4 = resize.call "resize_gpu_allocate"(%count) : (index) -> memref<?xf32>
  return
}

func.func @gpu_plans(%x: memref<4xf32>, %firsts: memref<8xi32>, %flag: i1, %y: memref<8xf32>) {
  // CHECK: "resize.resample"{{.*}}<schedules = [columns, tiles, direct], spacing = adjacent, lanes = 4>
  resize.resample nearest %x axes [0] firsts(%firsts : memref<8xi32>) copied(%flag) into(%y : memref<8xf32>)
      {resize.gpu_plan = #resize.gpu_plan<schedules = [columns, tiles, direct], spacing = adjacent, lanes = 4>}
      : memref<4xf32>
  // CHECK: spacing = spread{{.*}}spacing = planes
  return {a = #resize.gpu_plan<schedules = [direct], spacing = spread, lanes = 1>,
          b = #resize.gpu_plan<schedules = [direct], spacing = planes, lanes = 3>}
}

// CHECK: arg_attrs = [{resize.strided = array<i64: 0>}
func.func @pictures(%x: tensor<?x?x4xui8> {resize.strided = array<i64: 0>}, %scales: tensor<2xf64>)
    -> tensor<?x?x4xui8> {
  // CHECK: <like pillow>, mode = #resize<mode lanczos>{{.*}}premultiply
  %0 = resize.resize lanczos %x scales(%scales : tensor<2xf64>) axes [0, 1] like pillow
      {premultiply} : tensor<?x?x4xui8> -> tensor<?x?x4xui8>
  // CHECK: <like opencv>, mode = #resize<mode area>
  %1 = resize.resize area %0 scales(%scales : tensor<2xf64>) axes [0, 1] like opencv
      : tensor<?x?x4xui8> -> tensor<?x?x4xui8>
  // CHECK: <like pytorch>
  %2 = resize.resize nearest %1 scales(%scales : tensor<2xf64>) axes [0, 1] like pytorch
      : tensor<?x?x4xui8> -> tensor<?x?x4xui8>
  return %2 : tensor<?x?x4xui8>
}

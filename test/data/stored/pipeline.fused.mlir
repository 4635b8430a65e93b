#map = affine_map<(d0, d1, d2) -> (d0, d1, d2)>
module {
  func.func @main(%arg0: tensor<6x8x3xi8> {onnx.name = "x"}) -> (tensor<3x3x4xf32> {onnx.name = "y"}) {
    %cst = arith.constant dense<[1.200000e+02, 1.150000e+02, 1.000000e+02]> : tensor<3xf32>
    %0 = tensor.empty() : tensor<6x8x3xf32>
    %1 = linalg.generic {indexing_maps = [#map], iterator_types = ["parallel", "parallel", "parallel"]} outs(%0 : tensor<6x8x3xf32>) {
    ^bb0(%out: f32):
      %6 = linalg.index 0 : index
      %7 = linalg.index 1 : index
      %8 = linalg.index 2 : index
      %extracted = tensor.extract %arg0[%6, %7, %8] : tensor<6x8x3xi8>
      %9 = arith.extui %extracted : i8 to i32
      %10 = arith.sitofp %9 : i32 to f32
      linalg.yield %10 : f32
    } -> tensor<6x8x3xf32>
    %cst_0 = arith.constant dense<[-3, -1, 1]> : tensor<3xi32>
    %cst_1 = arith.constant dense<[[0.000000e+00, 0.000000e+00, 0.000000e+00, 5.000000e-01, 0.439453125, 0.130859375, -0.052734375, -0.017578125], [0.000000e+00, -7.031250e-02, 0.130859375, 0.439453125, 0.439453125, 0.130859375, -7.031250e-02, 0.000000e+00], [-0.017578125, -0.052734375, 0.130859375, 0.439453125, 5.000000e-01, 0.000000e+00, 0.000000e+00, 0.000000e+00]]> : tensor<3x8xf32>
    %false = arith.constant false
    %cst_2 = arith.constant dense<[-3, -1, 1, 3]> : tensor<4xi32>
    %cst_3 = arith.constant dense<[[0.000000e+00, 0.000000e+00, 0.000000e+00, 5.000000e-01, 0.439453125, 0.130859375, -0.052734375, -0.017578125], [0.000000e+00, -7.031250e-02, 0.130859375, 0.439453125, 0.439453125, 0.130859375, -0.052734375, -0.017578125], [-0.017578125, -0.052734375, 0.130859375, 0.439453125, 0.439453125, 0.130859375, -7.031250e-02, 0.000000e+00], [-0.017578125, -0.052734375, 0.130859375, 0.439453125, 5.000000e-01, 0.000000e+00, 0.000000e+00, 0.000000e+00]]> : tensor<4x8xf32>
    %2 = tensor.empty() : tensor<3x4x3xf32>
    %3 = resize.resample cubic %1 axes [0, 1] firsts(%cst_0, %cst_2 : tensor<3xi32>, tensor<4xi32>) weights(%cst_1, %cst_3 : tensor<3x8xf32>, tensor<4x8xf32>) copied(%false, %false) into(%2 : tensor<3x4x3xf32>) : tensor<6x8x3xf32> -> tensor<3x4x3xf32>
    %4 = tensor.empty() : tensor<3x3x4xf32>
    %5 = linalg.generic {indexing_maps = [#map], iterator_types = ["parallel", "parallel", "parallel"]} outs(%4 : tensor<3x3x4xf32>) {
    ^bb0(%out: f32):
      %6 = linalg.index 0 : index
      %7 = linalg.index 1 : index
      %8 = linalg.index 2 : index
      %extracted = tensor.extract %3[%7, %8, %6] {resize.fused} : tensor<3x4x3xf32>
      %extracted_4 = tensor.extract %cst[%6] : tensor<3xf32>
      %9 = arith.subf %extracted, %extracted_4 : f32
      %cst_5 = arith.constant 6.400000e+01 : f32
      %10 = arith.divf %9, %cst_5 : f32
      linalg.yield %10 : f32
    } -> tensor<3x3x4xf32>
    return %5 : tensor<3x3x4xf32>
  }
}


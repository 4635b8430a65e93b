#loc1 = loc("input")
#loc4 = loc("x"(#loc1))
#loc5 = loc("like"(#loc1))
module {
  func.func @main(%arg0: tensor<1x1x?x?xf32> {onnx.dims = ["", "", "H", "W"], onnx.name = "x"} loc("x"(#loc1)), %arg1: tensor<1x1x?x?xf32> {onnx.dims = ["", "", "H", "W"], onnx.name = "like"} loc("like"(#loc1))) -> (tensor<?x?x?x?xf32> {onnx.name = "y"}) {
    %0 = resize.onnx "Shape"(%arg1) opset 19 : (tensor<1x1x?x?xf32>) -> tensor<4xi64> loc(#loc2)
    %1 = resize.resize linear %arg0 sizes(%0 : tensor<4xi64>) : tensor<1x1x?x?xf32> -> tensor<?x?x?x?xf32> loc(#loc3)
    return %1 : tensor<?x?x?x?xf32> loc(#loc)
  } loc(#loc)
} loc(#loc)
#loc = loc(unknown)
#loc2 = loc("s")
#loc3 = loc("y")

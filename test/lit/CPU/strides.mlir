// DEFINE: %{tile} = resize-opt %s --resize-fold-shapes --resize-expand --resize-fuse --resize-set-target=cpu=x86-64-v3 --resize-plan --resize-tile
// RUN: %{tile} | FileCheck %s --check-prefix=TILE
// RUN: %{tile} --resize-vectorize --resize-c-interface | FileCheck %s --check-prefix=C

// TILE: func.func @bgr_run(%[[X:.*]]: memref<40x90x3xi8, strided<[?, 3, 1]>> {resize.strided = array<i64: 0>}
// TILE: memref.extract_strided_metadata %[[X]]
// TILE: resize.check {{.*}}it must be at least
// The channels change places in an op of their own, with an output for each.
// TILE: linalg.generic {{.*}} outs(%[[ROW:[a-z_0-9]*]], %[[ROW]], %[[ROW]] : memref<64x3xi8

// C: func.func @bgr_run(%{{.*}}: !llvm.ptr, %{{.*}}: i64, %{{.*}}: !llvm.ptr, %{{.*}}: !llvm.ptr) -> i32
// C: llvm.store {{.*}} : vector<96xi8>
func.func @bgr(%x: tensor<40x90x3xui8> {resize.strided = array<i64: 0>}) -> tensor<30x64x3xui8> {
  %sizes = arith.constant dense<[30, 64]> : tensor<2xi64>
  %back = arith.constant dense<-1> : tensor<1xi64>
  %end = arith.constant dense<-4> : tensor<1xi64>
  %small = resize.resize linear %x sizes(%sizes : tensor<2xi64>) axes [0, 1]
      : tensor<40x90x3xui8> -> tensor<30x64x3xui8>
  %y = resize.onnx "Slice"(%small, %back, %end, %back, %back) opset 19
      : (tensor<30x64x3xui8>, tensor<1xi64>, tensor<1xi64>, tensor<1xi64>, tensor<1xi64>)
      -> tensor<30x64x3xui8>
  return %y : tensor<30x64x3xui8>
}

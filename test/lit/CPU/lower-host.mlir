// DEFINE: %{for} = resize-opt %s --resize-c-interface
// RUN: %{for} --resize-set-target=cpu=haswell --resize-lower-host | mlir-translate --mlir-to-llvmir | FileCheck %s

// CHECK: target triple = "x86_64-unknown-linux-gnu"
// CHECK: define i32 @f_run({{.*}}) #[[ANY:[0-9]+]]
// CHECK-NEXT: call i32 @resize_check_x86(i32 3, i32 0,
// CHECK: define internal i32 @f_run.body({{.*}}) #[[OWN:[0-9]+]]
// CHECK-COUNT-2: call <32 x i8> @llvm.x86.avx2.pshuf.b
// CHECK: call <8 x i16> @llvm.x86.ssse3.pmul.hr.sw.128
// CHECK: call void @llvm.x86.sse.sfence
// CHECK-DAG: define internal i32 @resize_end
// CHECK-DAG: define internal {{.*}}@resize_check_x86
// CHECK-DAG: attributes #[[ANY]] = {{.*}} "target-cpu"="x86-64" "target-features"
// CHECK-DAG: attributes #[[OWN]] = {{.*}} "target-cpu"="x86-64-v3" "target-features"="{{.*}}+avx2{{.*}}" "tune-cpu"="haswell"

// RUN: %{for} --resize-set-target=cpu=aarch64 --resize-lower-host | FileCheck %s --check-prefix=NEON --implicit-check-not=x86
// NEON-COUNT-4: llvm.aarch64.neon.tbl1
// NEON: llvm.aarch64.neon.sqrdmulh

// RUN: not %{for} --resize-set-target=cpu=x86-64 --resize-lower-host 2>&1 | FileCheck %s --check-prefix=OLD
// OLD: 'resize.shuffle_bytes' op has no instruction on x86-64

func.func @f_run(%x: memref<64xi8>, %y: memref<4xi16> {resize.output}) attributes {resize.entry} {
  %c0 = arith.constant 0 : index
  %bytes = vector.load %x[%c0] : memref<64xi8>, vector<64xi8>
  %picked = resize.shuffle_bytes %bytes, %bytes : vector<64xi8>
  vector.store %picked, %x[%c0] : memref<64xi8>, vector<64xi8>
  %words = vector.load %y[%c0] : memref<4xi16>, vector<4xi16>
  %squares = resize.multiply_fixed %words, %words : vector<4xi16>
  vector.store %squares, %y[%c0] : memref<4xi16>, vector<4xi16>
  resize.fence
  return
}

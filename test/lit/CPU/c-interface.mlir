// RUN: resize-opt %s --resize-c-interface --split-input-file --verify-diagnostics \
// RUN:   | FileCheck %s --implicit-check-not=memref --implicit-check-not=linalg

// CHECK: llvm.mlir.global internal constant @ones("\01\01")
memref.global "private" constant @ones : memref<2xi8> = dense<1>

// CHECK: func.func @f_run(%arg0: !llvm.ptr, %[[SHAPE:.*]]: !llvm.ptr, %arg2: !llvm.ptr, %[[MESSAGE:.*]]: !llvm.ptr) -> i32
// CHECK: llvm.call @resize_begin(%[[CALL:.*]], %[[MESSAGE]])
// CHECK: llvm.load %[[SHAPE]]
// CHECK: resize.check {{.*}} "dimension {} is {}; it can't be negative"
// CHECK: resize.check {{.*}} "dimension {} is {}; the model needs {}"
// CHECK: llvm.call @resize_allocate(%[[CALL]],
// CHECK: resize.check
// CHECK-COUNT-2: scf.for
// CHECK: llvm.store
// CHECK: %[[STATUS:.*]] = llvm.call @resize_end(%[[CALL]])
// CHECK-NEXT: return %[[STATUS]]
func.func @f_run(%x: memref<?x2xi8>, %y: memref<2xi8> {resize.output}) attributes {resize.entry} {
  %c0 = arith.constant 0 : index
  %n = memref.dim %x, %c0 : memref<?x2xi8>
  %t = memref.alloc(%n) : memref<?x2xi8>
  linalg.copy ins(%x : memref<?x2xi8>) outs(%t : memref<?x2xi8>)
  %ones = memref.get_global @ones : memref<2xi8>
  linalg.copy ins(%ones : memref<2xi8>) outs(%y : memref<2xi8>)
  return
}

// -----

// expected-error @below {{is a resize.entry, so it must be one block with no results}}
func.func @returns(%x: i32) -> i32 attributes {resize.entry} {
  return %x : i32
}

// RUN: resize-opt %s --resize-set-target=cpu=x86-64-v3 --resize-vectorize | FileCheck %s

#id = affine_map<(i) -> (i)>
#row = {indexing_maps = [#id, #id], iterator_types = ["parallel"]}

// CHECK-LABEL: @last_vector_overlaps
// CHECK: scf.for %[[I:.*]] = %c0 to %c16 step %c8 {
// CHECK-NEXT: %[[X:.*]] = vector.load %arg0[%[[I]]]
// CHECK-NEXT: %[[Y:.*]] = arith.negf %[[X]] : vector<8xf32>
// CHECK-NEXT: vector.store %[[Y]], %arg1[%[[I]]]
// CHECK: vector.store %{{.*}}, %arg1[%c13]
func.func @last_vector_overlaps(%x: memref<21xf32>, %y: memref<21xf32>) {
  linalg.generic #row ins(%x : memref<21xf32>) outs(%y : memref<21xf32>) attrs = {resize.row = {lanes = 8}} {
  ^bb0(%a: f32, %out: f32):
    %b = arith.negf %a : f32
    linalg.yield %b : f32
  }
  return
}

// CHECK-LABEL: @short_rows_get_fewer_lanes
// CHECK: vector.store {{.*}} vector<16xi8>
// CHECK: vector.store {{.*}} vector<4xi8>
// CHECK: memref.store
func.func @short_rows_get_fewer_lanes(%x: memref<?xi8>, %y: memref<?xi8>) {
  linalg.generic #row ins(%x : memref<?xi8>) outs(%y : memref<?xi8>) attrs = {resize.row = {lanes = 16}} {
  ^bb0(%a: i8, %out: i8):
    linalg.yield %a : i8
  }
  return
}

// CHECK-LABEL: @one_prefetch_for_each_vector
// CHECK: scf.for %[[I:.*]] = %c0 to %c32 step %c8 {
// CHECK-NEXT: memref.prefetch %arg2[%[[I]]], read
// CHECK-NEXT: vector.load
func.func @one_prefetch_for_each_vector(%x: memref<32xf32>, %y: memref<32xf32>, %next: memref<32xf32>) {
  linalg.generic #row ins(%x : memref<32xf32>) outs(%y : memref<32xf32>) attrs = {resize.row = {lanes = 8}} {
  ^bb0(%a: f32, %out: f32):
    %i = linalg.index 0 : index
    memref.prefetch %next[%i], read, locality<3>, data : memref<32xf32>
    linalg.yield %a : f32
  }
  return
}

// CHECK-LABEL: @strided
// CHECK: vector.load %arg0[%c0]
// CHECK: vector.load %arg0[%c3]
// CHECK: vector.shuffle {{.*}} [0, 2, 5, 7]
func.func @strided(%x: memref<7xf32>, %y: memref<4xf32>) {
  %even = memref.subview %x[0] [4] [2] : memref<7xf32> to memref<4xf32, strided<[2]>>
  linalg.generic #row ins(%even : memref<4xf32, strided<[2]>>) outs(%y : memref<4xf32>) attrs = {resize.row = {lanes = 4}} {
  ^bb0(%a: f32, %out: f32):
    linalg.yield %a : f32
  }
  return
}

// CHECK-LABEL: @streams
// CHECK: memref.extract_aligned_pointer_as_index %arg1
// CHECK: memref.assume_alignment %{{.*}}, 16
// CHECK-NEXT: vector.store {{.*}} {nontemporal = true}
// CHECK: resize.fence
// CHECK-NEXT: return
func.func @streams(%x: memref<64xf32>, %y: memref<64xf32>) {
  linalg.generic #row ins(%x : memref<64xf32>) outs(%y : memref<64xf32>) attrs = {resize.row = {lanes = 8, streams}} {
  ^bb0(%a: f32, %out: f32):
    linalg.yield %a : f32
  }
  return
}

// Only the very formula is the instruction.
// CHECK-LABEL: @fixed_point
// CHECK: resize.multiply_fixed
// CHECK-NOT: resize.multiply_fixed
// CHECK: arith.shrsi {{.*}} vector<16xi32>
func.func @fixed_point(%x: memref<16xi16>, %y: memref<16xi16>, %w: i16) {
  %half = arith.constant 16384 : i32
  %c14 = arith.constant 14 : i32
  %c15 = arith.constant 15 : i32
  linalg.generic #row ins(%x : memref<16xi16>) outs(%y : memref<16xi16>) attrs = {resize.row = {lanes = 16}} {
  ^bb0(%a: i16, %out: i16):
    %wide = arith.extsi %a : i16 to i32
    %weight = arith.extsi %w : i16 to i32
    %product = arith.muli %wide, %weight : i32
    %rounded = arith.addi %product, %half : i32
    %by15 = arith.shrsi %rounded, %c15 : i32
    %by14 = arith.shrsi %rounded, %c14 : i32
    %b = arith.trunci %by15 overflow<nsw> : i32 to i16
    %c = arith.trunci %by14 overflow<nsw> : i32 to i16
    %d = arith.xori %b, %c : i16
    linalg.yield %d : i16
  }
  return
}

// CHECK-LABEL: @fused
// CHECK-NOT: memref.alloc
// CHECK: %[[X:.*]] = vector.load %arg0
// CHECK-NEXT: %[[A:.*]] = arith.negf %[[X]]
// CHECK-NEXT: %[[B:.*]] = math.absf %[[A]]
// CHECK-NEXT: vector.store %[[B]], %arg1
func.func @fused(%x: memref<8xf32>, %y: memref<8xf32>) {
  %t = memref.alloc() : memref<8xf32>
  linalg.generic #row ins(%x : memref<8xf32>) outs(%t : memref<8xf32>) attrs = {resize.row = {lanes = 8, fused}} {
  ^bb0(%a: f32, %out: f32):
    %b = arith.negf %a : f32
    linalg.yield %b : f32
  }
  linalg.generic #row ins(%t : memref<8xf32>) outs(%y : memref<8xf32>) attrs = {resize.row = {lanes = 8}} {
  ^bb0(%a: f32, %out: f32):
    %b = math.absf %a : f32
    linalg.yield %b : f32
  }
  return
}

// CHECK-LABEL: @read_later_is_stored
// CHECK: %[[T:.*]] = memref.alloc
// CHECK: vector.store %{{.*}}, %[[T]]
// CHECK: vector.load %[[T]]
func.func @read_later_is_stored(%x: memref<8xf32>, %y: memref<8xf32>) -> memref<8xf32> {
  %t = memref.alloc() : memref<8xf32>
  linalg.generic #row ins(%x : memref<8xf32>) outs(%t : memref<8xf32>) attrs = {resize.row = {lanes = 8, fused}} {
  ^bb0(%a: f32, %out: f32):
    linalg.yield %a : f32
  }
  linalg.generic #row ins(%t : memref<8xf32>) outs(%y : memref<8xf32>) attrs = {resize.row = {lanes = 8}} {
  ^bb0(%a: f32, %out: f32):
    linalg.yield %a : f32
  }
  return %t : memref<8xf32>
}

// CHECK-LABEL: @left_alone
// CHECK-NOT: vector.
// CHECK-COUNT-3: linalg.generic
func.func @left_alone(%n: memref<21xf32>, %y: memref<21xf32>) {
  // No hints.
  linalg.generic #row ins(%n : memref<21xf32>) outs(%y : memref<21xf32>) {
  ^bb0(%a: f32, %out: f32):
    linalg.yield %a : f32
  }
  // An overlapping vector would add twice.
  linalg.generic #row ins(%n : memref<21xf32>) outs(%y : memref<21xf32>) attrs = {resize.row = {lanes = 8}} {
  ^bb0(%a: f32, %out: f32):
    %b = arith.addf %a, %out : f32
    linalg.yield %b : f32
  }
  // Lanes would branch apart.
  linalg.generic #row ins(%n : memref<21xf32>) outs(%y : memref<21xf32>) attrs = {resize.row = {lanes = 8}} {
  ^bb0(%a: f32, %out: f32):
    %isNumber = arith.cmpf ord, %a, %a : f32
    %b = scf.if %isNumber -> f32 {
      scf.yield %a : f32
    } else {
      %zero = arith.constant 0.0 : f32
      scf.yield %zero : f32
    }
    linalg.yield %b : f32
  }
  return
}

// Fused, the overlapping vector would read what the one before it wrote.
// CHECK-LABEL: @written_back_is_stored
// CHECK: %[[T:.*]] = memref.alloc
// CHECK: vector.store %{{.*}}, %[[T]]
func.func @written_back_is_stored(%y: memref<21xf32>) {
  %t = memref.alloc() : memref<21xf32>
  linalg.generic #row ins(%y : memref<21xf32>) outs(%t : memref<21xf32>) attrs = {resize.row = {lanes = 8, fused}} {
  ^bb0(%a: f32, %out: f32):
    %b = arith.negf %a : f32
    linalg.yield %b : f32
  }
  linalg.generic #row ins(%t : memref<21xf32>) outs(%y : memref<21xf32>) attrs = {resize.row = {lanes = 8}} {
  ^bb0(%a: f32, %out: f32):
    linalg.yield %a : f32
  }
  return
}

// CHECK-LABEL: @other_types
// CHECK-NOT: vector.
// CHECK-COUNT-3: linalg.generic
func.func @other_types(%u: memref<8xui8>, %v: memref<8xui8>, %s: memref<8xf32, 1>,
                       %x: memref<8xf32>, %y: memref<8xf32>, %n: i4) {
  linalg.generic #row ins(%u : memref<8xui8>) outs(%v : memref<8xui8>) attrs = {resize.row = {lanes = 8}} {
  ^bb0(%a: ui8, %out: ui8):
    linalg.yield %a : ui8
  }
  linalg.generic #row ins(%s : memref<8xf32, 1>) outs(%y : memref<8xf32>) attrs = {resize.row = {lanes = 8}} {
  ^bb0(%a: f32, %out: f32):
    linalg.yield %a : f32
  }
  linalg.generic #row ins(%x : memref<8xf32>) outs(%y : memref<8xf32>) attrs = {resize.row = {lanes = 8}} {
  ^bb0(%a: f32, %out: f32):
    %b = math.fpowi %a, %n : f32, i4
    linalg.yield %b : f32
  }
  return
}

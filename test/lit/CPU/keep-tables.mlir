// RUN: resize-opt %s --resize-keep-tables | FileCheck %s

#id = affine_map<(i) -> (i)>
#fill = {indexing_maps = [#id], iterator_types = ["parallel"]}
#map = {indexing_maps = [#id, #id], iterator_types = ["parallel"]}

// CHECK-LABEL: @kept
// CHECK-SAME: %[[N:.*]]: index, %[[SCALE:.*]]: f32
func.func @kept(%n: index, %scale: f32) attributes {resize.entry} {
  // Both tables share one block, and one key: its number, %n and %scale.
  // CHECK: %[[KEY:.*]] = memref.alloca() : memref<3xi64>
  // CHECK: arith.bitcast %[[SCALE]]
  // CHECK: resize.call "resize_allocate_tables"({{.*}}, %[[KEY]],
  // CHECK: %[[A:.*]] = memref.view
  // CHECK: %[[B:.*]] = memref.view
  // CHECK: scf.if
  // CHECK-NEXT: linalg.generic {{.*}} outs(%[[A]] :
  %a = memref.alloc(%n) : memref<?xf32>
  linalg.generic #fill outs(%a : memref<?xf32>) {
  ^bb0(%old: f32):
    linalg.yield %scale : f32
  }
  // A table may be made from another.
  // CHECK-NOT: resize.call
  // CHECK: linalg.generic {{.*}} ins(%[[A]] : {{.*}} outs(%[[B]] :
  %b = memref.alloc(%n) : memref<?xf32>
  linalg.generic #map ins(%a : memref<?xf32>) outs(%b : memref<?xf32>) {
  ^bb0(%x: f32, %old: f32):
    linalg.yield %x : f32
  }
  // One that comes after a read of those has a block of its own.
  // CHECK: memref.load %[[B]]
  // CHECK: resize.call "resize_allocate_tables"
  %c0 = arith.constant 0 : index
  %first = memref.load %b[%c0] : memref<?xf32>
  %c = memref.alloc(%n) : memref<?xf32>
  linalg.generic #fill outs(%c : memref<?xf32>) {
  ^bb0(%old: f32):
    linalg.yield %first : f32
  }
  return
}

// A fill moves with its branch.
// CHECK-LABEL: @branches
func.func @branches(%n: index, %one: f32, %wanted: i1) attributes {resize.entry} {
  // CHECK: resize.call
  // CHECK: %[[A:.*]] = memref.view
  // CHECK: %[[B:.*]] = memref.view
  // CHECK: scf.if
  // CHECK-NEXT: scf.if %arg2
  // CHECK-NEXT: linalg.generic {{.*}} outs(%[[A]] :
  // CHECK: linalg.generic {{.*}} outs(%[[B]] :
  %a = memref.alloc(%n) : memref<?xf32>
  scf.if %wanted {
    linalg.generic #fill outs(%a : memref<?xf32>) {
    ^bb0(%old: f32):
      linalg.yield %one : f32
    }
  }
  %b = memref.alloc(%n) : memref<?xf32>
  linalg.generic #fill outs(%b : memref<?xf32>) {
  ^bb0(%old: f32):
    linalg.yield %one : f32
  }
  %either = arith.select %wanted, %a, %b : memref<?xf32>
  // A branch has runs of its own.
  // CHECK: scf.if %arg2
  // CHECK: resize.call
  scf.if %wanted {
    %c = memref.alloc(%n) : memref<?xf32>
    linalg.generic #map ins(%either : memref<?xf32>) outs(%c : memref<?xf32>) {
    ^bb0(%x: f32, %old: f32):
      linalg.yield %x : f32
    }
  }
  return
}

memref.global "private" @mutable : memref<4xf32>

// CHECK-LABEL: @not_kept
// CHECK-NOT: resize.call
func.func @not_kept(%n: index, %one: f32, %input: memref<?xf32>, %wanted: i1) attributes {resize.entry} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %fromInput = memref.alloc(%n) : memref<?xf32>
  linalg.generic #map ins(%input : memref<?xf32>) outs(%fromInput : memref<?xf32>) {
  ^bb0(%x: f32, %old: f32):
    linalg.yield %x : f32
  }
  %fromThat = memref.alloc(%n) : memref<?xf32>
  linalg.generic #fill outs(%fromThat : memref<?xf32>) {
  ^bb0(%old: f32):
    %x = memref.load %fromInput[%c0] : memref<?xf32>
    linalg.yield %x : f32
  }
  %changed = memref.alloc(%n) : memref<?xf32>
  linalg.generic #fill outs(%changed : memref<?xf32>) {
  ^bb0(%old: f32):
    linalg.yield %one : f32
  }
  memref.store %one, %changed[%c0] : memref<?xf32>
  %readEarly = memref.alloc(%n) : memref<?xf32>
  %stale = memref.load %readEarly[%c0] : memref<?xf32>
  linalg.generic #fill outs(%readEarly : memref<?xf32>) {
  ^bb0(%old: f32):
    linalg.yield %one : f32
  }
  %inLoop = memref.alloc(%n) : memref<?xf32>
  scf.for %i = %c0 to %n step %c1 {
    linalg.generic #fill outs(%inLoop : memref<?xf32>) {
    ^bb0(%old: f32):
      linalg.yield %one : f32
    }
  }
  %fromGlobal = memref.alloc(%n) : memref<?xf32>
  scf.if %wanted {
    %global = memref.get_global @mutable : memref<4xf32>
    linalg.generic #fill outs(%fromGlobal : memref<?xf32>) {
    ^bb0(%old: f32):
      %x = memref.load %global[%c0] : memref<4xf32>
      linalg.yield %x : f32
    }
  }
  %readElsewhere = memref.alloc(%n) : memref<?xf32>
  linalg.generic #fill outs(%readElsewhere : memref<?xf32>) {
  ^bb0(%old: f32):
    linalg.yield %one : f32
  }
  cf.br ^next
^next:
  %last = memref.load %readElsewhere[%c0] : memref<?xf32>
  return
}

// Version 0.1.0 wrote this from examples/tiny.onnxtxt, for x86-64-v3. It names
// no target, but its intrinsics need one.

// RUN: resize-opt %s --resize-lower-host | mlir-translate --mlir-to-llvmir > %t.ll
// RUN: FileCheck %s < %t.ll
// RUN: llc %t.ll -o /dev/null
// CHECK: "target-cpu"="x86-64-v3"

module {
  llvm.func @resize_allocate(!llvm.ptr, i64) -> !llvm.ptr
  llvm.func @resize_end(!llvm.ptr) -> i32
  llvm.func @resize_begin(!llvm.ptr, !llvm.ptr)
  func.func @model_shapes(%arg0: !llvm.ptr, %arg1: !llvm.ptr, %arg2: !llvm.ptr) -> i32 {
    %c552_i64 = arith.constant 552 : i64
    %0 = llvm.alloca %c552_i64 x i8 {alignment = 16 : i64} : (i64) -> !llvm.ptr
    llvm.call @resize_begin(%0, %arg2) : (!llvm.ptr, !llvm.ptr) -> ()
    %c3_i64 = arith.constant 3 : i64
    llvm.store %c3_i64, %arg1 {alignment = 8 : i64} : i64, !llvm.ptr
    %c1_i64 = arith.constant 1 : i64
    %1 = llvm.getelementptr %arg1[%c1_i64] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<8 x i8>
    %c8_i64 = arith.constant 8 : i64
    llvm.store %c8_i64, %1 {alignment = 8 : i64} : i64, !llvm.ptr
    %2 = llvm.call @resize_end(%0) : (!llvm.ptr) -> i32
    return %2 : i32
  }
  func.func @model_run(%arg0: !llvm.ptr, %arg1: !llvm.ptr, %arg2: !llvm.ptr) -> i32 {
    %c552_i64 = arith.constant 552 : i64
    %0 = llvm.alloca %c552_i64 x i8 {alignment = 16 : i64} : (i64) -> !llvm.ptr
    llvm.call @resize_begin(%0, %arg2) : (!llvm.ptr, !llvm.ptr) -> ()
    %c1728_i64 = arith.constant 1728 : i64
    %1 = llvm.call @resize_allocate(%0, %c1728_i64) : (!llvm.ptr, i64) -> !llvm.ptr
    %2 = llvm.ptrtoint %1 : !llvm.ptr to i64
    %c0_i64 = arith.constant 0 : i64
    %3 = arith.cmpi ne, %2, %c0_i64 : i64
    resize.check %3, ""
    call @kernel.12(%c0_i64, %1, %arg0, %arg1) : (i64, !llvm.ptr, !llvm.ptr, !llvm.ptr) -> ()
    %4 = llvm.call @resize_end(%0) : (!llvm.ptr) -> i32
    return %4 : i32
  }
  llvm.mlir.global internal constant @constant.4("\00\00\00\00\00\00\00\00\00\00\00\00") {addr_space = 0 : i32, alignment = 64 : i64}
  llvm.mlir.global internal constant @constant.5("\00\00\80?\00\00\00\00\00\00\00?\00\00\00?\00\00\00\00\00\00\80?") {addr_space = 0 : i32, alignment = 64 : i64}
  llvm.mlir.global internal constant @constant.6("\00\00\00\00\00\00\00\00\00\00\00\00\01\00\00\00\01\00\00\00\02\00\00\00\02\00\00\00\02\00\00\00") {addr_space = 0 : i32, alignment = 64 : i64}
  llvm.mlir.global internal constant @constant.7("\00\00\80?\00\00\00\00\00\00@?\00\00\80>\00\00\80>\00\00@?\00\00@?\00\00\80>\00\00\80>\00\00@?\00\00@?\00\00\80>\00\00\80>\00\00@?\00\00\00\00\00\00\80?") {addr_space = 0 : i32, alignment = 64 : i64}
  llvm.mlir.global internal constant @constant.8("\00\00\00\00\01\00\00\00") {addr_space = 0 : i32, alignment = 64 : i64}
  llvm.mlir.global internal constant @constant.9("\00\01\02\03\00\01\02\03\00\01\02\03\04\05\06\07\00\01\02\03\04\05\06\07\04\05\06\07\04\05\06\07") {addr_space = 0 : i32, alignment = 64 : i64}
  llvm.mlir.global internal constant @constant.10("\00\00\80?\00\00@?\00\00\80>\00\00@?\00\00\80>\00\00@?\00\00\80>\00\00\00\00\00\00\00\00\00\00\80>\00\00@?\00\00\80>\00\00@?\00\00\80>\00\00@?\00\00\80?") {addr_space = 0 : i32, alignment = 64 : i64}
  func.func private @kernel.12(%arg0: i64, %arg1: !llvm.ptr, %arg2: !llvm.ptr, %arg3: !llvm.ptr) {
    %0 = llvm.mlir.addressof @constant.4 : !llvm.ptr
    %1 = llvm.mlir.addressof @constant.9 : !llvm.ptr
    %2 = llvm.mlir.addressof @constant.10 : !llvm.ptr
    %3 = llvm.mlir.addressof @constant.5 : !llvm.ptr
    %c1152_i64 = arith.constant 1152 : i64
    %4 = llvm.getelementptr %arg1[%c1152_i64] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<1 x i8>
    %c1216_i64 = arith.constant 1216 : i64
    %5 = llvm.getelementptr %arg1[%c1216_i64] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<1 x i8>
    %c1600_i64 = arith.constant 1600 : i64
    %6 = llvm.getelementptr %arg1[%c1600_i64] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<1 x i8>
    %c1664_i64 = arith.constant 1664 : i64
    %7 = llvm.getelementptr %arg1[%c1664_i64] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<1 x i8>
    %c0 = arith.constant 0 : index
    %c2 = arith.constant 2 : index
    %c1 = arith.constant 1 : index
    %c0_i64 = arith.constant 0 : i64
    llvm.store %c0_i64, %6 {alignment = 8 : i64} : i64, !llvm.ptr
    %cst = arith.constant 1.000000e+00 : f64
    llvm.store %cst, %7 {alignment = 8 : i64} : f64, !llvm.ptr
    %c3 = arith.constant 3 : index
    %c-2147483648 = arith.constant -2147483648 : index
    %8:2 = scf.for %arg4 = %c0 to %c3 step %c1 iter_args(%arg5 = %c-2147483648, %arg6 = %c-2147483648) -> (index, index) {
      %9 = arith.index_cast %arg4 : index to i64
      %10 = llvm.getelementptr %0[%9] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
      %11 = llvm.load %10 {alignment = 4 : i64} : !llvm.ptr -> i32
      %12 = arith.index_cast %11 : i32 to index
      %13 = arith.cmpi slt, %12, %arg5 : index
      %14 = arith.maxsi %arg6, %12 : index
      %15 = arith.select %13, %12, %14 : index
      %16 = arith.addi %12, %c2 : index
      %17 = scf.for %arg7 = %15 to %16 step %c2 iter_args(%arg8 = %15) -> (index) {
        %true = arith.constant true
        %50 = scf.for %arg9 = %c0 to %c2 step %c1 iter_args(%arg10 = %true) -> (i1) {
          %107 = arith.addi %arg7, %arg9 : index
          %108 = arith.addi %107, %c3 : index
          %109 = arith.index_cast %108 : index to i32
          %c3_i32_3 = arith.constant 3 : i32
          %110 = arith.remui %109, %c3_i32_3 : i32
          %111 = arith.index_castui %110 : i32 to index
          %c32_4 = arith.constant 32 : index
          %112 = arith.muli %111, %c32_4 : index
          %113 = arith.index_cast %112 : index to i64
          %114 = llvm.getelementptr %5[%113] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
          %c144 = arith.constant 144 : index
          %115 = arith.muli %arg9, %c144 : index
          %116 = arith.index_cast %115 : index to i64
          %117 = llvm.getelementptr %arg1[%116] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
          %118 = arith.minsi %107, %c1 : index
          %119 = llvm.load %6 {alignment = 8 : i64} : !llvm.ptr -> i64
          %120 = arith.index_cast %119 : i64 to index
          %121 = arith.muli %120, %c2 : index
          %122 = arith.addi %121, %118 : index
          %c4 = arith.constant 4 : index
          %123 = arith.muli %122, %c4 : index
          %c132 = arith.constant 132 : index
          %124 = arith.addi %123, %c132 : index
          %c8_5 = arith.constant 8 : index
          %125 = arith.cmpi sle, %124, %c8_5 : index
          %126 = scf.if %125 -> (!llvm.ptr) {
            %132 = arith.index_cast %123 : index to i64
            %133 = llvm.getelementptr %arg2[%132] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
            scf.yield %133 : !llvm.ptr
          } else {
            %132 = arith.index_cast %123 : index to i64
            %133 = llvm.getelementptr %arg2[%132] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
            %134 = llvm.load %133 {alignment = 4 : i64} : !llvm.ptr -> vector<4xf32>
            llvm.store %134, %117 {alignment = 4 : i64} : vector<4xf32>, !llvm.ptr
            scf.yield %117 : !llvm.ptr
          }
          %127 = arith.index_cast %arg9 : index to i64
          %128 = llvm.getelementptr %4[%127] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<8 x i8>
          llvm.store %126, %128 {alignment = 8 : i64} : !llvm.ptr, !llvm.ptr
          %129 = llvm.ptrtoint %126 : !llvm.ptr to i64
          %130 = llvm.ptrtoint %114 : !llvm.ptr to i64
          %131 = arith.cmpi ne, %129, %130 : i64
          scf.yield %131 : i1
        }
        %51 = llvm.load %4 {alignment = 8 : i64} : !llvm.ptr -> !llvm.ptr
        %52 = arith.addi %arg7, %c3 : index
        %53 = arith.index_cast %52 : index to i32
        %c3_i32_0 = arith.constant 3 : i32
        %54 = arith.remui %53, %c3_i32_0 : i32
        %55 = arith.index_castui %54 : i32 to index
        %c32_1 = arith.constant 32 : index
        %56 = arith.muli %55, %c32_1 : index
        %57 = arith.index_cast %56 : index to i64
        %58 = llvm.getelementptr %5[%57] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
        %c1_i64 = arith.constant 1 : i64
        %59 = llvm.getelementptr %4[%c1_i64] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<8 x i8>
        %60 = llvm.load %59 {alignment = 8 : i64} : !llvm.ptr -> !llvm.ptr
        %61 = arith.addi %arg7, %c1 : index
        %62 = arith.addi %61, %c3 : index
        %63 = arith.index_cast %62 : index to i32
        %64 = arith.remui %63, %c3_i32_0 : i32
        %65 = arith.index_castui %64 : i32 to index
        %66 = arith.muli %65, %c32_1 : index
        %67 = arith.index_cast %66 : index to i64
        %68 = llvm.getelementptr %5[%67] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
        %69 = llvm.load %1 {alignment = 4 : i64} : !llvm.ptr -> vector<8xi32>
        %70 = llvm.load %2 {alignment = 4 : i64} : !llvm.ptr -> vector<8xf32>
        %c8_i64 = arith.constant 8 : i64
        %71 = llvm.getelementptr %2[%c8_i64] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
        %72 = llvm.load %71 {alignment = 4 : i64} : !llvm.ptr -> vector<8xf32>
        %73 = llvm.load %51 {alignment = 4 : i64} : !llvm.ptr -> vector<4xf32>
        %74 = llvm.getelementptr %51[%c1_i64] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
        %75 = llvm.load %74 {alignment = 4 : i64} : !llvm.ptr -> vector<4xf32>
        %76 = vector.shuffle %73, %75 [0, 1, 2, 3, 4, 5, 6, 7] : vector<4xf32>, vector<4xf32>
        %77 = vector.bitcast %76 : vector<8xf32> to vector<32xi8>
        %78 = vector.bitcast %69 : vector<8xi32> to vector<32xi8>
        %79 = llvm.call_intrinsic "llvm.x86.avx2.pshuf.b"(%77, %78) : (vector<32xi8>, vector<32xi8>) -> vector<32xi8>
        %80 = vector.bitcast %79 : vector<32xi8> to vector<8xf32>
        %81 = arith.mulf %80, %70 : vector<8xf32>
        %82 = llvm.load %51 {alignment = 4 : i64} : !llvm.ptr -> vector<4xf32>
        %83 = llvm.load %74 {alignment = 4 : i64} : !llvm.ptr -> vector<4xf32>
        %84 = vector.shuffle %82, %83 [0, 1, 2, 3, 4, 5, 6, 7] : vector<4xf32>, vector<4xf32>
        %cst_2 = arith.constant dense<67372036> : vector<8xi32>
        %85 = arith.addi %69, %cst_2 : vector<8xi32>
        %86 = vector.bitcast %84 : vector<8xf32> to vector<32xi8>
        %87 = vector.bitcast %85 : vector<8xi32> to vector<32xi8>
        %88 = llvm.call_intrinsic "llvm.x86.avx2.pshuf.b"(%86, %87) : (vector<32xi8>, vector<32xi8>) -> vector<32xi8>
        %89 = vector.bitcast %88 : vector<32xi8> to vector<8xf32>
        %90 = llvm.intr.fmuladd(%89, %72, %81) : (vector<8xf32>, vector<8xf32>, vector<8xf32>) -> vector<8xf32>
        %91 = llvm.load %60 {alignment = 4 : i64} : !llvm.ptr -> vector<4xf32>
        %92 = llvm.getelementptr %60[%c1_i64] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
        %93 = llvm.load %92 {alignment = 4 : i64} : !llvm.ptr -> vector<4xf32>
        %94 = vector.shuffle %91, %93 [0, 1, 2, 3, 4, 5, 6, 7] : vector<4xf32>, vector<4xf32>
        %95 = vector.bitcast %94 : vector<8xf32> to vector<32xi8>
        %96 = llvm.call_intrinsic "llvm.x86.avx2.pshuf.b"(%95, %78) : (vector<32xi8>, vector<32xi8>) -> vector<32xi8>
        %97 = vector.bitcast %96 : vector<32xi8> to vector<8xf32>
        %98 = arith.mulf %97, %70 : vector<8xf32>
        %99 = llvm.load %60 {alignment = 4 : i64} : !llvm.ptr -> vector<4xf32>
        %100 = llvm.load %92 {alignment = 4 : i64} : !llvm.ptr -> vector<4xf32>
        %101 = vector.shuffle %99, %100 [0, 1, 2, 3, 4, 5, 6, 7] : vector<4xf32>, vector<4xf32>
        %102 = vector.bitcast %101 : vector<8xf32> to vector<32xi8>
        %103 = llvm.call_intrinsic "llvm.x86.avx2.pshuf.b"(%102, %87) : (vector<32xi8>, vector<32xi8>) -> vector<32xi8>
        %104 = vector.bitcast %103 : vector<32xi8> to vector<8xf32>
        %105 = llvm.intr.fmuladd(%104, %72, %98) : (vector<8xf32>, vector<8xf32>, vector<8xf32>) -> vector<8xf32>
        llvm.store %90, %58 {alignment = 4 : i64} : vector<8xf32>, !llvm.ptr
        llvm.store %105, %68 {alignment = 4 : i64} : vector<8xf32>, !llvm.ptr
        %106 = arith.addi %arg7, %c2 : index
        scf.yield %106 : index
      }
      %18 = arith.addi %12, %c3 : index
      %19 = arith.index_cast %18 : index to i32
      %c3_i32 = arith.constant 3 : i32
      %20 = arith.remui %19, %c3_i32 : i32
      %21 = arith.index_castui %20 : i32 to index
      %c32 = arith.constant 32 : index
      %22 = arith.muli %21, %c32 : index
      %23 = arith.index_cast %22 : index to i64
      %24 = llvm.getelementptr %5[%23] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
      %25 = arith.addi %12, %c1 : index
      %26 = arith.addi %25, %c3 : index
      %27 = arith.index_cast %26 : index to i32
      %28 = arith.remui %27, %c3_i32 : i32
      %29 = arith.index_castui %28 : i32 to index
      %30 = arith.muli %29, %c32 : index
      %31 = arith.index_cast %30 : index to i64
      %32 = llvm.getelementptr %5[%31] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
      %33 = arith.muli %arg4, %c2 : index
      %34 = arith.index_cast %33 : index to i64
      %35 = llvm.getelementptr %3[%34] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
      %36 = llvm.load %35 {alignment = 4 : i64} : !llvm.ptr -> f32
      %37 = arith.addi %33, %c1 : index
      %38 = arith.index_cast %37 : index to i64
      %39 = llvm.getelementptr %3[%38] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
      %40 = llvm.load %39 {alignment = 4 : i64} : !llvm.ptr -> f32
      %c8 = arith.constant 8 : index
      %41 = arith.muli %arg4, %c8 : index
      %42 = arith.index_cast %41 : index to i64
      %43 = llvm.getelementptr %arg3[%42] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
      %44 = llvm.load %24 {alignment = 4 : i64} : !llvm.ptr -> vector<8xf32>
      %45 = vector.broadcast %36 : f32 to vector<8xf32>
      %46 = arith.mulf %44, %45 : vector<8xf32>
      %47 = llvm.load %32 {alignment = 4 : i64} : !llvm.ptr -> vector<8xf32>
      %48 = vector.broadcast %40 : f32 to vector<8xf32>
      %49 = llvm.intr.fmuladd(%47, %48, %46) : (vector<8xf32>, vector<8xf32>, vector<8xf32>) -> vector<8xf32>
      llvm.store %49, %43 {alignment = 4 : i64} : vector<8xf32>, !llvm.ptr
      scf.yield %12, %17 : index, index
    }
    return
  }
}

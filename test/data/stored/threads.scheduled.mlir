module {
  llvm.func @resize_allocate(!llvm.ptr, i64) -> !llvm.ptr
  llvm.func @omp_get_max_threads() -> i32
  llvm.func @resize_end(!llvm.ptr) -> i32
  llvm.func @resize_begin(!llvm.ptr, !llvm.ptr)
  func.func @main_shapes(%arg0: !llvm.ptr, %arg1: !llvm.ptr, %arg2: !llvm.ptr) -> i32 {
    %c552_i64 = arith.constant 552 : i64
    %0 = llvm.alloca %c552_i64 x i8 {alignment = 16 : i64} : (i64) -> !llvm.ptr
    llvm.call @resize_begin(%0, %arg2) : (!llvm.ptr, !llvm.ptr) -> ()
    %c600_i64 = arith.constant 600 : i64
    llvm.store %c600_i64, %arg1 {alignment = 8 : i64} : i64, !llvm.ptr
    %c1_i64 = arith.constant 1 : i64
    %1 = llvm.getelementptr %arg1[%c1_i64] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<8 x i8>
    %c32_i64 = arith.constant 32 : i64
    llvm.store %c32_i64, %1 {alignment = 8 : i64} : i64, !llvm.ptr
    %c2_i64 = arith.constant 2 : i64
    %2 = llvm.getelementptr %arg1[%c2_i64] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<8 x i8>
    llvm.store %c32_i64, %2 {alignment = 8 : i64} : i64, !llvm.ptr
    %3 = llvm.call @resize_end(%0) : (!llvm.ptr) -> i32
    return %3 : i32
  }
  func.func @main_run(%arg0: !llvm.ptr, %arg1: !llvm.ptr, %arg2: !llvm.ptr) -> i32 {
    %c552_i64 = arith.constant 552 : i64
    %0 = llvm.alloca %c552_i64 x i8 {alignment = 16 : i64} : (i64) -> !llvm.ptr
    llvm.call @resize_begin(%0, %arg2) : (!llvm.ptr, !llvm.ptr) -> ()
    %1 = llvm.call @omp_get_max_threads() : () -> i32
    %2 = arith.index_cast %1 : i32 to index
    %c86 = arith.constant 86 : index
    %3 = arith.minsi %c86, %2 : index
    %c1152 = arith.constant 1152 : index
    %4 = arith.muli %3, %c1152 : index
    %5 = arith.index_cast %4 : index to i64
    %6 = llvm.call @resize_allocate(%0, %5) : (!llvm.ptr, i64) -> !llvm.ptr
    %7 = llvm.ptrtoint %6 : !llvm.ptr to i64
    %c0_i64 = arith.constant 0 : i64
    %8 = arith.cmpi ne, %7, %c0_i64 : i64
    resize.check %8, ""
    %c1 = arith.constant 1 : index
    %9 = arith.cmpi eq, %3, %c1 : index
    scf.if %9 {
      func.call @kernel.8(%c0_i64, %3, %6, %arg0, %arg1) : (i64, index, !llvm.ptr, !llvm.ptr, !llvm.ptr) -> ()
    } else {
      %11 = arith.index_cast %3 : index to i32
      %12 = arith.index_cast %3 : index to i64
      %c1_i64 = arith.constant 1 : i64
      omp.parallel num_threads(%11 : i32) {
        omp.wsloop nowait {
          omp.loop_nest (%arg3) : i64 = (%c0_i64) to (%12) step (%c1_i64) {
            func.call @kernel.8(%arg3, %3, %6, %arg0, %arg1) : (i64, index, !llvm.ptr, !llvm.ptr, !llvm.ptr) -> ()
            omp.yield
          }
        }
        omp.terminator
      }
    }
    %10 = llvm.call @resize_end(%0) : (!llvm.ptr) -> i32
    return %10 : i32
  }
  llvm.mlir.global internal constant @constant.4("\00\00\00\00\00\00\00\00\00\00\00\00\01\00\00\00\01\00\00\00\02\00\00\00\02\00\00\00\03\00\00\00\03\00\00\00\04\00\00\00\04\00\00\00\05\00\00\00\05\00\00\00\06\00\00\00\06\00\00\00\07\00\00\00\07\00\00\00\08\00\00\00\08\00\00\00\09\00\00\00\09\00\00\00\0A\00\00\00\0A\00\00\00\0B\00\00\00\0B\00\00\00\0C\00\00\00\0C\00\00\00\0D\00\00\00\0D\00\00\00\0E\00\00\00\0E\00\00\00\0E\00\00\00") {addr_space = 0 : i32, alignment = 64 : i64}
  llvm.mlir.global internal constant @constant.5("\00\00\80?\00\00\00\00\00\00@?\00\00\80>\00\00\80>\00\00@?\00\00@?\00\00\80>\00\00\80>\00\00@?\00\00@?\00\00\80>\00\00\80>\00\00@?\00\00@?\00\00\80>\00\00\80>\00\00@?\00\00@?\00\00\80>\00\00\80>\00\00@?\00\00@?\00\00\80>\00\00\80>\00\00@?\00\00@?\00\00\80>\00\00\80>\00\00@?\00\00@?\00\00\80>\00\00\80>\00\00@?\00\00@?\00\00\80>\00\00\80>\00\00@?\00\00@?\00\00\80>\00\00\80>\00\00@?\00\00@?\00\00\80>\00\00\80>\00\00@?\00\00@?\00\00\80>\00\00\80>\00\00@?\00\00@?\00\00\80>\00\00\80>\00\00@?\00\00@?\00\00\80>\00\00\80>\00\00@?\00\00@?\00\00\80>\00\00\80>\00\00@?\00\00\00\00\00\00\80?") {addr_space = 0 : i32, alignment = 64 : i64}
  func.func private @kernel.8(%arg0: i64, %arg1: index, %arg2: !llvm.ptr, %arg3: !llvm.ptr, %arg4: !llvm.ptr) {
    %0 = llvm.mlir.addressof @constant.4 : !llvm.ptr
    %1 = llvm.mlir.addressof @constant.5 : !llvm.ptr
    %2 = arith.index_cast %arg0 : i64 to index
    %c19200 = arith.constant 19200 : index
    %3 = arith.divsi %c19200, %arg1 : index
    %4 = arith.muli %3, %2 : index
    %5 = arith.remsi %c19200, %arg1 : index
    %6 = arith.minsi %2, %5 : index
    %7 = arith.addi %4, %6 : index
    %c1 = arith.constant 1 : index
    %8 = arith.addi %2, %c1 : index
    %9 = arith.muli %3, %8 : index
    %10 = arith.minsi %8, %5 : index
    %11 = arith.addi %9, %10 : index
    %c1152 = arith.constant 1152 : index
    %12 = arith.muli %2, %c1152 : index
    %13 = arith.index_cast %12 : index to i64
    %14 = llvm.getelementptr %arg2[%13] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<1 x i8>
    %c576_i64 = arith.constant 576 : i64
    %15 = llvm.getelementptr %14[%c576_i64] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<1 x i8>
    %c640_i64 = arith.constant 640 : i64
    %16 = llvm.getelementptr %14[%c640_i64] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<1 x i8>
    %c1024_i64 = arith.constant 1024 : i64
    %17 = llvm.getelementptr %14[%c1024_i64] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<1 x i8>
    %c1088_i64 = arith.constant 1088 : i64
    %18 = llvm.getelementptr %14[%c1088_i64] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<1 x i8>
    %c32 = arith.constant 32 : index
    %19 = arith.divsi %7, %c32 : index
    %c31 = arith.constant 31 : index
    %20 = arith.addi %11, %c31 : index
    %21 = arith.divsi %20, %c32 : index
    scf.for %arg5 = %19 to %21 step %c1 {
      %22 = arith.muli %arg5, %c32 : index
      %23 = arith.subi %7, %22 : index
      %c0 = arith.constant 0 : index
      %24 = arith.maxsi %23, %c0 : index
      %25 = arith.subi %11, %22 : index
      %26 = arith.minsi %25, %c32 : index
      %27 = arith.index_cast %arg5 : index to i64
      llvm.store %27, %17 {alignment = 8 : i64} : i64, !llvm.ptr
      %cst = arith.constant 1.000000e+00 : f64
      llvm.store %cst, %18 {alignment = 8 : i64} : f64, !llvm.ptr
      %c-2147483648 = arith.constant -2147483648 : index
      %28:2 = scf.for %arg6 = %24 to %26 step %c1 iter_args(%arg7 = %c-2147483648, %arg8 = %c-2147483648) -> (index, index) {
        %29 = arith.index_cast %arg6 : index to i64
        %30 = llvm.getelementptr %0[%29] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
        %31 = llvm.load %30 {alignment = 4 : i64} : !llvm.ptr -> i32
        %32 = arith.index_cast %31 : i32 to index
        %33 = arith.cmpi slt, %32, %arg7 : index
        %34 = arith.maxsi %arg8, %32 : index
        %35 = arith.select %33, %32, %34 : index
        %c2 = arith.constant 2 : index
        %36 = arith.addi %32, %c2 : index
        %37 = scf.for %arg9 = %35 to %36 step %c1 iter_args(%arg10 = %35) -> (index) {
          %64 = arith.addi %arg9, %c2 : index
          %65 = arith.index_cast %64 : index to i32
          %c2_i32_0 = arith.constant 2 : i32
          %66 = arith.remui %65, %c2_i32_0 : i32
          %67 = arith.index_castui %66 : i32 to index
          %c48_1 = arith.constant 48 : index
          %68 = arith.muli %67, %c48_1 : index
          %69 = arith.index_cast %68 : index to i64
          %70 = llvm.getelementptr %16[%69] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
          %c15 = arith.constant 15 : index
          %71 = arith.minsi %arg9, %c15 : index
          %72 = llvm.load %17 {alignment = 8 : i64} : !llvm.ptr -> i64
          %73 = arith.index_cast %72 : i64 to index
          %c16 = arith.constant 16 : index
          %74 = arith.muli %73, %c16 : index
          %75 = arith.addi %74, %71 : index
          %76 = arith.muli %75, %c16 : index
          %c144 = arith.constant 144 : index
          %77 = arith.addi %76, %c144 : index
          %c153600 = arith.constant 153600 : index
          %78 = arith.cmpi sle, %77, %c153600 : index
          %79 = scf.if %78 -> (!llvm.ptr) {
            %84 = arith.index_cast %76 : index to i64
            %85 = llvm.getelementptr %arg3[%84] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
            scf.yield %85 : !llvm.ptr
          } else {
            %c4_3 = arith.constant 4 : index
            scf.for %arg11 = %c0 to %c16 step %c4_3 {
              %84 = arith.addi %76, %arg11 : index
              %85 = arith.index_cast %84 : index to i64
              %86 = llvm.getelementptr %arg3[%85] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
              %87 = llvm.load %86 {alignment = 4 : i64} : !llvm.ptr -> vector<4xf32>
              %88 = arith.index_cast %arg11 : index to i64
              %89 = llvm.getelementptr %14[%88] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
              llvm.store %87, %89 {alignment = 4 : i64} : vector<4xf32>, !llvm.ptr
            }
            scf.yield %14 : !llvm.ptr
          }
          llvm.store %79, %15 {alignment = 8 : i64} : !llvm.ptr, !llvm.ptr
          %80 = llvm.ptrtoint %79 : !llvm.ptr to i64
          %81 = llvm.ptrtoint %70 : !llvm.ptr to i64
          %82 = llvm.load %15 {alignment = 8 : i64} : !llvm.ptr -> !llvm.ptr
          %c4_2 = arith.constant 4 : index
          scf.for %arg11 = %c0 to %c32 step %c4_2 {
            %84 = arith.index_cast %arg11 : index to i64
            %85 = llvm.getelementptr %0[%84] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
            %86 = llvm.load %85 {alignment = 4 : i64} : !llvm.ptr -> i32
            %87 = arith.index_cast %86 : i32 to index
            %88 = arith.muli %arg11, %c2 : index
            %89 = arith.index_cast %88 : index to i64
            %90 = llvm.getelementptr %1[%89] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
            %91 = llvm.load %90 {alignment = 4 : i64} : !llvm.ptr -> f32
            %c1_i64 = arith.constant 1 : i64
            %92 = llvm.getelementptr %90[%c1_i64] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
            %93 = llvm.load %92 {alignment = 4 : i64} : !llvm.ptr -> f32
            %94 = arith.index_cast %87 : index to i64
            %95 = llvm.getelementptr %82[%94] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
            %96 = llvm.load %95 {alignment = 4 : i64} : !llvm.ptr -> f32
            %97 = arith.mulf %96, %91 : f32
            %98 = arith.addi %87, %c1 : index
            %99 = arith.index_cast %98 : index to i64
            %100 = llvm.getelementptr %82[%99] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
            %101 = llvm.load %100 {alignment = 4 : i64} : !llvm.ptr -> f32
            %102 = llvm.intr.fmuladd(%101, %93, %97) : (f32, f32, f32) -> f32
            %103 = llvm.getelementptr %70[%84] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
            llvm.store %102, %103 {alignment = 4 : i64} : f32, !llvm.ptr
            %104 = arith.addi %arg11, %c1 : index
            %105 = arith.index_cast %104 : index to i64
            %106 = llvm.getelementptr %0[%105] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
            %107 = llvm.load %106 {alignment = 4 : i64} : !llvm.ptr -> i32
            %108 = arith.index_cast %107 : i32 to index
            %109 = arith.muli %104, %c2 : index
            %110 = arith.index_cast %109 : index to i64
            %111 = llvm.getelementptr %1[%110] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
            %112 = llvm.load %111 {alignment = 4 : i64} : !llvm.ptr -> f32
            %113 = llvm.getelementptr %111[%c1_i64] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
            %114 = llvm.load %113 {alignment = 4 : i64} : !llvm.ptr -> f32
            %115 = arith.index_cast %108 : index to i64
            %116 = llvm.getelementptr %82[%115] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
            %117 = llvm.load %116 {alignment = 4 : i64} : !llvm.ptr -> f32
            %118 = arith.mulf %117, %112 : f32
            %119 = arith.addi %108, %c1 : index
            %120 = arith.index_cast %119 : index to i64
            %121 = llvm.getelementptr %82[%120] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
            %122 = llvm.load %121 {alignment = 4 : i64} : !llvm.ptr -> f32
            %123 = llvm.intr.fmuladd(%122, %114, %118) : (f32, f32, f32) -> f32
            %124 = llvm.getelementptr %70[%105] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
            llvm.store %123, %124 {alignment = 4 : i64} : f32, !llvm.ptr
            %125 = arith.addi %arg11, %c2 : index
            %126 = arith.index_cast %125 : index to i64
            %127 = llvm.getelementptr %0[%126] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
            %128 = llvm.load %127 {alignment = 4 : i64} : !llvm.ptr -> i32
            %129 = arith.index_cast %128 : i32 to index
            %130 = arith.muli %125, %c2 : index
            %131 = arith.index_cast %130 : index to i64
            %132 = llvm.getelementptr %1[%131] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
            %133 = llvm.load %132 {alignment = 4 : i64} : !llvm.ptr -> f32
            %134 = llvm.getelementptr %132[%c1_i64] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
            %135 = llvm.load %134 {alignment = 4 : i64} : !llvm.ptr -> f32
            %136 = arith.index_cast %129 : index to i64
            %137 = llvm.getelementptr %82[%136] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
            %138 = llvm.load %137 {alignment = 4 : i64} : !llvm.ptr -> f32
            %139 = arith.mulf %138, %133 : f32
            %140 = arith.addi %129, %c1 : index
            %141 = arith.index_cast %140 : index to i64
            %142 = llvm.getelementptr %82[%141] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
            %143 = llvm.load %142 {alignment = 4 : i64} : !llvm.ptr -> f32
            %144 = llvm.intr.fmuladd(%143, %135, %139) : (f32, f32, f32) -> f32
            %145 = llvm.getelementptr %70[%126] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
            llvm.store %144, %145 {alignment = 4 : i64} : f32, !llvm.ptr
            %c3 = arith.constant 3 : index
            %146 = arith.addi %arg11, %c3 : index
            %147 = arith.index_cast %146 : index to i64
            %148 = llvm.getelementptr %0[%147] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
            %149 = llvm.load %148 {alignment = 4 : i64} : !llvm.ptr -> i32
            %150 = arith.index_cast %149 : i32 to index
            %151 = arith.muli %146, %c2 : index
            %152 = arith.index_cast %151 : index to i64
            %153 = llvm.getelementptr %1[%152] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
            %154 = llvm.load %153 {alignment = 4 : i64} : !llvm.ptr -> f32
            %155 = llvm.getelementptr %153[%c1_i64] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
            %156 = llvm.load %155 {alignment = 4 : i64} : !llvm.ptr -> f32
            %157 = arith.index_cast %150 : index to i64
            %158 = llvm.getelementptr %82[%157] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
            %159 = llvm.load %158 {alignment = 4 : i64} : !llvm.ptr -> f32
            %160 = arith.mulf %159, %154 : f32
            %161 = arith.addi %150, %c1 : index
            %162 = arith.index_cast %161 : index to i64
            %163 = llvm.getelementptr %82[%162] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
            %164 = llvm.load %163 {alignment = 4 : i64} : !llvm.ptr -> f32
            %165 = llvm.intr.fmuladd(%164, %156, %160) : (f32, f32, f32) -> f32
            %166 = llvm.getelementptr %70[%147] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
            llvm.store %165, %166 {alignment = 4 : i64} : f32, !llvm.ptr
          }
          %83 = arith.addi %arg9, %c1 : index
          scf.yield %83 : index
        }
        %38 = arith.addi %22, %arg6 : index
        %39 = arith.index_cast %36 : index to i32
        %c2_i32 = arith.constant 2 : i32
        %40 = arith.remui %39, %c2_i32 : i32
        %41 = arith.index_castui %40 : i32 to index
        %c48 = arith.constant 48 : index
        %42 = arith.muli %41, %c48 : index
        %43 = arith.index_cast %42 : index to i64
        %44 = llvm.getelementptr %16[%43] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
        %45 = arith.addi %32, %c1 : index
        %46 = arith.addi %45, %c2 : index
        %47 = arith.index_cast %46 : index to i32
        %48 = arith.remui %47, %c2_i32 : i32
        %49 = arith.index_castui %48 : i32 to index
        %50 = arith.muli %49, %c48 : index
        %51 = arith.index_cast %50 : index to i64
        %52 = llvm.getelementptr %16[%51] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
        %53 = arith.muli %arg6, %c2 : index
        %54 = arith.index_cast %53 : index to i64
        %55 = llvm.getelementptr %1[%54] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
        %56 = llvm.load %55 {alignment = 4 : i64} : !llvm.ptr -> f32
        %57 = arith.addi %53, %c1 : index
        %58 = arith.index_cast %57 : index to i64
        %59 = llvm.getelementptr %1[%58] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
        %60 = llvm.load %59 {alignment = 4 : i64} : !llvm.ptr -> f32
        %61 = arith.muli %38, %c32 : index
        %62 = arith.index_cast %61 : index to i64
        %63 = llvm.getelementptr %arg4[%62] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
        %c4 = arith.constant 4 : index
        scf.for %arg9 = %c0 to %c32 step %c4 {
          %64 = arith.index_cast %arg9 : index to i64
          %65 = llvm.getelementptr %44[%64] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
          %66 = llvm.load %65 {alignment = 4 : i64} : !llvm.ptr -> vector<4xf32>
          %67 = vector.broadcast %56 : f32 to vector<4xf32>
          %68 = arith.mulf %66, %67 : vector<4xf32>
          %69 = llvm.getelementptr %52[%64] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
          %70 = llvm.load %69 {alignment = 4 : i64} : !llvm.ptr -> vector<4xf32>
          %71 = vector.broadcast %60 : f32 to vector<4xf32>
          %72 = llvm.intr.fmuladd(%70, %71, %68) : (vector<4xf32>, vector<4xf32>, vector<4xf32>) -> vector<4xf32>
          %73 = llvm.getelementptr %63[%64] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
          llvm.store %72, %73 {alignment = 4 : i64} : vector<4xf32>, !llvm.ptr
        }
        scf.yield %32, %37 : index, index
      }
    }
    return
  }
}

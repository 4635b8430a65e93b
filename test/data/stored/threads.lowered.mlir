module {
  llvm.func @resize_allocate(!llvm.ptr, i64) -> !llvm.ptr
  llvm.func @resize_end(!llvm.ptr) -> i32
  llvm.func @resize_begin(!llvm.ptr, !llvm.ptr)
  llvm.func @main_shapes(%arg0: !llvm.ptr, %arg1: !llvm.ptr, %arg2: !llvm.ptr) -> i32 {
    %0 = llvm.mlir.constant(552 : i64) : i64
    %1 = llvm.alloca %0 x i8 {alignment = 16 : i64} : (i64) -> !llvm.ptr
    llvm.call @resize_begin(%1, %arg2) : (!llvm.ptr, !llvm.ptr) -> ()
    %2 = llvm.mlir.constant(600 : i64) : i64
    llvm.store %2, %arg1 {alignment = 8 : i64} : i64, !llvm.ptr
    %3 = llvm.mlir.constant(1 : i64) : i64
    %4 = llvm.getelementptr %arg1[%3] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<8 x i8>
    %5 = llvm.mlir.constant(32 : i64) : i64
    llvm.store %5, %4 {alignment = 8 : i64} : i64, !llvm.ptr
    %6 = llvm.mlir.constant(2 : i64) : i64
    %7 = llvm.getelementptr %arg1[%6] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<8 x i8>
    llvm.store %5, %7 {alignment = 8 : i64} : i64, !llvm.ptr
    llvm.br ^bb1
  ^bb1:  // pred: ^bb0
    %8 = llvm.call @resize_end(%1) : (!llvm.ptr) -> i32
    llvm.return %8 : i32
  }
  llvm.func @main_run(%arg0: !llvm.ptr, %arg1: !llvm.ptr, %arg2: !llvm.ptr) -> i32 {
    %0 = llvm.mlir.constant(552 : i64) : i64
    %1 = llvm.alloca %0 x i8 {alignment = 16 : i64} : (i64) -> !llvm.ptr
    llvm.call @resize_begin(%1, %arg2) : (!llvm.ptr, !llvm.ptr) -> ()
    %2 = llvm.mlir.constant(3456 : i64) : i64
    %3 = llvm.call @resize_allocate(%1, %2) : (!llvm.ptr, i64) -> !llvm.ptr
    %4 = llvm.ptrtoint %3 : !llvm.ptr to i64
    %5 = llvm.mlir.constant(0 : i64) : i64
    %6 = llvm.icmp "ne" %4, %5 : i64
    llvm.cond_br %6, ^bb1, ^bb2
  ^bb1:  // pred: ^bb0
    %7 = llvm.mlir.constant(3 : i32) : i32
    %8 = llvm.mlir.constant(3 : i64) : i64
    %9 = llvm.mlir.constant(1 : i64) : i64
    omp.parallel num_threads(%7 : i32) {
      omp.wsloop nowait {
        omp.loop_nest (%arg3) : i64 = (%5) to (%8) step (%9) {
          llvm.call @kernel.7(%arg3, %3, %arg0, %arg1) : (i64, !llvm.ptr, !llvm.ptr, !llvm.ptr) -> ()
          omp.yield
        }
      }
      omp.terminator
    }
    llvm.br ^bb2
  ^bb2:  // 2 preds: ^bb0, ^bb1
    %10 = llvm.call @resize_end(%1) : (!llvm.ptr) -> i32
    llvm.return %10 : i32
  }
  llvm.mlir.global internal constant @constant.4("\00\00\00\00\00\00\00\00\00\00\00\00\01\00\00\00\01\00\00\00\02\00\00\00\02\00\00\00\03\00\00\00\03\00\00\00\04\00\00\00\04\00\00\00\05\00\00\00\05\00\00\00\06\00\00\00\06\00\00\00\07\00\00\00\07\00\00\00\08\00\00\00\08\00\00\00\09\00\00\00\09\00\00\00\0A\00\00\00\0A\00\00\00\0B\00\00\00\0B\00\00\00\0C\00\00\00\0C\00\00\00\0D\00\00\00\0D\00\00\00\0E\00\00\00\0E\00\00\00\0E\00\00\00") {addr_space = 0 : i32, alignment = 64 : i64}
  llvm.mlir.global internal constant @constant.5("\00\00\80?\00\00\00\00\00\00@?\00\00\80>\00\00\80>\00\00@?\00\00@?\00\00\80>\00\00\80>\00\00@?\00\00@?\00\00\80>\00\00\80>\00\00@?\00\00@?\00\00\80>\00\00\80>\00\00@?\00\00@?\00\00\80>\00\00\80>\00\00@?\00\00@?\00\00\80>\00\00\80>\00\00@?\00\00@?\00\00\80>\00\00\80>\00\00@?\00\00@?\00\00\80>\00\00\80>\00\00@?\00\00@?\00\00\80>\00\00\80>\00\00@?\00\00@?\00\00\80>\00\00\80>\00\00@?\00\00@?\00\00\80>\00\00\80>\00\00@?\00\00@?\00\00\80>\00\00\80>\00\00@?\00\00@?\00\00\80>\00\00\80>\00\00@?\00\00@?\00\00\80>\00\00\80>\00\00@?\00\00@?\00\00\80>\00\00\80>\00\00@?\00\00\00\00\00\00\80?") {addr_space = 0 : i32, alignment = 64 : i64}
  llvm.func @kernel.7(%arg0: i64, %arg1: !llvm.ptr, %arg2: !llvm.ptr, %arg3: !llvm.ptr) attributes {sym_visibility = "private"} {
    %0 = llvm.mlir.addressof @constant.4 : !llvm.ptr
    %1 = llvm.mlir.addressof @constant.5 : !llvm.ptr
    %2 = llvm.mlir.constant(6400 : index) : i64
    %3 = llvm.mul %arg0, %2 : i64
    %4 = llvm.mlir.constant(0 : index) : i64
    %5 = llvm.intr.smin(%arg0, %4) : (i64, i64) -> i64
    %6 = llvm.add %3, %5 : i64
    %7 = llvm.mlir.constant(1 : index) : i64
    %8 = llvm.add %arg0, %7 : i64
    %9 = llvm.mul %8, %2 : i64
    %10 = llvm.intr.smin(%8, %4) : (i64, i64) -> i64
    %11 = llvm.add %9, %10 : i64
    %12 = llvm.mlir.constant(1152 : index) : i64
    %13 = llvm.mul %arg0, %12 : i64
    %14 = llvm.getelementptr %arg1[%13] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<1 x i8>
    %15 = llvm.mlir.constant(576 : i64) : i64
    %16 = llvm.getelementptr %14[%15] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<1 x i8>
    %17 = llvm.mlir.constant(640 : i64) : i64
    %18 = llvm.getelementptr %14[%17] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<1 x i8>
    %19 = llvm.mlir.constant(1024 : i64) : i64
    %20 = llvm.getelementptr %14[%19] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<1 x i8>
    %21 = llvm.mlir.constant(1088 : i64) : i64
    %22 = llvm.getelementptr %14[%21] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<1 x i8>
    %23 = llvm.mlir.constant(32 : index) : i64
    %24 = llvm.sdiv %6, %23 : i64
    %25 = llvm.mlir.constant(31 : index) : i64
    %26 = llvm.add %11, %25 : i64
    %27 = llvm.sdiv %26, %23 : i64
    llvm.br ^bb1(%24 : i64)
  ^bb1(%28: i64):  // 2 preds: ^bb0, ^bb21
    %29 = llvm.icmp "slt" %28, %27 : i64
    llvm.cond_br %29, ^bb2, ^bb22
  ^bb2:  // pred: ^bb1
    %30 = llvm.mul %28, %23 : i64
    %31 = llvm.sub %6, %30 : i64
    %32 = llvm.intr.smax(%31, %4) : (i64, i64) -> i64
    %33 = llvm.sub %11, %30 : i64
    %34 = llvm.intr.smin(%33, %23) : (i64, i64) -> i64
    llvm.store %28, %20 {alignment = 8 : i64} : i64, !llvm.ptr
    %35 = llvm.mlir.constant(1.000000e+00 : f64) : f64
    llvm.store %35, %22 {alignment = 8 : i64} : f64, !llvm.ptr
    %36 = llvm.mlir.constant(-2147483648 : index) : i64
    llvm.br ^bb3(%32, %36, %36 : i64, i64, i64)
  ^bb3(%37: i64, %38: i64, %39: i64):  // 2 preds: ^bb2, ^bb20
    %40 = llvm.icmp "slt" %37, %34 : i64
    llvm.cond_br %40, ^bb4, ^bb21
  ^bb4:  // pred: ^bb3
    %41 = llvm.getelementptr %0[%37] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
    %42 = llvm.load %41 {alignment = 4 : i64} : !llvm.ptr -> i32
    %43 = llvm.sext %42 : i32 to i64
    %44 = llvm.icmp "slt" %43, %38 : i64
    %45 = llvm.intr.smax(%39, %43) : (i64, i64) -> i64
    %46 = llvm.select %44, %43, %45 : i1, i64
    %47 = llvm.mlir.constant(2 : index) : i64
    %48 = llvm.add %43, %47 : i64
    llvm.br ^bb5(%46, %46 : i64, i64)
  ^bb5(%49: i64, %50: i64):  // 2 preds: ^bb4, ^bb16
    %51 = llvm.icmp "slt" %49, %48 : i64
    llvm.cond_br %51, ^bb6, ^bb17
  ^bb6:  // pred: ^bb5
    %52 = llvm.add %49, %47 : i64
    %53 = llvm.trunc %52 : i64 to i32
    %54 = llvm.mlir.constant(2 : i32) : i32
    %55 = llvm.urem %53, %54 : i32
    %56 = llvm.zext %55 : i32 to i64
    %57 = llvm.mlir.constant(48 : index) : i64
    %58 = llvm.mul %56, %57 : i64
    %59 = llvm.getelementptr %18[%58] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
    %60 = llvm.mlir.constant(15 : index) : i64
    %61 = llvm.intr.smin(%49, %60) : (i64, i64) -> i64
    %62 = llvm.load %20 {alignment = 8 : i64} : !llvm.ptr -> i64
    %63 = llvm.mlir.constant(16 : index) : i64
    %64 = llvm.mul %62, %63 : i64
    %65 = llvm.add %64, %61 : i64
    %66 = llvm.mul %65, %63 : i64
    %67 = llvm.mlir.constant(144 : index) : i64
    %68 = llvm.add %66, %67 : i64
    %69 = llvm.mlir.constant(153600 : index) : i64
    %70 = llvm.icmp "sle" %68, %69 : i64
    llvm.cond_br %70, ^bb7, ^bb8
  ^bb7:  // pred: ^bb6
    %71 = llvm.getelementptr %arg2[%66] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
    llvm.br ^bb12(%71 : !llvm.ptr)
  ^bb8:  // pred: ^bb6
    %72 = llvm.mlir.constant(4 : index) : i64
    llvm.br ^bb9(%4 : i64)
  ^bb9(%73: i64):  // 2 preds: ^bb8, ^bb10
    %74 = llvm.icmp "slt" %73, %63 : i64
    llvm.cond_br %74, ^bb10, ^bb11
  ^bb10:  // pred: ^bb9
    %75 = llvm.add %66, %73 : i64
    %76 = llvm.getelementptr %arg2[%75] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
    %77 = llvm.load %76 {alignment = 4 : i64} : !llvm.ptr -> vector<4xf32>
    %78 = llvm.getelementptr %14[%73] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
    llvm.store %77, %78 {alignment = 4 : i64} : vector<4xf32>, !llvm.ptr
    %79 = llvm.add %73, %72 : i64
    llvm.br ^bb9(%79 : i64)
  ^bb11:  // pred: ^bb9
    llvm.br ^bb12(%14 : !llvm.ptr)
  ^bb12(%80: !llvm.ptr):  // 2 preds: ^bb7, ^bb11
    llvm.br ^bb13
  ^bb13:  // pred: ^bb12
    llvm.store %80, %16 {alignment = 8 : i64} : !llvm.ptr, !llvm.ptr
    %81 = llvm.ptrtoint %80 : !llvm.ptr to i64
    %82 = llvm.ptrtoint %59 : !llvm.ptr to i64
    %83 = llvm.load %16 {alignment = 8 : i64} : !llvm.ptr -> !llvm.ptr
    %84 = llvm.mlir.constant(4 : index) : i64
    llvm.br ^bb14(%4 : i64)
  ^bb14(%85: i64):  // 2 preds: ^bb13, ^bb15
    %86 = llvm.icmp "slt" %85, %23 : i64
    llvm.cond_br %86, ^bb15, ^bb16
  ^bb15:  // pred: ^bb14
    %87 = llvm.getelementptr %0[%85] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
    %88 = llvm.load %87 {alignment = 4 : i64} : !llvm.ptr -> i32
    %89 = llvm.sext %88 : i32 to i64
    %90 = llvm.mul %85, %47 : i64
    %91 = llvm.getelementptr %1[%90] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
    %92 = llvm.load %91 {alignment = 4 : i64} : !llvm.ptr -> f32
    %93 = llvm.mlir.constant(1 : i64) : i64
    %94 = llvm.getelementptr %91[%93] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
    %95 = llvm.load %94 {alignment = 4 : i64} : !llvm.ptr -> f32
    %96 = llvm.getelementptr %83[%89] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
    %97 = llvm.load %96 {alignment = 4 : i64} : !llvm.ptr -> f32
    %98 = llvm.fmul %97, %92 : f32
    %99 = llvm.add %89, %7 : i64
    %100 = llvm.getelementptr %83[%99] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
    %101 = llvm.load %100 {alignment = 4 : i64} : !llvm.ptr -> f32
    %102 = llvm.intr.fmuladd(%101, %95, %98) : (f32, f32, f32) -> f32
    %103 = llvm.getelementptr %59[%85] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
    llvm.store %102, %103 {alignment = 4 : i64} : f32, !llvm.ptr
    %104 = llvm.add %85, %7 : i64
    %105 = llvm.getelementptr %0[%104] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
    %106 = llvm.load %105 {alignment = 4 : i64} : !llvm.ptr -> i32
    %107 = llvm.sext %106 : i32 to i64
    %108 = llvm.mul %104, %47 : i64
    %109 = llvm.getelementptr %1[%108] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
    %110 = llvm.load %109 {alignment = 4 : i64} : !llvm.ptr -> f32
    %111 = llvm.getelementptr %109[%93] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
    %112 = llvm.load %111 {alignment = 4 : i64} : !llvm.ptr -> f32
    %113 = llvm.getelementptr %83[%107] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
    %114 = llvm.load %113 {alignment = 4 : i64} : !llvm.ptr -> f32
    %115 = llvm.fmul %114, %110 : f32
    %116 = llvm.add %107, %7 : i64
    %117 = llvm.getelementptr %83[%116] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
    %118 = llvm.load %117 {alignment = 4 : i64} : !llvm.ptr -> f32
    %119 = llvm.intr.fmuladd(%118, %112, %115) : (f32, f32, f32) -> f32
    %120 = llvm.getelementptr %59[%104] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
    llvm.store %119, %120 {alignment = 4 : i64} : f32, !llvm.ptr
    %121 = llvm.add %85, %47 : i64
    %122 = llvm.getelementptr %0[%121] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
    %123 = llvm.load %122 {alignment = 4 : i64} : !llvm.ptr -> i32
    %124 = llvm.sext %123 : i32 to i64
    %125 = llvm.mul %121, %47 : i64
    %126 = llvm.getelementptr %1[%125] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
    %127 = llvm.load %126 {alignment = 4 : i64} : !llvm.ptr -> f32
    %128 = llvm.getelementptr %126[%93] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
    %129 = llvm.load %128 {alignment = 4 : i64} : !llvm.ptr -> f32
    %130 = llvm.getelementptr %83[%124] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
    %131 = llvm.load %130 {alignment = 4 : i64} : !llvm.ptr -> f32
    %132 = llvm.fmul %131, %127 : f32
    %133 = llvm.add %124, %7 : i64
    %134 = llvm.getelementptr %83[%133] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
    %135 = llvm.load %134 {alignment = 4 : i64} : !llvm.ptr -> f32
    %136 = llvm.intr.fmuladd(%135, %129, %132) : (f32, f32, f32) -> f32
    %137 = llvm.getelementptr %59[%121] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
    llvm.store %136, %137 {alignment = 4 : i64} : f32, !llvm.ptr
    %138 = llvm.mlir.constant(3 : index) : i64
    %139 = llvm.add %85, %138 : i64
    %140 = llvm.getelementptr %0[%139] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
    %141 = llvm.load %140 {alignment = 4 : i64} : !llvm.ptr -> i32
    %142 = llvm.sext %141 : i32 to i64
    %143 = llvm.mul %139, %47 : i64
    %144 = llvm.getelementptr %1[%143] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
    %145 = llvm.load %144 {alignment = 4 : i64} : !llvm.ptr -> f32
    %146 = llvm.getelementptr %144[%93] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
    %147 = llvm.load %146 {alignment = 4 : i64} : !llvm.ptr -> f32
    %148 = llvm.getelementptr %83[%142] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
    %149 = llvm.load %148 {alignment = 4 : i64} : !llvm.ptr -> f32
    %150 = llvm.fmul %149, %145 : f32
    %151 = llvm.add %142, %7 : i64
    %152 = llvm.getelementptr %83[%151] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
    %153 = llvm.load %152 {alignment = 4 : i64} : !llvm.ptr -> f32
    %154 = llvm.intr.fmuladd(%153, %147, %150) : (f32, f32, f32) -> f32
    %155 = llvm.getelementptr %59[%139] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
    llvm.store %154, %155 {alignment = 4 : i64} : f32, !llvm.ptr
    %156 = llvm.add %85, %84 : i64
    llvm.br ^bb14(%156 : i64)
  ^bb16:  // pred: ^bb14
    %157 = llvm.add %49, %7 : i64
    %158 = llvm.add %49, %7 : i64
    llvm.br ^bb5(%158, %157 : i64, i64)
  ^bb17:  // pred: ^bb5
    %159 = llvm.add %30, %37 : i64
    %160 = llvm.trunc %48 : i64 to i32
    %161 = llvm.mlir.constant(2 : i32) : i32
    %162 = llvm.urem %160, %161 : i32
    %163 = llvm.zext %162 : i32 to i64
    %164 = llvm.mlir.constant(48 : index) : i64
    %165 = llvm.mul %163, %164 : i64
    %166 = llvm.getelementptr %18[%165] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
    %167 = llvm.add %43, %7 : i64
    %168 = llvm.add %167, %47 : i64
    %169 = llvm.trunc %168 : i64 to i32
    %170 = llvm.urem %169, %161 : i32
    %171 = llvm.zext %170 : i32 to i64
    %172 = llvm.mul %171, %164 : i64
    %173 = llvm.getelementptr %18[%172] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
    %174 = llvm.mul %37, %47 : i64
    %175 = llvm.getelementptr %1[%174] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
    %176 = llvm.load %175 {alignment = 4 : i64} : !llvm.ptr -> f32
    %177 = llvm.add %174, %7 : i64
    %178 = llvm.getelementptr %1[%177] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
    %179 = llvm.load %178 {alignment = 4 : i64} : !llvm.ptr -> f32
    %180 = llvm.mul %159, %23 : i64
    %181 = llvm.getelementptr %arg3[%180] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
    %182 = llvm.mlir.constant(4 : index) : i64
    llvm.br ^bb18(%4 : i64)
  ^bb18(%183: i64):  // 2 preds: ^bb17, ^bb19
    %184 = llvm.icmp "slt" %183, %23 : i64
    llvm.cond_br %184, ^bb19, ^bb20
  ^bb19:  // pred: ^bb18
    %185 = llvm.getelementptr %166[%183] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
    %186 = llvm.load %185 {alignment = 4 : i64} : !llvm.ptr -> vector<4xf32>
    %187 = llvm.mlir.poison : vector<4xf32>
    %188 = llvm.mlir.constant(0 : i32) : i32
    %189 = llvm.insertelement %176, %187[%188 : i32] : vector<4xf32>
    %190 = llvm.shufflevector %189, %187 [0, 0, 0, 0] : vector<4xf32> 
    %191 = llvm.fmul %186, %190 : vector<4xf32>
    %192 = llvm.getelementptr %173[%183] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
    %193 = llvm.load %192 {alignment = 4 : i64} : !llvm.ptr -> vector<4xf32>
    %194 = llvm.mlir.poison : vector<4xf32>
    %195 = llvm.mlir.constant(0 : i32) : i32
    %196 = llvm.insertelement %179, %194[%195 : i32] : vector<4xf32>
    %197 = llvm.shufflevector %196, %194 [0, 0, 0, 0] : vector<4xf32> 
    %198 = llvm.intr.fmuladd(%193, %197, %191) : (vector<4xf32>, vector<4xf32>, vector<4xf32>) -> vector<4xf32>
    %199 = llvm.getelementptr %181[%183] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
    llvm.store %198, %199 {alignment = 4 : i64} : vector<4xf32>, !llvm.ptr
    %200 = llvm.add %183, %182 : i64
    llvm.br ^bb18(%200 : i64)
  ^bb20:  // pred: ^bb18
    %201 = llvm.add %37, %7 : i64
    llvm.br ^bb3(%201, %43, %50 : i64, i64, i64)
  ^bb21:  // pred: ^bb3
    %202 = llvm.add %28, %7 : i64
    llvm.br ^bb1(%202 : i64)
  ^bb22:  // pred: ^bb1
    llvm.return
  }
}


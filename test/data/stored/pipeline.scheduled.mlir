module {
  llvm.func @resize_allocate(!llvm.ptr, i64) -> !llvm.ptr
  llvm.func @resize_end(!llvm.ptr) -> i32
  llvm.func @resize_begin(!llvm.ptr, !llvm.ptr)
  func.func @main_shapes(%arg0: !llvm.ptr, %arg1: !llvm.ptr, %arg2: !llvm.ptr) -> i32 {
    %c552_i64 = arith.constant 552 : i64
    %0 = llvm.alloca %c552_i64 x i8 {alignment = 16 : i64} : (i64) -> !llvm.ptr
    llvm.call @resize_begin(%0, %arg2) : (!llvm.ptr, !llvm.ptr) -> ()
    %c3_i64 = arith.constant 3 : i64
    llvm.store %c3_i64, %arg1 {alignment = 8 : i64} : i64, !llvm.ptr
    %c1_i64 = arith.constant 1 : i64
    %1 = llvm.getelementptr %arg1[%c1_i64] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<8 x i8>
    llvm.store %c3_i64, %1 {alignment = 8 : i64} : i64, !llvm.ptr
    %c2_i64 = arith.constant 2 : i64
    %2 = llvm.getelementptr %arg1[%c2_i64] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<8 x i8>
    %c4_i64 = arith.constant 4 : i64
    llvm.store %c4_i64, %2 {alignment = 8 : i64} : i64, !llvm.ptr
    %3 = llvm.call @resize_end(%0) : (!llvm.ptr) -> i32
    return %3 : i32
  }
  func.func @main_run(%arg0: !llvm.ptr, %arg1: !llvm.ptr, %arg2: !llvm.ptr) -> i32 {
    %c552_i64 = arith.constant 552 : i64
    %0 = llvm.alloca %c552_i64 x i8 {alignment = 16 : i64} : (i64) -> !llvm.ptr
    llvm.call @resize_begin(%0, %arg2) : (!llvm.ptr, !llvm.ptr) -> ()
    %c2112_i64 = arith.constant 2112 : i64
    %1 = llvm.call @resize_allocate(%0, %c2112_i64) : (!llvm.ptr, i64) -> !llvm.ptr
    %2 = llvm.ptrtoint %1 : !llvm.ptr to i64
    %c0_i64 = arith.constant 0 : i64
    %3 = arith.cmpi ne, %2, %c0_i64 : i64
    resize.check %3, ""
    call @kernel.12(%c0_i64, %1, %arg0, %arg1) : (i64, !llvm.ptr, !llvm.ptr, !llvm.ptr) -> ()
    %4 = llvm.call @resize_end(%0) : (!llvm.ptr) -> i32
    return %4 : i32
  }
  llvm.mlir.global internal constant @constant.4("\FD\FF\FF\FF\FF\FF\FF\FF\01\00\00\00") {addr_space = 0 : i32, alignment = 64 : i64}
  llvm.mlir.global internal constant @constant.5("\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00?\00\00\E1>\00\00\06>\00\00X\BD\00\00\90\BC\00\00\00\00\00\00\90\BD\00\00\06>\00\00\E1>\00\00\E1>\00\00\06>\00\00\90\BD\00\00\00\00\00\00\90\BC\00\00X\BD\00\00\06>\00\00\E1>\00\00\00?\00\00\00\00\00\00\00\00\00\00\00\00") {addr_space = 0 : i32, alignment = 64 : i64}
  llvm.mlir.global internal constant @constant.6("\FD\FF\FF\FF\FF\FF\FF\FF\01\00\00\00\03\00\00\00") {addr_space = 0 : i32, alignment = 64 : i64}
  llvm.mlir.global internal constant @constant.7("\00\00\00\00\00\00\00\00\00\00\00\00\00\00\00?\00\00\E1>\00\00\06>\00\00X\BD\00\00\90\BC\00\00\00\00\00\00\90\BD\00\00\06>\00\00\E1>\00\00\E1>\00\00\06>\00\00X\BD\00\00\90\BC\00\00\90\BC\00\00X\BD\00\00\06>\00\00\E1>\00\00\E1>\00\00\06>\00\00\90\BD\00\00\00\00\00\00\90\BC\00\00X\BD\00\00\06>\00\00\E1>\00\00\00?\00\00\00\00\00\00\00\00\00\00\00\00") {addr_space = 0 : i32, alignment = 64 : i64}
  llvm.mlir.global internal constant @constant.8("\00\00\F0B\00\00\E6B\00\00\C8B") {addr_space = 0 : i32, alignment = 64 : i64}
  llvm.mlir.global internal constant @constant.9("\F7\FF\FF\FF\F8\FF\FF\FF\F9\FF\FF\FF\FD\FF\FF\FF\FE\FF\FF\FF\FF\FF\FF\FF\03\00\00\00\04\00\00\00\05\00\00\00\09\00\00\00\0A\00\00\00\0B\00\00\00") {addr_space = 0 : i32, alignment = 64 : i64}
  llvm.mlir.global internal constant @constant.10("\F7\FF\FF\FF\FE\FF\FF\FF\05\00\00\00") {addr_space = 0 : i32, alignment = 64 : i64}
  func.func private @kernel.12(%arg0: i64, %arg1: !llvm.ptr, %arg2: !llvm.ptr, %arg3: !llvm.ptr) {
    %0 = llvm.mlir.addressof @constant.4 : !llvm.ptr
    %1 = llvm.mlir.addressof @constant.5 : !llvm.ptr
    %2 = llvm.mlir.addressof @constant.6 : !llvm.ptr
    %3 = llvm.mlir.addressof @constant.7 : !llvm.ptr
    %c128_i64 = arith.constant 128 : i64
    %4 = llvm.getelementptr %arg1[%c128_i64] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<1 x i8>
    %c1536_i64 = arith.constant 1536 : i64
    %c1664_i64 = arith.constant 1664 : i64
    %5 = llvm.getelementptr %arg1[%c1664_i64] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<1 x i8>
    %c1728_i64 = arith.constant 1728 : i64
    %6 = llvm.getelementptr %arg1[%c1728_i64] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<1 x i8>
    %c1984_i64 = arith.constant 1984 : i64
    %7 = llvm.getelementptr %arg1[%c1984_i64] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<1 x i8>
    %c2048_i64 = arith.constant 2048 : i64
    %8 = llvm.getelementptr %arg1[%c2048_i64] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<1 x i8>
    %c0 = arith.constant 0 : index
    %c2 = arith.constant 2 : index
    %c1 = arith.constant 1 : index
    scf.for %arg4 = %c0 to %c2 step %c1 {
      %c24 = arith.constant 24 : index
      scf.for %arg5 = %c0 to %c24 step %c1 {
        %c176 = arith.constant 176 : index
        %10 = arith.muli %arg4, %c176 : index
        %11 = arith.index_cast %10 : index to i64
        %12 = llvm.getelementptr %4[%11] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
        %c-1 = arith.constant -1 : index
        %13 = arith.subi %c-1, %arg5 : index
        %14 = arith.index_cast %13 : index to i64
        %15 = llvm.getelementptr %12[%14] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
        %cst_0 = arith.constant 0.000000e+00 : f32
        llvm.store %cst_0, %15 {alignment = 4 : i64} : f32, !llvm.ptr
        %16 = arith.addi %c24, %arg5 : index
        %17 = arith.index_cast %16 : index to i64
        %18 = llvm.getelementptr %12[%17] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
        llvm.store %cst_0, %18 {alignment = 4 : i64} : f32, !llvm.ptr
      }
    }
    %c0_i64 = arith.constant 0 : i64
    llvm.store %c0_i64, %7 {alignment = 8 : i64} : i64, !llvm.ptr
    %cst = arith.constant 1.000000e+00 : f64
    llvm.store %cst, %8 {alignment = 8 : i64} : f64, !llvm.ptr
    %c3 = arith.constant 3 : index
    %c-2147483648 = arith.constant -2147483648 : index
    %9:2 = scf.for %arg4 = %c0 to %c3 step %c1 iter_args(%arg5 = %c-2147483648, %arg6 = %c-2147483648) -> (index, index) {
      %10 = arith.cmpi slt, %arg4, %arg5 : index
      %11 = arith.maxsi %arg6, %arg4 : index
      %12 = arith.select %10, %arg4, %11 : index
      %13 = arith.addi %arg4, %c1 : index
      %14 = scf.for %arg7 = %12 to %13 step %c2 iter_args(%arg8 = %12) -> (index) {
        %true = arith.constant true
        %63 = scf.for %arg9 = %c0 to %c2 step %c1 iter_args(%arg10 = %true) -> (i1) {
          %82 = arith.addi %arg7, %arg9 : index
          %83 = arith.addi %82, %c2 : index
          %84 = arith.index_cast %83 : index to i32
          %c2_i32_7 = arith.constant 2 : i32
          %85 = arith.remui %84, %c2_i32_7 : i32
          %86 = arith.index_castui %85 : i32 to index
          %c32_8 = arith.constant 32 : index
          %87 = arith.muli %86, %c32_8 : index
          %88 = arith.index_cast %87 : index to i64
          %89 = llvm.getelementptr %6[%88] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
          %c176 = arith.constant 176 : index
          %90 = arith.muli %arg9, %c176 : index
          %91 = arith.index_cast %90 : index to i64
          %92 = llvm.getelementptr %4[%91] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
          %93 = arith.minsi %82, %c2 : index
          %94 = arith.index_cast %93 : index to i64
          %95 = llvm.getelementptr %0[%94] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
          %96 = llvm.load %95 {alignment = 4 : i64} : !llvm.ptr -> i32
          %97 = arith.index_cast %96 : i32 to index
          %98 = llvm.load %7 {alignment = 8 : i64} : !llvm.ptr -> i64
          %99 = arith.index_cast %98 : i64 to index
          %c8 = arith.constant 8 : index
          %100 = arith.muli %93, %c8 : index
          %101 = arith.index_cast %100 : index to i64
          %102 = llvm.getelementptr %1[%101] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
          %103 = llvm.load %102 {alignment = 4 : i64} : !llvm.ptr -> f32
          %104 = arith.extf %103 : f32 to f64
          %c6_9 = arith.constant 6 : index
          %105 = arith.muli %99, %c6_9 : index
          %106 = arith.maxsi %97, %c0 : index
          %c5 = arith.constant 5 : index
          %107 = arith.minsi %106, %c5 : index
          %108 = arith.addi %105, %107 : index
          %109 = arith.addi %100, %c1 : index
          %110 = arith.index_cast %109 : index to i64
          %111 = llvm.getelementptr %1[%110] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
          %112 = llvm.load %111 {alignment = 4 : i64} : !llvm.ptr -> f32
          %113 = arith.extf %112 : f32 to f64
          %114 = arith.addi %97, %c1 : index
          %115 = arith.maxsi %114, %c0 : index
          %116 = arith.minsi %115, %c5 : index
          %117 = arith.addi %105, %116 : index
          %118 = arith.addi %100, %c2 : index
          %119 = arith.index_cast %118 : index to i64
          %120 = llvm.getelementptr %1[%119] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
          %121 = llvm.load %120 {alignment = 4 : i64} : !llvm.ptr -> f32
          %122 = arith.extf %121 : f32 to f64
          %123 = arith.addi %97, %c2 : index
          %124 = arith.maxsi %123, %c0 : index
          %125 = arith.minsi %124, %c5 : index
          %126 = arith.addi %105, %125 : index
          %127 = arith.addi %100, %c3 : index
          %128 = arith.index_cast %127 : index to i64
          %129 = llvm.getelementptr %1[%128] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
          %130 = llvm.load %129 {alignment = 4 : i64} : !llvm.ptr -> f32
          %131 = arith.extf %130 : f32 to f64
          %132 = arith.addi %97, %c3 : index
          %133 = arith.maxsi %132, %c0 : index
          %134 = arith.minsi %133, %c5 : index
          %135 = arith.addi %105, %134 : index
          %c4_10 = arith.constant 4 : index
          %136 = arith.addi %100, %c4_10 : index
          %137 = arith.index_cast %136 : index to i64
          %138 = llvm.getelementptr %1[%137] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
          %139 = llvm.load %138 {alignment = 4 : i64} : !llvm.ptr -> f32
          %140 = arith.extf %139 : f32 to f64
          %141 = arith.addi %97, %c4_10 : index
          %142 = arith.maxsi %141, %c0 : index
          %143 = arith.minsi %142, %c5 : index
          %144 = arith.addi %105, %143 : index
          %145 = arith.addi %100, %c5 : index
          %146 = arith.index_cast %145 : index to i64
          %147 = llvm.getelementptr %1[%146] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
          %148 = llvm.load %147 {alignment = 4 : i64} : !llvm.ptr -> f32
          %149 = arith.extf %148 : f32 to f64
          %150 = arith.addi %97, %c5 : index
          %151 = arith.maxsi %150, %c0 : index
          %152 = arith.minsi %151, %c5 : index
          %153 = arith.addi %105, %152 : index
          %154 = arith.addi %100, %c6_9 : index
          %155 = arith.index_cast %154 : index to i64
          %156 = llvm.getelementptr %1[%155] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
          %157 = llvm.load %156 {alignment = 4 : i64} : !llvm.ptr -> f32
          %158 = arith.extf %157 : f32 to f64
          %159 = arith.addi %97, %c6_9 : index
          %160 = arith.maxsi %159, %c0 : index
          %161 = arith.minsi %160, %c5 : index
          %162 = arith.addi %105, %161 : index
          %c7 = arith.constant 7 : index
          %163 = arith.addi %100, %c7 : index
          %164 = arith.index_cast %163 : index to i64
          %165 = llvm.getelementptr %1[%164] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
          %166 = llvm.load %165 {alignment = 4 : i64} : !llvm.ptr -> f32
          %167 = arith.extf %166 : f32 to f64
          %168 = arith.addi %97, %c7 : index
          %169 = arith.maxsi %168, %c0 : index
          %170 = arith.minsi %169, %c5 : index
          %171 = arith.addi %105, %170 : index
          %c24 = arith.constant 24 : index
          %172 = arith.muli %108, %c24 : index
          %173 = arith.truncf %104 : f64 to f32
          %174 = arith.muli %117, %c24 : index
          %175 = arith.truncf %113 : f64 to f32
          %176 = arith.muli %126, %c24 : index
          %177 = arith.truncf %122 : f64 to f32
          %178 = arith.muli %135, %c24 : index
          %179 = arith.truncf %131 : f64 to f32
          %180 = arith.muli %144, %c24 : index
          %181 = arith.truncf %140 : f64 to f32
          %182 = arith.muli %153, %c24 : index
          %183 = arith.truncf %149 : f64 to f32
          %184 = arith.muli %162, %c24 : index
          %185 = arith.truncf %158 : f64 to f32
          %186 = arith.muli %171, %c24 : index
          %187 = arith.truncf %167 : f64 to f32
          scf.for %arg11 = %c0 to %c24 step %c4_10 {
            %193 = arith.addi %172, %arg11 : index
            %194 = arith.index_cast %193 : index to i64
            %195 = llvm.getelementptr %arg2[%194] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<1 x i8>
            %196 = llvm.load %195 {alignment = 1 : i64} : !llvm.ptr -> vector<4xi8>
            %197 = arith.extui %196 : vector<4xi8> to vector<4xi32>
            %198 = arith.sitofp %197 : vector<4xi32> to vector<4xf32>
            %199 = vector.broadcast %173 : f32 to vector<4xf32>
            %200 = arith.mulf %198, %199 : vector<4xf32>
            %201 = arith.addi %174, %arg11 : index
            %202 = arith.index_cast %201 : index to i64
            %203 = llvm.getelementptr %arg2[%202] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<1 x i8>
            %204 = llvm.load %203 {alignment = 1 : i64} : !llvm.ptr -> vector<4xi8>
            %205 = arith.extui %204 : vector<4xi8> to vector<4xi32>
            %206 = arith.sitofp %205 : vector<4xi32> to vector<4xf32>
            %207 = vector.broadcast %175 : f32 to vector<4xf32>
            %208 = llvm.intr.fmuladd(%206, %207, %200) : (vector<4xf32>, vector<4xf32>, vector<4xf32>) -> vector<4xf32>
            %209 = arith.addi %176, %arg11 : index
            %210 = arith.index_cast %209 : index to i64
            %211 = llvm.getelementptr %arg2[%210] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<1 x i8>
            %212 = llvm.load %211 {alignment = 1 : i64} : !llvm.ptr -> vector<4xi8>
            %213 = arith.extui %212 : vector<4xi8> to vector<4xi32>
            %214 = arith.sitofp %213 : vector<4xi32> to vector<4xf32>
            %215 = vector.broadcast %177 : f32 to vector<4xf32>
            %216 = llvm.intr.fmuladd(%214, %215, %208) : (vector<4xf32>, vector<4xf32>, vector<4xf32>) -> vector<4xf32>
            %217 = arith.addi %178, %arg11 : index
            %218 = arith.index_cast %217 : index to i64
            %219 = llvm.getelementptr %arg2[%218] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<1 x i8>
            %220 = llvm.load %219 {alignment = 1 : i64} : !llvm.ptr -> vector<4xi8>
            %221 = arith.extui %220 : vector<4xi8> to vector<4xi32>
            %222 = arith.sitofp %221 : vector<4xi32> to vector<4xf32>
            %223 = vector.broadcast %179 : f32 to vector<4xf32>
            %224 = llvm.intr.fmuladd(%222, %223, %216) : (vector<4xf32>, vector<4xf32>, vector<4xf32>) -> vector<4xf32>
            %225 = arith.addi %180, %arg11 : index
            %226 = arith.index_cast %225 : index to i64
            %227 = llvm.getelementptr %arg2[%226] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<1 x i8>
            %228 = llvm.load %227 {alignment = 1 : i64} : !llvm.ptr -> vector<4xi8>
            %229 = arith.extui %228 : vector<4xi8> to vector<4xi32>
            %230 = arith.sitofp %229 : vector<4xi32> to vector<4xf32>
            %231 = vector.broadcast %181 : f32 to vector<4xf32>
            %232 = llvm.intr.fmuladd(%230, %231, %224) : (vector<4xf32>, vector<4xf32>, vector<4xf32>) -> vector<4xf32>
            %233 = arith.addi %182, %arg11 : index
            %234 = arith.index_cast %233 : index to i64
            %235 = llvm.getelementptr %arg2[%234] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<1 x i8>
            %236 = llvm.load %235 {alignment = 1 : i64} : !llvm.ptr -> vector<4xi8>
            %237 = arith.extui %236 : vector<4xi8> to vector<4xi32>
            %238 = arith.sitofp %237 : vector<4xi32> to vector<4xf32>
            %239 = vector.broadcast %183 : f32 to vector<4xf32>
            %240 = llvm.intr.fmuladd(%238, %239, %232) : (vector<4xf32>, vector<4xf32>, vector<4xf32>) -> vector<4xf32>
            %241 = arith.addi %184, %arg11 : index
            %242 = arith.index_cast %241 : index to i64
            %243 = llvm.getelementptr %arg2[%242] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<1 x i8>
            %244 = llvm.load %243 {alignment = 1 : i64} : !llvm.ptr -> vector<4xi8>
            %245 = arith.extui %244 : vector<4xi8> to vector<4xi32>
            %246 = arith.sitofp %245 : vector<4xi32> to vector<4xf32>
            %247 = vector.broadcast %185 : f32 to vector<4xf32>
            %248 = llvm.intr.fmuladd(%246, %247, %240) : (vector<4xf32>, vector<4xf32>, vector<4xf32>) -> vector<4xf32>
            %249 = arith.addi %186, %arg11 : index
            %250 = arith.index_cast %249 : index to i64
            %251 = llvm.getelementptr %arg2[%250] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<1 x i8>
            %252 = llvm.load %251 {alignment = 1 : i64} : !llvm.ptr -> vector<4xi8>
            %253 = arith.extui %252 : vector<4xi8> to vector<4xi32>
            %254 = arith.sitofp %253 : vector<4xi32> to vector<4xf32>
            %255 = vector.broadcast %187 : f32 to vector<4xf32>
            %256 = llvm.intr.fmuladd(%254, %255, %248) : (vector<4xf32>, vector<4xf32>, vector<4xf32>) -> vector<4xf32>
            %257 = arith.index_cast %arg11 : index to i64
            %258 = llvm.getelementptr %92[%257] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
            llvm.store %256, %258 {alignment = 4 : i64} : vector<4xf32>, !llvm.ptr
          }
          %188 = arith.index_cast %arg9 : index to i64
          %189 = llvm.getelementptr %5[%188] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<8 x i8>
          llvm.store %92, %189 {alignment = 8 : i64} : !llvm.ptr, !llvm.ptr
          %190 = llvm.ptrtoint %92 : !llvm.ptr to i64
          %191 = llvm.ptrtoint %89 : !llvm.ptr to i64
          %192 = arith.cmpi ne, %190, %191 : i64
          scf.yield %192 : i1
        }
        %64 = llvm.load %5 {alignment = 8 : i64} : !llvm.ptr -> !llvm.ptr
        %65 = arith.addi %arg7, %c2 : index
        %66 = arith.index_cast %65 : index to i32
        %c2_i32_4 = arith.constant 2 : i32
        %67 = arith.remui %66, %c2_i32_4 : i32
        %68 = arith.index_castui %67 : i32 to index
        %c32_5 = arith.constant 32 : index
        %69 = arith.muli %68, %c32_5 : index
        %70 = arith.index_cast %69 : index to i64
        %71 = llvm.getelementptr %6[%70] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
        %c1_i64 = arith.constant 1 : i64
        %72 = llvm.getelementptr %5[%c1_i64] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<8 x i8>
        %73 = llvm.load %72 {alignment = 8 : i64} : !llvm.ptr -> !llvm.ptr
        %74 = arith.addi %arg7, %c1 : index
        %75 = arith.addi %74, %c2 : index
        %76 = arith.index_cast %75 : index to i32
        %77 = arith.remui %76, %c2_i32_4 : i32
        %78 = arith.index_castui %77 : i32 to index
        %79 = arith.muli %78, %c32_5 : index
        %80 = arith.index_cast %79 : index to i64
        %81 = llvm.getelementptr %6[%80] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
        %c4_6 = arith.constant 4 : index
        scf.for %arg9 = %c0 to %c4_6 step %c1 {
          %82 = arith.index_cast %arg9 : index to i64
          %83 = llvm.getelementptr %2[%82] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
          %84 = llvm.load %83 {alignment = 4 : i64} : !llvm.ptr -> i32
          %85 = arith.index_cast %84 : i32 to index
          %86 = arith.muli %85, %c3 : index
          %c8 = arith.constant 8 : index
          %87 = arith.muli %arg9, %c8 : index
          %88 = arith.index_cast %87 : index to i64
          %89 = llvm.getelementptr %3[%88] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
          %90 = llvm.load %89 {alignment = 4 : i64} : !llvm.ptr -> f32
          %91 = vector.broadcast %90 : f32 to vector<4xf32>
          %92 = llvm.getelementptr %89[%c1_i64] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
          %93 = llvm.load %92 {alignment = 4 : i64} : !llvm.ptr -> f32
          %94 = vector.broadcast %93 : f32 to vector<4xf32>
          %c2_i64 = arith.constant 2 : i64
          %95 = llvm.getelementptr %89[%c2_i64] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
          %96 = llvm.load %95 {alignment = 4 : i64} : !llvm.ptr -> f32
          %97 = vector.broadcast %96 : f32 to vector<4xf32>
          %c3_i64_7 = arith.constant 3 : i64
          %98 = llvm.getelementptr %89[%c3_i64_7] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
          %99 = llvm.load %98 {alignment = 4 : i64} : !llvm.ptr -> f32
          %100 = vector.broadcast %99 : f32 to vector<4xf32>
          %c4_i64 = arith.constant 4 : i64
          %101 = llvm.getelementptr %89[%c4_i64] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
          %102 = llvm.load %101 {alignment = 4 : i64} : !llvm.ptr -> f32
          %103 = vector.broadcast %102 : f32 to vector<4xf32>
          %c5_i64 = arith.constant 5 : i64
          %104 = llvm.getelementptr %89[%c5_i64] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
          %105 = llvm.load %104 {alignment = 4 : i64} : !llvm.ptr -> f32
          %106 = vector.broadcast %105 : f32 to vector<4xf32>
          %c6_i64_8 = arith.constant 6 : i64
          %107 = llvm.getelementptr %89[%c6_i64_8] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
          %108 = llvm.load %107 {alignment = 4 : i64} : !llvm.ptr -> f32
          %109 = vector.broadcast %108 : f32 to vector<4xf32>
          %c7_i64 = arith.constant 7 : i64
          %110 = llvm.getelementptr %89[%c7_i64] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
          %111 = llvm.load %110 {alignment = 4 : i64} : !llvm.ptr -> f32
          %112 = vector.broadcast %111 : f32 to vector<4xf32>
          %113 = arith.index_cast %86 : index to i64
          %114 = llvm.getelementptr %64[%113] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
          %115 = llvm.load %114 {alignment = 4 : i64} : !llvm.ptr -> vector<4xf32>
          %116 = arith.mulf %115, %91 : vector<4xf32>
          %117 = arith.addi %86, %c3 : index
          %118 = arith.index_cast %117 : index to i64
          %119 = llvm.getelementptr %64[%118] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
          %120 = llvm.load %119 {alignment = 4 : i64} : !llvm.ptr -> vector<4xf32>
          %121 = llvm.intr.fmuladd(%120, %94, %116) : (vector<4xf32>, vector<4xf32>, vector<4xf32>) -> vector<4xf32>
          %c6_9 = arith.constant 6 : index
          %122 = arith.addi %86, %c6_9 : index
          %123 = arith.index_cast %122 : index to i64
          %124 = llvm.getelementptr %64[%123] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
          %125 = llvm.load %124 {alignment = 4 : i64} : !llvm.ptr -> vector<4xf32>
          %126 = llvm.intr.fmuladd(%125, %97, %121) : (vector<4xf32>, vector<4xf32>, vector<4xf32>) -> vector<4xf32>
          %c9 = arith.constant 9 : index
          %127 = arith.addi %86, %c9 : index
          %128 = arith.index_cast %127 : index to i64
          %129 = llvm.getelementptr %64[%128] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
          %130 = llvm.load %129 {alignment = 4 : i64} : !llvm.ptr -> vector<4xf32>
          %131 = llvm.intr.fmuladd(%130, %100, %126) : (vector<4xf32>, vector<4xf32>, vector<4xf32>) -> vector<4xf32>
          %c12 = arith.constant 12 : index
          %132 = arith.addi %86, %c12 : index
          %133 = arith.index_cast %132 : index to i64
          %134 = llvm.getelementptr %64[%133] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
          %135 = llvm.load %134 {alignment = 4 : i64} : !llvm.ptr -> vector<4xf32>
          %136 = llvm.intr.fmuladd(%135, %103, %131) : (vector<4xf32>, vector<4xf32>, vector<4xf32>) -> vector<4xf32>
          %c15 = arith.constant 15 : index
          %137 = arith.addi %86, %c15 : index
          %138 = arith.index_cast %137 : index to i64
          %139 = llvm.getelementptr %64[%138] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
          %140 = llvm.load %139 {alignment = 4 : i64} : !llvm.ptr -> vector<4xf32>
          %141 = llvm.intr.fmuladd(%140, %106, %136) : (vector<4xf32>, vector<4xf32>, vector<4xf32>) -> vector<4xf32>
          %c18 = arith.constant 18 : index
          %142 = arith.addi %86, %c18 : index
          %143 = arith.index_cast %142 : index to i64
          %144 = llvm.getelementptr %64[%143] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
          %145 = llvm.load %144 {alignment = 4 : i64} : !llvm.ptr -> vector<4xf32>
          %146 = llvm.intr.fmuladd(%145, %109, %141) : (vector<4xf32>, vector<4xf32>, vector<4xf32>) -> vector<4xf32>
          %c21 = arith.constant 21 : index
          %147 = arith.addi %86, %c21 : index
          %148 = arith.index_cast %147 : index to i64
          %149 = llvm.getelementptr %64[%148] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
          %150 = llvm.load %149 {alignment = 4 : i64} : !llvm.ptr -> vector<4xf32>
          %151 = llvm.intr.fmuladd(%150, %112, %146) : (vector<4xf32>, vector<4xf32>, vector<4xf32>) -> vector<4xf32>
          %152 = llvm.getelementptr %73[%113] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
          %153 = llvm.load %152 {alignment = 4 : i64} : !llvm.ptr -> vector<4xf32>
          %154 = arith.mulf %153, %91 : vector<4xf32>
          %155 = llvm.getelementptr %73[%118] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
          %156 = llvm.load %155 {alignment = 4 : i64} : !llvm.ptr -> vector<4xf32>
          %157 = llvm.intr.fmuladd(%156, %94, %154) : (vector<4xf32>, vector<4xf32>, vector<4xf32>) -> vector<4xf32>
          %158 = llvm.getelementptr %73[%123] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
          %159 = llvm.load %158 {alignment = 4 : i64} : !llvm.ptr -> vector<4xf32>
          %160 = llvm.intr.fmuladd(%159, %97, %157) : (vector<4xf32>, vector<4xf32>, vector<4xf32>) -> vector<4xf32>
          %161 = llvm.getelementptr %73[%128] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
          %162 = llvm.load %161 {alignment = 4 : i64} : !llvm.ptr -> vector<4xf32>
          %163 = llvm.intr.fmuladd(%162, %100, %160) : (vector<4xf32>, vector<4xf32>, vector<4xf32>) -> vector<4xf32>
          %164 = llvm.getelementptr %73[%133] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
          %165 = llvm.load %164 {alignment = 4 : i64} : !llvm.ptr -> vector<4xf32>
          %166 = llvm.intr.fmuladd(%165, %103, %163) : (vector<4xf32>, vector<4xf32>, vector<4xf32>) -> vector<4xf32>
          %167 = llvm.getelementptr %73[%138] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
          %168 = llvm.load %167 {alignment = 4 : i64} : !llvm.ptr -> vector<4xf32>
          %169 = llvm.intr.fmuladd(%168, %106, %166) : (vector<4xf32>, vector<4xf32>, vector<4xf32>) -> vector<4xf32>
          %170 = llvm.getelementptr %73[%143] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
          %171 = llvm.load %170 {alignment = 4 : i64} : !llvm.ptr -> vector<4xf32>
          %172 = llvm.intr.fmuladd(%171, %109, %169) : (vector<4xf32>, vector<4xf32>, vector<4xf32>) -> vector<4xf32>
          %173 = llvm.getelementptr %73[%148] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
          %174 = llvm.load %173 {alignment = 4 : i64} : !llvm.ptr -> vector<4xf32>
          %175 = llvm.intr.fmuladd(%174, %112, %172) : (vector<4xf32>, vector<4xf32>, vector<4xf32>) -> vector<4xf32>
          %176 = arith.muli %arg9, %c3 : index
          %177 = arith.index_cast %176 : index to i64
          %178 = llvm.getelementptr %71[%177] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
          llvm.store %151, %178 {alignment = 4 : i64} : vector<4xf32>, !llvm.ptr
          %179 = llvm.getelementptr %81[%177] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
          llvm.store %175, %179 {alignment = 4 : i64} : vector<4xf32>, !llvm.ptr
        }
        scf.yield %65 : index
      }
      %15 = arith.addi %arg4, %c2 : index
      %16 = arith.index_cast %15 : index to i32
      %c2_i32 = arith.constant 2 : i32
      %17 = arith.remui %16, %c2_i32 : i32
      %18 = arith.index_castui %17 : i32 to index
      %c32 = arith.constant 32 : index
      %19 = arith.muli %18, %c32 : index
      %20 = arith.index_cast %19 : index to i64
      %21 = llvm.getelementptr %6[%20] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
      %22 = llvm.load %21 {alignment = 4 : i64} : !llvm.ptr -> vector<4xf32>
      %c3_i64 = arith.constant 3 : i64
      %23 = llvm.getelementptr %21[%c3_i64] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
      %24 = llvm.load %23 {alignment = 4 : i64} : !llvm.ptr -> vector<4xf32>
      %c6_i64 = arith.constant 6 : i64
      %25 = llvm.getelementptr %21[%c6_i64] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
      %26 = llvm.load %25 {alignment = 4 : i64} : !llvm.ptr -> vector<4xf32>
      %c9_i64 = arith.constant 9 : i64
      %27 = llvm.getelementptr %21[%c9_i64] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
      %28 = llvm.load %27 {alignment = 4 : i64} : !llvm.ptr -> vector<4xf32>
      %29 = vector.shuffle %22, %24 [0, 4, 1, 5] : vector<4xf32>, vector<4xf32>
      %30 = vector.shuffle %26, %28 [0, 4, 1, 5] : vector<4xf32>, vector<4xf32>
      %31 = vector.shuffle %29, %30 [0, 1, 4, 5] : vector<4xf32>, vector<4xf32>
      %cst_0 = arith.constant dense<1.200000e+02> : vector<4xf32>
      %32 = arith.subf %31, %cst_0 : vector<4xf32>
      %cst_1 = arith.constant dense<1.562500e-02> : vector<4xf32>
      %33 = arith.mulf %32, %cst_1 : vector<4xf32>
      %c4 = arith.constant 4 : index
      %34 = arith.muli %arg4, %c4 : index
      %35 = arith.index_cast %34 : index to i64
      %36 = llvm.getelementptr %arg3[%35] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
      llvm.store %33, %36 {alignment = 4 : i64} : vector<4xf32>, !llvm.ptr
      %37 = llvm.load %21 {alignment = 4 : i64} : !llvm.ptr -> vector<4xf32>
      %38 = llvm.load %23 {alignment = 4 : i64} : !llvm.ptr -> vector<4xf32>
      %39 = llvm.load %25 {alignment = 4 : i64} : !llvm.ptr -> vector<4xf32>
      %40 = llvm.load %27 {alignment = 4 : i64} : !llvm.ptr -> vector<4xf32>
      %41 = vector.shuffle %37, %38 [0, 4, 1, 5] : vector<4xf32>, vector<4xf32>
      %42 = vector.shuffle %39, %40 [0, 4, 1, 5] : vector<4xf32>, vector<4xf32>
      %43 = vector.shuffle %41, %42 [2, 3, 6, 7] : vector<4xf32>, vector<4xf32>
      %cst_2 = arith.constant dense<1.150000e+02> : vector<4xf32>
      %44 = arith.subf %43, %cst_2 : vector<4xf32>
      %45 = arith.mulf %44, %cst_1 : vector<4xf32>
      %46 = arith.addi %c3, %arg4 : index
      %47 = arith.muli %46, %c4 : index
      %48 = arith.index_cast %47 : index to i64
      %49 = llvm.getelementptr %arg3[%48] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
      llvm.store %45, %49 {alignment = 4 : i64} : vector<4xf32>, !llvm.ptr
      %50 = llvm.load %21 {alignment = 4 : i64} : !llvm.ptr -> vector<4xf32>
      %51 = llvm.load %23 {alignment = 4 : i64} : !llvm.ptr -> vector<4xf32>
      %52 = llvm.load %25 {alignment = 4 : i64} : !llvm.ptr -> vector<4xf32>
      %53 = llvm.load %27 {alignment = 4 : i64} : !llvm.ptr -> vector<4xf32>
      %54 = vector.shuffle %50, %51 [2, 6, 3, 7] : vector<4xf32>, vector<4xf32>
      %55 = vector.shuffle %52, %53 [2, 6, 3, 7] : vector<4xf32>, vector<4xf32>
      %56 = vector.shuffle %54, %55 [0, 1, 4, 5] : vector<4xf32>, vector<4xf32>
      %cst_3 = arith.constant dense<1.000000e+02> : vector<4xf32>
      %57 = arith.subf %56, %cst_3 : vector<4xf32>
      %58 = arith.mulf %57, %cst_1 : vector<4xf32>
      %c6 = arith.constant 6 : index
      %59 = arith.addi %c6, %arg4 : index
      %60 = arith.muli %59, %c4 : index
      %61 = arith.index_cast %60 : index to i64
      %62 = llvm.getelementptr %arg3[%61] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.array<4 x i8>
      llvm.store %58, %62 {alignment = 4 : i64} : vector<4xf32>, !llvm.ptr
      scf.yield %arg4, %14 : index, index
    }
    return
  }
}


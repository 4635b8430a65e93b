//===- Passes.td - Passes -------------------------------------------------===//

#ifndef RESIZE_PASSES_TD
#define RESIZE_PASSES_TD

include "mlir/Pass/PassBase.td"

defvar stagingDialects = [
  "::mlir::resize::ResizeDialect", "::mlir::linalg::LinalgDialect",
  "::mlir::complex::ComplexDialect"
];
defvar codegenDialects = !listconcat(stagingDialects, [
  "::mlir::cf::ControlFlowDialect", "::mlir::func::FuncDialect",
  "::mlir::LLVM::LLVMDialect", "::mlir::memref::MemRefDialect",
  "::mlir::vector::VectorDialect"
]);
defvar rowDialects = !listconcat(stagingDialects, [
  "::mlir::func::FuncDialect", "::mlir::memref::MemRefDialect"
]);

def FoldShapesPass : Pass<"resize-fold-shapes", "::mlir::ModuleOp"> {
  let summary = "Folds shape code and infers shapes, dimension by dimension";
  let description = [{
    Turns the nodes that compute shapes, scales and sizes into constants or,
    where an extent is unknown, into scalar arithmetic on that extent alone.
    Every other node gets the most exact type that can be inferred. An `If` on a
    known condition becomes its branch, and dead code goes.

    ```mlir
    %shape = resize.onnx "Shape"(%like) opset 18
        : (tensor<8x8xf32>) -> tensor<2xi64>
    %y = resize.resize linear %x sizes(%shape : tensor<2xi64>)
        : tensor<4x4xf32> -> tensor<?x?xf32>
    ```

    becomes

    ```mlir
    %sizes = arith.constant dense<8> : tensor<2xi64>
    %y = resize.resize linear %x sizes(%sizes : tensor<2xi64>)
        : tensor<4x4xf32> -> tensor<8x8xf32>
    ```
  }];
  let dependentDialects = ["::mlir::resize::ResizeDialect"];
}

def PartitionPass : Pass<"resize-partition", "::mlir::ModuleOp"> {
  let summary = "Makes a function of each region worth taking from ONNX Runtime";
  let description = [{
    A region is a Resize, the nodes before and after it that run quicker in its
    kernel, and copies of their shape code and small constants. Only its last
    result is used outside, so it makes no cycle. A Resize that is left gets a
    remark that says why; `docs/onnxruntime.md` has the rules.

    The pass takes IR as it was imported, and folds a copy to learn the shapes.
    So each argument of a region is a tensor of the model, and equal extents
    among them share a name in `onnx.dims`.

    ```mlir
    %c = resize.onnx "Conv"(%x, %w) ...
    %r = resize.resize linear %c sizes(%sizes : tensor<4xi64>) ...
    %y = resize.onnx "ArgMax"(%r) ...
    ```

    becomes

    ```mlir
    %c = resize.onnx "Conv"(%x, %w) ...
    %y = func.call @region0(%c) ...
    ```
  }];
  let options = [
    Option<"takeAll", "take-all", "bool", "false",
           "Take each Resize that can be compiled, even where that won't pay">,
    Option<"opset", "opset", "int", "0",
           "The model's opset, if not the latest">
  ];
  let dependentDialects = [
    "::mlir::resize::ResizeDialect", "::mlir::func::FuncDialect"
  ];
}

def ExpandPass : Pass<"resize-expand", "::mlir::ModuleOp"> {
  let summary = "Rewrites the graph as resize.resample and linalg";
  let description = [{
    Each `resize.resize` becomes a `resize.resample` with its tables, which are
    constants where the geometry is known and `linalg.generic`s where it isn't.
    Each `resize.onnx` becomes a `linalg.generic` that reads its operands with
    `tensor.extract`. Preconditions become `resize.check`s. Unsigned types become
    signless, unless the function is called or another dialect's op has such a
    type; then casts keep them. A node that has no lowering is an error.
  }];
  let options = [
    Option<"tableLimit", "table-limit", "int", "262144",
           "Most entries of a table that is a constant">
  ];
  let dependentDialects = stagingDialects;
}

def FusePass : Pass<"resize-fuse", "::mlir::ModuleOp"> {
  let summary = "Leaves one linalg.generic on each side of a resize.resample";
  let description = [{
    Equal ops are merged, and then three rewrites run until none applies. A
    `linalg.generic` is inlined where it is read. A transpose moves from before
    a resample to after it, so that the resample runs in memory order. A
    resample that is read only in part has its tables narrowed.
  }];
  let dependentDialects = stagingDialects;
}

def ConvertResizeToLinalgPass
    : Pass<"convert-resize-to-linalg", "::mlir::ModuleOp"> {
  let summary = "Lowers the resize dialect to structured ops, for other compilers";
  let description = [{
    A Resize becomes one `linalg.generic` for each resized axis, with its
    weights as `ins`. Up to 32 taps are unrolled; more are a reduction. Other
    nodes become `linalg.transpose`, `tensor.pad`, slices and generics, and each
    precondition a `cf.assert`. The result needs no run-time library.

    The conversion is partial. A `resize.onnx` that has no lowering stays, and
    so does every op of another dialect, with its types. Only a function that
    `onnx-to-mlir` made has its unsigned types made signless, as `resize-expand`
    does. A Resize that can't be converted is an error.

    ```mlir
    %y = resize.resize linear %x sizes(%sizes : tensor<2xi64>)
        : tensor<2x4xf32> -> tensor<2x8xf32>
    ```

    becomes

    ```mlir
    %y = linalg.generic ... ins(%weights0, %weights1, %firsts) outs(%empty) {
    ^bb0(%w0: f32, %w1: f32, %first: i32, %out: f32):
      ...
      %a = tensor.extract %x[%row, %i] : tensor<2x4xf32>
      ...
    } -> tensor<2x8xf32>
    ```
  }];
  let options = [
    Option<"signless", "signless", "bool", "false",
           "Make any function signless where only this dialect could tell">
  ];
}

def SetTargetPass : Pass<"resize-set-target", "::mlir::ModuleOp"> {
  let summary = "Records in the module the processor that code is for";
  let description = [{
    Writes `resize.target`, which the CPU's other passes read. Planning, tiling
    and vectorizing take a module without one to be for `native`.

    ```mlir
    module attributes {resize.target = {cpu = "x86-64-v3", tune = "znver3",
        simd_bits = 256, streaming_bytes = 25165824}}
    ```
  }];
  let options = [
    Option<"cpu", "cpu", "std::string", [{""}],
           "Processor to target; by default the module's, or native">,
    Option<"vectorBits", "vector-bits", "int", "0",
           "Vector width, if not the processor's own">
  ];
}

def MakeVariantsPass : Pass<"resize-make-variants", "::mlir::ModuleOp"> {
  let summary = "Makes a copy of the module for each processor of a list";
  let description = [{
    Takes IR that isn't tiled yet. Each copy is a nested module with its own
    `resize.target`, for the CPU's other passes to run on. `resize-lower-host`
    joins them again.

    ```mlir
    module attributes {resize.variants} {
      module attributes {resize.target = {cpu = "x86-64-v2", ...}} {...}
      module attributes {resize.target = {cpu = "x86-64-v4", ...}} {...}
    }
    ```
  }];
  let options = [
    Option<"cpu", "cpu", "std::string", [{"native"}],
           "x86-64 processors, with commas between them">
  ];
}

def PlanPass : Pass<"resize-plan", "::mlir::ModuleOp"> {
  let summary = "Decides how the CPU computes each resize.resample";
  let description = [{
    Takes the output of `resize-fuse`, and changes nothing but each resample's
    `resize.plan`. What a plan that is already there settles is kept. An option
    forces its choice on every resample, and is an error where that can't apply.
    If only run time can tell, the code follows it where it can.

    ```mlir
    resize.resample linear ... {resize.plan = #resize.plan<methods = [windows],
        order = x_first, arithmetic = floating, batch = 4>}
    ```
  }];
  let options = [
    Option<"method", "method", "std::string", [{""}],
           "copy, windows, pairs, halves, planes, dot or pixels">,
    Option<"order", "order", "std::string", [{""}],
           "x_first, y_first, together, blocks, periodic or cheaper">,
    Option<"arithmetic", "arithmetic", "std::string", [{""}],
           "bits, fixed, wide or floating">,
    Option<"batch", "batch", "int", "0", "Most rows at once, up to 8">
  ];
  let dependentDialects = rowDialects;
}

def TilePass : Pass<"resize-tile", "::mlir::ModuleOp"> {
  let summary = "Tiles into loops over rows, with linalg ops on each row";
  let description = [{
    Takes the output of `resize-plan`. Each resample, with the `linalg.generic`
    on either side of it, becomes `scf` loops around a ring of rows in memrefs.
    All its arithmetic is in generics on those rows, whose `resize.row` says how
    to vectorize them. Threads are the steps of an `scf.parallel` that is marked
    `resize.tasks`.

    Each function `f` becomes two that are marked `resize.entry`. They take the
    inputs as memrefs, and then one `resize.output` for each result: `f_run`
    writes its elements, and `f_shapes` its extents. A bool is an `i8`. Memory
    is never deallocated; it must last until the function returns.

    Only `resize.check` is left of this dialect, where shapes are dynamic.

    ```mlir
    linalg.generic ... ins(%above, %below : memref<8xf32, ...>, ...)
        outs(%row : memref<8xf32, ...>) attrs = {resize.row = {lanes = 8}} {
    ^bb0(%a: f32, %b: f32, %out: f32):
      %0 = arith.mulf %a, %w0 : f32
      %1 = math.fma %b, %w1, %0 : f32
      linalg.yield %1 : f32
    }
    ```
  }];
  let options = [
    Option<"threads", "threads", "int", "1",
           "Most threads to use; 0 for as many as the pool has">
  ];
  let dependentDialects = rowDialects;
}

def KeepTablesPass : Pass<"resize-keep-tables", "::mlir::ModuleOp"> {
  let summary = "Reuses the tables of one call in the next";
  let description = [{
    Takes the output of `resize-tile`. A table is a `memref.alloc` that one
    `linalg.generic` fills, outside any loop, from numbers, constants and other
    tables. It moves to memory that the model keeps, and is filled only if those
    numbers differ from the last call's. Tables that nothing else reads in
    between share one block and one test. That memory has room for the tables of
    known size, up to 64 MiB, and 256 KiB for the others.

    ```mlir
    %block = resize.call "resize_allocate_tables"(%memory, %capacity, %bytes,
                                                  %key, %length)
        : (memref<262144xi8>, index, index, memref<3xi64>, index) -> memref<?xi8>
    %table = memref.view %block[%start][%size] : memref<?xi8> to memref<?xi32>
    scf.if %isMissing {
      linalg.generic outs(%table)
    }
    ```
  }];
  let dependentDialects = rowDialects;
}

def VectorizePass : Pass<"resize-vectorize", "::mlir::ModuleOp"> {
  let summary = "Turns linalg ops on rows into loops on vectors";
  let description = [{
    Rewrites each `linalg.generic` on memrefs that has a `resize.row`, from its
    body and its indexing maps alone. One that has no vector form is left as it
    is. The attribute promises that the op writes no memory that it reads, and
    may hold:

    | Entry | Meaning |
    | --- | --- |
    | `lanes = N` | The lanes of a vector, along the last parallel dimension. A row's last vector overlaps the one before it |
    | `overrun` | Instead, a vector may reach past the end of the last dimension, in all that the op reads and writes. In an op of one dimension the last vector comes first, so it may reach into a later output |
    | `unroll = N` | The copies of the body in the loop around that |
    | `streams` | Stores should bypass the cache |
    | `fused` | The next op should compute these results where it reads them, if they are in a `memref.alloc` that only it reads. It reads no more of that than they cover, and writes nothing that this op reads |

    A load from a small `memref.subview` in the body becomes a load of that
    window and a shuffle, and a `memref.prefetch` is kept for a vector's first
    lane. Integer products become `resize.multiply_fixed` and
    `resize.multiply_pairs` where the target has them. The example of
    `resize-tile` becomes

    ```mlir
    %a = vector.load %ring[%above] : memref<?xf32>, vector<8xf32>
    %0 = arith.mulf %a, %w0 : vector<8xf32>
    ...
    vector.store %1, %y[%row] : memref<?xf32>, vector<8xf32>
    ```
  }];
  let dependentDialects =
      !listconcat(rowDialects, ["::mlir::vector::VectorDialect"]);
}

def PlanGPUPass : Pass<"resize-plan-gpu", "::mlir::ModuleOp"> {
  let summary = "Decides how a GPU computes each resize.resample";
  let description = [{
    Takes the output of `resize-fuse`, and changes nothing but each resample's
    `resize.gpu_plan`. A plan that is already there is kept, unless an option is
    given. An option forces its choice on every resample, and is an error where
    that can't apply.

    ```mlir
    resize.resample linear ... {resize.gpu_plan = #resize.gpu_plan<
        schedules = [columns], spacing = adjacent, lanes = 4>}
    ```
  }];
  let options = [
    Option<"schedule", "schedule", "std::string", [{""}],
           "columns, tiles or direct">,
    Option<"spacing", "spacing", "std::string", [{""}],
           "adjacent, spread or planes">,
    Option<"lanes", "lanes", "int", "0", "Elements at once, up to 16">
  ];
  let dependentDialects = stagingDialects;
}

def TileThreadsPass : Pass<"resize-tile-threads", "::mlir::ModuleOp"> {
  let summary = "Tiles into blocks of GPU threads, with linalg ops in each";
  let description = [{
    Takes the output of `resize-plan-gpu`. Each resample, with the
    `linalg.generic` on either side of it, becomes an `scf.forall` over blocks.
    So does each other generic, tables included; only scalar code stays on the
    host. The functions are those of `resize-tile`, and `f_run` also takes a
    stream.

    A block's steps are `scf.forall`s over threads, and a `memref.alloca` beside
    them is memory that they share. One inside is a thread's own. All arithmetic
    is in generics over the few lanes of a thread. A loop over blocks has
    `resize.narrow_indices` if every index in it fits in 32 bits.

    ```mlir
    scf.forall (%block) in (8) {
      %tile = memref.alloca() : memref<6144xf32>
      scf.forall (%thread) in (768) {
        linalg.generic ins(%x0, %x1, ...) outs(%partOfTile : memref<4xf32, ...>)
      } {mapping = [#gpu.thread<x>]}
      scf.forall (%thread) in (224) {
        linalg.generic ins(%tile0, %tile1, ...) outs(%partOfY)
      } {mapping = [#gpu.thread<x>]}
    } {mapping = [#gpu.block<x>]}
    ```
  }];
  let dependentDialects =
      !listconcat(codegenDialects, ["::mlir::gpu::GPUDialect"]);
}

def OutlineKernelsPass : Pass<"resize-outline-kernels", "::mlir::ModuleOp"> {
  let summary = "Makes each loop over blocks a gpu.func and its launch";
  let description = [{
    Takes the output of `resize-tile-threads`. A block has 256 threads, which
    take the steps of each inner `scf.forall` in turns, with a `gpu.barrier`
    before whatever follows. Generics over up to 16 lanes are unrolled, and an
    operand that is a `memref.assume_alignment` becomes one vector. Each address
    is ordered so that what a loop doesn't change can leave it.
  }];
  let dependentDialects =
      !listconcat(codegenDialects, ["::mlir::gpu::GPUDialect"]);
}

def CInterfacePass : Pass<"resize-c-interface", "::mlir::ModuleOp"> {
  let summary = "Gives each entry its C signature, and memrefs their pointers";
  let description = [{
    Each `resize.entry` gets the arguments and the status that
    `docs/deploying.md` describes, and checks the shapes that it is given. Its
    allocations become calls of the run-time library, which frees them at the
    end. Linalg ops that are left become scalar loops, so `resize-vectorize` may
    be skipped. Every memref must be a view of a dense one, and becomes a
    pointer.

    ```mlir
    func.func @f_run(%x: memref<?xf32>, %y: memref<8xf32> {resize.output})
    ```

    becomes

    ```mlir
    func.func @f_run(%x: !llvm.ptr, %x_shape: !llvm.ptr, %y: !llvm.ptr,
                     %message: !llvm.ptr) -> i32
    ```
  }];
  let dependentDialects =
      !listconcat(codegenDialects, ["::mlir::affine::AffineDialect"]);
}

def EmulateGPUPass : Pass<"resize-emulate-gpu", "::mlir::ModuleOp"> {
  let summary = "Lowers GPU kernels to PTX that an interpreter runs on the host";
  let description = [{
    Runs `resize-lower-kernels` with `embed`, and marks the module so that
    `resize-lower-host` links the emulator in place of the CUDA driver's client.
    The emulator fails a call at an access that is out of bounds or misaligned,
    at a race in shared memory, and at a barrier that a thread doesn't reach.
  }];
  let options = [
    Option<"arch", "gpu-arch", "std::string", [{"sm_80"}], "GPU to target">
  ];
}
def LowerKernelsPass : Pass<"resize-lower-kernels", "::mlir::ModuleOp"> {
  let summary = "Lowers each gpu.module to NVVM, and then to PTX";
  let description = [{
    The module gets the `#nvvm.target` of `gpu-arch`, which is all that
    upstream's `gpu-module-to-binary` needs.
  }];
  let options = [
    Option<"arch", "gpu-arch", "std::string", [{"sm_80"}], "GPU to target">,
    Option<"embed", "embed", "bool", "false",
           "Embed the PTX, and launch through the run-time library">
  ];
  let dependentDialects =
      !listconcat(codegenDialects, ["::mlir::NVVM::NVVMDialect"]);
}

def LowerChecksPass : Pass<"resize-lower-checks", "::mlir::ModuleOp"> {
  let summary = "Lowers the checks of C functions to branches";
  let description = [{
    A `resize.check` that fails writes its message and returns a status.
  }];
  let dependentDialects = [
    "::mlir::arith::ArithDialect", "::mlir::cf::ControlFlowDialect",
    "::mlir::LLVM::LLVMDialect"
  ];
}

def LowerHostPass : Pass<"resize-lower-host", "::mlir::ModuleOp"> {
  let summary = "Lowers C functions to a complete module in the LLVM dialect";
  let description = [{
    Takes the output of `resize-c-interface`, or of 0.1.0's schedules, whose
    intrinsics stand for a target. Checks become branches, and this dialect's
    vector ops intrinsics. Each function gets the `target-cpu` and features of
    `resize.target`, and each entry first checks that the processor has them.
    Of `resize.variants`, it calls the best that the processor runs.

    Tasks, and 0.1.0's OpenMP, become calls of a pool. An `f_run` that has any
    gets a twin `f_run_on`, which takes the caller's pool first. The run-time
    library is linked in, so the module needs only libc and libm.
  }];
  let options = [
    Option<"alwaysHook", "always-hook", "bool", "false",
           "Define f_run_on even where f_run has no use for threads">,
    Option<"linkPool", "link-pool", "bool", "true",
           "Link the default pool and the emulator in, or leave them undefined">
  ];
  let dependentDialects = [
    "::mlir::arith::ArithDialect", "::mlir::cf::ControlFlowDialect",
    "::mlir::DLTIDialect", "::mlir::LLVM::LLVMDialect",
    "::mlir::scf::SCFDialect", "::mlir::vector::VectorDialect"
  ];
}

#endif // RESIZE_PASSES_TD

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
  "::mlir::vector::VectorDialect"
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

def ExpandPass : Pass<"resize-expand", "::mlir::ModuleOp"> {
  let summary = "Rewrites the graph as resize.resample and linalg";
  let description = [{
    Each `resize.resize` becomes a `resize.resample` with its tables, which are
    constants where the geometry is known and `linalg.generic`s where it isn't.
    Each `resize.onnx` becomes a `linalg.generic` that reads its operands with
    `tensor.extract`. Preconditions become `resize.check`s, and unsigned types
    signless. A node that has no lowering is an error.
  }];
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
  let summary = "Lowers the resize dialect to upstream dialects";
  let description = [{
    Runs `resize-expand`, then turns each `resize.resample` into
    `linalg.generic`s and each `resize.check` into a `cf.assert`. The result
    needs no run-time library.
  }];
  let dependentDialects =
      !listconcat(stagingDialects, ["::mlir::cf::ControlFlowDialect"]);
}

def ScheduleCPUPass : Pass<"resize-schedule-cpu", "::mlir::ModuleOp"> {
  let summary = "Generates vector loops and a C interface for each function";
  let description = [{
    Takes the output of `resize-fuse`. Each resample, with the `linalg.generic`
    on either side of it, becomes one kernel that works a row at a time. Each
    function `f` becomes `f_run` and `f_shapes`, as `docs/deploying.md`
    describes.
  }];
  let options = [
    Option<"cpu", "cpu", "std::string", [{"native"}], "Processor to target">,
    Option<"threads", "threads", "int", "1",
           "Most threads to use; 0 for as many as OpenMP offers">,
    Option<"vectorBits", "vector-bits", "int", "0",
           "Vector width, if not the processor's own">
  ];
  let dependentDialects =
      !listconcat(codegenDialects, ["::mlir::omp::OpenMPDialect"]);
}

def ScheduleGPUPass : Pass<"resize-schedule-gpu", "::mlir::ModuleOp"> {
  let summary = "Generates GPU kernels and a C interface for each function";
  let description = [{
    Takes the output of `resize-fuse`. Resamples become `linalg.generic`s and
    fuse with their neighbours. Each generic that remains becomes a `gpu.func`
    and a `gpu.launch_func`, except tables and shape code, which stay on the
    host.
  }];
  let dependentDialects =
      !listconcat(codegenDialects, ["::mlir::gpu::GPUDialect"]);
}

def EmulateGPUPass : Pass<"resize-emulate-gpu", "::mlir::ModuleOp"> {
  let summary = "Runs GPU kernels on the host, thread by thread";
  let description = [{
    Each `gpu.func` becomes a function with the same body that takes its block
    and thread as arguments, and each launch a loop over its grid. A kernel that
    uses a barrier or shared memory is refused.
  }];
  let dependentDialects = codegenDialects;
}

def LowerKernelsPass : Pass<"resize-lower-kernels", "::mlir::ModuleOp"> {
  let summary = "Lowers each gpu.module to NVVM, and then to PTX";
  let options = [
    Option<"arch", "gpu-arch", "std::string", [{"sm_80"}], "GPU to target">,
    Option<"embed", "embed", "bool", "false",
           "Embed the PTX, and launch through the run-time library">
  ];
  let dependentDialects =
      !listconcat(codegenDialects, ["::mlir::NVVM::NVVMDialect"]);
}

def LowerHostPass : Pass<"resize-lower-host", "::mlir::ModuleOp"> {
  let summary = "Lowers scheduled host code to the LLVM dialect";
  let description = [{
    A `resize.check` that fails writes its message and returns a status.
  }];
  let dependentDialects = codegenDialects;
}

#endif // RESIZE_PASSES_TD

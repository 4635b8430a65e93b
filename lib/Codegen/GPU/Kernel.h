//===- Kernel.h - A generic as a GPU kernel -------------------------------===//

#ifndef RESIZE_LIB_CODEGEN_GPU_KERNEL_H
#define RESIZE_LIB_CODEGEN_GPU_KERNEL_H

#include "resize/Codegen/RowProgram.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"

namespace mlir::resize {

/// Marks a `gpu.module` whose indices all fit in 32 bits.
constexpr StringLiteral narrowAttrName = "resize.narrow_indices";

/// CUDA's limit on the blocks of a one-dimensional grid.
constexpr int64_t blockLimit = INT32_MAX;

/// Replaces each resample with one generic or, if its filter is wide, two. The
/// generics on either side are inlined too, where they can be.
void inlineResamples(func::FuncOp function);

/// Adds a kernel to `kernels` that writes what `program` computes to `target`,
/// and launches it. Returns the kernel.
gpu::GPUFuncOp launchKernel(Emitter &e, gpu::GPUModuleOp kernels,
                            const RowProgram &program, ArrayRef<Expr> shape,
                            Buffer target);

} // namespace mlir::resize

#endif // RESIZE_LIB_CODEGEN_GPU_KERNEL_H

//===- Steps.h - The steps from memrefs to the LLVM dialect ---------------===//

#ifndef RESIZE_LIB_CODEGEN_LOWER_STEPS_H
#define RESIZE_LIB_CODEGEN_LOWER_STEPS_H

#include "resize/Codegen/Target.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace mlir::resize {

/// Makes scalar loops of what hasn't been vectorized.
LogicalResult lowerLinalg(ModuleOp module);

/// Makes each access of a view one of the flat memref behind it.
void flattenAccesses(ModuleOp module);

/// Replaces each flat memref with a pointer to its first element. Upstream's
/// bare pointers need static shapes, and its descriptors would cost each row.
LogicalResult convertMemRefsToPointers(ModuleOp module);

/// Makes each check a branch to the end of the call.
LogicalResult lowerChecks(ModuleOp module);

/// Makes each loop over tasks a function, which OpenMP calls if it has more
/// than one step.
void lowerParallelLoops(ModuleOp module);

/// Replaces the dialect's vector ops with the target's intrinsics.
LogicalResult lowerInstructions(ModuleOp module, const CPUTarget &target);

/// Says in each function of the LLVM dialect which instructions it may use.
/// Each of `entries` first checks that the processor has them.
void bindToTarget(ModuleOp module, const CPUTarget &target,
                  ArrayRef<StringAttr> entries);

/// Defines the functions of the run-time library that the module declares.
LogicalResult linkRuntime(ModuleOp module);

} // namespace mlir::resize

#endif // RESIZE_LIB_CODEGEN_LOWER_STEPS_H

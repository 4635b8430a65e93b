//===- Steps.h - The steps from memrefs to the LLVM dialect ---------------===//

#ifndef RESIZE_LIB_CODEGEN_LOWER_STEPS_H
#define RESIZE_LIB_CODEGEN_LOWER_STEPS_H

#include "resize/Codegen/Target.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace mlir::resize {

class Expr;

/// Gives `value` the place of the one result of `op`, and erases that.
void replaceWith(Operation *op, Expr value);

/// Makes scalar loops of what hasn't been vectorized.
LogicalResult lowerLinalg(ModuleOp module);

/// Makes each access of a view one of the flat memref behind it.
void flattenAccesses(ModuleOp module);

/// Replaces each flat memref with a pointer to its first element. Upstream's
/// bare pointers need static shapes, and its descriptors would cost each row.
LogicalResult convertMemRefsToPointers(ModuleOp module);

/// Makes each check a branch to the end of the call.
LogicalResult lowerChecks(ModuleOp module);

/// Makes each loop over tasks a function of the task's number. If there may be
/// several, its call has `tasksAttrName` and passes their count in that place.
void lowerParallelLoops(ModuleOp module);

/// Makes such calls of the OpenMP that 0.1.0 wrote, in the LLVM dialect.
void replaceOpenMP(ModuleOp module);

/// Hands such calls to a pool, in the LLVM dialect. A function `f` that has one
/// gets a twin `f_on` that takes the pool, as does each `_run` of `entries` if
/// `always`. The twins of `entries` are added to them.
LogicalResult connectToPool(ModuleOp module,
                            SmallVectorImpl<StringAttr> &entries, bool always);

/// Replaces the dialect's vector ops with the target's intrinsics.
LogicalResult lowerInstructions(ModuleOp module, const CPUTarget &target);

/// Converts between float16 and float32 by integer arithmetic.
void expandFloat16(ModuleOp module);

/// Makes the values of a 16-bit float type integers wherever the LLVM dialect
/// only moves them. LLVM's own `select` would convert them to float32 and back.
void moveAsIntegers(ModuleOp module, Type half);

/// Says in each function of the LLVM dialect which instructions it may use.
void bindToTarget(ModuleOp module, const CPUTarget &target);

/// The code for one processor.
struct Variant {
  ModuleOp module;
  CPUTarget target;
  /// What the names of its entries end in, once others have taken those.
  std::string suffix;
};

/// Moves what the variants hold into `module`, under names with their suffixes.
void mergeVariants(ModuleOp module, ArrayRef<Variant> variants);

/// Defines `name` as a function that any x86-64 processor can run, and that
/// calls the first of its variants that this one can.
void addEntry(ModuleOp module, StringRef name, ArrayRef<Variant> variants);

/// Defines the functions of the run-time library that the module declares.
/// Without `hasPool`, the pool and the emulator are left to whoever loads the
/// code.
LogicalResult linkRuntime(ModuleOp module, bool hasPool);

} // namespace mlir::resize

#endif // RESIZE_LIB_CODEGEN_LOWER_STEPS_H

//===- Rewrites.h - Steps that several passes share -----------------------===//

#ifndef RESIZE_TRANSFORMS_REWRITES_H
#define RESIZE_TRANSFORMS_REWRITES_H

#include "resize/Dialect/Checker.h"
#include "resize/Transforms/Reads.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace mlir::resize {

/// What `resize-expand` does to one function.
LogicalResult expand(func::FuncOp function);

/// The resample, and what surrounds it, that computes `op`. `operands` are the
/// input, roi, scales and sizes. Null if `checker` has an error.
Tensor expandResize(Emitter &e, Checker &checker, ResizeOp op,
                    ArrayRef<Tensor> operands);

/// MLIR's CSE, in time that is linear in the number of generics.
void mergeEqualOps(func::FuncOp function);

/// Replaces each resample with one generic or, if its filter is wide, two.
/// With `fuse`, the generics on either side that can be are inlined too.
void convertResamplesToLinalg(func::FuncOp function, bool fuse);

} // namespace mlir::resize

#endif // RESIZE_TRANSFORMS_REWRITES_H

//===- Rewrites.h - Steps that several passes share -----------------------===//

#ifndef RESIZE_TRANSFORMS_REWRITES_H
#define RESIZE_TRANSFORMS_REWRITES_H

#include "resize/Dialect/Checker.h"
#include "resize/Transforms/Reads.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace mlir::resize {

/// Gives dimensions of the same name the same extent, and checks that they do.
/// Returns the arguments that are tensors of numbers, with those extents.
DenseMap<Value, Tensor> bindArguments(Emitter &e, func::FuncOp function);

/// The resample, and what surrounds it, that computes `op`. `operands` are the
/// input, roi, scales and sizes. Null if `checker` has an error.
Tensor expandResize(Emitter &e, Checker &checker, ResizeOp op,
                    ArrayRef<Tensor> operands);

/// Pixels of bytes, whose last channel is alpha, with their colours multiplied
/// or divided by that. Where `keeps` holds, they stay as they are.
Tensor multiplyByAlpha(Emitter &e, const Tensor &pixels, Expr keeps);
Tensor divideByAlpha(Emitter &e, const Tensor &pixels, Expr keeps);

/// A tensor as `arith` takes it: with signless elements.
Tensor getSignless(Emitter &e, Value tensor);
/// Such a tensor as a value of a model's `type`.
Value castToModelType(Emitter &e, const Tensor &tensor, Type type);
/// Removes the casts that those two built, by making the function's own types
/// signless. Does nothing if it is called, or another op could tell.
void dropSignedness(func::FuncOp function);

/// MLIR's CSE, in time that is linear in the number of generics.
void mergeEqualOps(func::FuncOp function);

} // namespace mlir::resize

#endif // RESIZE_TRANSFORMS_REWRITES_H

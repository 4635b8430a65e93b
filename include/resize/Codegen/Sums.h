//===- Sums.h - An element of a resample, by itself -----------------------===//

#ifndef RESIZE_CODEGEN_SUMS_H
#define RESIZE_CODEGEN_SUMS_H

#include "resize/Dialect/ResizeOps.h"
#include "resize/Staging/Tensor.h"

namespace mlir::resize {

/// One axis of a resample, with its tables as tensors.
struct SummedAxis {
  int64_t number;
  Expr input, output, copied;
  /// Nearest has no weights.
  Tensor firsts, weights;
};

SmallVector<SummedAxis, 2> getSummedAxes(Emitter &e, ResampleOp op);

/// The element at `index`, as nested sums over the taps of `axes`.
Expr sumTaps(Emitter &e, ArrayRef<SummedAxis> axes, ArrayRef<Expr> index,
             const Tensor &input);

} // namespace mlir::resize

#endif // RESIZE_CODEGEN_SUMS_H

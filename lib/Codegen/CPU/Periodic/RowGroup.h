//===- RowGroup.h - Output rows that read the same inputs -----------------===//

#ifndef RESIZE_LIB_CODEGEN_CPU_PERIODIC_ROWGROUP_H
#define RESIZE_LIB_CODEGEN_CPU_PERIODIC_ROWGROUP_H

#include "../Arithmetic.h"
#include "../Layout.h"

#include "resize/Codegen/RowOp.h"

namespace mlir::resize {

struct RowGroup {
  /// Completes an op on [runs, elements], whose runs are `stride` apart from
  /// `offset` on. `values` are those of the inputs, resampled along X.
  void write(RowOp &op, Expr offset, Expr stride, ArrayRef<Expr> values,
             bool looksAhead) const;

  const Arithmetic &arithmetic;
  /// One for each tap.
  SmallVector<Buffer, 2> inputs = {};
  SmallVector<Buffer, 4> outputs = {};
  /// For each output, the weights of the inputs.
  SmallVector<Exprs, 4> weights = {};
};

/// Builds the ops that make a group.
using GroupMaker = function_ref<void(const RowGroup &)>;

/// The two weights of output `i` of a linear filter. Nearest has none.
Exprs loadWeights(const Arithmetic &arithmetic, const KernelAxis &axis, Expr i);

/// The sum of `samples` times `weights`, or the one sample of nearest.
Expr weigh(const Arithmetic &arithmetic, ArrayRef<Expr> samples,
           ArrayRef<Expr> weights);

/// Asks for what a loop that is at `element` will soon come to.
void lookAhead(const Buffer &element, bool toWrite);

} // namespace mlir::resize

#endif // RESIZE_LIB_CODEGEN_CPU_PERIODIC_ROWGROUP_H

//===- Spans.h - The inputs that groups of outputs read -------------------===//

#ifndef RESIZE_LIB_CODEGEN_CPU_METHODS_SPANS_H
#define RESIZE_LIB_CODEGEN_CPU_METHODS_SPANS_H

#include "RowMethod.h"

namespace mlir::resize {

/// Divides each vector of a row's outputs into groups, within which lanes can
/// be shuffled, and finds the run of inputs that each group's first taps read.
class Spans {
public:
  Spans(const RowProblem &problem, int64_t groups);

  /// How far output element `i` reads from the start of its group's run.
  Expr getOffset(Expr i) const;
  /// That start, for the element that an op on [vectors, lanes] computes.
  Expr readStart(RowOp &op) const;

  int64_t groups, groupLanes;
  /// Whether the rest was measured: the row has few taps and channels.
  Expr isMeasured;
  /// The most elements in a run.
  Expr widest = packingLimit;

private:
  /// The first input element of output element `i`, or of the last one.
  Expr getSource(Expr i) const;

  Expr length, vectors;
  Buffer sources, starts;
};

} // namespace mlir::resize

#endif // RESIZE_LIB_CODEGEN_CPU_METHODS_SPANS_H

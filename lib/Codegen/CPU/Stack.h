//===- Stack.h - Small planes, taken as one tall plane --------------------===//

#ifndef RESIZE_LIB_CODEGEN_CPU_STACK_H
#define RESIZE_LIB_CODEGEN_CPU_STACK_H

#include "Choices.h"

namespace mlir::resize {

/// The tables of Y, as a kernel's loops read them. Where planes are small and
/// follow each other in the input, the tables cover several, so that the loops
/// over rows are long.
class Stack {
public:
  /// It has up to `mostRows` input rows, unless one plane has more.
  Stack(const Job &job, const Choices &choices, Expr mostRows);

  /// The input row that tap `k` of output row `i` reads, and a part of its
  /// weights. Only if the stack `hasTables`.
  Expr getRow(Expr i, int64_t k) const {
    return rows.load(k * outputs + i).to(Scalar::Index);
  }
  Expr getLastRow(Expr i) const { return getRow(i, taps - 1); }
  Exprs getParts(Expr i) const;

  /// How many output rows, from `begin` up to `end`, read only rows from `low`
  /// up to `high`.
  Expr countReading(Expr begin, Expr end, Expr low, Expr high) const;

  /// Whether Y is resampled, by a filter that isn't stretched.
  Expr hasTables;
  /// Whether the outputs read the inputs in order.
  Expr rises;
  /// Its planes, and their rows.
  Expr planes = 1, inputs, outputs;

private:
  Emitter &e;
  int64_t taps, parts = 0;
  Buffer rows, weights;
};

} // namespace mlir::resize

#endif // RESIZE_LIB_CODEGEN_CPU_STACK_H

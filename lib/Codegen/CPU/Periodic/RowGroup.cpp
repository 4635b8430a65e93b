//===- RowGroup.cpp - Output rows that read the same inputs ---------------===//

#include "RowGroup.h"

using namespace mlir;
using namespace mlir::resize;

void RowGroup::write(RowOp &op, Expr offset, Expr stride, ArrayRef<Expr> values,
                     bool looksAhead) const {
  for (auto [output, own] : llvm::zip_equal(outputs, weights)) {
    Buffer first = output + offset;
    if (looksAhead)
      lookAhead(first + op.getIndex(0) * stride + op.getIndex(1),
                /*toWrite=*/true);
    op.write(first, {stride, 1},
             arithmetic.narrow(weigh(arithmetic, values, own)));
  }
}

Exprs resize::loadWeights(const Arithmetic &arithmetic, const KernelAxis &axis,
                          Expr i) {
  if (!arithmetic.filters())
    return {};
  return {arithmetic.getWeight(axis.weights.load(2 * i)),
          arithmetic.getWeight(axis.weights.load(2 * i + 1))};
}

Expr resize::weigh(const Arithmetic &arithmetic, ArrayRef<Expr> samples,
                   ArrayRef<Expr> weights) {
  return arithmetic.blend(
      samples.size(), [&](int64_t k) { return samples[k]; },
      [&](int64_t k) { return weights[k]; });
}

void resize::lookAhead(const Buffer &element, bool toWrite) {
  // Nearer than a ring asks, as this asks for a line at a time.
  constexpr int64_t bytes = Machine::prefetchBytes / 2;
  (element + bytes / sizeOf(element.getType())).prefetch(toWrite);
}

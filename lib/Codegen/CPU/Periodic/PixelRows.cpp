//===- PixelRows.cpp - Doubling rows of wide pixels -----------------------===//

#include "PixelRows.h"

using namespace mlir;
using namespace mlir::resize;
using enum Scalar;

Expr PixelRows::applies() const {
  return (channels >= lanes) & (getFactor(x) == 2) &
         (getFactor(job.layout->y) == 2);
}

void PixelRows::emitRuns(const RowGroup &group, Expr pixel, Expr input,
                         Expr runs, ArrayRef<Exprs> weights,
                         bool looksAhead) const {
  // The bound shows the vectorizer that a pixel fills a vector.
  RowOp op(e, {runs, max(channels, lanes)});
  SmallVector<Exprs> samples(group.inputs.size());
  for (auto [row, taps] : llvm::zip_equal(group.inputs, samples))
    for (size_t k = 0; k < group.inputs.size(); ++k)
      taps.push_back(arithmetic.widen(
          op.read(row + (input + k) * channels, {channels, 1})));
  for (auto [i, own] : llvm::enumerate(weights)) {
    Exprs values;
    for (const Exprs &taps : samples)
      values.push_back(weigh(arithmetic, taps, own));
    group.write(op, (pixel + i) * channels, channels * weights.size(), values,
                looksAhead);
  }
  op.finish(RowHints{lanes});
}

void PixelRows::withMaker(const Period &period,
                          function_ref<void(GroupMaker)> body) const {
  SmallVector<Exprs> weights = {loadWeights(arithmetic, x, period.phase),
                                loadWeights(arithmetic, x, period.phase + 1)};
  Expr grouped = 2 * period.groups;
  e.specialize(job.sink.isLarge().to(Index), {0, 1}, [&](bool looksAhead) {
    body([&](const RowGroup &group) {
      emitRuns(group, period.phase, 0, period.groups, weights, looksAhead);
      if (!arithmetic.filters())
        return;
      e.loop(2, [&](Expr i) {
        Expr pixel = select(i < period.phase, i, i + grouped);
        emitRuns(group, pixel, x.firsts.load(pixel).to(Index), 1,
                 loadWeights(arithmetic, x, pixel), /*looksAhead=*/false);
      });
    });
  });
}

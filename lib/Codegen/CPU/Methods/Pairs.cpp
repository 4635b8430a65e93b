//===- Pairs.cpp - Linear on a row of bytes -------------------------------===//
//
// As in Windows.cpp, but without widening the bytes first: one shuffle puts
// each output's two samples side by side, and one multiply weighs and adds
// them. That multiply's weights have only six bits after the point, so a second
// one adds the next seven. Ratios such as 2 and 4 don't need it.
//
//===----------------------------------------------------------------------===//

#include "Spans.h"

using namespace mlir;
using namespace mlir::resize;
using enum Scalar;

/// In place of a number of windows: each output loads its own two bytes.
static constexpr int64_t ownWindows = 64;

namespace {
class PairsMethod : public RowMethod {
public:
  explicit PairsMethod(const RowProblem &problem);

  StringRef getRequirements() const override {
    return "x86, fixed point on unsigned bytes, an order other than y_first, "
           "no third resampled axis, and no strong shrinking of several "
           "channels";
  }
  Expr applies() const override { return windows > 0; }
  Expr getCost() const override { return vectors.to(F64) * vectorCost; }
  /// It also saves widening the row.
  bool alwaysWins() const override { return true; }
  int64_t getBatch(int64_t most) const override { return most; }
  bool readsElements() const override { return true; }
  bool takesBytes() const override { return true; }

  void pack(Expr isChosen) override;
  void emit(const Batches &rows, int64_t batch) const override;

private:
  void emitOp(const Batch &batch, int64_t count, int64_t multiplies) const;

  Spans spans;
  /// What `windows` may be.
  SmallVector<int64_t> counts;
  /// The fewest that a group's run fits in, or 0.
  Expr windows = 0, vectorCost = 0.0;
  /// The multiplies for each output: of the high bits, and perhaps the low.
  Expr parts;
  Buffer offsets, table;
};
} // namespace

PairsMethod::PairsMethod(const RowProblem &problem)
    : RowMethod(problem), spans(problem, I8, problem.hasRowsOfBytes()) {
  counts = spans.getWindowCounts();
  // A pixel of one channel would be a scalar.
  Expr isPlanar = problem.layout.mayBePlanar & (channels == 1);
  if (!isPlanar.is(false)) {
    windows = select(isPlanar & spans.areMeasured(), ownWindows, 0);
    vectorCost = costs.pairsVector + lanes * costs.ownPair;
  }
  for (int64_t count : llvm::reverse(counts)) {
    // Past this, a pixel at a time is quicker.
    Expr fits = spans.fit(count, 2);
    if (!spans.isWhole && !fits.is(false))
      fits = fits & (count * channels <= 16);
    windows = select(fits, count, windows);
    vectorCost = select(fits,
                        costs.pairsVector + spans.getLoadCost(count) +
                            spans.getPickCost(count),
                        vectorCost);
  }
  if (!isPlanar.is(false))
    counts.push_back(ownWindows);
}

void PairsMethod::pack(Expr isChosen) {
  spans.align(isChosen, windows, 2);
  offsets = spans.packOffsets(isChosen, I16, [&](Expr offset) {
    return joinHalves(offset, offset + channels.to(I32), I16);
  });
  // A second weight has 15 bits after the point; this rounds it to 13.
  auto getSecond = [&](Expr pixel) {
    return (weights.load(pixel, 0).to(I32) + 2) >> 2;
  };
  Expr lowBits = m.storage.summarize(isChosen, I32, 0, [&] {
    return e.reduce(x.output, Expr(0).to(I32), [&](Expr i, Expr sofar) {
      return sofar | (getSecond(i) & 127);
    });
  });
  // Run-time code has the shorter op only where it is likely.
  parts = select((lowBits == 0) & (spans.areKnown() | (windows <= 2)), 1, 2);
  table =
      spans.spread(select(isChosen, parts, 0), I16, [&](Expr part, Expr pixel) {
        Expr high = (getSecond(pixel) + 64) >> 7;
        Expr second = select(part == 0, high, getSecond(pixel) - (high << 7));
        return joinHalves(select(part == 0, 64, 0).to(I32) - second, second,
                          I16);
      });
}

void PairsMethod::emitOp(const Batch &batch, int64_t count,
                         int64_t multiplies) const {
  RowOp op(e, length);
  bool isOwn = count == ownWindows;
  Expr start = isOwn ? spans.readSource(op) : spans.readStart(op);
  Exprs offset = isOwn ? Exprs{0, 1} : splitHalves(op.read(offsets, {1}));
  auto weight = llvm::map_to_vector(llvm::seq(multiplies), [&](int64_t part) {
    return splitHalves(op.read(table + part * spans.getPitch(), {1}));
  });
  Exprs sums;
  for (const Buffer &input : batch.inputs) {
    Buffer window = isOwn ? (input + start).slice(2)
                          : spans.getWindows(input + start, count);
    Exprs samples = llvm::map_to_vector<4>(
        offset, [&](Expr i) { return window.load(i.to(U8).to(Index)).to(U8); });
    Expr sum = addProducts(e, samples, weight[0], I16);
    if (multiplies == 2)
      sum = sum + (addProducts(e, samples, weight[1], I16) >> 7);
    sums.push_back(sum);
  }
  batch.write(op, {1}, sums);
  op.finish(RowHints{.lanes = lanes, .overrun = true});
}

void PairsMethod::emit(const Batches &rows, int64_t batch) const {
  e.specialize(windows, counts, [&](int64_t count) {
    e.specialize(
        spans.areKnown() || count <= 2 ? parts : 2, {1, 2},
        [&](int64_t multiplies) {
          rows.forEach(
              count == ownWindows ? std::min<int64_t>(batch, 2) : batch,
              [&](const Batch &one) { emitOp(one, count, multiplies); });
        });
  });
}

std::unique_ptr<RowMethod>
resize::createPairsMethod(const RowProblem &problem) {
  return std::make_unique<PairsMethod>(problem);
}

//===- Pixels.cpp - A weighted sum of whole pixels ------------------------===//
//
// Vectors run along the channels, and a pixel's last one may run into the next
// pixel, which overwrites it. This works for any row that is resampled.
//
//===----------------------------------------------------------------------===//

#include "RowMethod.h"

using namespace mlir;
using namespace mlir::resize;
using enum Scalar;

/// The most taps that are unrolled.
static constexpr int64_t unrollLimit = 32;
/// The most channels in a narrow pixel.
static constexpr int64_t narrowLimit = 4;

namespace {
class PixelsMethod : public RowMethod {
public:
  using RowMethod::RowMethod;

  StringRef getRequirements() const override {
    return "rows that are resampled along their length";
  }
  /// Copying wins where that turns out not to hold.
  Expr applies() const override { return !x.copied.is(true); }
  Expr getCost() const override;
  int64_t getBatch(int64_t most) const override {
    bool sharesMuch =
        ((x.width > 4) & (x.width <= unrollLimit) & (channels <= narrowLimit))
            .is(true);
    return sharesMuch ? most : 1;
  }

  void pack(Expr isChosen) override;
  void emit(ArrayRef<Row> rows) const override {
    forPixelLanes([&](int64_t width) { emitOp(rows, width); });
  }
  Expr isSparse() const override;
  void emitSparse(const SparseRow &row, const Buffer &output) const override {
    forPixelLanes(
        [&](int64_t width) { emitOp(Row{row.compute(), output}, width); });
  }

private:
  /// Calls `body` with the lanes of a vector of channels.
  void forPixelLanes(function_ref<void(int64_t)> body) const;
  void emitOp(ArrayRef<Row> rows, int64_t width) const;
  /// The sum over taps that are too many to unroll, or may be.
  Expr sumInLoops(function_ref<Expr(Expr)> sample,
                  function_ref<Expr(Expr)> weight) const;

  Buffer weights;
};
} // namespace

Expr PixelsMethod::getCost() const {
  Expr tap = select(channels <= narrowLimit, costs.narrowTap, costs.wideTap);
  Expr vector = costs.pixelVector + x.width.to(F64) * tap;
  return x.output.to(F64) *
         (costs.pixel + vector * ceilDiv(channels, lanes).to(F64));
}

Expr PixelsMethod::isSparse() const {
  Expr penalty = select(
      channels == 1, costs.sparseScalar,
      select(channels <= narrowLimit, costs.sparseNarrow, costs.sparseWide));
  return (problem.layout.getPadding() == 0) &
         ((x.output * x.width).to(F64) * penalty <= x.input.to(F64));
}

void PixelsMethod::pack(Expr isChosen) {
  weights = x.weights;
  if (arithmetic.filters() && x.weights.getType() != type)
    weights = m.storage.tabulate(
        select(isChosen, x.output * x.width, 0), type, [&](ArrayRef<Expr> i) {
          return arithmetic.getWeight(x.weights.load(i[0]));
        });
}

void PixelsMethod::forPixelLanes(function_ref<void(int64_t)> body) const {
  if (channels.isConstant())
    return body(
        std::min<int64_t>(lanes, llvm::PowerOf2Ceil(channels.getInt())));
  int64_t few = std::min(narrowLimit, lanes);
  e.specialize(select(channels == 1, 1, select(channels <= few, few, lanes)),
               {1, few, lanes}, body);
}

Expr PixelsMethod::sumInLoops(function_ref<Expr(Expr)> sample,
                              function_ref<Expr(Expr)> weight) const {
  // Four taps at a time, so that the sum isn't one chain of additions.
  Expr zero(e, e.materialize(Expr(-0.0).to(type)), type);
  Expr whole = x.width & -4;
  Expr total = e.sum(whole >> 2, whole >> 2, zero, [&](Expr quad) {
    return arithmetic.blend(
        4, [&](int64_t k) { return sample(quad * 4 + k); },
        [&](int64_t k) { return weight(quad * 4 + k); });
  });
  return e.loop(whole, x.width, 1, total, [&](Expr k, ArrayRef<Expr> sum) {
    return Exprs{arithmetic.multiplyAdd(sample(k), weight(k), sum[0])};
  })[0];
}

void PixelsMethod::emitOp(ArrayRef<Row> rows, int64_t width) const {
  // The bound shows the vectorizer that a narrow pixel is one vector.
  Expr extent = width == 1      ? 1
                : width < lanes ? min(channels, width)
                                : channels;
  RowOp op(e, {x.output, extent});
  Expr first = op.read(x.firsts, {1, 0}).to(Index) * channels;
  bool isUnrolled = (x.width <= unrollLimit).is(true);
  Exprs weight;
  for (int64_t k = 0; weights && isUnrolled && k < x.width.getInt(); ++k)
    weight.push_back(op.readTable(weights, {x.output, x.width},
                                  {op.getDim(0), op.getFixed(k)}));

  // If all of a pixel's taps fit in a window of 16 bytes, one load gets them.
  int64_t window = 16 / sizeOf(type);
  bool hasWindow =
      width > 1 && ((x.width > 1) & (x.width * channels <= window)).is(true);
  for (const Row &row : rows) {
    Buffer taps = row.input + first;
    if (hasWindow)
      taps = taps.slice(window);
    auto sample = [&](Expr k) {
      return taps.load(op.getIndex(1) + k * channels);
    };
    Expr sum = isUnrolled
                   ? arithmetic.blend(
                         x.width.getInt(), [&](int64_t k) { return sample(k); },
                         [&](int64_t k) { return weight[k]; })
                   : sumInLoops(sample, [&](Expr k) {
                       return (weights + op.getIndex(0) * x.width).load(k);
                     });
    op.write(row.output, {channels, 1}, sum);
  }
  // A narrow pixel is hardly more work than the loop around it.
  bool isLight = width <= narrowLimit && (x.width <= 2).is(true);
  op.finish(
      RowHints{.lanes = width, .unroll = isLight ? 4 : 1, .overrun = true});
}

std::unique_ptr<RowMethod>
resize::createPixelsMethod(const RowProblem &problem) {
  return std::make_unique<PixelsMethod>(problem);
}

//===- Pixels.cpp - A weighted sum of whole pixels ------------------------===//
//
// Vectors run along the channels. A pixel that doesn't fill one runs into the
// next, which overwrites that. This works for any row that is resampled.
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

  void emit(const Batches &rows, int64_t batch) const override {
    // A pixel may overrun, so rows that touch can't take turns.
    forPixelLanes([&](int64_t width, bool isFull) {
      rows.forEach(rows.areAdjacent ? 1 : batch,
                   [&](const Batch &one) { emitOp(one, width, isFull); });
    });
  }
  bool readsElements() const override { return true; }
  Expr writesNeighbours() const override { return staysInRows(); }
  Expr staysInRows() const override { return channels >= lanes; }
  Expr isSparse() const override;

private:
  /// Calls `body` with the lanes of a vector of channels, and whether a pixel
  /// fills the widest.
  void forPixelLanes(function_ref<void(int64_t, bool)> body) const;
  void emitOp(const Batch &batch, int64_t width, bool isFull) const;
  /// The sum over taps that are too many to unroll, or may be.
  Expr sumInLoops(function_ref<Expr(Expr)> sample,
                  function_ref<Expr(Expr)> part) const;
};
} // namespace

Expr PixelsMethod::getCost() const {
  Expr tap = select(channels <= narrowLimit, costs.narrowTap, costs.wideTap);
  Expr vector = costs.pixelVector + weights.getParts(x.width).to(F64) * tap *
                                        double(weights.getTapsPerPart());
  if (!(x.width <= unrollLimit).is(true))
    vector = vector + costs.pixelLoops;
  Expr pixel = select(channels % lanes == 0, costs.wholePixel, costs.pixel);
  return x.output.to(F64) * (pixel + vector * ceilDiv(channels, lanes).to(F64));
}

Expr PixelsMethod::isSparse() const {
  Expr penalty = select(
      channels == 1, costs.sparseScalar,
      select(channels <= narrowLimit, costs.sparseNarrow, costs.sparseWide));
  return (problem.layout.getPadding() == 0) &
         ((x.output * x.width).to(F64) * penalty <= x.input.to(F64));
}

void PixelsMethod::forPixelLanes(function_ref<void(int64_t, bool)> body) const {
  auto withFewer = [&] {
    if (channels.isConstant())
      return body(llvm::PowerOf2Ceil(channels.getInt()), false);
    int64_t few = std::min(narrowLimit, lanes);
    e.specialize(select(channels == 1, 1, select(channels <= few, few, lanes)),
                 {1, few, lanes}, [&](int64_t width) { body(width, false); });
  };
  // Taps that are under a page apart confuse the processor's prefetching,
  // unless each is read for several lines. In a loop of unknown length, that
  // pays only for nearer ones.
  int64_t farBytes = channels.isConstant() ? 4096 : 2048;
  int64_t run = lanes * costs.pixelRun;
  Expr hasRuns = (isFloat(type) && run > lanes) & (x.width == 2) &
                 (channels % run == 0) & (channels * sizeOf(type) < farBytes);
  e.when(
      staysInRows(),
      [&] {
        e.when(hasRuns, [&] { body(run, true); }, [&] { body(lanes, true); });
      },
      withFewer);
}

Expr PixelsMethod::sumInLoops(function_ref<Expr(Expr)> sample,
                              function_ref<Expr(Expr)> part) const {
  auto addParts = [&](Expr begin, Expr sum) {
    return e.loop(begin, weights.getParts(x.width), 1, sum,
                  [&](Expr p, ArrayRef<Expr> sofar) {
                    auto tap = [&](int64_t k) {
                      return sample(p * weights.getTapsPerPart() + k);
                    };
                    return Exprs{weights.addPart(sofar[0], tap, part(p))};
                  })[0];
  };
  if (arithmetic.isWide())
    return weights.finishSum(addParts(0, weights.startSum()));
  // Four taps at a time, so that the sum isn't one chain of additions.
  Expr zero(e, e.materialize(Expr(-0.0).to(type)), type);
  Expr whole = x.width & -4;
  Expr total = e.sum(whole >> 2, whole >> 2, zero, [&](Expr quad) {
    return arithmetic.blend(
        4, [&](int64_t k) { return sample(quad * 4 + k); },
        [&](int64_t k) { return part(quad * 4 + k); });
  });
  return addParts(whole, total);
}

void PixelsMethod::emitOp(const Batch &batch, int64_t width,
                          bool isFull) const {
  // The bounds show the vectorizer how a pixel compares with a vector.
  Expr extent = width == 1 ? 1
                : isFull   ? max(channels, width)
                           : min(channels, width);
  RowOp op(e, {x.output, extent});
  Expr first = op.read(x.firsts, {1, 0}).to(Index) * channels;
  bool isUnrolled = (x.width <= unrollLimit).is(true);
  auto getPart = [&](Expr p) { return weights.read(op, p); };
  Exprs parts;
  if (isUnrolled && arithmetic.filters())
    for (int64_t p : llvm::seq(weights.getParts(x.width).getInt()))
      parts.push_back(getPart(p));

  Exprs sums;
  for (const Buffer &input : batch.inputs) {
    // If all of a pixel's taps fit in a window of 16 bytes, one load gets them.
    // That needs slack.
    int64_t window = 16 / sizeOf(input.getType());
    Expr reach =
        weights.getParts(x.width) * weights.getTapsPerPart() * channels;
    Buffer taps = input + first;
    if (!isFull && width > 1 && ((x.width > 1) & (reach <= window)).is(true))
      taps = taps.slice(window);
    auto sample = [&](Expr k) {
      return widen(taps.load(op.getIndex(1) + k * channels));
    };
    sums.push_back(isUnrolled ? weights.filter(
                                    x.width.getInt(),
                                    [&](int64_t k) { return sample(k); },
                                    [&](int64_t p) { return parts[p]; })
                              : sumInLoops(sample, getPart));
  }
  batch.write(op, {channels, 1}, sums);
  // A narrow pixel is hardly more work than the loop around it.
  bool isLight = width <= narrowLimit && (x.width <= 2).is(true);
  op.finish(
      RowHints{.lanes = width, .unroll = isLight ? 4 : 1, .overrun = !isFull});
}

std::unique_ptr<RowMethod>
resize::createPixelsMethod(const RowProblem &problem) {
  return std::make_unique<PixelsMethod>(problem);
}

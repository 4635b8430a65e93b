//===- Windows.cpp - Short loads, shuffled into place ---------------------===//
//
// Each group of outputs reads a short window of the row, and picks its samples
// from that. This is for enlarging and for all but strong shrinking.
//
//===----------------------------------------------------------------------===//

#include "Spans.h"

#include <cmath>

using namespace mlir;
using namespace mlir::resize;
using enum Scalar;

/// The most taps, and the most that are unrolled.
static constexpr int64_t mostTaps = 64;
static constexpr int64_t unrolledTaps = 8;

namespace {
/// How an op reads. Each tap has the same pattern, one pixel further on, so
/// several can share the windows that have room for them.
struct Shape {
  int64_t windows, taps;
};

class WindowsMethod : public RowMethod {
public:
  explicit WindowsMethod(const RowProblem &problem);

  StringRef getRequirements() const override {
    return "byte shuffles, few channels, up to 64 taps, and no strong "
           "shrinking";
  }
  Expr applies() const override { return chosen >= 0; }
  Expr getCost() const override { return vectors.to(F64) * vectorCost; }
  int64_t getBatch(int64_t most) const override { return most; }

  void pack(Expr isChosen) override;
  void emit(const Batches &rows, int64_t batch) const override;

private:
  bool isUnrolled() const { return (x.width <= unrolledTaps).is(true); }
  void listShapes();
  Expr getCost(Shape shape) const;
  /// The sample of tap `k`, of the `windows` that start at its shape's first.
  Expr pick(const Buffer &windows, Expr offset, int64_t k) const;
  void emitOp(const Batch &batch, Shape shape) const;

  Spans spans;
  SmallVector<Shape> shapes;
  /// The number of the cheapest shape that fits, or -1.
  Expr chosen = -1, vectorCost = HUGE_VAL;
  /// Its two numbers.
  Expr chosenWindows = 0, chosenTaps = 0;
  Buffer offsets, table;
};
} // namespace

WindowsMethod::WindowsMethod(const RowProblem &problem)
    : RowMethod(problem), spans(problem, type, x.width <= mostTaps) {
  listShapes();
  for (auto [number, shape] : llvm::enumerate(shapes)) {
    Expr fits = spans.fit(shape.windows, shape.taps);
    if (!isUnrolled() && !arithmetic.isWide())
      fits = fits & (x.width % shape.taps == 0);
    if (fits.is(false))
      continue;
    Expr cost = getCost(shape);
    Expr wins = fits & (cost < vectorCost);
    chosen = select(wins, number, chosen);
    vectorCost = select(wins, cost, vectorCost);
    chosenWindows = select(wins, shape.windows, chosenWindows);
    chosenTaps = select(wins, shape.taps, chosenTaps);
  }
}

void WindowsMethod::listShapes() {
  // A loop can't skip the taps past the last, which only integers can ignore.
  int64_t least = arithmetic.isWide() ? 2 : 1;
  int64_t most =
      !isUnrolled() ? least * least : llvm::alignTo(x.width.getInt(), least);
  for (int64_t windows : spans.getWindowCounts()) {
    bool isLikely = spans.areKnown() || most == least;
    if (isLikely || spans.isWhole || windows == 1)
      shapes.push_back({windows, most});
    if (most > 2 && least == 1 && spans.areKnown())
      shapes.push_back({windows, 2});
    if (most > least && (isLikely || !spans.isWhole || windows == 4))
      shapes.push_back({windows, least});
  }
  // Whole windows are dear to load, so the commonest counts of taps share them.
  if (most == 1 && !isUnrolled() && spans.isWhole && !shapes.empty()) {
    int64_t widest = shapes.back().windows;
    shapes.append({{2, 2}, {2, 3}, {widest, 2}, {widest, 4}});
  }
}

Expr WindowsMethod::getCost(Shape shape) const {
  Expr loads = ceilDiv(x.width, shape.taps);
  Expr taps = isUnrolled() ? x.width : loads * shape.taps;
  Expr picks = arithmetic.isWide() ? weights.getParts(taps) : taps;
  return costs.windowsVector +
         loads.to(F64) * spans.getLoadCost(shape.windows) +
         picks.to(F64) * (costs.windowsTap + spans.getPickCost(shape.windows));
}

void WindowsMethod::pack(Expr isChosen) {
  spans.align(isChosen, chosenWindows, chosenTaps);
  Scalar entries = integerOfSize(m.target.vectorBytes / lanes);
  offsets = spans.packOffsets(isChosen, entries, [&](Expr offset) {
    return arithmetic.isWide()
               ? joinHalves(offset, offset + channels.to(I32), I32)
               : offset;
  });
  if (!arithmetic.filters())
    return;
  Expr parts = weights.getParts(x.width);
  Expr padded =
      arithmetic.isWide() && !isUnrolled() ? parts + (parts & 1) : parts;
  table = spans.spread(
      select(isChosen, padded, 0), weights.getType(), [&](Expr p, Expr pixel) {
        if (padded.isSame(parts))
          return weights.load(pixel, p);
        return select(p < parts, weights.load(pixel, min(p, parts - 1)), 0);
      });
}

Expr WindowsMethod::pick(const Buffer &windows, Expr offset, int64_t k) const {
  // The offsets of a pair of taps are the halves of one integer.
  Expr step = (channels * (arithmetic.isWide() ? k / 2 * 2 * 0x10001 : k));
  offset = offset + step.to(offset.getType());
  if (arithmetic.isWide())
    offset = splitHalves(offset)[k % 2];
  return windows.load((sizeOf(type) == 1 ? offset.to(U8) : offset).to(Index));
}

void WindowsMethod::emitOp(const Batch &batch, Shape shape) const {
  RowOp op(e, length);
  Expr start = spans.readStart(op);
  Expr offset = op.read(offsets, {1});
  auto getPart = [&](Expr p) {
    return op.read(table + p * spans.getPitch(), {1});
  };
  auto getWindows = [&](const Buffer &input, Expr load) {
    return spans.getWindows(input + load * shape.taps * channels + start,
                            shape.windows);
  };
  Exprs sums;
  if (isUnrolled()) {
    int64_t taps = x.width.getInt();
    Exprs parts;
    for (int64_t p = 0;
         arithmetic.filters() && p < weights.getParts(taps).getInt(); ++p)
      parts.push_back(getPart(p));
    for (const Buffer &input : batch.inputs) {
      auto windows = llvm::map_to_vector(
          llvm::seq(llvm::divideCeilSigned(taps, shape.taps)),
          [&](int64_t load) { return getWindows(input, load); });
      sums.push_back(weights.filter(
          taps,
          [&](int64_t k) {
            return pick(windows[k / shape.taps], offset, k % shape.taps);
          },
          [&](int64_t p) { return parts[p]; }));
    }
  } else {
    auto addLoad = [&](Expr load, ArrayRef<Expr> sofar) {
      Exprs next(sofar);
      int64_t step = weights.getTapsPerPart();
      for (int64_t k = 0; k < shape.taps; k += step) {
        Expr part = getPart(load * (shape.taps / step) + k / step);
        for (auto [sum, input] : llvm::zip_equal(next, batch.inputs)) {
          Buffer windows = getWindows(input, load);
          sum = weights.addPart(
              sum, [&](int64_t j) { return pick(windows, offset, k + j); },
              part);
        }
      }
      return next;
    };
    sums = e.loop(0, ceilDiv(x.width, shape.taps), 1,
                  Exprs(batch.inputs.size(), weights.startSum()), addLoad);
    for (Expr &sum : sums)
      sum = weights.finishSum(sum);
  }
  batch.write(op, {1}, sums);
  op.finish(RowHints{.lanes = lanes, .overrun = true});
}

void WindowsMethod::emit(const Batches &rows, int64_t batch) const {
  e.specialize(chosen, llvm::to_vector(llvm::seq<int64_t>(shapes.size())),
               [&](int64_t number) {
                 rows.forEach(batch, [&](const Batch &one) {
                   emitOp(one, shapes[number]);
                 });
               });
}

std::unique_ptr<RowMethod>
resize::createWindowsMethod(const RowProblem &problem) {
  return std::make_unique<WindowsMethod>(problem);
}

//===- Spans.cpp - The inputs that groups of outputs read -----------------===//

#include "Spans.h"

using namespace mlir;
using namespace mlir::resize;
using enum Scalar;

/// Each pixel of a table is one store, or a few, which the next overwrites.
static constexpr RowHints byPixel = {.lanes = 4, .overrun = true};

Spans::Spans(const RowProblem &problem, Scalar type, Expr mayApply)
    : isWhole(problem.m.target.permutes(type)), m(problem.m),
      x(problem.layout.x), type(type), windowSize(m.getWindowSize(type)),
      channels(problem.layout.channels) {
  int64_t lanes = problem.arithmetic.getSumLanes();
  groupLanes = lanes * windowSize / m.getLanes(type);
  Expr isMeasured = mayApply & m.target.hasShuffles() & !x.copied &
                    (channels < lanes) & (x.input * channels < packingLimit) &
                    (x.output * channels * x.width < packingLimit);
  pixels = select(isMeasured, ceilDiv(x.output, lanes) * lanes, 0);
  groups = getPitch() / groupLanes;
  if (isMeasured.is(false))
    return;
  sources = m.storage.tabulate(
      {pixels, channels}, I32,
      [&](ArrayRef<Expr> i) {
        return x.firsts.load(min(i[0], x.output - 1)) * channels.to(I32) +
               i[1].to(I32);
      },
      byPixel);
  starts = m.storage.tabulate(
      groups, I32, [&](ArrayRef<Expr> i) { return getExtreme(i[0], min); });
  Expr most = m.storage.summarize(isMeasured, I32, packingLimit, [&] {
    return m.e.reduce(groups, Expr(0).to(I32), [&](Expr group, Expr sofar) {
      return max(sofar, getExtreme(group, max) - starts.load(group));
    });
  });
  widest = most.to(Index) + 1;
}

Expr Spans::getExtreme(Expr group, Expr (*pick)(Expr, Expr)) const {
  // Each channel only rises or only falls, so its extremes are at the ends.
  Expr ends = x.isMonotonic ? min(channels, groupLanes / 2) : groupLanes / 2;
  Buffer own = sources + group * groupLanes;
  return m.e.reduce(ends, own.load(0), [&](Expr lane, Expr best) {
    return pick(best, pick(own.load(lane), own.load(groupLanes - 1 - lane)));
  });
}

void Spans::align(Expr isChosen, Expr windows, Expr taps) {
  if (!isWhole)
    return;
  Expr room = (windows * windowSize - (taps - 1) * channels).to(I32);
  starts = m.storage.tabulate(
      select(isChosen, groups, 0), I32, [&](ArrayRef<Expr> i) {
        Expr start = starts.load(i[0]);
        Expr whole = start & -windowSize;
        return select(getExtreme(i[0], max) - whole < room, whole, start);
      });
}

Expr Spans::fit(int64_t windows, int64_t taps) const {
  if ((widest > windows * windowSize).is(true))
    return false;
  return widest + (taps - 1) * channels <= windows * windowSize;
}

SmallVector<int64_t> Spans::getWindowCounts() const {
  if (!areKnown())
    return {1, 2, 4};
  // An offset to a byte must fit in one.
  return llvm::to_vector(llvm::seq_inclusive<int64_t>(
      1, isWhole && sizeOf(type) == 1 ? 4 : mostWindows));
}

double Spans::getLoadCost(int64_t windows) const {
  int64_t loads = m.getLanes(type) / windowSize;
  return windows *
         (isWhole ? m.costs.wholeWindow : loads * m.costs.groupWindow);
}

double Spans::getPickCost(int64_t windows) const {
  int64_t shuffles = llvm::divideCeilSigned(
      windows, isWhole ? m.target.getPermutedVectors() : 1);
  return (2 * shuffles - 1) * m.costs.shuffle;
}

Buffer Spans::spread(Expr rows, Scalar entries,
                     function_ref<Expr(Expr, Expr)> entry) const {
  return m.storage.tabulate(
      {rows, pixels, channels}, entries,
      [&](ArrayRef<Expr> i) { return entry(i[0], min(i[1], x.output - 1)); },
      byPixel);
}

Buffer Spans::packOffsets(Expr isChosen, Scalar entries,
                          function_ref<Expr(Expr)> entry) const {
  return m.storage.tabulate(
      {select(isChosen, groups, 0), groupLanes}, entries,
      [&](ArrayRef<Expr> i) {
        return entry(sources.load(i[0] * groupLanes + i[1]) -
                     starts.load(i[0]));
      },
      RowHints{groupLanes});
}

Expr Spans::readStart(RowOp &op) const {
  return op.readTable(starts, groups, op.getDim(0).floorDiv(groupLanes))
      .to(Index);
}

//===- Spans.cpp - The inputs that groups of outputs read -----------------===//

#include "Spans.h"

using namespace mlir;
using namespace mlir::resize;
using enum Scalar;

Spans::Spans(const RowProblem &problem, int64_t groups)
    : groups(groups), groupLanes(problem.arithmetic.getLanes() / groups),
      length(problem.layout.getOutputLength()),
      vectors(ceilDiv(length, groups * groupLanes)) {
  const Machine &m = problem.m;
  const KernelAxis &x = problem.layout.x;
  Expr channels = problem.layout.channels;
  isMeasured = m.target.hasShuffles() & !x.copied &
               (channels < groups * groupLanes) & (length < packingLimit) &
               (x.input * channels < packingLimit) &
               (x.width <= 2 * problem.naturalTaps) &
               (x.width.isConstant() | (x.width == problem.naturalTaps));
  if (isMeasured.is(false))
    return;
  auto getFirstElement = [&](ArrayRef<Expr> i) {
    return x.firsts.load(i[0]).to(Index) * channels + i[1];
  };
  sources =
      channels.is(1)
          ? x.firsts
          : m.storage.tabulate({select(isMeasured, x.output, 0), channels}, I32,
                               getFirstElement);
  auto extreme = [&](Expr group, Expr (*pick)(Expr, Expr)) {
    Expr first = group * groupLanes;
    return m.e.reduce(groupLanes, getSource(first), [&](Expr lane, Expr best) {
      return pick(best, getSource(first + lane));
    });
  };
  Expr count = select(isMeasured, vectors * groups, 0);
  starts = m.storage.tabulate(
      count, I32, [&](ArrayRef<Expr> i) { return extreme(i[0], min); });
  widest = m.e.reduce(count, Expr(1), [&](Expr group, Expr most) {
    return max(most, extreme(group, max) - starts.load(group).to(Index) + 1);
  });
}

Expr Spans::getSource(Expr i) const {
  return sources.load(min(i, length - 1)).to(Index);
}

Expr Spans::getOffset(Expr i) const {
  return getSource(i) - starts.load(i >> llvm::Log2_64(groupLanes)).to(Index);
}

Expr Spans::readStart(RowOp &op) const {
  if (groups == 1)
    return op.read(starts, {1, 0}).to(Index);
  return op
      .readTable(starts, {vectors, groups},
                 {op.getDim(0), op.getDim(1).floorDiv(groupLanes)})
      .to(Index);
}

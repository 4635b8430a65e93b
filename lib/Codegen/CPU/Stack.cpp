//===- Stack.cpp - Small planes, taken as one tall plane ------------------===//

#include "Stack.h"

using namespace mlir;
using namespace mlir::resize;
using enum Scalar;

/// Longer loops gain nothing, and their tables take time.
static constexpr int64_t mostOutputs = 256;

Stack::Stack(const Job &job, const Choices &choices, Expr mostRows)
    : e(job.m.e), taps(getNaturalTaps(job.resample.getMode())) {
  const KernelAxis &y = job.layout->y;
  hasTables = !y.copied & (y.width == taps) &
              (!choices.arithmetic.isWide() | choices.blendsLast);
  rises = y.isMonotonic & (y.getFirst(e, 0) <= y.getFirst(e, y.output - 1));
  Expr stacks =
      hasTables & rises & (job.bundle < 0) & job.layout->copiesPlanes() &
      (job.source.isOneArray() ? job.source.getSpacing().isEven() : true);
  Expr all = job.layout->getPlanes();
  planes =
      select(stacks,
             clamp(min(mostRows / y.input, mostOutputs / y.output), 1, all), 1);
  inputs = planes * y.input;
  outputs = planes * y.output;
  if (hasTables.is(false))
    return;

  Expr count = select(hasTables, y.output, 0);
  RowHints hints = {job.m.getLanes(F64)};
  rows = job.m.storage.tabulate(
      {taps, planes, count}, I32,
      [&](ArrayRef<Expr> i) {
        Expr row =
            clamp(y.firsts.load(i[2]) + i[0].to(I32), 0, (y.input - 1).to(I32));
        return row + (i[1] * y.input).to(I32);
      },
      hints);
  if (!choices.arithmetic.filters())
    return;
  const Weights &own = choices.yWeights;
  parts = own.getParts(taps).getInt();
  weights = job.m.storage.tabulate(
      {parts, planes, count}, own.getType(),
      [&](ArrayRef<Expr> i) { return own.load(i[2], i[0]); }, hints);
}

Exprs Stack::getParts(Expr i) const {
  return llvm::map_to_vector<4>(llvm::seq(parts), [&](int64_t part) {
    return weights.load(part * outputs + i);
  });
}

Expr Stack::countReading(Expr begin, Expr end, Expr low, Expr high) const {
  auto readsThem = [&](ArrayRef<Expr> i) {
    Expr row = min(i[0], end - 1);
    return (i[0] < end) & (getRow(row, 0) >= low) & (getLastRow(row) < high);
  };
  auto search = [&] {
    return e.loopWhile(begin, readsThem,
                       [](ArrayRef<Expr> i) { return Exprs{i[0] + 1}; })[0];
  };
  return e.choose(
             rises & (getLastRow(end - 1) < high), [&] { return end; },
             search) -
         begin;
}

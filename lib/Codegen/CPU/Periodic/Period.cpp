//===- Period.cpp - An axis that grows by a whole factor ------------------===//

#include "Period.h"

using namespace mlir;
using namespace mlir::resize;
using enum Scalar;

Period::Period(const Machine &m, const KernelAxis &axis, int64_t taps, Expr may)
    : factor(getFactor(axis)), groups(axis.input - (taps - 1)) {
  auto getFirst = [&](Expr i) { return axis.firsts.load(i).to(Index); };
  auto findPhase = [&] {
    if (taps == 1)
      return Expr(0);
    auto count = [&](Expr i, Expr sofar) {
      return sofar + (getFirst(i) == 0).to(Index);
    };
    return m.e.reduce(2 * factor, 0, count) % factor;
  };
  // The phase, or -1.
  auto measure = [&] {
    Expr start = findPhase();
    auto repeats = [&](Expr i, Expr sofar) {
      // Each output is like the one a group before it.
      Expr isLater = i >= start + factor;
      Expr before = select(isLater, i - factor, i);
      Expr first = select(isLater, getFirst(before) + 1, 0);
      sofar = sofar & (getFirst(i) == min(first, groups - 1));
      for (int64_t k = 0; taps > 1 && k < taps; ++k)
        sofar = sofar & ((i >= start + groups * factor) |
                         (axis.weights.load(i * taps + k) ==
                          axis.weights.load(before * taps + k)));
      return sofar;
    };
    return select(m.e.reduce(axis.output, Expr(true), repeats), start, -1);
  };
  may = may & !axis.copied & (axis.width == taps) & (axis.input >= 3) &
        (axis.output == factor * axis.input);
  phase = m.storage.summarize(may, I32, -1, measure).to(Index);
  holds = phase >= 0;
}

//===- Taps.cpp - Where a Resize samples, and how -------------------------===//

#include "resize/Dialect/Taps.h"
#include "Filter.h"
#include "Positions.h"

#include <numeric>

using namespace mlir;
using namespace mlir::resize;
using enum Scalar;

namespace {
/// After the first `head` outputs, the taps of the next `outputs` recur `turns`
/// more times, each `inputs` further on.
struct Period {
  int64_t head, outputs, inputs, turns;
};
} // namespace

/// Tables of `count` rows, each of which is for the output `getOutput(row)`.
static Taps tabulateRows(Emitter &e, ResizeOp op, const AxisGeometry &axis,
                         Expr count, function_ref<Expr(Expr)> getOutput) {
  using Index = ArrayRef<Expr>;
  if (op.getMode() == Mode::nearest)
    return {tabulate(e, count, I32,
                     [&](Index i) {
                       return pickSample(e, op, axis, getOutput(i[0]));
                     }),
            {}};

  Filter filter(op, axis, count > 0);
  Expr taps = filter.taps;
  Expr last = (axis.input - 1).to(Scalar::Index);
  // A constant that only serves to compute the weights would be dead weight.
  auto *tabulateStep =
      (count * taps > e.tableLimit).is(true) ? generate : tabulate;
  Tensor starts = tabulate(e, count, I32, [&](Index i) {
    return min(filter.locate(getOutput(i[0])).first.to(Scalar::Index), last);
  });
  Tensor phases = tabulateStep(e, count, F64, [&](Index i) {
    return filter.locate(getOutput(i[0])).phase;
  });

  // No branch or loop below differs between outputs, so they vectorize.
  bool exclude = filter.dropsOutside;
  // For each output, the sum of the taps whose sample `counts`.
  auto sumTaps = [&](function_ref<Expr(Expr)> counts) {
    return tabulateStep(e, count, F64, [&](Index i) {
      Expr start = starts.at(i).to(F64);
      Expr phase = phases.at(i);
      return e.reduce(taps, Expr(0.0), [&](Expr k, Expr sum) {
        Expr tap = k.to(F64);
        Expr isCounted = counts(start + tap);
        return isCounted.is(false)
                   ? sum
                   : sum + select(isCounted, filter.getTap(phase, tap), 0.0);
      });
    });
  };
  Expr edge = last.to(F64);
  auto isInside = [&](Expr sample) {
    return (sample >= 0.0) & (sample <= edge);
  };
  Tensor inside = sumTaps(isInside);
  // An edge sample also takes the weights of the taps beyond it.
  Tensor before;
  Tensor after;
  if (!exclude) {
    before = sumTaps([&](Expr sample) { return sample < 0.0; });
    after = sumTaps([&](Expr sample) { return sample > edge; });
  }

  // Two taps can move inside the axis without passing the radius plus one.
  Tensor firsts = tabulate(e, count, I32, [&](Index i) {
    Expr start = starts.at(i);
    return select(taps == 2, max(min(start, (last - 1).to(I32)), 0), start);
  });

  Scalar type =
      roundsAsPillow(op) ? F64 : getFilterType(*getScalar(op.getType()));
  Tensor weights = tabulate(e, {count, taps}, type, [&](Index index) {
    Expr i = index[0];
    Expr start = starts.at(i).to(F64);
    Expr sample = firsts.at(i).to(F64) + index[1].to(F64);
    Expr tap = sample - start;
    Expr own = select((tap >= 0.0) & (tap < taps.to(F64)),
                      filter.getTap(phases.at(i), tap), 0.0);
    Expr weight = own;
    Expr total = inside.at(i);
    if (!exclude) {
      weight = select(sample == 0.0, before.at(i), 0.0) + own +
               select(sample == edge, after.at(i), 0.0);
      total = before.at(i) + total + after.at(i);
    }
    weight = select(total == 0.0, (sample == max(start, 0.0)).to(F64),
                    select(isInside(sample), weight / total, 0.0));
    Expr isPlain =
        filter.isNormal & (start >= 0.0) & (start + taps.to(F64) <= edge + 1.0);
    weight = select(isPlain, own, weight);
    if (!roundsAsPillow(op))
      return weight;
    Expr magnitude = floor(abs(weight) * 0x1p22 + 0.5) * 0x1p-22;
    return select(weight < 0.0, -magnitude, magnitude);
  });
  return {firsts, weights};
}

/// The period of an axis whose tables are too long to be constants, if it makes
/// them short enough.
static std::optional<Period> findPeriod(ResizeOp op, const AxisGeometry &axis,
                                        int64_t limit) {
  auto [p, q] = axis.scale;
  if (op.getCoordinates() == Coordinates::tf_crop_and_resize ||
      picksInFloats(op) ||
      !llvm::all_of(ArrayRef({axis.input, axis.output, p, q}),
                    std::mem_fn(&Expr::isConstant)) ||
      axis.output.getInt() < 2)
    return std::nullopt;
  int64_t count = axis.output.getInt();
  int64_t taps =
      op.getMode() == Mode::nearest ? 1 : Filter(op, axis).taps.getInt();
  int64_t mostRows = limit / taps;

  Position first = getPosition(op, axis, 0);
  Position second = getPosition(op, axis, 1);
  int64_t unit = first.unit.getInt();
  int64_t slope =
      ((second.whole - first.whole) * unit + second.rest - first.rest).getInt();
  int64_t common = std::gcd(slope, unit);
  int64_t outputs = unit / common;
  int64_t inputs = slope / common;
  if (count <= mostRows || outputs > mostRows || inputs == 0)
    return std::nullopt;
  // The outputs at an end, which is so far from the edge, that come near it.
  auto countNearEdge = [&](Expr distance) {
    int64_t missing = std::max<int64_t>(taps + 2 - distance.getInt(), 0);
    return llvm::divideCeilSigned(missing * outputs, inputs);
  };
  int64_t head = countNearEdge(first.whole);
  int64_t tail =
      countNearEdge(axis.input - 1 - getPosition(op, axis, count - 1).whole);
  int64_t turns = (count - head - tail) / outputs - 1;
  if (turns < 1 || count - turns * outputs > mostRows)
    return std::nullopt;
  return Period{head, outputs, inputs, turns};
}

Taps resize::tabulateTaps(Emitter &e, ResizeOp op, const AxisGeometry &axis,
                          Expr count) {
  using Index = ArrayRef<Expr>;
  std::optional<Period> period = findPeriod(op, axis, e.tableLimit);
  if (!period)
    return tabulateRows(e, op, axis, count, [](Expr row) { return row; });

  // Short tables have the head, one turn and the tail. The long ones read them.
  auto [head, outputs, inputs, turns] = *period;
  int64_t rows = axis.output.getInt() - turns * outputs;
  Taps few = tabulateRows(e, op, axis, rows, [&](Expr row) {
    return select(row < head + outputs, row, row + turns * outputs);
  });
  auto locate = [&](Expr i) {
    Expr turn = min(max(i.to(I32) - head, 0) / outputs, turns);
    return std::pair(i - (turn * outputs).to(Scalar::Index), turn);
  };
  Taps all;
  all.firsts = tabulate(e, count, I32, [&](Index i) {
    auto [row, turn] = locate(i[0]);
    return few.firsts.at(row) + select(row < head + outputs, turn * inputs, 0);
  });
  if (few.weights)
    all.weights = tabulate(
        e, {count, few.weights.dim(1)}, few.weights.getType(),
        [&](Index i) { return few.weights.at({locate(i[0]).first, i[1]}); });
  return all;
}

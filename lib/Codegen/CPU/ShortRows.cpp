//===- ShortRows.cpp - Joining the short rows of nearest ------------------===//

#include "Layout.h"

using namespace mlir;
using namespace mlir::resize;
using enum Scalar;

/// A whole plane is one unit if its rows are under so many elements, and if it
/// has at most so many output pixels and input elements.
static constexpr int64_t tinyRow = 24;
static constexpr int64_t tinyOutputs = 1024;
static constexpr int64_t tinyInputs = 4096;
/// Otherwise the copies of a row are, if they are this few and this short.
static constexpr int64_t mostCopies = 4;
static constexpr int64_t shortVectors = 32;
/// The vectors of a joined row, whose table must stay in the nearest cache.
static constexpr int64_t joinedVectors = 128;

/// Whether `may` holds, and the axis takes each of its inputs `times` times.
static Expr repeats(const Machine &m, const KernelAxis &axis, Expr times,
                    Expr may) {
  return axis.holdsForAll(
      m, may & (axis.output == axis.input * times), [&](Expr i) {
        Expr past = i - axis.firsts.load(i).to(Index) * times;
        return (past >= 0) & (past < times);
      });
}

void Layout::joinShortRows(const Machine &m, Scalar type, bool isPlain) {
  int64_t lanes = m.getLanes(type);
  Expr length = getOutputLength();
  Expr may = !x.copied & !y.copied & copiesPlanes();
  Expr joinsPlanes = may & (length < tinyRow) &
                     (y.output * x.output <= tinyOutputs) &
                     (y.input * getInputLength() <= tinyInputs);
  // A vector that spans two copies reads both ends of their input.
  int64_t window = m.getWindowSize(type);
  Expr isCheap = ((length % lanes == 0) & (x.input <= x.output)) |
                 (getInputLength() <= 2 * window);
  Expr copies = y.output / y.input;
  // Longer rows that have a period are quicker in a kernel of their own.
  Expr across = x.output / x.input;
  Expr isPeriodic = (isPlain && m.target.hasShuffles()) &
                    (x.output == across * x.input) &
                    (across * channels <= lanes) & (copies != 3) &
                    (min(x.input, y.input) >= 3);
  may = may & !(isPeriodic & (length >= 3 * lanes / 2));
  Expr joins =
      joinsPlanes |
      repeats(m, y, copies,
              may & !joinsPlanes & isCheap & (channels < lanes) &
                  (copies <= mostCopies) & (length <= shortVectors * lanes));
  if (joins.is(false))
    return;

  // The rows of a unit. Several units make a row that is longer, and likelier
  // to be aligned.
  Expr inputs = select(joinsPlanes, y.input, 1);
  Expr outputs = select(joinsPlanes, y.output, copies);
  Expr all = getPlanes() * select(joinsPlanes, 1, y.input);
  Expr units = 1;
  for (int64_t count : {2, 4, 8, 16})
    units = select((outputs >= inputs) & (all % count == 0) &
                       (count * outputs * length <= joinedVectors * lanes),
                   count, units);
  Buffer firsts = m.storage.tabulate(
      {select(joins, units, 0), outputs, x.output}, I32,
      [&](ArrayRef<Expr> i) {
        Expr row = (i[0] * inputs).to(I32) + y.firsts.load(i[1]);
        return row * x.input.to(I32) + x.firsts.load(i[2]);
      },
      RowHints{m.getLanes(F64)});
  KernelAxis joined = {.input = units * inputs * x.input,
                       .output = units * outputs * x.output,
                       .copied = false,
                       .firsts = firsts,
                       .isMonotonic = false};
  auto untouched = [&](Expr extent) {
    return KernelAxis{.input = extent, .output = extent, .firsts = firsts};
  };
  x = select(joins, joined, x);
  y = select(joins, untouched(all / units), y);
  for (KernelAxis &axis : outer)
    axis = select(joins, untouched(1), axis);
}

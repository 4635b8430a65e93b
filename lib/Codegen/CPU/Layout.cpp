//===- Layout.cpp - A resample as planes of rows --------------------------===//

#include "Layout.h"

using namespace mlir;
using namespace mlir::resize;
using enum Scalar;

Expr KernelAxis::getFirst(Emitter &e, Expr i) const {
  return e.choose(
      copied, [&] { return i; }, [&] { return firsts.load(i).to(Index); });
}

Expr KernelAxis::getWeight(Emitter &e, Expr i, Expr k) const {
  if (!weights)
    return 1.0;
  return e.choose(
      copied, [&] { return Expr(1).to(weights.getType()); },
      [&] { return weights.load(i * width + k); });
}

Expr KernelAxis::clampSample(Expr i) const {
  return copied.is(true) ? i : resize::clampSample(i, width, input);
}

Expr KernelAxis::holdsForAll(const Machine &m, Expr may,
                             function_ref<Expr(Expr)> test) const {
  Expr all = m.storage.summarize(may, I8, 0, [&] {
    return m.e.reduce(output, Expr(true),
                      [&](Expr i, Expr sofar) { return sofar & test(i); });
  });
  return all != 0;
}

Expr KernelAxis::isHalved(const Machine &m, Expr may) const {
  if (!weights || !width.is(2))
    return false;
  return holdsForAll(m, may & (!copied) & (input >= 2 * output), [&](Expr i) {
    return (firsts.load(i).to(Index) == 2 * i) & (weights.load(2 * i) == 0.5) &
           (weights.load(2 * i + 1) == 0.5);
  });
}

SmallVector<KernelAxis, 4> resize::getKernelAxes(const Machine &m,
                                                 ResampleOp op) {
  Tensor input(m.e, op.getInput());
  Tensor result(m.e, op.getResult());
  SmallVector<KernelAxis, 4> axes(input.getRank());
  for (auto [i, number] : llvm::enumerate(op.getAxes())) {
    KernelAxis &axis = axes[number];
    axis.copied = m.e.wrap(op.getCopied()[i]);
    axis.firsts = m.storage.onHost(op.getFirsts()[i]);
    axis.isMonotonic = risesOrFalls(axis.firsts.getContents());
    if (op.getMode() != Mode::nearest) {
      axis.weights = m.storage.onHost(op.getWeights()[i]);
      axis.width = Tensor(m.e, op.getWeights()[i]).dim(1);
    }
  }
  // Untouched axes borrow tables they never read, so that any axis can be
  // picked at run time.
  for (auto [number, axis] : llvm::enumerate(axes)) {
    if (!axis.firsts) {
      axis = axes[op.getAxes().back()];
      axis.copied = true;
    }
    axis.input = input.dim(number);
    axis.output = result.dim(number);
  }
  return axes;
}

Expr resize::chooseRowAxis(ArrayRef<KernelAxis> axes, bool mayVary,
                           bool mayBeTogether) {
  // X is the last axis that is resampled. If it turns out that none is, any
  // will do that makes rows long.
  constexpr int64_t longRow = 256;
  Expr last = axes.size() - 1;
  Expr length = 1;
  for (size_t number = axes.size(); mayVary && number-- > 0;) {
    last = select(length < longRow, number, last);
    length = length * axes[number].input;
  }
  Expr resampled = 0;
  Expr channels = 1;
  for (auto [number, axis] : llvm::enumerate(axes)) {
    Expr copied = mayVary ? axis.copied : Expr(axis.copied.is(true));
    last = select(copied, last, number);
    resampled = resampled + (!copied).to(Index);
    channels = select(copied, channels * axis.input, 1);
  }
  // Many channels make a row by themselves. Then X is a copy, and the last
  // resampled axis becomes Y, which leaves more rows, and shorter ones.
  Expr isRow =
      (resampled > 0) &
      (channels >= select(resampled == 1, 64, mayBeTogether ? 8192 : 1024));
  return last + (mayVary ? isRow : Expr(isRow.is(true))).to(Index);
}

KernelAxis resize::select(Expr condition, const KernelAxis &a,
                          const KernelAxis &b) {
  if (condition.isConstant())
    return condition.is(true) ? a : b;
  return {select(condition, a.input, b.input),
          select(condition, a.output, b.output),
          select(condition, a.copied, b.copied),
          select(condition, a.width, b.width),
          select(condition, a.firsts, b.firsts),
          a.weights ? select(condition, a.weights, b.weights) : Buffer(),
          a.isMonotonic && b.isMonotonic};
}

Layout::Layout(ArrayRef<KernelAxis> axes, Expr rowAxis, int64_t bundle)
    : mayBePlanar(!axes.back().copied.is(true) || axes.back().input.is(1)) {
  KernelAxis unit = axes.back();
  unit.input = unit.output = 1;
  unit.copied = true;
  auto pick = [&](Expr wanted) {
    KernelAxis picked = unit;
    for (auto [number, axis] : llvm::enumerate(axes))
      picked = select(wanted == number, axis, picked);
    return picked;
  };
  for (auto [number, axis] : llvm::enumerate(axes))
    channels = channels * select(rowAxis < number, axis.input, 1);

  x = pick(rowAxis);
  int64_t count = rowAxis.isConstant() ? rowAxis.getInt() : axes.size() - 1;
  for (int64_t distance = count; distance > 0; --distance)
    outer.push_back(pick(rowAxis - distance));
  y = outer.empty() || bundle == count - 1 ? unit : outer.pop_back_val();
}

std::pair<Expr, Expr> Layout::getUsedRange(Emitter &e) const {
  if (!x.isMonotonic)
    return {0, getInputLength()};
  Expr a = x.getFirst(e, 0);
  Expr b = x.getFirst(e, x.output - 1);
  Expr begin = max(min(a, b), 0) * channels;
  return {begin, min(max(a, b) + x.getTaps(), x.input) * channels - begin};
}

Expr Layout::copiesPlanes() const {
  Expr all = true;
  for (const KernelAxis &axis : outer)
    all = all & axis.copied;
  return all;
}

Expr Layout::getPadding() const {
  return select(x.copied | tapsStayInside(x.width, x.input), 0,
                x.width * channels);
}

Expr Layout::getPlaneTaps() const {
  Expr taps = 1;
  for (const KernelAxis &axis : outer)
    taps = taps * axis.getTaps();
  return taps;
}

Expr Layout::getPlanes() const {
  return product(llvm::map_to_vector(
      outer, [](const KernelAxis &axis) { return axis.output; }));
}

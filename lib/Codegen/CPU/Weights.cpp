//===- Weights.cpp - An axis's weights, ready to multiply by --------------===//

#include "Weights.h"

using namespace mlir;
using namespace mlir::resize;
using enum Scalar;

/// A weight of a short filter may pass one, so it has a bit less after the
/// point. Those of a long one are under a half, and have a bit more.
static constexpr int64_t shortFilter = 8;
static constexpr int64_t longFilter = 44;
static constexpr int shortShift = 14;

/// What the weights of one axis may add to a result's error. Two of these, and
/// the roundings between the passes, stay under a quarter.
static constexpr double errorShare = 0.11;
/// Past this, no table is likely to keep within that share.
static constexpr int64_t mostWideTaps = 256;

Weights::Weights(const Machine &m, const Arithmetic &arithmetic,
                 const KernelAxis &axis)
    : m(m), arithmetic(arithmetic), axis(axis) {}

Expr Weights::getShift(const KernelAxis &axis) {
  Expr more =
      (axis.width > shortFilter).to(I32) + (axis.width > longFilter).to(I32);
  return more + shortShift;
}

static Expr quantize(Expr weight, Expr scale) {
  Expr scaled = weight.to(F32) * scale;
  return clamp(roundSmall(scaled), -INT16_MAX, INT16_MAX);
}

Expr Weights::suitWide(const Machine &m, const Arithmetic &arithmetic,
                       const KernelAxis &axis) {
  if (axis.copied.is(true))
    return true;
  // How much a pass may magnify samples, and the errors of the other pass.
  double mostGain = arithmetic.isLinear() ? 1.01 : 1.6;
  Expr scale = (1 << getShift(axis)).to(F32);
  Expr mostError = scale * (errorShare / 128 / mostGain);
  Expr hasFewTaps = (axis.width >= 2) & (axis.width <= mostWideTaps);
  Expr count = select(hasFewTaps & !axis.copied, axis.output, 0);
  Buffer suits = m.storage.tabulate(
      count, I8,
      [&](ArrayRef<Expr> i) {
        Expr zero = Expr(0).to(F32);
        Exprs sums = m.e.reduce(
            axis.width, {zero, zero}, [&](Expr k, ArrayRef<Expr> sums) {
              Expr weight = axis.weights.load(i[0] * axis.width + k).to(F32);
              Expr error = quantize(weight, scale).to(F32) - weight * scale;
              return Exprs{sums[0] + abs(weight), sums[1] + abs(error)};
            });
        return (sums[0] <= mostGain) & (sums[1] <= mostError);
      },
      RowHints{m.getLanes(F64)});
  Expr all = m.storage.summarize(count > 0, I8, 1, [&] {
    return m.e.reduce(count, Expr(1).to(I8), [&](Expr i, Expr sofar) {
      return sofar & suits.load(i);
    });
  });
  return axis.copied | (hasFewTaps & (all != 0));
}

Scalar Weights::getType() const {
  return arithmetic.isWide() ? I32 : arithmetic.getType();
}

void Weights::pack() {
  if (!arithmetic.filters())
    return;
  if (axis.weights.getType() == getType()) {
    table = axis.weights;
    outputStride = axis.width;
    partStride = 1;
    return;
  }
  outputStride = 1;
  partStride = select(axis.copied, 0, axis.output);
  auto getPart = [&](ArrayRef<Expr> i) {
    auto getTap = [&](Expr k) {
      return axis.weights.load(i[1] * axis.width + k);
    };
    if (!arithmetic.isWide())
      return arithmetic.getWeight(getTap(arithmetic.isFixed() ? 1 : i[0]));
    Expr scale = (1 << getShift()).to(F32);
    Expr first = quantize(getTap(2 * i[0]), scale);
    Expr next = 2 * i[0] + 1;
    Expr second = quantize(getTap(min(next, axis.width - 1)), scale);
    return joinHalves(first, select(next < axis.width, second, 0), I32);
  };
  table = m.storage.tabulate({getParts(axis.width), partStride}, getType(),
                             getPart, RowHints{m.getLanes(F64)});
}

Expr Weights::startSum() const {
  return arithmetic.isWide() ? 1 << (getShift() - 1) : Expr(-0.0).to(getType());
}

Expr Weights::addPart(Expr sum, Sample sample, Expr part) const {
  if (!arithmetic.isWide())
    return arithmetic.multiplyAdd(sample(0), part, sum);
  Exprs samples = {sample(0), sample(1)};
  return sum + addProducts(m.e, samples, splitHalves(part), I32);
}

Expr Weights::finishSum(Expr sum) const {
  return arithmetic.isWide() ? toWord(m.e, sum >> getShift()) : sum;
}

Expr Weights::filter(int64_t taps, Sample sample, Sample part) const {
  if (!arithmetic.isWide())
    return arithmetic.blend(
        taps, sample, [&](int64_t k) { return part(k / getTapsPerPart()); });
  Expr sum = startSum();
  for (int64_t k = 0; k < taps; k += 2)
    sum = addPart(sum, [&](int64_t j) { return sample(k + j); }, part(k / 2));
  return finishSum(sum);
}

/// Rows have few taps, so `wide` can round each product, and stay in int16.
Expr Weights::finishRows(int64_t taps, Sample sample, Sample part) const {
  if (taps == 1)
    return arithmetic.narrow(sample(0));
  if (!arithmetic.isWide())
    return arithmetic.narrow(filter(taps, sample, part));
  Expr sum = 0;
  for (int64_t k = 0; k < taps; ++k) {
    Expr weight = splitHalves(part(k / 2))[k % 2];
    sum = sum + arithmetic.multiplyFixed(sample(k), weight);
  }
  return arithmetic.narrow(sum, Arithmetic::fractionBits + shortShift - 15);
}

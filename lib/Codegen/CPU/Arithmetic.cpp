//===- Arithmetic.cpp - The numbers that a kernel computes with -----------===//

#include "Arithmetic.h"

#include "resize/Dialect/Taps.h"

using namespace mlir;
using namespace mlir::resize;
using enum Scalar;

/// Fixed-point samples have this many bits after the point; weights have 15.
/// Each tap then errs by under 1/128, and there are at most 12 in a row.
static constexpr int fractionBits = 7;

/// What rounds the result is added to the samples, of which there may be fewer.
static constexpr int half = 1 << (fractionBits - 1);

Arithmetic::Arithmetic(const Machine &machine, ResampleOp op)
    : machine(machine), mode(op.getMode()), element(getElementType(op)) {
  auto hasTwoTaps = [](Type table) {
    return cast<ShapedType>(table).getDimSize(1) == 2;
  };
  if (!filters())
    work = integerOfSize(sizeOf(element));
  else if (sizeOf(element) == 1 && machine.hasShuffles() &&
           mode == Mode::linear && op.getAxes().size() <= 4 &&
           llvm::all_of(op.getWeights().getTypes(), hasTwoTaps))
    work = I16;
  else
    work = getFilterType(element);
}

Expr Arithmetic::widen(Expr x) const {
  if (!filters())
    return x.bitcast(work);
  Expr wide = x.to(element).to(work);
  return isFixed() ? (wide << fractionBits) | half : wide;
}

Expr Arithmetic::fromSixBits(Expr x) const { return x + x + half; }

Expr Arithmetic::narrow(Expr x) const {
  if (!filters())
    return x.bitcast(element);
  if (isFloat(element) || sizeOf(element) > 2)
    return saturate(x, element);
  // Clamped as integers, these become one saturating pack.
  int64_t bits = 8 * sizeOf(element);
  Expr rounded = isFixed() ? x >> fractionBits : roundSmall(x);
  return (isUnsigned(element)
              ? clamp(rounded, 0, llvm::maxUIntN(bits))
              : clamp(rounded, llvm::minIntN(bits), llvm::maxIntN(bits)))
      .to(element);
}

Expr Arithmetic::getWeight(Expr weight) const {
  if (!isFixed())
    return weight.to(work);
  return min(roundSmall(weight.to(F32) * 0x1p15), INT16_MAX).to(I16);
}

Expr Arithmetic::blend(int64_t taps, function_ref<Expr(int64_t)> sample,
                       function_ref<Expr(int64_t)> weight) const {
  if (taps == 1)
    return sample(0);
  if (isFixed() && taps == 2) {
    Expr first = sample(0);
    return first + machine.multiplyFixed(sample(1) - first, weight(1));
  }
  // Two chains hide the latency of a long sum.
  int64_t chains = taps > 8 ? 2 : 1;
  Exprs sums(chains, 0);
  for (int64_t k = 0; k < taps; ++k) {
    Expr &sum = sums[k % chains];
    if (isFixed())
      sum = sum + machine.multiplyFixed(sample(k), weight(k));
    else
      sum = k < chains ? sample(k) * weight(k)
                       : machine.multiplyAdd(sample(k), weight(k), sum);
  }
  return chains == 1 ? sums[0] : sums[0] + sums[1];
}

BytesBlend::BytesBlend(const Machine &m, ArrayRef<Expr> weights) : m(m) {
  Expr largest = Expr(0x1p-60).to(F32);
  for (Expr weight : weights)
    largest = select(abs(weight) > largest, abs(weight), largest);
  unit = largest * (1.0 / INT16_MAX);
  Expr scale = 1.0 / unit;
  for (size_t k = 0; k < weights.size(); k += 2) {
    Expr second =
        k + 1 < weights.size() ? roundSmall(weights[k + 1] * scale) << 16 : 0;
    pairs.push_back((roundSmall(weights[k] * scale) & 0xffff) | second);
  }
}

/// Interleaves the low or the high halves of each 16 bytes of `a` and `b`.
static Expr interleave(Expr a, Expr b, int64_t half) {
  SmallVector<int64_t> pattern;
  for (int64_t i = 8 * half; i < 8 * half + 8; ++i)
    pattern.append({i, i + 16});
  return shuffleGroups(a, b, pattern);
}

Expr BytesBlend::apply(ArrayRef<Expr> samples) const {
  int64_t lanes = samples[0].getLanes();
  Expr zero = splat(m.e, Expr(0).to(samples[0].getType()), lanes);
  Exprs sums(4, 0);
  for (auto [i, pair] : llvm::enumerate(pairs)) {
    Expr weights = bitcastLanes(splat(m.e, pair, lanes / 4), I16);
    Expr second = 2 * i + 1 < samples.size() ? samples[2 * i + 1] : zero;
    for (auto [quarter, sum] : llvm::enumerate(sums)) {
      Expr bytes = interleave(samples[2 * i], second, quarter / 2);
      sum = sum + m.multiplyPairs(
                      bitcastLanes(interleave(bytes, zero, quarter % 2), I16),
                      weights);
    }
  }
  // Each sum has four lanes from each 16 bytes.
  SmallVector<int64_t> order;
  for (int64_t lane = 0; lane < lanes; ++lane)
    order.push_back(lane % 16 / 4 * (lanes / 4) + lane / 16 * 4 + lane % 4);
  Expr all = concatLanes(m.e, sums);
  return shuffleLanes(all, all, order).to(F32) * unit;
}

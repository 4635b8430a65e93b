//===- Arithmetic.cpp - The numbers that a kernel computes with -----------===//

#include "Arithmetic.h"

#include "resize/Dialect/Taps.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace mlir::resize;
using enum Scalar;

SmallVector<Numbers> Arithmetic::getChoices(const CPUTarget &target,
                                            ResampleOp op) {
  auto hasTwoTaps = [](Type table) {
    return cast<ShapedType>(table).getDimSize(1) == 2;
  };
  if (op.getMode() == Mode::nearest)
    return {Numbers::bits};
  if (sizeOf(getElementType(op)) > 1 || !target.hasShuffles())
    return {Numbers::floating};
  if (op.getMode() == Mode::linear && op.getAxes().size() <= 4 &&
      llvm::all_of(op.getWeights().getTypes(), hasTwoTaps))
    return {Numbers::fixed, Numbers::floating};
  return {Numbers::wide, Numbers::floating};
}

/// Whether the filter is known not to magnify errors much, as a steep cubic
/// does.
static bool isKnownToBeTame(ResampleOp op) {
  constexpr float mostGain = 2;
  return op.getMode() == Mode::linear ||
         llvm::all_of(op.getWeights(), [](Value table) {
           DenseElementsAttr weights;
           if (!matchPattern(table, m_Constant(&weights)) ||
               !weights.getElementType().isF32())
             return false;
           float gain = 0;
           for (auto [i, weight] :
                llvm::enumerate(weights.getValues<float>())) {
             gain = (i % weights.getType().getDimSize(1) == 0 ? 0 : gain) +
                    std::abs(weight);
             if (!(gain <= mostGain))
               return false;
           }
           return true;
         });
}

Arithmetic::Arithmetic(const Machine &machine, ResampleOp op, Numbers numbers)
    : machine(machine), mode(op.getMode()), numbers(numbers),
      element(getElementType(op)),
      work(numbers == Numbers::bits ? getStoredType(element)
           : isFixed() || isWide()  ? I16
                                    : getFilterType(element)),
      sumsBytes(element == U8 && work == F32 && machine.target.isX86() &&
                isKnownToBeTame(op)) {}

Expr Arithmetic::toUnsigned(Expr x) const {
  return isUnsigned(element) ? x.to(U8) : x.to(U8) + 128;
}

Expr Arithmetic::widen(Expr x) const {
  Expr wide = isWide() ? toUnsigned(x).to(I16) - 128 : x.to(element).to(work);
  return isFixed() || isWide() ? wide << fractionBits : wide;
}

Expr Arithmetic::narrow(Expr x, int bits) const {
  Expr rounded = multiplyFixed(x, Expr(1 << (15 - bits)).to(I16));
  if (isFixed() && isUnsigned(element))
    return clamp(rounded, 0, UINT8_MAX).to(element);
  Expr centred = clamp(rounded, INT8_MIN, INT8_MAX).to(element);
  return isUnsigned(element) ? centred + 128 : centred;
}

Expr Arithmetic::narrow(Expr x) const {
  if (isFixed() || isWide())
    return narrow(x, fractionBits);
  if (!filters())
    return x.to(element);
  if (isFloat(element) || sizeOf(element) > 2)
    return saturate(x, element);
  // Clamped as integers, these become one saturating pack.
  int64_t bits = 8 * sizeOf(element);
  Expr rounded = roundSmall(x);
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

Expr Arithmetic::multiplyAdd(Expr a, Expr b, Expr c) const {
  if (!machine.target.hasFusedMultiplyAdd())
    return a * b + c;
  Emitter &e = machine.e;
  return e.wrap(e.create<math::FmaOp>(e.materialize({a, b, c})));
}

/// A constant is widened by an op too, since that is how the vectorizer knows
/// it to be narrow.
Expr resize::multiplyWide(Emitter &e, Expr a, Expr b, Scalar wide) {
  auto widen = [&](Expr x) {
    return Expr(e, e.materialize(x), x.getType()).to(wide);
  };
  Expr left = widen(a);
  return left * widen(b);
}

Expr resize::addProducts(Emitter &e, ArrayRef<Expr> a, ArrayRef<Expr> b,
                         Scalar wide) {
  Value first = multiplyWide(e, a[0], b[0], wide).getValue();
  Value second = multiplyWide(e, a[1], b[1], wide).getValue();
  return e.wrap(
      e.create<arith::AddIOp>(first, second, arith::IntegerOverflowFlags::nsw));
}

Expr resize::joinHalves(Expr low, Expr high, Scalar whole) {
  int64_t bits = 4 * sizeOf(whole);
  return (low.to(whole) & llvm::maxUIntN(bits)) | (high.to(whole) << bits);
}

Exprs resize::splitHalves(Expr whole) {
  int64_t size = sizeOf(whole.getType()) / 2;
  return {whole.to(integerOfSize(size)),
          (whole >> 8 * size).to(integerOfSize(size))};
}

Expr resize::toWord(Emitter &e, Expr x) {
  return e.wrap(e.create<arith::TruncIOp>(e.getType(I16), e.materialize(x),
                                          arith::IntegerOverflowFlags::nsw));
}

Expr Arithmetic::multiplyFixed(Expr a, Expr b) const {
  return toWord(machine.e,
                (multiplyWide(machine.e, a, b, I32) + (1 << 14)) >> 15);
}

Expr Arithmetic::blend(int64_t taps, function_ref<Expr(int64_t)> sample,
                       function_ref<Expr(int64_t)> weight) const {
  if (taps == 1)
    return sample(0);
  if (isFixed() && taps == 2) {
    Expr first = sample(0);
    return first + multiplyFixed(sample(1) - first, weight(1));
  }
  // Two chains hide the latency of a long sum.
  int64_t chains = taps > 8 ? 2 : 1;
  Exprs sums(chains, 0);
  for (int64_t k = 0; k < taps; ++k) {
    Expr &sum = sums[k % chains];
    if (isFixed())
      sum = sum + multiplyFixed(sample(k), weight(k));
    else
      sum = k < chains ? sample(k) * weight(k)
                       : multiplyAdd(sample(k), weight(k), sum);
  }
  return chains == 1 ? sums[0] : sums[0] + sums[1];
}

BytesBlend::BytesBlend(Emitter &e, ArrayRef<Expr> weights) : e(e) {
  Expr largest = Expr(0x1p-60).to(F32);
  for (Expr weight : weights)
    largest = select(abs(weight) > largest, abs(weight), largest);
  unit = largest * (1.0 / INT16_MAX);
  Expr scale = 1.0 / unit;
  for (Expr weight : weights)
    scaled.push_back(roundSmall(weight * scale).to(I16));
}

Expr BytesBlend::apply(ArrayRef<Expr> samples) const {
  Expr sum = 0;
  for (auto [sample, weight] : llvm::zip_equal(samples, scaled))
    sum = sum + multiplyWide(e, sample.to(U8), weight, I32);
  return sum.to(F32) * unit;
}

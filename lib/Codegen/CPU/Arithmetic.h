//===- Arithmetic.h - The numbers that a kernel computes with -------------===//

#ifndef RESIZE_LIB_CODEGEN_CPU_ARITHMETIC_H
#define RESIZE_LIB_CODEGEN_CPU_ARITHMETIC_H

#include "Machine.h"

#include "resize/Dialect/ResizeOps.h"

namespace mlir::resize {

/// How a kernel computes: on raw bits for nearest, in fixed point where that
/// is accurate enough, and in floating point otherwise.
///
/// `fixed` and `wide` both keep rows of int16. The first is for two taps. The
/// second takes any filter: its samples are centred on zero, which halves what
/// a rounded weight costs, and its sums are int32.
class Arithmetic {
public:
  /// Those that can compute `op`, the fastest first.
  static SmallVector<Numbers> getChoices(const CPUTarget &target,
                                         ResampleOp op);

  Arithmetic(const Machine &machine, ResampleOp op, Numbers numbers);

  Numbers getNumbers() const { return numbers; }
  /// The type of the rows between passes.
  Scalar getType() const { return work; }
  int64_t getLanes() const { return machine.getLanes(work); }
  /// The outputs in a vector of the horizontal pass.
  int64_t getSumLanes() const {
    return machine.getLanes(isWide() ? Scalar::I32 : work);
  }
  /// The elements in a vector of the result.
  int64_t getOutputLanes() const { return machine.getLanes(element); }
  bool isFixed() const { return numbers == Numbers::fixed; }
  bool isWide() const { return numbers == Numbers::wide; }
  bool filters() const { return mode != Mode::nearest; }
  bool isLinear() const { return mode == Mode::linear; }
  /// Whether `widen` changes no bits.
  bool keepsBits() const { return work == element; }

  /// The bits after the point in a row of int16. In `fixed`, each tap errs by
  /// 1/128 and a little, and there are at most 12 in a row.
  static constexpr int fractionBits = 6;

  /// The type of the elements in memory.
  Scalar getStoredElement() const { return getStoredType(element); }
  /// A byte, counted from the least of its type.
  Expr toUnsigned(Expr x) const;
  Expr widen(Expr x) const;
  Expr narrow(Expr x) const;
  /// For an int16 that has `bits` after the point.
  Expr narrow(Expr x, int bits) const;
  /// Converts a weight from its table, except for `wide`.
  Expr getWeight(Expr weight) const;
  /// `a * b + c` on floats, fused if the processor can.
  Expr multiplyAdd(Expr a, Expr b, Expr c) const;
  /// `round(a * b / 2^15)` on int16.
  Expr multiplyFixed(Expr a, Expr b) const;
  /// The sum of `sample(k) * weight(k)`, unrolled. One tap is a copy.
  Expr blend(int64_t taps, function_ref<Expr(int64_t)> sample,
             function_ref<Expr(int64_t)> weight) const;

  /// Whether the horizontal pass may multiply the bytes themselves.
  bool pairsBytes() const {
    return element == Scalar::U8 && isFixed() && machine.target.isX86();
  }
  /// Whether `BytesBlend` is accurate enough to stand in for `blend`.
  bool blendsBytes() const { return sumsBytes; }

private:
  const Machine &machine;
  Mode mode;
  Numbers numbers;
  Scalar element, work;
  bool sumsBytes;
};

/// A weighted sum of bytes, in integers. The weights are scaled to fill 16
/// bits, so each errs by 2^-16 of the largest.
class BytesBlend {
public:
  BytesBlend(Emitter &e, ArrayRef<Expr> weights);
  /// Gives float32.
  Expr apply(ArrayRef<Expr> samples) const;

private:
  Emitter &e;
  Exprs scaled;
  Expr unit;
};

/// The product of narrow integers in `wide`.
Expr multiplyWide(Emitter &e, Expr a, Expr b, Scalar wide);

/// Two integers as the halves of one, the first lowest; and back.
Expr joinHalves(Expr low, Expr high, Scalar whole);
Exprs splitHalves(Expr whole);

/// Truncates what is known to fit an int16, and says so.
Expr toWord(Emitter &e, Expr x);

/// `a[0] * b[0] + a[1] * b[1]` in the integer type `wide`, which must hold it.
Expr addProducts(Emitter &e, ArrayRef<Expr> a, ArrayRef<Expr> b, Scalar wide);

} // namespace mlir::resize

#endif // RESIZE_LIB_CODEGEN_CPU_ARITHMETIC_H

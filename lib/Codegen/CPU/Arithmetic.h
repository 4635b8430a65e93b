//===- Arithmetic.h - The numbers that a kernel computes with -------------===//

#ifndef RESIZE_LIB_CODEGEN_CPU_ARITHMETIC_H
#define RESIZE_LIB_CODEGEN_CPU_ARITHMETIC_H

#include "Machine.h"

namespace mlir::resize {

/// How a kernel computes: on raw bits for nearest, in 16-bit fixed point where
/// that is accurate enough, and in floating point otherwise.
class Arithmetic {
public:
  Arithmetic(const Machine &machine, ResampleOp op);

  /// The type of the rows between passes.
  Scalar getType() const { return work; }
  int64_t getLanes() const { return machine.getLanes(work); }
  bool filters() const { return mode != Mode::nearest; }
  bool isLinear() const { return mode == Mode::linear; }
  /// Whether `widen` changes no bits.
  bool keepsBits() const {
    return filters() ? work == element : element != Scalar::Bool;
  }

  Expr widen(Expr x) const;
  Expr narrow(Expr x) const;
  /// Converts a weight from its table.
  Expr getWeight(Expr weight) const;
  /// The sum of `sample(k) * weight(k)`, unrolled. One tap is a copy.
  Expr blend(int64_t taps, function_ref<Expr(int64_t)> sample,
             function_ref<Expr(int64_t)> weight) const;

  /// Whether the horizontal pass may multiply the bytes themselves.
  bool pairsBytes() const {
    return element == Scalar::U8 && isFixed() && machine.target.isX86();
  }
  /// Converts such a product, which has six bits after the point.
  Expr fromSixBits(Expr x) const;
  /// Whether `BytesBlend` is accurate enough to stand in for `blend`.
  bool blendsBytes() const {
    return element == Scalar::U8 && work == Scalar::F32 &&
           machine.target.isX86();
  }

private:
  bool isFixed() const { return filters() && work == Scalar::I16; }

  const Machine &machine;
  Mode mode;
  Scalar element, work;
};

/// A weighted sum of rows of bytes, two rows to a 16-bit multiply. The weights
/// are scaled to fill 16 bits, so each errs by 2^-16 of the largest.
class BytesBlend {
public:
  BytesBlend(const Machine &m, ArrayRef<Expr> weights);
  /// Takes vectors of a multiple of 16 bytes, and gives float32.
  Expr apply(ArrayRef<Expr> samples) const;

private:
  const Machine &m;
  Exprs pairs;
  Expr unit;
};

} // namespace mlir::resize

#endif // RESIZE_LIB_CODEGEN_CPU_ARITHMETIC_H

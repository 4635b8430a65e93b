//===- Machine.h - The processor's instructions, as Exprs -----------------===//

#ifndef RESIZE_LIB_CODEGEN_CPU_MACHINE_H
#define RESIZE_LIB_CODEGEN_CPU_MACHINE_H

#include "resize/Codegen/Backend.h"
#include "resize/Codegen/Scheduler.h"

namespace mlir::resize {

/// What every part of a CPU kernel works with.
struct Machine {
  int64_t getLanes(Scalar type) const {
    return target.vectorBytes / sizeOf(type);
  }

  /// Whether it has byte shuffles and fixed-point multiplies.
  bool hasShuffles() const { return target.level != 1; }

  /// Picks bytes of `table` within each group of 16. A control byte of 0x80 or
  /// more gives zero.
  Expr shuffleBytes(Expr table, Expr control) const;
  /// Picks lanes of `table` across a whole AVX-512 vector, by the low bits of
  /// `control`.
  Expr permuteLanes(Expr table, Expr control) const;
  /// `round(a * b / 2^15)` on int16.
  Expr multiplyFixed(Expr a, Expr b) const;
  /// `a * b + c`, fused if the processor can.
  Expr multiplyAdd(Expr a, Expr b, Expr c) const;
  /// Orders streaming stores before what follows.
  void fenceStreams() const;

  /// Covers [0, length) with calls of `body(position, lanes)`. The last vector
  /// overlaps the one before it, and short rows get fewer lanes.
  void forEachVector(Expr length, int64_t lanes,
                     function_ref<void(Expr, int64_t)> body) const;

  Emitter &e;
  Scheduler &scheduler;
  CPUTarget target;
  int threads;
};

/// How a kernel computes: on raw bits for nearest, in 16-bit fixed point where
/// that is accurate enough, and in floating point otherwise.
class Arithmetic {
public:
  Arithmetic(const Machine &machine, ResampleOp op);

  /// The type of the rows between passes.
  Scalar getType() const { return work; }
  int64_t getLanes() const { return machine.getLanes(work); }
  bool filters() const { return mode != Mode::nearest; }
  /// Whether `widen` changes no bits.
  bool keepsBits() const {
    return filters() ? work == element : element != Scalar::Bool;
  }

  Expr widen(Expr x) const;
  Expr narrow(Expr x) const;
  /// Converts a weight from its table.
  Expr getWeight(Expr weight) const;
  Expr multiply(Expr x, Expr weight) const;
  Expr multiplyAdd(Expr x, Expr weight, Expr sum) const;
  /// The sum of `sample(k) * weight(k)`, unrolled. One tap is a copy.
  Expr blend(int64_t taps, function_ref<Expr(int64_t)> sample,
             function_ref<Expr(int64_t)> weight) const;

private:
  bool isFixed() const { return filters() && work == Scalar::I16; }

  const Machine &machine;
  Mode mode;
  Scalar element, work;
};

} // namespace mlir::resize

#endif // RESIZE_LIB_CODEGEN_CPU_MACHINE_H

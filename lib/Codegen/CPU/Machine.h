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
  /// The sums of neighbouring products of int16, as int32. Only on x86.
  Expr multiplyPairs(Expr a, Expr b) const;
  /// The same for unsigned bytes times signed ones, as int16.
  Expr multiplyBytePairs(Expr a, Expr b) const;
  /// `a * b + c`, fused if the processor can.
  Expr multiplyAdd(Expr a, Expr b, Expr c) const;
  /// Orders streaming stores before what follows.
  void fenceStreams() const;

  /// Covers [0, length) with calls of `body(position, lanes)`. The last vector
  /// overlaps the one before it, and short rows get fewer lanes.
  void forEachVector(Expr length, int64_t lanes,
                     function_ref<void(Expr, int64_t)> body) const;

  /// Whether rows of `length` elements should bypass the cache, in a job that
  /// touches `bytes` of memory.
  Expr shouldStream(Expr bytes, Expr length, Scalar type) const;
  /// Stores `value(position, lanes)` over a row.
  void storeRow(const Buffer &row, Expr length, int64_t lanes, Expr streams,
                function_ref<Expr(Expr, int64_t)> value) const;

  Emitter &e;
  Scheduler &scheduler;
  CPUTarget target;
  int threads;
};

} // namespace mlir::resize

#endif // RESIZE_LIB_CODEGEN_CPU_MACHINE_H

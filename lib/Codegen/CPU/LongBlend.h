//===- LongBlend.h - A weighted sum of any number of rows -----------------===//

#ifndef RESIZE_LIB_CODEGEN_CPU_LONGBLEND_H
#define RESIZE_LIB_CODEGEN_CPU_LONGBLEND_H

#include "Scratch.h"

namespace mlir::resize {

/// An input row, by number, and its weight.
struct Tap {
  Expr row, weight;
};

/// Adds up rows of the source, a chunk of them at a time.
class LongBlend {
public:
  LongBlend(const Job &job, const Arithmetic &arithmetic,
            const Scratch &scratch);

  /// Whether a blend of up to `count` rows needs those parts of the scratch.
  static Expr needsSpare(Expr count);
  static Expr needsTotals(Expr count);

  /// Gives each tap in turn. Its state is two counters, from zero.
  using NextTap = function_ref<Tap(Exprs &)>;
  void emit(Expr count, NextTap next, const Buffer &target) const;

  /// Stores the blend of `taps`, plus `addend` if that is given. Their weights
  /// are in the arithmetic's type. A `fused` op covers all that the horizontal
  /// pass may read.
  void emitChunk(ArrayRef<Tap> taps, const Buffer &addend, const Buffer &target,
                 bool fused = false) const;

private:
  SmallVector<Tap, 8> takeTaps(Expr first, int64_t size, Expr count,
                               NextTap next, Exprs &counters) const;
  void emitChunks(Expr count, int64_t size, NextTap next,
                  const Buffer &row) const;
  void addToTotals(Expr isFirst, const Buffer &row) const;

  const Machine &m;
  Emitter &e;
  const Arithmetic &arithmetic;
  const Source &source;
  const Scratch &scratch;
  /// The length of a row, and the part of it that is used.
  Expr length, begin, used;
};

} // namespace mlir::resize

#endif // RESIZE_LIB_CODEGEN_CPU_LONGBLEND_H

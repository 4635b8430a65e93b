//===- Blend.h - Blending input rows, before X is resampled ---------------===//

#ifndef RESIZE_LIB_CODEGEN_CPU_BLEND_H
#define RESIZE_LIB_CODEGEN_CPU_BLEND_H

#include "Choices.h"

namespace mlir::resize {

/// An input row, by number, and its weight.
struct Tap {
  Expr row, weight;
};

/// Makes the row that the horizontal pass reads, from a weighted sum of the
/// source's rows.
class Blend {
public:
  Blend(const Job &job, const Choices &choices);

  /// Gives each tap in turn. Its state is two counters, from zero.
  using NextTap = function_ref<Tap(Exprs &)>;

  struct Memory {
    /// Where the row goes, and the partial sums and the totals of a long blend,
    /// if it may be one.
    Buffer row, spare, totals;
    /// Where the horizontal pass writes.
    Buffer resampled;
    /// Gives a row that nothing else uses.
    function_ref<Buffer()> allocateRow;
  };

  struct Result {
    /// A memref of `getRowType` for the row, which may be the source's own.
    Value row;
    /// Whether it has made the horizontal pass instead, straight from the
    /// source.
    Expr isResampled;
  };
  Result emit(Expr count, NextTap next, const Memory &memory) const;

  /// The elements that the horizontal pass reads, and a row of them with its
  /// padding and slack.
  Scalar getRowElement() const {
    return horizontal.takesBytes() ? Scalar::I8 : arithmetic.getType();
  }
  MemRefType getRowType() const;
  /// Such a row from its first element.
  Buffer getRow(Value row) const {
    return Buffer(e, row, getRowElement()) + padding;
  }

  /// The elements of `spare` and of `totals` that a blend of up to `count` rows
  /// needs.
  Expr getSpareLength(Expr count) const;
  Expr getTotalsLength(Expr count) const;

private:
  Result choose(Expr condition, function_ref<Result()> then,
                function_ref<Result()> otherwise) const;
  Result getResult(const Buffer &row, bool isResampled = false) const;
  Result emitFew(int64_t count, NextTap next, const Memory &memory) const;
  void emitSparse(ArrayRef<Tap> taps, const Memory &memory) const;
  void emitChunks(Expr count, NextTap next, const Memory &memory) const;
  void addToTotals(Expr isFirst, const Memory &memory) const;
  /// Stores the blend of `taps`, plus `addend` if that is given. A `fused` op
  /// covers all that the horizontal pass may read.
  void emitChunk(ArrayRef<Tap> taps, const Buffer &addend, const Buffer &target,
                 bool fused = false) const;

  const Machine &m;
  Emitter &e;
  const Arithmetic &arithmetic;
  const Source &source;
  const Horizontal &horizontal;
  /// The length of a row, the part of it that is used, and what may be read
  /// around it.
  Expr length, begin, used, padding;
  int64_t slack;
};

} // namespace mlir::resize

#endif // RESIZE_LIB_CODEGEN_CPU_BLEND_H

//===- Blend.h - Blending input rows, before X is resampled ---------------===//

#ifndef RESIZE_LIB_CODEGEN_CPU_BLEND_H
#define RESIZE_LIB_CODEGEN_CPU_BLEND_H

#include "Horizontal.h"
#include "Source.h"

namespace mlir::resize {

/// An input row, by number, and its weight.
struct Tap {
  Expr row, weight;
};

/// Makes the row that the horizontal pass reads, from a weighted sum of the
/// source's rows.
class Blend {
public:
  Blend(const Machine &m, const Arithmetic &arithmetic, const Source &source,
        const Horizontal &horizontal, Expr length);

  /// Gives each tap in turn. Its state is two counters, from zero.
  using NextTap = function_ref<Tap(Exprs &)>;

  struct Memory {
    /// Where the row goes, and the partial sums of a long blend.
    Buffer row, spare;
    /// Where the horizontal pass writes.
    Buffer resampled;
  };

  /// Returns the row, which may be the source's own. Returns `resampled`
  /// instead if it has made the horizontal pass too, straight from the source.
  Buffer emit(Expr count, NextTap next, const Memory &memory) const;

  /// Estimated cycles for each tap.
  Expr getCost() const;
  /// The elements of `spare` that a blend of up to `count` rows needs.
  Expr getSpareLength(Expr count) const;

private:
  Expr emitFew(int64_t count, NextTap next, const Memory &memory) const;
  void addToTotals(Expr isFirst, const Memory &memory) const;
  void copyBytes(Expr number, const Buffer &target) const;
  void emitChunks(Expr count, NextTap next, const Memory &memory) const;
  /// Stores the blend of `taps`, plus `addend` if `accumulates`.
  void emitChunk(ArrayRef<Tap> taps, Expr accumulates, const Buffer &addend,
                 const Buffer &target) const;

  const Machine &m;
  Emitter &e;
  const Arithmetic &arithmetic;
  const Source &source;
  const Horizontal &horizontal;
  /// The length of a row, and the part of it that is used.
  Expr length, begin, used;
};

} // namespace mlir::resize

#endif // RESIZE_LIB_CODEGEN_CPU_BLEND_H

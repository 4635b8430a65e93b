//===- Blend.h - Blending input rows, before X is resampled ---------------===//

#ifndef RESIZE_LIB_CODEGEN_CPU_BLEND_H
#define RESIZE_LIB_CODEGEN_CPU_BLEND_H

#include "LongBlend.h"
#include "Stack.h"

namespace mlir::resize {

/// Rows that are evenly spaced.
struct RowRun {
  Buffer operator[](Expr i) const { return first + i * pitch; }

  Buffer first;
  Expr pitch;
};

inline RowRun select(Expr condition, const RowRun &a, const RowRun &b) {
  return {select(condition, a.first, b.first),
          select(condition, a.pitch, b.pitch)};
}

/// Makes the rows that the horizontal pass reads, for one stack of planes. Each
/// is a weighted sum of the source's rows, and has a key: the number of an
/// input row if Y is blended last, and that of an output row if not.
class Blend {
public:
  /// Lists the taps over the outer axes, for the planes from `plane` on. With a
  /// bundle, its own index is zero.
  Blend(const Job &job, const Choices &choices, const Stack &stack,
        const ScratchSizes &sizes, const Scratch &scratch,
        ArrayRef<Expr> plane);

  struct Keys {
    Expr first, count, member = 0;
  };
  /// Rows in the arithmetic's type, or in the source's `asElements`. Those that
  /// need no work are the source's own, if they have slack. Of any others,
  /// there may be a band.
  RowRun emit(Keys keys, bool asElements) const {
    return emit(keys, asElements, getBand(asElements));
  }
  /// The same, with those others in `band`.
  RowRun emit(Keys keys, bool asElements, const RowRun &band) const;
  RowRun getBand(bool asElements) const {
    return {asElements ? scratch.elements : scratch.rows, sizes.rowPitch};
  }
  /// Whether its rows are sums that are the result as they are.
  Expr givesResult() const {
    return (arithmetic.filters() && arithmetic.keepsBits()) &
           job.layout->x.copied & !isOneRow;
  }

  /// The number of the stack's first input row.
  Expr getBase(Keys keys) const { return base + keys.member * memberRows; }
  /// How many input rows, from the stack's first, the source has.
  Expr countRows() const { return source.getRows() - base; }
  /// How many of the rows of `keys`, from the first on, can be read in place.
  Expr countRowsWithSlack(Keys keys) const {
    Expr slack = getRowSlack(source.getPlainInput().getType());
    Expr needsNone = choices.horizontal->ask(&RowMethod::staysInRows);
    return source.getSpacing().countRowsWithSlack(
        e, getBase(keys) + keys.first, keys.count, select(needsNone, 0, slack));
  }

  /// Whether the rows can be resampled straight from the source.
  Expr maySkip(Keys keys) const;
  /// Does that, to `getOutput(key)`. `allocateRow` gives a row that nothing
  /// else uses.
  void emitSparse(Keys keys, function_ref<Buffer(Expr)> getOutput,
                  function_ref<Buffer()> allocateRow) const;

private:
  using FewTaps = function_ref<SmallVector<Tap, 4>(Expr key)>;
  /// Calls `few` with the taps of a key, if they are as few as a plain filter
  /// has, and `many` if not. They are neither if a key is `isOneRow`.
  void forTaps(Keys keys, function_ref<void(FewTaps)> few,
               function_ref<void()> many) const;
  void emitMany(Expr key, Expr member, const Buffer &target) const;
  void prefetchNewRows(RowOp &op, Expr firstRow, Expr end, int64_t parts) const;
  void emitWide(Expr key, Expr firstRow, const Buffer &target) const;

  const Job &job;
  Emitter &e;
  const Choices &choices;
  const Arithmetic &arithmetic;
  const Source &source;
  const KernelAxis &y;
  const Stack &stack;
  const ScratchSizes &sizes;
  const Scratch &scratch;
  LongBlend sums;
  Expr planeTaps;
  /// Whether each key is an input row, and whether it has just that one tap.
  Expr keysAreInputs, isOneRow;
  /// The first row of the first tap's plane, and the rows between members.
  Expr base, memberRows = 0;
};

} // namespace mlir::resize

#endif // RESIZE_LIB_CODEGEN_CPU_BLEND_H

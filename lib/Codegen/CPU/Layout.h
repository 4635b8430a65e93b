//===- Layout.h - A resample as planes of rows ----------------------------===//
//
// A kernel sees any tensor as [outer axes..., Y, X, channels]. X is the last
// axis that is resampled, and the channels are all that follow it. Which axis
// that is may be known only at run time.
//
//===----------------------------------------------------------------------===//

#ifndef RESIZE_LIB_CODEGEN_CPU_LAYOUT_H
#define RESIZE_LIB_CODEGEN_CPU_LAYOUT_H

#include "Machine.h"

#include "resize/Dialect/Taps.h"

namespace mlir::resize {

/// One axis of a resample, with its tables in memory.
struct KernelAxis {
  /// The first input that output `i` reads, and the weight of its tap `k`.
  Expr getFirst(Emitter &e, Expr i) const;
  Expr getWeight(Emitter &e, Expr i, Expr k) const;
  Expr getTaps() const { return select(copied, 1, width); }
  /// The input that stands in for `i`, which may be outside with weight zero.
  Expr clampSample(Expr i) const;
  /// Whether `may` holds, and then `test` for each output. The answer is kept
  /// as tables are.
  Expr holdsForAll(const Machine &m, Expr may,
                   function_ref<Expr(Expr)> test) const;
  /// Whether `may` holds, and output `i` is the mean of inputs `2i` and `2i+1`.
  Expr isHalved(const Machine &m, Expr may) const;

  Expr input = 1, output = 1, copied = true;
  /// The number of weights in a row of the table.
  Expr width = 1;
  Buffer firsts = {}, weights = {};
  /// Whether `firsts` only rises, or only falls.
  bool isMonotonic = true;
};

KernelAxis select(Expr condition, const KernelAxis &a, const KernelAxis &b);

SmallVector<KernelAxis, 4> getKernelAxes(const Machine &m, ResampleOp op);

/// The number of the axis to use as X. With `mayVary` it can be a run-time
/// value; without, it is a constant. If the order `mayBeTogether`, which keeps
/// no row, rows may be longer.
Expr chooseRowAxis(ArrayRef<KernelAxis> axes, bool mayVary, bool mayBeTogether);

struct Layout {
  /// `bundle`, if not -1, is an untouched outer axis whose rows are all needed
  /// at once.
  Layout(ArrayRef<KernelAxis> axes, Expr rowAxis, int64_t bundle);

  /// Makes one row of each plane, or of the copies of each row, where rows are
  /// too short to fill their vectors. Only for nearest, where the table of
  /// several rows is no wider than that of one. The job `isPlain` if no op is
  /// fused.
  void joinShortRows(const Machine &m, Scalar type, bool isPlain);

  /// Whether no outer axis is resampled, and whether no axis at all is.
  Expr copiesPlanes() const;
  Expr isCopy() const { return x.copied & y.copied & copiesPlanes(); }

  Expr getInputLength() const { return x.input * channels; }
  Expr getOutputLength() const { return x.output * channels; }

  /// The part of an input row that has weight: its start, and its length.
  std::pair<Expr, Expr> getUsedRange(Emitter &e) const;
  /// How many elements before a row may be read with weight zero, and as many
  /// after it. They must be finite.
  Expr getPadding() const;
  /// The planes of the output.
  Expr getPlanes() const;
  /// The input planes that an output plane blends.
  Expr getPlaneTaps() const;

  SmallVector<KernelAxis, 4> outer;
  KernelAxis y, x;
  Expr channels = 1;
  /// False if the last axis is untouched and longer than 1, or may be.
  bool mayBePlanar;
};

} // namespace mlir::resize

#endif // RESIZE_LIB_CODEGEN_CPU_LAYOUT_H

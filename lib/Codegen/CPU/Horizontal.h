//===- Horizontal.h - Resampling along a row ------------------------------===//

#ifndef RESIZE_LIB_CODEGEN_CPU_HORIZONTAL_H
#define RESIZE_LIB_CODEGEN_CPU_HORIZONTAL_H

#include "Layout.h"

#include "resize/Codegen/RowProgram.h"

namespace mlir::resize {

/// Resamples rows along X, by whichever method is cheapest for its tables:
///
/// - Copy, if X is untouched.
/// - Windows: each group of outputs loads a few short runs of the row, and
///   shuffles them into place. This is for enlarging and mild shrinking.
/// - Pairs: the same for linear filters on rows of bytes, without widening.
/// - Planes: gathers whole pixels of bytes, and splits them into channels.
/// - Dot: each output is a dot product, and four are summed by a transpose.
///   This is for wide filters on one channel.
/// - Pixels: each output pixel is a weighted sum of vectors of its channels.
///   It works for anything.
class Horizontal {
public:
  /// Chooses the method, and lays out the tables that it needs. It may take up
  /// to `batch` rows at once. With `mayGather`, the source is bytes and the
  /// sink wants channels apart.
  Horizontal(const Machine &m, const Arithmetic &arithmetic,
             const Layout &layout, int64_t naturalTaps, int64_t batch,
             bool mayGather);

  /// Whether it takes rows as the source gives them, unwidened and unblended.
  bool takesBytes() const { return method.is(Pairs); }
  /// If not 0, it writes each channel apart, this far from the one before.
  Expr getPlanePitch() const {
    return method.is(Planes) ? ceilDiv(x.output, lanes) * lanes : 0;
  }
  /// Estimated cycles for one row.
  Expr getCost() const { return cost; }
  /// How many elements before a row may be read with weight zero, and as many
  /// after it. They must be finite.
  Expr getPadding() const { return padding; }
  /// How many more after the row may be read, to no effect.
  int64_t getSlack() const {
    return mostWindows * std::max<int64_t>(lanes, 16);
  }
  /// The part of the input row that has weight.
  std::pair<Expr, Expr> getUsedRange() const;

  /// Whether it reads so little of the row that `emitSparse` beats preparing
  /// the row first.
  Expr isSparse() const;
  /// How many rows it takes at once, to share the loads of its tables.
  Expr getBatch() const;
  int64_t getLargestBatch() const { return batch; }

  /// The input and the output of one row. Up to a vector past the output's end
  /// may be overwritten.
  using Row = std::pair<Buffer, Buffer>;
  void emit(function_ref<Row(int64_t)> getRow) const;

  /// Whether `compute` can give any vector of the output by itself.
  bool hasRandomAccess() const {
    return method.is(Windows) || method.is(Pairs);
  }
  /// The output vector `v` of each of `rows`.
  Exprs compute(Expr v, ArrayRef<Buffer> rows) const;

  /// Reads from a row of the batch, at a position, a number of lanes.
  using Reader = function_ref<Expr(size_t, Expr, int64_t)>;
  void emitSparse(Reader read, const Buffer &target) const;
  /// Reads a vector from a row, given how to read one from the row's memory.
  using Gatherer = function_ref<Expr(int64_t lanes, RowProgram::Loader)>;
  void emitPlanes(Gatherer gather, const Buffer &target) const;
  /// Whether integers give those planes exactly, from two rows of unsigned
  /// bytes.
  bool hasExactPlanes() const { return bool(byteWeights); }
  void emitExactPlanes(ArrayRef<Buffer> rows, Expr secondWeight,
                       const Buffer &target) const;

private:
  enum Method { Copy, Windows, Dot, Pixels, Pairs, Planes };
  static constexpr int64_t mostWindows = 8;

  // HorizontalPlan.cpp
  void measureWindows();
  bool choosePairs(const Layout &layout);
  void choose(bool mayGather);
  void packWindows();
  void packDot();
  int64_t getBatch(Method chosen) const;
  /// The first input element of output element `i`, or of the last one.
  Expr getSource(Expr i) const;
  /// `count` if the method is chosen, and zero if not.
  Expr countFor(Method candidate, Expr count) const {
    return select(method == int(candidate), count, 0);
  }

  // HorizontalPairs.cpp
  void packPairs();
  Exprs computePairs(Expr v, ArrayRef<Buffer> rows) const;

  // HorizontalPlanes.cpp
  void packPlanes(const Layout &layout);
  Exprs loadStarts(Expr v) const;

  // Horizontal.cpp
  using Batch = ArrayRef<Row>;
  /// Where the windows of vector `v` start, and 16 bytes, or a vector, from
  /// each.
  Exprs loadBases(Expr v) const;
  Expr loadWindow(const Buffer &row, ArrayRef<Expr> starts) const;
  void emitMethod(Method chosen, Batch rows) const;
  Exprs computeWindows(Expr v, ArrayRef<Buffer> rows, int64_t count,
                       int64_t tapsPerLoad) const;
  Expr getTapsPerLoad() const;
  void emitVectors(Batch rows) const;
  void emitDot(Batch rows) const;
  void emitPixels(Reader read, ArrayRef<Buffer> targets, int64_t width) const;
  /// The sum over the taps, unrolled if their number is known and small.
  Expr sumTaps(int64_t width, function_ref<Expr(Expr)> sample,
               function_ref<Expr(Expr)> weight) const;
  /// The lanes of each load in the Pixels method.
  void forPixelWidth(function_ref<void(int64_t)> body) const;
  bool permutesWholeVectors() const { return groupLanes * sizeOf(type) == 64; }

  const Machine &m;
  Emitter &e;
  Runtime &runtime;
  const Arithmetic &arithmetic;
  KernelAxis x;
  Expr channels, length, vectors;
  Scalar type;
  /// A vector is `groups` groups, within each of which lanes can be shuffled.
  int64_t lanes, groups, groupLanes;
  int64_t naturalTaps, batch;

  Expr method, cost, padding;
  /// The methods that `method` may turn out to be.
  SmallVector<int64_t> candidates;
  bool hasLowWeights = false;
  /// The most elements that a group's first taps span, and the windows that
  /// takes: more than `mostWindows` if windows can't be used.
  Expr span, windows;
  Buffer sources, bases, controls;
  Buffer windowWeights, dotWeights, pixelWeights, byteWeights;
};

} // namespace mlir::resize

#endif // RESIZE_LIB_CODEGEN_CPU_HORIZONTAL_H

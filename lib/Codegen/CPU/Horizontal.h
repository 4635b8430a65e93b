//===- Horizontal.h - Resampling along a row ------------------------------===//

#ifndef RESIZE_LIB_CODEGEN_CPU_HORIZONTAL_H
#define RESIZE_LIB_CODEGEN_CPU_HORIZONTAL_H

#include "Layout.h"

namespace mlir::resize {

/// Resamples rows along X, by whichever method is cheapest for its tables:
///
/// - Copy, if X is untouched.
/// - Windows: each group of outputs loads a few short runs of the row, and
///   shuffles them into place. This is for enlarging and mild shrinking.
/// - Dot: each output is a dot product, and four are summed by a transpose.
///   This is for wide filters on one channel.
/// - Pixels: each output pixel is a weighted sum of vectors of its channels.
///   It works for anything.
class Horizontal {
public:
  /// Reads or writes `lanes` elements at a position in a row.
  using Reader = function_ref<Expr(Expr, int64_t)>;

  /// Chooses the method, and lays out the tables that it needs.
  Horizontal(const Machine &m, const Arithmetic &arithmetic,
             const Layout &layout, int64_t naturalTaps);

  /// Estimated cycles for one row.
  Expr getCost() const { return cost; }
  /// How many elements before a row may be read with weight zero, and as many
  /// after it. They must be finite.
  Expr getPadding() const { return padding; }
  /// How many more after the row may be read, or written, to no effect.
  int64_t getSlack() const { return 2 * mostWindows * lanes; }
  /// The part of the input row that has weight.
  std::pair<Expr, Expr> getUsedRange() const;

  /// Whether it reads less than the whole row, four lanes at a time, so that
  /// `emitSparse` beats preparing the row first.
  Expr isSparse() const;

  void emit(const Buffer &row, const Buffer &target) const;
  void emitSparse(Reader read, const Buffer &target) const;

private:
  enum Method { Copy, Windows, Dot, Pixels };
  static constexpr int64_t mostWindows = 8;

  void measureWindows();
  void choose();
  void packWindows();
  void packDot();
  void emitWindows(const Buffer &row, const Buffer &target,
                   int64_t count) const;
  void emitDot(const Buffer &row, const Buffer &target) const;
  void emitPixels(Reader read, const Buffer &target, int64_t width) const;
  /// The sum over the taps, unrolled if their number is known and small.
  Expr sumTaps(int64_t width, function_ref<Expr(Expr)> sample,
               function_ref<Expr(Expr)> weight) const;
  /// The first input element of output element `i`, or of the last one.
  Expr getSource(Expr i) const;
  /// `count` if `method` is chosen, and zero if not.
  Expr countFor(Method candidate, Expr count) const {
    return select(method == int(candidate), count, 0);
  }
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
  int64_t naturalTaps;

  Expr method, cost, padding;
  std::array<bool, 4> isPossible = {true, true, true, true};
  /// How many windows each group needs; more than `mostWindows` if not known.
  Expr windows;
  Buffer sources, bases, controls;
  Buffer windowWeights, dotWeights, pixelWeights;
};

} // namespace mlir::resize

#endif // RESIZE_LIB_CODEGEN_CPU_HORIZONTAL_H

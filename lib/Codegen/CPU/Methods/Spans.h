//===- Spans.h - The inputs that groups of outputs read -------------------===//

#ifndef RESIZE_LIB_CODEGEN_CPU_METHODS_SPANS_H
#define RESIZE_LIB_CODEGEN_CPU_METHODS_SPANS_H

#include "RowMethod.h"

namespace mlir::resize {

/// Divides each vector of a row's outputs into groups, within which lanes can
/// be shuffled, and finds the run of inputs that each group's first taps read.
/// A run is loaded in windows, which are as large as a group.
class Spans {
public:
  /// Measures the runs in rows of `type`, if the method `mayApply`.
  Spans(const RowProblem &problem, Scalar type, Expr mayApply);

  /// Whether each run fits in so many windows, with those of `taps` after it.
  Expr fit(int64_t windows, int64_t taps) const;
  /// The numbers of windows that are worth an op. Where the runs aren't known,
  /// each is one more copy of it.
  SmallVector<int64_t> getWindowCounts() const;
  Expr areMeasured() const { return pixels > 0; }
  bool areKnown() const { return widest.isConstant(); }
  /// Estimated cycles to load so many windows, and to pick one vector from
  /// them.
  double getLoadCost(int64_t windows) const;
  double getPickCost(int64_t windows) const;

  /// A table with `rows` of `getPitch` elements, from the row and the pixel.
  Buffer spread(Expr rows, Scalar type,
                function_ref<Expr(Expr, Expr)> entry) const;
  Expr getPitch() const { return pixels * channels; }
  /// Moves each run's start back to a whole window, where the run then still
  /// `fit`s. In a row that is aligned, no load then spans two cache lines.
  void align(Expr isChosen, Expr windows, Expr taps);
  /// For each output, `entry` of how far it reads from the start of its run.
  Buffer packOffsets(Expr isChosen, Scalar type,
                     function_ref<Expr(Expr)> entry) const;

  /// The start of the run, for the element that an op on the row computes.
  Expr readStart(RowOp &op) const;
  /// In such an op, where the output's own first tap is.
  Expr readSource(RowOp &op) const {
    return op.read(sources, {1}).to(Scalar::Index);
  }
  /// The `windows` from there.
  Buffer getWindows(const Buffer &start, int64_t windows) const {
    return start.slice(windows * windowSize);
  }

  /// Whether a group is a whole vector.
  const bool isWhole;

private:
  /// The least or the greatest of a group's `sources`.
  Expr getExtreme(Expr group, Expr (*pick)(Expr, Expr)) const;

  const Machine &m;
  const KernelAxis &x;
  Scalar type;
  /// The elements in a window, and the outputs in a group.
  int64_t windowSize, groupLanes;
  Expr channels;
  /// The pixels in a table, which fill whole vectors, and its groups.
  Expr pixels, groups;
  /// The most elements in a run.
  Expr widest = packingLimit;
  /// The first input of each output, and of each group.
  Buffer sources, starts;
};

} // namespace mlir::resize

#endif // RESIZE_LIB_CODEGEN_CPU_METHODS_SPANS_H

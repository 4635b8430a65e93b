//===- Axes.h - Where the axes of a chain lie in memory -------------------===//

#ifndef RESIZE_LIB_PARTITION_AXES_H
#define RESIZE_LIB_PARTITION_AXES_H

#include "resize/ONNX/FoldAnalysis.h"

namespace mlir::resize {

/// The axes of a tensor, as they come from those of an earlier one.
class Axes {
public:
  Axes(FoldAnalysis &facts, Value start);

  /// Moves on to the result of `op`, which reads the tensor.
  void follow(Operation *op);

  /// Our kernels move a few channels well, but ONNX Runtime is quicker with
  /// more. This is whether no more have moved.
  bool areInMemoryOrder() const;
  /// These two take ONNX's `axis`, which may count from the back.
  bool isResized(int64_t axis) const { return at(axis).isResized; }
  bool isInnermost(int64_t axis) const;

private:
  struct Axis {
    /// Its place in the earlier tensor, or -1 for a 1 that was added.
    int64_t position = -1;
    int64_t extent = 1;
    bool isResized = false;
  };

  size_t normalize(int64_t axis) const {
    return axis < 0 ? axis + axes.size() : axis;
  }
  const Axis &at(int64_t axis) const { return axes[normalize(axis)]; }

  FoldAnalysis &facts;
  SmallVector<Axis, 4> axes;
};

/// Whether `op` only adds or drops axes of length 1.
bool movesOnlyUnits(Operation *op, FoldAnalysis &facts);

} // namespace mlir::resize

#endif // RESIZE_LIB_PARTITION_AXES_H

//===- Filter.h - The weights of one axis, borders aside ------------------===//

#ifndef RESIZE_LIB_DIALECT_FILTER_H
#define RESIZE_LIB_DIALECT_FILTER_H

#include "resize/Dialect/Geometry.h"

namespace mlir::resize {

/// The filter of a mode other than nearest, as if the axis had no ends.
class Filter {
public:
  /// Unless it `isUsed`, its taps stay few, whatever the scale.
  Filter(ResizeOp op, const AxisGeometry &axis, Expr isUsed = true);

  /// The first sample that an output reads, as an int64, and one float64 that
  /// tells its weights from those of other outputs.
  struct Window {
    Expr first, phase;
  };
  Window locate(Expr output) const;
  /// The weight of tap `k`, a float64, before the weights are normalised.
  Expr getTap(Expr phase, Expr k) const;

  Expr taps;
  /// Whether the weights add up to one as they are.
  Expr isNormal = false;
  /// Whether a tap outside the axis is dropped, and doesn't read the edge.
  bool dropsOutside;

private:
  Window locatePillowBox(Expr i) const;
  Window locateOpenCVPair(Expr i) const;

  mutable ResizeOp op;
  const AxisGeometry &axis;
  /// In samples, before the filter is stretched.
  int64_t lobes = 1;
  double cubicA;
  /// Whether it is stretched, the inverse of how much, and how far it reaches.
  Expr stretches = true, squeeze, radius;
};

} // namespace mlir::resize

#endif // RESIZE_LIB_DIALECT_FILTER_H

//===- Geometry.h - Sizes and scales of a Resize --------------------------===//

#ifndef RESIZE_DIALECT_GEOMETRY_H
#define RESIZE_DIALECT_GEOMETRY_H

#include "resize/Dialect/Checker.h"
#include "resize/Dialect/ResizeOps.h"

namespace mlir::resize {

/// An exact positive fraction of int64s. It needn't be in lowest terms.
struct Fraction {
  Expr numerator, denominator;
};

/// What a Resize does to one axis.
struct AxisGeometry {
  /// The lengths, as int64.
  Expr input, output;
  Fraction scale;
  /// The float64 scale that a library samples by, or 0 if that is the ratio of
  /// the lengths.
  Expr factor = 0.0;
  /// Whether any axis of the op grows.
  Expr anyGrows = false;
  /// The region of interest, as float64.
  Expr start = 0.0, end = 1.0;
  /// Whether the axis is left untouched.
  Expr copied = true;
};

using AxisGeometries = SmallVector<AxisGeometry, 4>;

/// The operands that a Resize takes its geometry from; null if absent.
struct ResizeParameters {
  Tensor roi, scales, sizes;
};

/// The axes that scales or sizes has entries for, in a valid op.
SmallVector<int64_t> getListedAxes(ResizeOp op, int64_t rank);

/// The fraction that the float32 `scale` stands for on an axis of `length`.
Fraction recoverScale(Emitter &e, Expr scale, Expr length);

/// The geometry of each axis of `op`, whose input has `shape`. Every rule on
/// the parameters goes to `checker`; if one fails, the result is meaningless.
AxisGeometries getGeometry(Emitter &e, Checker &checker, ResizeOp op,
                           ArrayRef<Expr> shape,
                           const ResizeParameters &parameters);

/// The same, with the op's own operands as its parameters. Outside a dry run,
/// their ranks and types must be known.
AxisGeometries getGeometry(Emitter &e, Checker &checker, ResizeOp op,
                           ArrayRef<Expr> shape);

/// The result type that the operands show; null if they don't show the rank.
RankedTensorType inferResultType(ResizeOp op);

/// The output extents, as indices.
Exprs getOutputShape(ArrayRef<AxisGeometry> axes);

} // namespace mlir::resize

#endif // RESIZE_DIALECT_GEOMETRY_H

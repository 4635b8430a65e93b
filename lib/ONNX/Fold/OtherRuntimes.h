//===- OtherRuntimes.h - What floats make of a Resize ---------------------===//
//
// Other runtimes compute sizes and positions in float32, as ONNX Runtime does,
// or in float64. What is written for them has to mean the same in both.
//
//===----------------------------------------------------------------------===//

#ifndef RESIZE_LIB_ONNX_FOLD_OTHERRUNTIMES_H
#define RESIZE_LIB_ONNX_FOLD_OTHERRUNTIMES_H

#include "resize/Dialect/Geometry.h"

namespace mlir::resize {

/// Whether two constant fractions are the same number.
bool isEqual(Fraction a, Fraction b);

/// The length that a runtime gets if it multiplies in `real`.
Expr scaleLength(Scalar real, Expr length, Expr scale);

/// The output's extents in such a runtime. `entries` are the op's sizes if
/// `areSizes`, and its scales otherwise.
Exprs getRuntimeShape(Scalar real, ResizeOp op, ArrayRef<AxisGeometry> axes,
                      ArrayRef<Expr> entries, bool areSizes);

/// The float32 scale that a runtime takes for a static axis.
float getFloat32Scale(const AxisGeometry &axis);

/// Whether a runtime that computes positions in float32, from `scale`, picks
/// the exact samples of a static axis, and extrapolates the same outputs.
bool picksExactly(ResizeOp op, const AxisGeometry &axis, float scale);

/// Whether nearest picks the same samples under `other` as under the axis's own
/// scale, in exact arithmetic.
bool picksTheSame(ResizeOp op, const AxisGeometry &axis, Fraction other);

/// The same in float32.
bool picksTheSame(ResizeOp op, const AxisGeometry &axis, float own,
                  float other);

} // namespace mlir::resize

#endif // RESIZE_LIB_ONNX_FOLD_OTHERRUNTIMES_H

//===- Positions.h - Where each output samples its axis -------------------===//

#ifndef RESIZE_LIB_DIALECT_POSITIONS_H
#define RESIZE_LIB_DIALECT_POSITIONS_H

#include "resize/Dialect/Geometry.h"

namespace mlir::resize {

/// A position on the input axis, `whole + rest / unit`, with `rest` in
/// [0, unit). Both are integers, except in a crop.
struct Position {
  Expr whole, rest, unit;
};

/// By the op's coordinate rule.
Position getPosition(ResizeOp op, const AxisGeometry &axis, Expr index);

/// Whether a library's own floating point picks the samples, instead of that.
inline bool picksInFloats(ResizeOp op) {
  return op.getLibrary() != Library::onnx &&
         (op.getMode() == Mode::nearest || op.getMode() == Mode::area);
}

/// The sample that nearest output `i` copies, under any `like`.
Expr pickSample(Emitter &e, ResizeOp op, const AxisGeometry &axis, Expr i);

/// The scale as OpenCV has it, a float64.
Expr getFactor(const AxisGeometry &axis);

inline Expr shrinks(const AxisGeometry &axis) {
  return axis.scale.numerator < axis.scale.denominator;
}

} // namespace mlir::resize

#endif // RESIZE_LIB_DIALECT_POSITIONS_H

//===- Taps.h - Where a Resize samples, and how ---------------------------===//
//
// Mode, coordinate rule, antialiasing, borders and cropping all end here, as
// the tables that `resize.resample` takes.
//
//===----------------------------------------------------------------------===//

#ifndef RESIZE_DIALECT_TAPS_H
#define RESIZE_DIALECT_TAPS_H

#include "resize/Dialect/Geometry.h"

namespace mlir::resize {

/// The sample that nearest copies at the position `whole + rest / unit`.
Expr roundPosition(ResizeOp op, const AxisGeometry &axis, Expr whole, Expr rest,
                   Expr unit);

/// The sample that nearest output `i` copies, by ONNX's rules.
Expr getNearestIndex(ResizeOp op, const AxisGeometry &axis, Expr i);

/// Whether a crop's output `i` lies outside the input, and so is extrapolated.
Expr isExtrapolated(const AxisGeometry &axis, Expr i);

struct Taps {
  Tensor firsts;
  /// Null for nearest.
  Tensor weights;
};

/// The tables of the first `count` outputs.
Taps tabulateTaps(Emitter &e, ResizeOp op, const AxisGeometry &axis,
                  Expr count);

/// Whether a table of `taps` for an axis of `length` has no tap outside it.
inline Expr tapsStayInside(Expr taps, Expr length) {
  return (taps <= 2) & ((taps == 1) | (length >= 2));
}

/// The input that stands in for `i`, which may be outside with weight zero.
inline Expr clampSample(Expr i, Expr taps, Expr length) {
  return tapsStayInside(taps, length).is(true) ? i : clamp(i, 0, length - 1);
}

/// Whether `firsts` only rise or only fall, as those that aren't known do.
inline bool risesOrFalls(DenseElementsAttr firsts) {
  return !firsts || llvm::is_sorted(firsts.getValues<int32_t>()) ||
         llvm::is_sorted(firsts.getValues<int32_t>(), std::greater());
}

/// Whether the op is Pillow's to the bit, as dividing by alpha would magnify
/// any difference. Its weights then have Pillow's bits, in float64.
inline bool roundsAsPillow(ResizeOp op) {
  return op.getPremultiply() && op.getLibrary() == Library::pillow;
}

/// The mode of the `resize.resample` that takes the tables of `mode`.
constexpr Mode getResampleMode(Mode mode) {
  return mode == Mode::area      ? Mode::linear
         : mode == Mode::lanczos ? Mode::cubic
                                 : mode;
}

/// The taps of a resample of `mode`, unless its filter is a wide one.
constexpr int64_t getNaturalTaps(Mode mode) {
  return mode == Mode::nearest ? 1 : mode == Mode::linear ? 2 : 4;
}

/// The float type that is accurate enough to filter `type` in.
inline Scalar getFilterType(Scalar type) {
  return type == Scalar::F32 || type == Scalar::C64 || sizeOf(type) <= 2
             ? Scalar::F32
             : Scalar::F64;
}

} // namespace mlir::resize

#endif // RESIZE_DIALECT_TAPS_H

//===- OtherRuntimes.cpp - What floats make of a Resize -------------------===//

#include "OtherRuntimes.h"

#include "resize/Dialect/Taps.h"

#include <cmath>

using namespace mlir;
using namespace mlir::resize;
using enum Scalar;

bool resize::isEqual(Fraction a, Fraction b) {
  return __int128(a.numerator.getInt()) * b.denominator.getInt() ==
         __int128(b.numerator.getInt()) * a.denominator.getInt();
}

Expr resize::scaleLength(Scalar real, Expr length, Expr scale) {
  return floor(length.to(real) * scale.to(real)).to(Index);
}

Exprs resize::getRuntimeShape(Scalar real, ResizeOp op,
                              ArrayRef<AxisGeometry> axes,
                              ArrayRef<Expr> entries, bool areSizes) {
  Exprs shape = getOutputShape(axes);
  SmallVector<int64_t> listed = getListedAxes(op, axes.size());
  if (entries.size() != listed.size() ||
      (areSizes && op.getPolicy() == Policy::stretch))
    return shape;
  if (!areSizes) {
    for (auto [axis, scale] : llvm::zip_equal(listed, entries))
      if (!axes[axis].copied.is(true))
        shape[axis] = scaleLength(real, axes[axis].input, scale);
    return shape;
  }
  bool smallest = op.getPolicy() == Policy::not_larger;
  Expr shared = Expr(smallest ? INFINITY : 0.0).to(real);
  for (auto [axis, size] : llvm::zip_equal(listed, entries)) {
    if (axes[axis].input.is(0))
      return shape;
    Expr own = size.to(real) / axes[axis].input.to(real);
    shared = smallest ? min(shared, own) : max(shared, own);
  }
  for (int64_t axis : listed)
    shape[axis] =
        floor((shared * axes[axis].input.to(real)).to(F64) + 0.5).to(Index);
  return shape;
}

float resize::getFloat32Scale(const AxisGeometry &axis) {
  return (axis.scale.numerator.to(F64) / axis.scale.denominator.to(F64))
      .getFloat();
}

static float getFloat32Position(ResizeOp op, const AxisGeometry &axis,
                                float scale, float i) {
#pragma clang fp contract(off)
  float n = axis.input.getInt();
  float m = axis.output.getInt();
  switch (op.getCoordinates()) {
  case Coordinates::half_pixel:
    return (i + 0.5F) / scale - 0.5F;
  case Coordinates::half_pixel_symmetric:
    return n / 2 * (1 - m / (scale * n)) + (i + 0.5) / scale - 0.5;
  case Coordinates::pytorch_half_pixel:
    return m > 1 ? (i + 0.5F) / scale - 0.5F : 0;
  case Coordinates::asymmetric:
    return i / scale;
  case Coordinates::tf_half_pixel_for_nn:
    return (i + 0.5F) / scale;
  case Coordinates::align_corners:
    return m > 1 ? i * (n - 1) / (m - 1) : 0;
  case Coordinates::tf_crop_and_resize:
    float start = axis.start.getFloat();
    float end = axis.end.getFloat();
    return m > 1 ? start * (n - 1) + i * (end - start) * (n - 1) / (m - 1)
                 : 0.5F * (start + end) * (n - 1);
  }
  llvm_unreachable("unknown coordinate rule");
}

static Expr getFloat32Index(ResizeOp op, const AxisGeometry &axis, float scale,
                            int64_t i) {
  double x = getFloat32Position(op, axis, scale, i);
  return roundPosition(op, axis, Expr(std::floor(x)).to(I64), x - std::floor(x),
                       1.0);
}

/// Longer axes aren't checked, and so aren't known to hold.
static bool holdsForAll(const AxisGeometry &axis,
                        function_ref<bool(int64_t)> holds) {
  constexpr int64_t longestChecked = 1 << 15;
  return axis.output.getInt() <= longestChecked &&
         llvm::all_of(llvm::seq(axis.output.getInt()), holds);
}

bool resize::picksExactly(ResizeOp op, const AxisGeometry &axis, float scale) {
  bool crops = op.getCoordinates() == Coordinates::tf_crop_and_resize;
  bool picks = op.getMode() == Mode::nearest;
  return (!crops && !picks) || holdsForAll(axis, [&](int64_t i) {
           float x = getFloat32Position(op, axis, scale, i);
           if (crops && !isExtrapolated(axis, i).is(
                            x < 0 || x > float(axis.input.getInt() - 1)))
             return false;
           return !picks || getNearestIndex(op, axis, i)
                                .isSame(getFloat32Index(op, axis, scale, i));
         });
}

bool resize::picksTheSame(ResizeOp op, const AxisGeometry &axis,
                          Fraction other) {
  AxisGeometry moved = axis;
  moved.scale = other;
  return isEqual(axis.scale, other) || holdsForAll(axis, [&](int64_t i) {
           return getNearestIndex(op, axis, i)
               .isSame(getNearestIndex(op, moved, i));
         });
}

bool resize::picksTheSame(ResizeOp op, const AxisGeometry &axis, float own,
                          float other) {
  return own == other || holdsForAll(axis, [&](int64_t i) {
           return getFloat32Index(op, axis, own, i)
               .isSame(getFloat32Index(op, axis, other, i));
         });
}

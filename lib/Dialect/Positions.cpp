//===- Positions.cpp - Where each output samples its axis -----------------===//

#include "Positions.h"

#include "resize/Dialect/Taps.h"

using namespace mlir;
using namespace mlir::resize;
using enum Scalar;

/// `(slope * i + offset) / unit`, exactly. The product may overflow, but the
/// remainder can't, so it corrects an estimate of the quotient.
static Position evaluateLine(Expr slope, Expr offset, Expr unit, Expr i) {
  Expr estimate =
      (slope.to(F64) * i.to(F64) + offset.to(F64)) * (1.0 / unit.to(F64));
  Expr whole = (estimate + 0.5).to(I64);
  Expr rest = slope * i + offset - whole * unit;
  Expr over = rest < 0;
  return {whole - over.to(I64), select(over, rest + unit, rest), unit};
}

static Expr getCropCoordinate(const AxisGeometry &axis, Expr i) {
  Expr span = (axis.input - 1).to(F64);
  Expr last = (axis.output - 1).to(F64);
  Expr step = i.to(F64);
  // One division, last, keeps whole numbers and ties exact.
  Expr between = (axis.start * (last - step) + axis.end * step) * span / last;
  return select(last == 0.0, (axis.start + axis.end) * span * 0.5,
                select(step == 0.0, axis.start * span,
                       select(step == last, axis.end * span, between)));
}

Expr resize::isExtrapolated(const AxisGeometry &axis, Expr i) {
  Expr x = getCropCoordinate(axis, i);
  return !((x >= 0.0) & (x <= (axis.input - 1).to(F64)));
}

Position resize::getPosition(ResizeOp op, const AxisGeometry &axis,
                             Expr index) {
  Expr i = index.to(I64);
  Expr n = axis.input;
  Expr m = axis.output;
  auto [p, q] = axis.scale;
  Expr zero = Expr(0).to(I64);
  switch (op.getCoordinates()) {
  case Coordinates::half_pixel:
    return evaluateLine(2 * q, q - p, 2 * p, i);
  case Coordinates::half_pixel_symmetric:
    return evaluateLine(2 * q, n * p - m * q + q - p, 2 * p, i);
  case Coordinates::pytorch_half_pixel:
    return evaluateLine(2 * q, select(m > 1, q - p, 0), 2 * p, i);
  case Coordinates::asymmetric:
    return evaluateLine(q, zero, p, i);
  case Coordinates::tf_half_pixel_for_nn:
    return evaluateLine(2 * q, q, 2 * p, i);
  case Coordinates::align_corners:
    if (op.getFractionalCorners())
      return evaluateLine((n - 1) * q, zero, max(n * p - q, 1), i);
    return evaluateLine(n - 1, zero, max(m - 1, 1), i);
  case Coordinates::tf_crop_and_resize:
    Expr x = getCropCoordinate(axis, i);
    x = select(x > 0.0, min(x, (n - 1).to(F64)), 0.0);
    return {x.to(I64), x - x.to(I64).to(F64), 1.0};
  }
  llvm_unreachable("unknown coordinate rule");
}

Expr resize::roundPosition(ResizeOp op, const AxisGeometry &axis, Expr whole,
                           Expr rest, Expr unit) {
  Expr up = false;
  switch (op.getRounding()) {
  case Rounding::round_prefer_floor:
    up = rest * 2 > unit;
    break;
  case Rounding::round_prefer_ceil:
    up = rest * 2 >= unit;
    break;
  case Rounding::floor:
    break;
  case Rounding::ceil:
    up = rest > 0;
    break;
  case Rounding::ceil_if_shrinking:
    up = (rest > 0) & shrinks(axis);
    break;
  }
  return clamp(whole + up.to(I64), 0, axis.input - 1);
}

Expr resize::getNearestIndex(ResizeOp op, const AxisGeometry &axis, Expr i) {
  auto [whole, rest, unit] = getPosition(op, axis, i);
  return roundPosition(op, axis, whole, rest, unit);
}

Expr resize::getFactor(const AxisGeometry &axis) {
  return select(axis.factor > 0.0, axis.factor,
                axis.output.to(F64) / axis.input.to(F64));
}

/// What `count` float64 additions of `step` make of `start`. Between two powers
/// of two they all round alike, but for the first, so those are taken at once.
static Expr addRepeatedly(Emitter &e, Expr start, Expr step, Expr count) {
  auto getPower = [](Expr x) {
    return (x.bitcast(I64) & (int64_t(0x7ff) << 52)).bitcast(F64);
  };
  return e.repeatWhile(
      {start, count, step}, [](ArrayRef<Expr> s) { return s[1] > 0.0; },
      [&](ArrayRef<Expr> s) {
        Expr x = s[0] + step;
        Expr rounded = (x + step) - x;
        Expr room = floor((2.0 * getPower(x) - x) / rounded) - 1.0;
        Expr taken = select(getPower(x) == getPower(s[0]),
                            clamp(room, 0.0, s[1] - 1.0), 0.0);
        return Exprs{x + taken * rounded, s[1] - 1.0 - taken, step};
      })[0];
}

/// Pillow walks along the axis, except on 16 bits. The errors that pile up
/// matter only where a position is all but whole.
static Expr getPillowPick(Emitter &e, ResizeOp op, const AxisGeometry &axis,
                          Expr i) {
  Expr step = axis.input.to(F32).to(F64) / axis.output.to(F64);
  Expr x = (i + 0.5) * step;
  if (op.getType().getElementType().isInteger(16))
    return x;
  Expr hasErrors = floor(step * 0x1p20) != step * 0x1p20;
  return e.choose(
      hasErrors & (abs(x - roundEven(x)) <= x * (i + 2.0) * 0x1p-52),
      [&] { return addRepeatedly(e, step * 0.5, step, i); }, [&] { return x; });
}

Expr resize::pickSample(Emitter &e, ResizeOp op, const AxisGeometry &axis,
                        Expr i) {
  Expr x;
  switch (op.getLibrary()) {
  case Library::onnx:
    return getNearestIndex(op, axis, i);
  case Library::pillow:
    x = getPillowPick(e, op, axis, i.to(F64));
    break;
  case Library::opencv:
    x = i.to(F64) * (1.0 / getFactor(axis));
    break;
  case Library::pytorch:
    x = i.to(F32) * select(axis.factor > 0.0, (1.0 / axis.factor).to(F32),
                           axis.input.to(F32) / axis.output.to(F32));
    break;
  }
  return min(x.to(I64), axis.input - 1);
}

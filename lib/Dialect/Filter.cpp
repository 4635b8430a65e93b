//===- Filter.cpp - The weights of one axis, borders aside ----------------===//

#include "Filter.h"
#include "Positions.h"

#include <numbers>

using namespace mlir;
using namespace mlir::resize;
using enum Scalar;

/// `sin(pi x) / (pi x)`, for `x >= 0`. As a series it vectorizes, and has the
/// same bits in a constant table, on the CPU and on a GPU.
static Expr sinc(Expr x) {
  Expr whole = floor(x + 0.5);
  Expr rest = x - whole;
  Expr square = rest * rest * (std::numbers::pi * std::numbers::pi);
  Expr series = 1.0;
  for (int n = 20; n > 0; n -= 2)
    series = 1.0 - square * (1.0 / (n * (n + 1))) * series;
  Expr isEven = floor(whole * 0.5) == whole * 0.5;
  return select(whole == 0.0, series,
                select(isEven, series, -series) * rest / max(x, 0.5));
}

Filter::Filter(ResizeOp op, const AxisGeometry &axis, Expr isUsed)
    : op(op), axis(axis) {
  Library like = op.getLibrary();
  Mode mode = op.getMode();
  // PyTorch's antialiasing is Pillow's.
  bool isPillows = like == Library::pillow ||
                   (like == Library::pytorch && op.getAntialias());
  dropsOutside = op.getExcludeOutside() || isPillows || picksInFloats(op);
  cubicA = isPillows ? -0.5 : op.getCubicCoeffA().convertToFloat();
  if (mode == Mode::cubic)
    lobes = 2;
  else if (mode == Mode::lanczos)
    lobes = like == Library::opencv ? 4 : 3;

  if (mode != Mode::area)
    stretches = (op.getAntialias() || isPillows) & shrinks(axis);
  else if (like == Library::opencv)
    stretches = !axis.anyGrows;
  stretches = stretches & isUsed;
  // It is stretched by q / p.
  Expr p = select(stretches, axis.scale.numerator, Expr(1).to(I64));
  Expr q = select(stretches, axis.scale.denominator, Expr(1).to(I64));
  squeeze = p.to(F64) / q.to(F64);
  if (mode != Mode::area) {
    taps = ceilDiv(2 * lobes * q, p).to(Index);
    radius = (lobes * q).to(F64) / p.to(F64);
    isNormal = (mode != Mode::lanczos) & !stretches;
    return;
  }
  // A whole number of samples, unless shifted, touches no other.
  Expr isAligned =
      (op.getCoordinates() == Coordinates::half_pixel) & (q % p == 0);
  taps = max(select(isAligned, q / p, ceilDiv(q, p) + 1), 2).to(Index);
  radius = (p + q).to(F64) / (2 * p).to(F64);
}

Filter::Window Filter::locatePillowBox(Expr i) const {
  Expr step = axis.input.to(F64) / axis.output.to(F64);
  Expr width = max(step, 1.0);
  Expr centre = (i + 0.5) * step;
  auto getOffset = [&](Expr x) { return (x - centre + 0.5) * (1.0 / width); };
  Expr first = floor(centre - 0.5 * width + 0.5);
  Expr end = floor(centre + 0.5 * width + 0.5);
  first = select(getOffset(first) > -0.5, first, first + 1.0);
  end = select(getOffset(end - 1.0) <= 0.5, end, end - 1.0);
  return {first.to(I64), end - first};
}

Filter::Window Filter::locateOpenCVPair(Expr i) const {
  Expr factor = getFactor(axis);
  Expr first = floor(i * (1.0 / factor));
  Expr past = max((i + 1.0) - (first + 1.0) * factor, 0.0).to(F32).to(F64);
  return {first.to(I64), past - floor(past)};
}

/// The phase is how far the position lies past the first tap or, where all
/// taps weigh the same, how many there are.
Filter::Window Filter::locate(Expr output) const {
  Library like = picksInFloats(op) ? op.getLibrary() : Library::onnx;
  if (like == Library::pillow)
    return locatePillowBox(output.to(F64));
  if (like == Library::pytorch) {
    Expr outputs = max(axis.output, 1);
    Expr first = output.to(I64) * axis.input / outputs;
    Expr end = ceilDiv((output.to(I64) + 1) * axis.input, outputs);
    return {first, (end - first).to(F64)};
  }
  auto [whole, rest, unit] = getPosition(op, axis, output);
  Expr fraction = rest.to(F64) / unit.to(F64);
  Expr back = stretches.is(false) ? Expr(1 - lobes).to(F64)
                                  : floor(fraction - radius) + 1.0;
  Window window = {whole + back.to(I64), fraction - back};
  if (like != Library::opencv)
    return window;
  // OpenCV takes areas only if no axis grows.
  Window pair = locateOpenCVPair(output.to(F64));
  return {select(stretches, window.first, pair.first),
          select(stretches, window.phase, pair.phase)};
}

Expr Filter::getTap(Expr phase, Expr k) const {
  if (op.getMode() == Mode::area && picksInFloats(op) &&
      op.getLibrary() != Library::opencv)
    return select(k < phase, 1.0, 0.0);
  if (op.getMode() == Mode::area) {
    Expr covered = radius - abs(k - phase);
    return select(covered > 0.0, min(covered, min(1.0 / squeeze, 1.0)), 0.0);
  }
  Expr d = abs(k - phase) * squeeze;
  if (op.getMode() == Mode::linear)
    return select(d < 1.0, 1.0 - d, 0.0);
  if (op.getMode() == Mode::lanczos)
    return select(d < double(lobes), sinc(d) * sinc(d * (1.0 / lobes)), 0.0);
  double a = cubicA;
  return select(d <= 1.0, ((a + 2) * d - (a + 3)) * d * d + 1.0,
                select(d < 2.0, (d - 1.0) * (d - 2.0) * (d - 2.0) * a, 0.0));
}

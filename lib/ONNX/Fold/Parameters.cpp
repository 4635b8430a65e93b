//===- Parameters.cpp - Constant parameters for a written Resize ----------===//

#include "Parameters.h"

#include "resize/Dialect/Taps.h"

#include <cmath>

using namespace mlir;
using namespace mlir::resize;
using enum Scalar;

static DenseElementsAttr getList(Emitter &e, Scalar type, ArrayRef<Expr> list) {
  return getDenseAttr(RankedTensorType::get(list.size(), e.getType(type)),
                      list);
}

static bool isStatic(const AxisGeometry &axis) {
  return axis.input.isConstant() && axis.output.isConstant() &&
         axis.scale.numerator.isConstant();
}

/// Whether a size says all that the scale does.
static bool isWhole(const AxisGeometry &axis) {
  return (axis.input * axis.scale.numerator ==
          axis.output * axis.scale.denominator)
      .is(true);
}

/// Whether a runtime that multiplies in `Float` gets the axis's size.
template <typename Float>
static bool givesSize(float scale, const AxisGeometry &axis) {
  return double(std::floor(Float(axis.input.getInt()) * scale)) ==
         double(axis.output.getInt());
}

static bool othersAgree(float scale, const AxisGeometry &axis) {
  return givesSize<float>(scale, axis) && givesSize<double>(scale, axis);
}

namespace {
/// How well a scale stands for an axis, best first.
enum class Fit {
  Exact,
  SameSamples,
  /// Exact, but a runtime that multiplies in float64 gets another size.
  Float32Only,
  SameSize,
  None
};

struct Candidate {
  float scale;
  Fit fit;
};
} // namespace

/// What other runtimes take `scale` for: its very value.
static Fraction getFaceValue(float scale) {
  int shift = std::clamp(23 - std::ilogb(scale), 0, 60);
  return {Expr(std::ldexp(double(scale), shift)).to(I64),
          Expr(int64_t(1) << shift).to(I64)};
}

/// Whether nearest is known to pick the same samples under another scale.
static bool picksTheSame(ResizeOp op, const AxisGeometry &axis,
                         Fraction scale) {
  constexpr int64_t longestChecked = 1 << 15;
  AxisGeometry other = axis;
  other.scale = scale;
  bool same = axis.output.getInt() <= longestChecked;
  for (int64_t i = 0; same && i < axis.output.getInt(); ++i)
    same = getNearestIndex(op, axis, i).isSame(getNearestIndex(op, other, i));
  return same;
}

static Fit getFit(Emitter &e, ResizeOp op, const AxisGeometry &axis,
                  float scale, bool isNudged) {
  if (!(scale > 0) || !givesSize<float>(scale, axis))
    return Fit::None;
  Fraction recovered = recoverScale(e, Expr(scale).to(F32), axis.input);
  auto [p, q] = recovered;
  if (!(axis.input * p / q).isSame(axis.output))
    return Fit::None;
  bool isExact = (p * axis.scale.denominator).isSame(q * axis.scale.numerator);
  if (!givesSize<double>(scale, axis))
    return isExact && !isNudged ? Fit::Float32Only : Fit::None;
  // A nudge moves the samples that lay exactly on a tie.
  if (op.getMode() == Mode::nearest &&
      ((isNudged && !picksTheSame(op, axis, getFaceValue(scale))) ||
       (!isExact && !picksTheSame(op, axis, recovered))))
    return Fit::SameSize;
  return isExact ? Fit::Exact : Fit::SameSamples;
}

/// The best scale within a few steps of `start`.
static Candidate findScale(Emitter &e, ResizeOp op, const AxisGeometry &axis,
                           float start) {
  Candidate best = {start, Fit::None};
  for (int steps : {0, 1, -1, 2, -2, 3, -3}) {
    auto scale = std::bit_cast<float>(std::bit_cast<uint32_t>(start) + steps);
    Fit fit = best.fit == Fit::Exact ? Fit::None
                                     : getFit(e, op, axis, scale, steps != 0);
    if (fit < best.fit)
      best = {scale, fit};
  }
  return best;
}

namespace {
/// Tries the constant forms of one op.
struct Search {
  bool useSizes();
  bool useScales(Fit worst);

  Emitter &e;
  ResizeOp op;
  ArrayRef<AxisGeometry> axes;
  int64_t opset;
  /// The axes that the parameters have entries for.
  SmallVector<int64_t> listed;
  ConstantParameters found;
};
} // namespace

/// Sizes for the static axes; from opset 18, `axes` can leave the others out.
bool Search::useSizes() {
  SmallVector<int64_t> kept;
  Exprs sizes;
  for (int64_t index : listed) {
    const AxisGeometry &axis = axes[index];
    if (axis.output.isConstant() && (op.getSizes() || isWhole(axis))) {
      kept.push_back(index);
      sizes.push_back(axis.output);
    } else if (!axis.copied.is(true) || opset < 18) {
      return false;
    }
  }
  if (kept.empty() || opset < 11 || op.getUpsample())
    return false;
  if (kept.size() < listed.size()) {
    Exprs roi;
    if (op.getCoordinates() == Coordinates::tf_crop_and_resize && op.getRoi()) {
      if (!found.roi)
        return false;
      for (Expr AxisGeometry::*bound :
           {&AxisGeometry::start, &AxisGeometry::end})
        for (int64_t index : kept)
          roi.push_back(axes[index].*bound);
    }
    found.roi =
        getList(e, roi.empty() ? F32 : *getScalar(found.roi.getType()), roi);
    found.axes = kept;
  }
  found.scales = getList(e, F32, {});
  found.sizes = getList(e, I64, sizes);
  return true;
}

bool Search::useScales(Fit worst) {
  DenseElementsAttr given = getConstantValue(op.getScales());
  Exprs scales;
  bool isNudged = false;
  for (auto [entry, index] : llvm::enumerate(listed)) {
    const AxisGeometry &axis = axes[index];
    if (!isStatic(axis) || axis.copied.is(true)) {
      if (!given && !axis.copied.is(true))
        return false;
      scales.push_back(given ? readElement(given, F32, entry) : 1.0);
      continue;
    }
    float start = (given ? readElement(given, F32, entry)
                         : axis.output.to(F64) / axis.input.to(F64))
                      .getFloat();
    Candidate best = given && othersAgree(start, axis)
                         ? Candidate{start, Fit::Exact}
                         : findScale(e, op, axis, start);
    if (best.fit > worst)
      return false;
    isNudged |= best.scale != start;
    scales.push_back(best.scale);
  }
  // Other runtimes take a nudged scale at its word, so sizes are more exact.
  if (isNudged && useSizes())
    return true;
  found.scales = getList(e, F32, scales);
  found.sizes = getList(e, I64, {});
  return true;
}

ConstantParameters resize::getConstantParameters(Emitter &e, ResizeOp op) {
  auto getKnown = [&](Value value, Scalar type) {
    return value ? getConstantValue(value) : getList(e, type, {});
  };
  return {getKnown(op.getRoi(), F32),
          getKnown(op.getScales(), F32),
          getKnown(op.getSizes(), I64),
          {}};
}

ConstantParameters resize::findConstantParameters(Emitter &e, ResizeOp op,
                                                  ArrayRef<AxisGeometry> axes,
                                                  int64_t opset) {
  Search search = {e, op, axes, opset, {}, getConstantParameters(e, op)};
  const ConstantParameters &found = search.found;
  bool hasOneSource = !op.getScales() != !op.getSizes();
  if (axes.empty() || !hasOneSource || op.getPolicy() != Policy::stretch ||
      (op.getSizes() ? bool(found.sizes) : !found.scales))
    return found;

  search.listed = getListedAxes(op, axes.size());
  // Exact scales come first, as more back ends take them than take `axes`.
  if (!search.useScales(Fit::Exact) && !search.useSizes())
    search.useScales(op.getScales() ? Fit::SameSize : Fit::Float32Only);
  return found;
}

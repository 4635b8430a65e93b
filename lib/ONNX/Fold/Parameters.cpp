//===- Parameters.cpp - Constant parameters for a written Resize ----------===//

#include "Parameters.h"
#include "OtherRuntimes.h"

#include <cmath>

using namespace mlir;
using namespace mlir::resize;
using enum Scalar;

static DenseElementsAttr getList(Emitter &e, Scalar type, ArrayRef<Expr> list) {
  return getDenseAttr(RankedTensorType::get(list.size(), e.getType(type)),
                      list);
}

static bool isKnown(const AxisGeometry &axis) {
  return axis.input.isConstant() && axis.output.isConstant() &&
         axis.scale.numerator.isConstant();
}

/// Whether a runtime that multiplies in `real` gets the axis's size.
static bool givesSize(Scalar real, float scale, const AxisGeometry &axis) {
  return scaleLength(real, axis.input, double(scale))
      .isSame(axis.output.to(Index));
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

/// Whether it is nearest, at positions that the scale decides.
static bool picksByScale(ResizeOp op) {
  return op.getMode() == Mode::nearest &&
         op.getCoordinates() != Coordinates::tf_crop_and_resize;
}

/// Whether the axis's size says all that its scale does.
static bool isGivenBySize(ResizeOp op, const AxisGeometry &axis) {
  if (!isKnown(axis))
    return false;
  AxisGeometry sized = axis;
  sized.scale = {axis.output, axis.input};
  if (isEqual(axis.scale, sized.scale))
    return true;
  // An axis whose size doesn't change would become a copy.
  return picksByScale(op) && !op.getFractionalCorners() &&
         !axis.output.isSame(axis.input) && !axis.output.is(0) &&
         picksTheSame(op, axis, sized.scale) &&
         picksTheSame(op, axis, getFloat32Scale(axis), getFloat32Scale(sized));
}

/// Whether `scale` can stand for `own`, which a float32 runtime had before.
static Fit getFit(Emitter &e, ResizeOp op, const AxisGeometry &axis,
                  float scale, float own) {
  if (!(scale > 0) || !givesSize(F32, scale, axis))
    return Fit::None;
  Fraction recovered = recoverScale(e, Expr(scale).to(F32), axis.input);
  if (!(axis.input * recovered.numerator / recovered.denominator)
           .isSame(axis.output))
    return Fit::None;
  bool isExact = isEqual(recovered, axis.scale);
  if (!givesSize(F64, scale, axis))
    return isExact && scale == own ? Fit::Float32Only : Fit::None;

  // The least change moves a sample that lay on a tie. And a length of 1 has
  // a rule of its own, which a runtime misses if it doesn't round the length.
  Fraction face = getFaceValue(scale);
  if (axis.output.is(1) && !isEqual(face, axis.scale) &&
      llvm::is_contained(
          {Coordinates::pytorch_half_pixel, Coordinates::tf_crop_and_resize},
          op.getCoordinates()))
    return Fit::SameSize;
  if (picksByScale(op) &&
      !(picksTheSame(op, axis, face) && picksTheSame(op, axis, recovered) &&
        picksTheSame(op, axis, own, scale)))
    return Fit::SameSize;
  return isExact ? Fit::Exact : Fit::SameSamples;
}

/// The best scale within a few steps of `start`.
static Candidate findScale(Emitter &e, ResizeOp op, const AxisGeometry &axis,
                           float start) {
  Candidate best = {start, Fit::None};
  for (int steps : {0, 1, -1, 2, -2, 3, -3}) {
    auto scale = std::bit_cast<float>(std::bit_cast<uint32_t>(start) + steps);
    Fit fit =
        best.fit == Fit::Exact ? Fit::None : getFit(e, op, axis, scale, start);
    if (fit < best.fit)
      best = {scale, fit};
  }
  return best;
}

namespace {
/// Tries the constant forms of one op.
struct Search {
  bool useSizes(bool mayPass = false);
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
/// Before that, with `mayPass`, they are left to shape code.
bool Search::useSizes(bool mayPass) {
  SmallVector<int64_t> passed;
  SmallVector<int64_t> kept;
  Exprs sizes;
  for (int64_t index : listed) {
    const AxisGeometry &axis = axes[index];
    if (axis.output.isConstant() &&
        (op.getSizes() || isGivenBySize(op, axis))) {
      kept.push_back(index);
      sizes.push_back(axis.output);
    } else if (!axis.copied.is(true) || (opset < 18 && !mayPass)) {
      return false;
    } else if (opset < 18) {
      kept.push_back(index);
      sizes.push_back(0);
      passed.push_back(index);
    }
  }
  if (kept.empty() || opset < 11 || (!passed.empty() && op.getAxes()))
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
  found.passedSizes = passed;
  return true;
}

bool Search::useScales(Fit worst) {
  DenseElementsAttr given = getConstantValue(op.getScales());
  Exprs scales;
  bool isNudged = false;
  for (auto [entry, index] : llvm::enumerate(listed)) {
    const AxisGeometry &axis = axes[index];
    if (!isKnown(axis) || axis.copied.is(true)) {
      if (!given && !axis.copied.is(true))
        return false;
      scales.push_back(given ? readElement(given, F32, entry) : 1.0);
      continue;
    }
    float start = (given ? readElement(given, F32, entry)
                         : axis.output.to(F64) / axis.input.to(F64))
                      .getFloat();
    Candidate best =
        given && givesSize(F32, start, axis) && givesSize(F64, start, axis)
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
  if (search.useScales(Fit::Exact) || search.useSizes() ||
      search.useScales(Fit::SameSamples))
    return found;
  // Shape code that is there stays. A scale can't, if it gives another size.
  if (op.getScales() && !search.useSizes(/*mayPass=*/true))
    search.useScales(Fit::SameSize);
  return found;
}

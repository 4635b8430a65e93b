//===- Geometry.cpp - Sizes and scales of a Resize ------------------------===//

#include "resize/Dialect/Geometry.h"

using namespace mlir;
using namespace mlir::resize;
using enum Scalar;

static constexpr int64_t lengthLimit = int64_t(1) << 31;

static Expr int64(Expr number) { return number.to(I64); }

static Fraction selectFraction(Expr condition, Fraction a, Fraction b) {
  return {select(condition, a.numerator, b.numerator),
          select(condition, a.denominator, b.denominator)};
}

/// The fraction of smallest denominator that rounds to `scale`, which lies in
/// [2^-33, 2^23].
static Fraction getSimplestFraction(Emitter &e, Expr scale) {
  // The reals that round to it, in quarters of its last place.
  Expr bits = int64(scale.bitcast(I32));
  Expr fraction = bits & 0x7fffff;
  Expr centre = (fraction | 0x800000) * 4;
  Expr unit = int64(1) << (152 - (bits >> 23));
  Expr low = centre - select(fraction == 0, int64(1), 2);

  // Expand both ends as continued fractions, until an integer lies between.
  enum { LowN, LowD, HighN, HighD, P, Q, LastP, LastQ };
  Exprs s = e.repeatWhile(
      {low, unit, centre + 2, unit, int64(1), int64(0), int64(0), int64(1)},
      [](ArrayRef<Expr> s) {
        return (s[LowN] / s[LowD] + 1) * s[HighD] >= s[HighN];
      },
      [](ArrayRef<Expr> s) {
        Expr whole = s[LowN] / s[LowD];
        return Exprs{s[HighD],
                     s[HighN] - whole * s[HighD],
                     s[LowD],
                     s[LowN] - whole * s[LowD],
                     whole * s[P] + s[LastP],
                     whole * s[Q] + s[LastQ],
                     s[P],
                     s[Q]};
      });
  Expr last = s[LowN] / s[LowD] + 1;
  return {last * s[P] + s[LastP], last * s[Q] + s[LastQ]};
}

Fraction resize::recoverScale(Emitter &e, Expr scale, Expr length) {
  // Past these bounds every output is empty, or too long.
  scale = clamp(scale, 0x1p-33, 0x1p31);
  Expr isWhole = floor(scale) == scale;
  Fraction whole = {int64(scale), int64(1)};
  if (isWhole.is(true))
    return whole;

  Expr k = roundEven(length.to(F64) * scale.to(F64));
  Expr n = length.to(F32);
  Expr fits = (k > 0.0) & (k < 0x1p22) &
              ((k.to(F32) / n == scale) | (n * scale == k.to(F32)));
  Fraction simplest = getSimplestFraction(e, min(scale, 0x1p23));
  return selectFraction(isWhole, whole,
                        selectFraction(fits, {int64(k), length}, simplest));
}

SmallVector<int64_t> resize::getListedAxes(ResizeOp op, int64_t rank) {
  if (!op.getAxes())
    return llvm::to_vector(llvm::seq(rank));
  return llvm::map_to_vector(op.getAxesAttr().asArrayRef(), [&](int64_t axis) {
    return axis < 0 ? axis + rank : axis;
  });
}

namespace {
/// Works out the geometry of one op, checking each value before its first use.
class GeometryBuilder {
public:
  GeometryBuilder(Emitter &e, Checker &checker, ResizeOp op,
                  const ResizeParameters &parameters)
      : e(e), checker(checker), op(op), parameters(parameters) {}

  AxisGeometries build(ArrayRef<Expr> shape);

private:
  bool listAxes();
  bool checkCounts();
  void applyScales();
  void applyLibraryScales();
  void applySizes();
  void keepAspectRatio();
  void applyRoi();

  /// Entry `i`, or `otherwise` if the operand turns out to be empty.
  Expr read(const Tensor &operand, Expr i, Expr otherwise) {
    return e.choose(
        countOf(operand) > 0,
        [&] { return operand.at(i).to(otherwise.getType()); },
        [&] { return otherwise; });
  }
  static Expr countOf(const Tensor &operand) {
    return operand ? operand.size() : 0;
  }

  Emitter &e;
  Checker &checker;
  ResizeOp op;
  const ResizeParameters &parameters;
  AxisGeometries axes;
  SmallVector<int64_t> listed;
  Expr hasSizes;
};
} // namespace

bool GeometryBuilder::listAxes() {
  int64_t rank = axes.size();
  ArrayRef<int64_t> given = op.getAxes().value_or(ArrayRef<int64_t>());
  listed = getListedAxes(op, rank);
  for (auto [i, axis] : llvm::enumerate(given)) {
    if (!checker.require(axis >= -rank && axis < rank,
                         "axes has {}; an input of rank {} allows {} to {}",
                         {axis, rank, -rank, rank - 1}) ||
        !checker.require(
            !llvm::is_contained(ArrayRef(listed).take_front(i), listed[i]),
            "axes repeats axis {} (as {}); each axis may appear once",
            {listed[i], axis}))
      return false;
  }
  return true;
}

bool GeometryBuilder::checkCounts() {
  Expr scales = countOf(parameters.scales);
  Expr sizes = countOf(parameters.sizes);
  hasSizes = sizes > 0;
  checker.require((scales == 0) | !hasSizes,
                  "both scales and sizes are given; give exactly one");
  if (!listed.empty())
    checker.require((scales > 0) | hasSizes,
                    "neither scales nor sizes is given; give exactly one");
  // An operand that is alone and has passed that check is not empty.
  if (scales.is(0) || sizes.is(0))
    hasSizes = scales.is(0) && !listed.empty();
  if (op.getPolicy() != Policy::stretch)
    checker.require(scales == 0, "keep_aspect_ratio_policy '" +
                                     stringifyPolicy(op.getPolicy()) +
                                     "' needs sizes; with scales it must be "
                                     "'stretch'");

  StringRef each = op.getAxes() ? "entry of axes" : "axis of the input";
  for (auto [name, count] : {std::pair("scales", scales), {"sizes", sizes}})
    checker.require((count == 0) | (count == listed.size()),
                    Twine(name) +
                        " has {} entries; it needs {}, one for each " + each,
                    {count, listed.size()});

  if (op.getAxes() || op.getCoordinates() == Coordinates::tf_crop_and_resize) {
    Expr count = countOf(parameters.roi);
    size_t some = 2 * listed.size();
    size_t all = 2 * axes.size();
    checker.require((count == 0) | (count == some) | (count == all),
                    "roi has {} entries; it needs " + Twine(some) +
                        (some == all ? "" : " or " + std::to_string(all)) +
                        ", a start and an end for each axis",
                    count);
  }
  return !checker.failed();
}

void GeometryBuilder::applyScales() {
  for (auto [i, index] : llvm::enumerate(listed)) {
    AxisGeometry &axis = axes[index];
    Expr scale = hasSizes.is(false)
                     ? parameters.scales.at(Expr(i))
                     : read(parameters.scales, i,
                            Expr(1).to(parameters.scales.getType()));
    std::string name = "scales[" + std::to_string(i) + "]";
    if (!checker.require((scale > 0.0) & (scale < INFINITY),
                         name + " is {}; a scale must be finite and positive",
                         scale))
      return;
    if (op.getUpsample())
      checker.require(scale >= 1.0,
                      name + " is {}; Upsample needs scales of at least 1, so "
                             "export the model at opset 11 or later",
                      scale);
    axis.scale = recoverScale(e, scale.to(F32), axis.input);
    axis.output = axis.input * axis.scale.numerator / axis.scale.denominator;
    if (op.getLibrary() != Library::onnx)
      axis.factor = min(scale.to(F64), double(lengthLimit));
  }
  if (op.getLibrary() != Library::onnx)
    applyLibraryScales();
}

/// Each library rounds lengths in its own way, and at times then samples by
/// their ratio instead of the scale.
void GeometryBuilder::applyLibraryScales() {
  bool isPyTorch = op.getLibrary() == Library::pytorch;
  Expr changesAny = false;
  Expr sides = int64(0);
  for (int64_t index : listed) {
    AxisGeometry &axis = axes[index];
    Expr length = axis.input.to(F64) * axis.factor;
    axis.output = int64(isPyTorch ? floor(length) : roundEven(length));
    changesAny = changesAny | (axis.output != axis.input);
    sides = sides + axis.output;
  }
  for (int64_t index : listed) {
    AxisGeometry &axis = axes[index];
    Expr usesScale = changesAny & (op.getLibrary() == Library::opencv);
    if (isPyTorch && op.getMode() == Mode::nearest)
      // Only its kernel for small pictures knows of these two ratios.
      usesScale =
          ((sides > 128) & (listed.size() == 2)) |
          ((axis.output != axis.input) & (axis.output != 2 * axis.input));
    else if (isPyTorch && op.getMode() != Mode::area)
      usesScale = (axis.output != axis.input) |
                  (op.getMode() == Mode::cubic && !op.getAntialias() &&
                   !op.getType().getElementType().isInteger(8));
    // A scale within a float32's rounding of 1 must not make the axis a copy.
    usesScale = usesScale & (!hasSizes) &
                (axis.scale.numerator != axis.scale.denominator);
    axis.scale =
        selectFraction(usesScale, axis.scale, {axis.output, axis.input});
    axis.factor = select(usesScale, axis.factor, 0.0);
  }
}

void GeometryBuilder::applySizes() {
  for (auto [i, index] : llvm::enumerate(listed)) {
    AxisGeometry &axis = axes[index];
    Expr size = hasSizes.is(true) ? parameters.sizes.at(Expr(i))
                                  : read(parameters.sizes, i, axis.output);
    if (size.isSame(axis.input) && hasSizes.is(true) &&
        op.getPolicy() == Policy::stretch)
      continue;
    std::string name = "sizes[" + std::to_string(i) + "]";
    checker.require(size >= 0, name + " is {}; a size must not be negative",
                    size);
    if (op.getPolicy() != Policy::not_larger)
      checker.require((size < lengthLimit) | !hasSizes,
                      name + " is {}; a length must be below 2^31", size);
    axis.output = size;
    axis.scale = selectFraction(hasSizes, {size, axis.input}, axis.scale);
  }
}

void GeometryBuilder::keepAspectRatio() {
  // An empty axis has no ratio. With a zero denominator it loses to any other.
  Fraction shared = {int64(0), int64(0)};
  bool smallest = op.getPolicy() == Policy::not_larger;
  for (int64_t index : listed) {
    AxisGeometry &axis = axes[index];
    Fraction own = {min(axis.output, lengthLimit), axis.input};
    Expr left = own.numerator * shared.denominator;
    Expr right = shared.numerator * own.denominator;
    Expr better = smallest ? left < right : left > right;
    shared = selectFraction((shared.denominator == 0) |
                                ((own.denominator > 0) & better),
                            own, shared);
  }
  shared.denominator = max(shared.denominator, 1);
  for (int64_t index : listed) {
    AxisGeometry &axis = axes[index];
    axis.scale = shared;
    axis.output = (axis.input * shared.numerator + shared.denominator / 2) /
                  shared.denominator;
  }
}

void GeometryBuilder::applyRoi() {
  const Tensor &roi = parameters.roi;
  Expr half = countOf(roi) / 2;
  for (auto [i, index] : llvm::enumerate(listed)) {
    AxisGeometry &axis = axes[index];
    Expr entry = select(half == listed.size(), i, index);
    axis.start = read(roi, entry, 0.0);
    axis.end = read(roi, entry + half, 1.0);
    checker.require((abs(axis.start) < INFINITY) & (abs(axis.end) < INFINITY),
                    "roi is {} to {} on axis {}; it must be finite",
                    {axis.start, axis.end, index});
  }
}

AxisGeometries GeometryBuilder::build(ArrayRef<Expr> shape) {
  for (Expr extent : shape)
    axes.push_back({int64(extent), int64(extent), {int64(1), int64(1)}});
  if (!listAxes() || !checkCounts())
    return axes;
  for (auto [index, axis] : llvm::enumerate(axes))
    checker.require(axis.input < lengthLimit,
                    "axis {} of the input has length {}; a length must be "
                    "below 2^31",
                    {index, axis.input});
  if (op.getPremultiply())
    checker.require(!axes.empty() &&
                        !llvm::is_contained(listed, axes.size() - 1),
                    "premultiply needs channels on the last axis, which can't "
                    "be one of axes");
  if (checker.failed())
    return axes;

  if (!hasSizes.is(true))
    applyScales();
  if (!hasSizes.is(false))
    applySizes();
  if (op.getPolicy() != Policy::stretch && !checker.failed())
    keepAspectRatio();
  if (op.getCoordinates() == Coordinates::tf_crop_and_resize)
    applyRoi();

  Expr anyGrows = false;
  for (const AxisGeometry &axis : axes)
    anyGrows = anyGrows | (axis.scale.numerator > axis.scale.denominator);
  for (int64_t index : listed) {
    AxisGeometry &axis = axes[index];
    axis.anyGrows = anyGrows;
    axis.copied = (axis.scale.numerator == axis.scale.denominator) &
                  (axis.start == 0.0) & (axis.end == 1.0);
    if (axis.output.isSame(axis.input))
      continue;
    checker.require(axis.output < lengthLimit,
                    "axis {} of the output would have length {}; a length must "
                    "be below 2^31",
                    {index, axis.output});
    checker.require((axis.input > 0) | (axis.output == 0),
                    "axis {} of the input is empty, so its output length must "
                    "be 0, not {}",
                    {index, axis.output});
  }
  std::optional<Scalar> type = getScalar(op.getInput().getType());
  checker.requireAddressable(getOutputShape(axes), sizeOf(type.value_or(I8)));
  return axes;
}

AxisGeometries resize::getGeometry(Emitter &e, Checker &checker, ResizeOp op,
                                   ArrayRef<Expr> shape,
                                   const ResizeParameters &parameters) {
  return GeometryBuilder(e, checker, op, parameters).build(shape);
}

Exprs resize::getOutputShape(ArrayRef<AxisGeometry> axes) {
  return llvm::map_to_vector<4>(
      axes, [](const AxisGeometry &axis) { return axis.output.to(Index); });
}

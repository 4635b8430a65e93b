//===- ExpandResize.cpp - From resize.resize to tables --------------------===//

#include "resize/Dialect/Taps.h"
#include "resize/Transforms/Rewrites.h"

#include "mlir/Dialect/Complex/IR/Complex.h"

using namespace mlir;
using namespace mlir::resize;
using enum Scalar;

using Indices = ArrayRef<Expr>;

/// How many outputs need an entry in the axis's tables.
static Expr getTableLength(const AxisGeometry &axis, Expr isEmpty) {
  Expr length = axis.output.to(Index);
  length = select(axis.copied, min(length, 1), length);
  // A table that may be a constant is worth more than one that may be empty.
  bool isSmall = (length <= Emitter::evaluationLimit / 2).is(true);
  return isSmall ? length : select(isEmpty, 0, length);
}

static Tensor resample(Emitter &e, ResizeOp op, const Tensor &input,
                       ArrayRef<AxisGeometry> axes, Exprs shape) {
  Expr isEmpty = product(shape) == 0;
  SmallVector<int64_t> numbers;
  SmallVector<Value> firsts;
  SmallVector<Value> weights;
  SmallVector<Value> copied;
  for (auto [number, axis] : llvm::enumerate(axes)) {
    if (axis.copied.is(true)) {
      shape[number] = input.dim(number);
      continue;
    }
    Taps taps = tabulateTaps(e, op, axis, getTableLength(axis, isEmpty));
    numbers.push_back(number);
    firsts.push_back(taps.firsts.getValue());
    if (taps.weights)
      weights.push_back(taps.weights.getValue());
    copied.push_back(e.materialize(axis.copied));
  }
  Value init = createEmpty(e, shape, input.getType());
  auto result = e.create<ResampleOp>(
      init.getType(), input.getValue(), firsts, weights, copied, init,
      getResampleMode(op.getMode()), numbers,
      isUnsigned(input.getType()) && input.getType() != Bool);
  return {e, result.getResult(), input.getType(), shape};
}

/// Resamples the two parts as a last axis of length two.
static Tensor resampleComplex(Emitter &e, ResizeOp op, const Tensor &input,
                              ArrayRef<AxisGeometry> axes, const Exprs &shape) {
  Scalar real = getPartType(input.getType());
  auto withParts = [](Indices index, Expr part) {
    Exprs longer(index);
    longer.push_back(part);
    return longer;
  };
  Tensor parts =
      generate(e, withParts(input.getShape(), 2), real, [&](Indices index) {
        Value number = input.at(index.drop_back()).getValue();
        return select(index.back() == 0,
                      e.wrap(e.create<complex::ReOp>(number)),
                      e.wrap(e.create<complex::ImOp>(number)));
      });
  parts = resample(e, op, parts, axes, withParts(shape, 2));
  return generate(e, shape, input.getType(), [&](Indices index) {
    return e.wrap(e.create<complex::CreateOp>(
        e.getType(input.getType()), parts.at(withParts(index, 0)).getValue(),
        parts.at(withParts(index, 1)).getValue()));
  });
}

static void markStored(const Tensor &tensor) {
  Operation *generic = tensor.getValue().getDefiningOp();
  generic->setAttr(storedAttrName, UnitAttr::get(generic->getContext()));
}

/// As Pillow does: one axis at a time from the last, with exact sums, which are
/// rounded and clipped to bytes after each.
static Tensor resampleInSteps(Emitter &e, ResizeOp op, Tensor bytes,
                              ArrayRef<AxisGeometry> axes) {
  for (size_t number : llvm::reverse(llvm::seq(axes.size()))) {
    if (axes[number].copied.is(true))
      continue;
    AxisGeometries one(axes.size());
    one[number] = axes[number];
    Exprs shape(bytes.getShape());
    shape[number] = axes[number].output.to(Index);
    Tensor real = generate(e, bytes.getShape(), F64,
                           [&](Indices index) { return bytes.at(index); });
    Tensor sums = resample(e, op, real, one, shape);
    bytes = generate(e, shape, U8, [&](Indices index) {
      return clamp((sums.at(index) + 0.5).to(I32), 0, UINT8_MAX);
    });
    markStored(bytes);
  }
  return bytes;
}

static Tensor resampleWithAlpha(Emitter &e, ResizeOp op, const Tensor &input,
                                ArrayRef<AxisGeometry> axes, Expr copies) {
  Tensor weighed = multiplyByAlpha(e, input, copies);
  markStored(weighed);
  return divideByAlpha(
      e,
      roundsAsPillow(op) ? resampleInSteps(e, op, weighed, axes)
                         : resample(e, op, weighed, axes, getOutputShape(axes)),
      copies);
}

/// Overwrites the outputs of a crop that lie outside the input.
static Tensor extrapolate(Emitter &e, ResizeOp op, const Tensor &inside,
                          ArrayRef<AxisGeometry> axes) {
  SmallVector<std::pair<size_t, Tensor>> masks;
  for (auto [number, axis] : llvm::enumerate(axes)) {
    auto within = [](Expr x) { return ((x >= 0.0) & (x <= 1.0)).is(true); };
    if (within(axis.start) && within(axis.end))
      continue;
    Expr length = axis.output.to(Index);
    if (!length.isConstant())
      length = select(inside.size() == 0, 0, length);
    masks.emplace_back(number, tabulate(e, length, Bool, [&](Indices i) {
                         return isExtrapolated(axis, i[0]);
                       }));
  }
  if (masks.empty())
    return inside;

  Scalar type = inside.getType();
  Expr fill = double(op.getExtrapolationValue().convertToFloat());
  if (isComplex(type)) {
    Scalar real = getPartType(type);
    fill = e.wrap(e.create<complex::CreateOp>(e.getType(type),
                                              e.materialize(fill.to(real)),
                                              e.materialize(Expr(0).to(real))));
  } else {
    fill = saturate(fill, type);
  }
  return generate(e, inside.getShape(), type, [&](Indices index) {
    Expr outside = false;
    for (auto &[number, mask] : masks)
      outside = outside | mask.at(index[number]);
    return select(outside, fill, inside.at(index));
  });
}

Tensor resize::expandResize(Emitter &e, Checker &checker, ResizeOp op,
                            ArrayRef<Tensor> operands) {
  const Tensor &input = operands[0];
  Scalar type = input.getType();
  AxisGeometries axes = getGeometry(e, checker, op, input.getShape(),
                                    {operands[1], operands[2], operands[3]});
  if (checker.failed())
    return {};
  Exprs shape = getOutputShape(axes);
  Expr copies = true;
  for (const AxisGeometry &axis : axes)
    copies = copies & axis.copied;
  if (copies.is(true))
    return input;
  if (product(shape).is(0))
    return {e, createEmpty(e, shape, type), type, shape};

  Tensor result;
  if (isComplex(type))
    result = resampleComplex(e, op, input, axes, shape);
  else if (op.getPremultiply())
    result = resampleWithAlpha(e, op, input, axes, copies);
  else
    result = resample(e, op, input, axes, shape);
  // A copy must keep the bits that filtering in float64 would lose.
  if (op.getMode() != Mode::nearest && isInteger(type) && sizeOf(type) == 8 &&
      !copies.is(false))
    result = generate(e, shape, type, [&, filtered = result](Indices index) {
      return e.choose(
          copies, [&] { return input.at(index); },
          [&] { return filtered.at(index); });
    });
  return extrapolate(e, op, result, axes);
}

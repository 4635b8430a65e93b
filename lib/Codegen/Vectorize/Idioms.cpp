//===- Idioms.cpp - Integer arithmetic that is few instructions -----------===//

#include "Idioms.h"

#include "resize/Dialect/ResizeOps.h"

#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace mlir::resize;
using enum Scalar;

/// What `value` widens, if `Op` makes it from an integer of `bits`.
template <typename Op>
static Value getNarrow(Value value, unsigned bits) {
  auto op = value.getDefiningOp<Op>();
  return op && op.getIn().getType().isInteger(bits) ? op.getIn() : Value();
}

std::optional<Factors> resize::matchProduct(Value value, unsigned leftBits,
                                            unsigned rightBits) {
  auto product = value.getDefiningOp<arith::MulIOp>();
  if (!product)
    return std::nullopt;
  Value left = leftBits == 8
                   ? getNarrow<arith::ExtUIOp>(product.getLhs(), leftBits)
                   : getNarrow<arith::ExtSIOp>(product.getLhs(), leftBits);
  Value right = getNarrow<arith::ExtSIOp>(product.getRhs(), rightBits);
  return left && right ? std::optional(Factors(left, right)) : std::nullopt;
}

/// The left operand of an `Op` whose right one is `constant`.
template <typename Op>
static Value matchWithConstant(Value value, int64_t constant) {
  auto op = value ? value.getDefiningOp<Op>() : nullptr;
  return op && getConstantIntValue(op.getRhs()) == constant ? op.getLhs()
                                                            : Value();
}

Value resize::getJoinedHalves(ArrayRef<Value> parts) {
  auto low = parts[0].getDefiningOp<arith::TruncIOp>();
  auto high = parts.back().getDefiningOp<arith::TruncIOp>();
  if (parts.size() != 2 || !low || !high)
    return nullptr;
  unsigned bits = low.getType().getIntOrFloatBitWidth();
  Value whole = matchWithConstant<arith::ShRSIOp>(high.getIn(), bits);
  return whole == low.getIn() && whole.getType().isInteger(2 * bits) ? whole
                                                                     : Value();
}

Expr resize::multiplyPairs(Emitter &e, Expr a, Expr b) {
  Type wide = e.getType(a.getType() == I16 ? I32 : I16, a.getLanes() / 2);
  return e.wrap(e.create<MultiplyPairsOp>(wide, a.getValue(), b.getValue()));
}

/// `trunc((a * b + 2^14) >> 15)` on int16.
static std::optional<Expr> buildFixedProduct(Evaluation &evaluation,
                                             Value value) {
  auto narrowed = value.getDefiningOp<arith::TruncIOp>();
  if (!narrowed || !value.getType().isInteger(16) ||
      !narrowed.getIn().getType().isInteger(32) ||
      !arith::bitEnumContainsAll(narrowed.getOverflowFlags(),
                                 arith::IntegerOverflowFlags::nsw) ||
      !evaluation.model.target.hasShuffles())
    return std::nullopt;
  Value product = matchWithConstant<arith::AddIOp>(
      matchWithConstant<arith::ShRSIOp>(narrowed.getIn(), 15), 1 << 14);
  std::optional<Factors> factors =
      product ? matchProduct(product, 16, 16) : std::nullopt;
  if (!factors)
    return std::nullopt;
  Value left = evaluation.getVector(factors->first).getValue();
  Value right = evaluation.getVector(factors->second).getValue();
  return evaluation.e.wrap(evaluation.e.create<MultiplyFixedOp>(left, right));
}

/// `a * b + c * d` without overflow, in twice the width of the factors.
std::optional<Expr> resize::buildPairProducts(Evaluation &evaluation,
                                              ArrayRef<Value> parts) {
  Type type = parts[0].getType();
  if (!type.isInteger(32) &&
      !(type.isInteger(16) && evaluation.model.target.level >= 2))
    return std::nullopt;
  unsigned bits = type.getIntOrFloatBitWidth() / 2;
  SmallVector<Value> left;
  SmallVector<Value> right;
  for (Value part : parts) {
    auto sum = part.getDefiningOp<arith::AddIOp>();
    if (!sum || !sum.hasNoSignedWrap())
      return std::nullopt;
    for (Value term : sum->getOperands()) {
      std::optional<Factors> factors = matchProduct(term, bits, bits);
      if (!factors)
        return std::nullopt;
      left.push_back(factors->first);
      right.push_back(factors->second);
    }
  }
  Expr samples = evaluation.getInterleaved(left);
  return multiplyPairs(evaluation.e, samples, evaluation.getInterleaved(right));
}

/// 64 words that are clamped to bytes. LLVM packs them only up to AVX2.
static std::optional<Expr> buildSaturated(Evaluation &evaluation, Value value) {
  Value clamped = getNarrow<arith::TruncIOp>(value, 16);
  if (!clamped || !value.getType().isInteger(8) || evaluation.lanes != 64 ||
      evaluation.model.target.level != 4)
    return std::nullopt;
  auto match = [&](int64_t low, int64_t high) {
    return matchWithConstant<arith::MaxSIOp>(
        matchWithConstant<arith::MinSIOp>(clamped, high), low);
  };
  Value ofUnsigned = match(0, UINT8_MAX);
  Value source = ofUnsigned ? ofUnsigned : match(INT8_MIN, INT8_MAX);
  if (!source)
    return std::nullopt;
  Emitter &e = evaluation.e;
  Expr words = evaluation.getVector(source);
  Value low = sliceLanes(words, 0, 32).getValue();
  Expr packed =
      bitcastLanes(e.wrap(e.create<PackOp>(e.getType(I8, 64), low,
                                           sliceLanes(words, 32, 32).getValue(),
                                           bool(ofUnsigned))),
                   I64);
  return bitcastLanes(shuffleLanes(packed, packed, {0, 2, 4, 6, 1, 3, 5, 7}),
                      I8);
}

std::optional<Expr> resize::buildIdiom(Evaluation &evaluation, Value value) {
  if (evaluation.lanes == 1)
    return std::nullopt;
  if (std::optional<Expr> product = buildFixedProduct(evaluation, value))
    return product;
  if (std::optional<Expr> bytes = buildSaturated(evaluation, value))
    return bytes;
  if (std::optional<Expr> sum = buildSumOfBytes(evaluation, value))
    return sum;
  return buildPairProducts(evaluation, value);
}

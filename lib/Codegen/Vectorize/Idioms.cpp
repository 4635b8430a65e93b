//===- Idioms.cpp - Integer arithmetic that is one instruction ------------===//

#include "Evaluation.h"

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

using Factors = std::pair<Value, Value>;

/// The narrow factors of a product. The second is signed, and the first is too
/// unless it is a byte.
static std::optional<Factors> matchProduct(Value value, unsigned leftBits,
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

static Expr multiplyPairs(Emitter &e, Expr a, Expr b) {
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
  int level = evaluation.model.target.level;
  if (!(type.isInteger(16) && level >= 2) &&
      !(type.isInteger(32) && level >= 1))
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

/// Interleaves the low or the high halves of each 16 bytes of `a` and `b`.
static Expr interleaveHalves(Expr a, Expr b, int64_t half) {
  SmallVector<int64_t> pattern;
  for (int64_t i = 8 * half; i < 8 * half + 8; ++i)
    pattern.append({i, i + 16});
  return shuffleGroups(a, b, pattern);
}

/// A sum in int32 of bytes times int16 weights that are the same in each lane.
/// Two terms take one multiply, and lanes stay in their 16 bytes until the end.
static std::optional<Expr> buildSumOfBytes(Evaluation &evaluation,
                                           Value value) {
  int64_t lanes = evaluation.lanes;
  if (!value.getType().isInteger(32) || !value.getDefiningOp<arith::AddIOp>() ||
      lanes < 16 || !evaluation.model.target.isX86())
    return std::nullopt;
  SmallVector<Factors> terms;
  while (value) {
    auto sum = value.getDefiningOp<arith::AddIOp>();
    std::optional<Factors> term =
        matchProduct(sum ? sum.getRhs() : value, 8, 16);
    if (!term || evaluation.model.varies(term->second))
      return std::nullopt;
    terms.insert(terms.begin(), *term);
    value = sum ? sum.getLhs() : Value();
  }

  Emitter &e = evaluation.e;
  Expr zero = splat(e, Expr(0).to(I8), lanes);
  auto getSample = [&](size_t k) {
    return k < terms.size() ? evaluation.getVector(terms[k].first) : zero;
  };
  auto getWeight = [&](size_t k) {
    Expr weight =
        k < terms.size() ? e.wrap(evaluation.getLane(terms[k].second, 0)) : 0;
    return weight.to(U16).to(I32);
  };
  Exprs sums(4, 0);
  for (size_t k = 0; k < terms.size(); k += 2) {
    Expr first = getWeight(k);
    Expr weights = bitcastLanes(
        splat(e, first | (getWeight(k + 1) << 16), lanes / 4), I16);
    Expr sample = getSample(k);
    for (auto [quarter, sum] : llvm::enumerate(sums)) {
      Expr bytes = interleaveHalves(sample, getSample(k + 1), quarter / 2);
      Expr words =
          bitcastLanes(interleaveHalves(bytes, zero, quarter % 2), I16);
      sum = sum + multiplyPairs(e, words, weights);
    }
  }
  // Each sum has four lanes from each 16 bytes.
  SmallVector<int64_t> order;
  for (int64_t lane = 0; lane < lanes; ++lane)
    order.push_back(lane % 16 / 4 * (lanes / 4) + lane / 16 * 4 + lane % 4);
  Expr all = concatLanes(e, sums);
  return shuffleLanes(all, all, order);
}

std::optional<Expr> resize::buildIdiom(Evaluation &evaluation, Value value) {
  if (evaluation.lanes == 1)
    return std::nullopt;
  if (std::optional<Expr> product = buildFixedProduct(evaluation, value))
    return product;
  if (std::optional<Expr> sum = buildSumOfBytes(evaluation, value))
    return sum;
  return buildPairProducts(evaluation, value);
}

//===- ByteSums.cpp - Weighted sums of rows of bytes ----------------------===//
//
// Two terms take one multiply, once their bytes are interleaved and widened.
// That is cheap only within each 16 bytes, so a sum is kept as four quarters,
// each with four lanes of every 16, and is put in order at the very end.
//
//===----------------------------------------------------------------------===//

#include "Idioms.h"

#include "resize/Dialect/ResizeOps.h"

#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace mlir::resize;
using enum Scalar;

/// The product that `value` is, or that it adds to the rest of a sum.
static std::optional<Factors> matchTerm(const RowModel &model, Value value) {
  auto sum = value.getDefiningOp<arith::AddIOp>();
  std::optional<Factors> term = matchProduct(sum ? sum.getRhs() : value, 8, 16);
  return term && !model.varies(term->second) ? term : std::nullopt;
}

/// That rest, or null.
static Value getRest(Value value) {
  auto sum = value.getDefiningOp<arith::AddIOp>();
  return sum ? sum.getLhs() : Value();
}

/// Whether `value` adds such products to `start` or, without one, to what is
/// the same in each lane.
static bool isSum(const RowModel &model, Value value, Value start = nullptr) {
  while (value && matchTerm(model, value))
    value = getRest(value);
  if (start)
    return value == start;
  if (!value || !model.varies(value))
    return true;
  auto loop = value.getDefiningOp<scf::ForOp>();
  return loop && loop.getNumResults() == 1 &&
         isSum(model, loop.getInitArgs()[0]) &&
         loop.getRegionIterArg(0).hasOneUse() &&
         isSum(model, loop.getYieldedValues()[0], loop.getRegionIterArg(0));
}

/// Interleaves the low or the high halves of each 16 bytes of `a` and `b`.
static Expr interleaveHalves(Expr a, Expr b, int64_t half) {
  SmallVector<int64_t> pattern;
  for (int64_t i = 8 * half; i < 8 * half + 8; ++i)
    pattern.append({i, i + 16});
  return shuffleGroups(a, b, pattern);
}

/// Adds one or two terms to the quarters.
static void addTerms(Evaluation &evaluation, ArrayRef<Factors> terms,
                     Exprs &quarters) {
  Emitter &e = evaluation.e;
  auto getBits = [&](Value x) { return e.wrap(evaluation.getLane(x, 0)); };
  Expr pair;
  if (Value whole = getJoinedHalves({terms[0].second, terms.back().second})) {
    pair = getBits(whole);
  } else {
    pair = getBits(terms[0].second).to(U16).to(I32);
    if (terms.size() == 2)
      pair = pair | (getBits(terms[1].second).to(I32) << 16);
  }
  Expr weights = bitcastLanes(splat(e, pair, evaluation.lanes / 4), I16);
  Expr zero = splat(e, Expr(0).to(I8), evaluation.lanes);
  Expr first = evaluation.getVector(terms[0].first);
  Expr second = evaluation.getVector(terms.back().first);
  for (auto [quarter, sum] : llvm::enumerate(quarters)) {
    Expr bytes = interleaveHalves(first, second, quarter / 2);
    Expr words = bitcastLanes(interleaveHalves(bytes, zero, quarter % 2), I16);
    sum = sum + multiplyPairs(e, words, weights);
  }
}

/// The quarters of a sum. In a loop's body, it adds to those that are
/// `carried`.
static Exprs buildQuarters(Evaluation &evaluation, Value value,
                           ArrayRef<Expr> carried = {}) {
  Emitter &e = evaluation.e;
  SmallVector<Factors> terms;
  for (; value && matchTerm(evaluation.model, value); value = getRest(value))
    terms.insert(terms.begin(), *matchTerm(evaluation.model, value));
  auto getUniform = [&](Value x) { return e.wrap(evaluation.getLane(x, 0)); };

  Exprs quarters(carried);
  if (!value) {
    quarters.assign(4, 0);
  } else if (!evaluation.model.varies(value)) {
    quarters.assign(4, splat(e, getUniform(value), evaluation.lanes / 4));
  } else if (auto loop = value.getDefiningOp<scf::ForOp>()) {
    Exprs bounds = {getUniform(loop.getLowerBound()),
                    getUniform(loop.getUpperBound()),
                    getUniform(loop.getStep())};
    quarters =
        e.loop(bounds[0], bounds[1], bounds[2],
               buildQuarters(evaluation, loop.getInitArgs()[0]),
               [&](Expr i, ArrayRef<Expr> sums) {
                 // What is built in the loop is lost after it.
                 Evaluation step = evaluation;
                 step.setUniform(loop.getInductionVar(), e.materialize(i));
                 step.prefetch(*loop.getBody());
                 return buildQuarters(step, loop.getYieldedValues()[0], sums);
               });
  }
  for (size_t k = 0; k < terms.size(); k += 2)
    addTerms(evaluation, ArrayRef(terms).drop_front(k).take_front(2), quarters);
  return quarters;
}

/// Puts the lanes in order, from vectors that each have a part of every 16.
static Expr joinParts(Emitter &e, ArrayRef<Expr> parts) {
  int64_t lanes = parts[0].getLanes();
  int64_t run = 16 / parts.size();
  SmallVector<int64_t> order;
  for (int64_t lane = 0; lane < lanes * int64_t(parts.size()); ++lane)
    order.push_back(lane % 16 / run * lanes + lane / 16 * run + lane % run);
  Expr all = concatLanes(e, parts);
  return shuffleLanes(all, all, order);
}

/// The sum is an int32, or is shifted right into an int16 that holds it.
std::optional<Expr> resize::buildSumOfBytes(Evaluation &evaluation,
                                            Value value) {
  const RowModel &model = evaluation.model;
  arith::ShRSIOp shift;
  if (auto narrowed = value.getDefiningOp<arith::TruncIOp>();
      narrowed && value.getType().isInteger(16) &&
      arith::bitEnumContainsAll(narrowed.getOverflowFlags(),
                                arith::IntegerOverflowFlags::nsw))
    shift = narrowed.getIn().getDefiningOp<arith::ShRSIOp>();
  Value sum = shift ? shift.getLhs() : value;
  if (evaluation.lanes < 16 || !model.target.isX86() ||
      !sum.getType().isInteger(32) || !model.varies(sum) ||
      !isa_and_nonnull<arith::AddIOp, scf::ForOp>(sum.getDefiningOp()) ||
      (shift && model.varies(shift.getRhs())) || !isSum(model, sum))
    return std::nullopt;

  Emitter &e = evaluation.e;
  Exprs quarters = buildQuarters(evaluation, sum);
  if (!shift)
    return joinParts(e, quarters);
  for (Expr &quarter : quarters)
    quarter = quarter >> e.wrap(evaluation.getLane(shift.getRhs(), 0));
  auto pack = [&](size_t first) {
    return e.wrap(e.create<PackOp>(e.getType(I16, evaluation.lanes / 2),
                                   quarters[first].getValue(),
                                   quarters[first + 1].getValue()));
  };
  return joinParts(e, {pack(0), pack(2)});
}

//===- Emitter.cpp - Staged control flow ----------------------------------===//

#include "resize/Staging/Emitter.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace mlir::resize;

static bool allConstant(ArrayRef<Expr> exprs) {
  return llvm::all_of(exprs, [](Expr x) { return x.isConstant(); });
}

void Emitter::moveTo(Operation *op) {
  setInsertionPoint(op);
  setLoc(op->getLoc());
}

Type Emitter::getType(Scalar type, int64_t lanes) {
  Type element = getSignlessType(getContext(), type);
  return lanes == 1 ? element : VectorType::get(lanes, element);
}

Expr Emitter::wrap(Value value) {
  std::optional<Scalar> type = getScalar(value.getType());
  Expr::expect(type.has_value(), "a value that isn't a number is wrapped");
  return wrap(value, *type);
}

Expr Emitter::wrap(Value value, Scalar type) {
  if (auto constant = value.getDefiningOp<arith::ConstantOp>()) {
    if (auto integer = dyn_cast<IntegerAttr>(constant.getValue()))
      return Expr(integer.getValue().getSExtValue()).to(type);
    if (auto real = dyn_cast<FloatAttr>(constant.getValue()))
      return Expr(real.getValueAsDouble()).to(type);
  }
  return {*this, value, type};
}

Value Emitter::materialize(Expr expr, int64_t lanes) {
  Scalar scalar = expr.getType();
  Expr::expect(!dry, "an op is built in a dry run");
  if (!expr.isConstant()) {
    Expr::expect(bool(expr.getValue()), "a value is unset, or from a dry run");
    if (expr.getLanes() >= lanes)
      return expr.getValue();
    return create<vector::BroadcastOp>(getType(scalar, lanes), expr.getValue());
  }
  Type type = getType(scalar);
  TypedAttr attr;
  if (isFloat(scalar))
    attr = getFloatAttr(type, expr.getFloat());
  else
    attr = getIntegerAttr(
        type, APInt(64, expr.getInt())
                  .trunc(scalar == Scalar::Bool ? 1 : 8 * sizeOf(scalar)));
  if (lanes > 1)
    attr = DenseElementsAttr::get(cast<VectorType>(getType(scalar, lanes)),
                                  ArrayRef<Attribute>(attr));
  return create<arith::ConstantOp>(attr);
}

SmallVector<Value> Emitter::materialize(ArrayRef<Expr> exprs) {
  return llvm::map_to_vector(exprs, [&](Expr x) { return materialize(x); });
}

Exprs Emitter::wrapAll(ValueRange values) {
  return llvm::map_to_vector<4>(values, [&](Value x) { return wrap(x); });
}

SmallVector<OpFoldResult> Emitter::getMixed(ArrayRef<Expr> indices) {
  return llvm::map_to_vector(indices, [&](Expr x) -> OpFoldResult {
    if (x.isConstant())
      return getIndexAttr(x.getInt());
    return x.getValue();
  });
}

Exprs Emitter::wrapMixed(ArrayRef<OpFoldResult> indices) {
  return llvm::map_to_vector<4>(indices, [&](OpFoldResult x) -> Expr {
    if (std::optional<int64_t> known = getConstantIntValue(x))
      return *known;
    return wrap(cast<Value>(x));
  });
}

void Emitter::dryRun(function_ref<void()> fn) {
  if (!dry)
    stepsLeft = evaluationLimit;
  llvm::SaveAndRestore guard(dry, true);
  fn();
}

Exprs Emitter::wrapLike(ValueRange values, ArrayRef<Expr> models) {
  Exprs exprs;
  for (auto [value, model] : llvm::zip_equal(values, models))
    exprs.emplace_back(*this, value, model.getType());
  return exprs;
}

Exprs Emitter::unknownLike(ArrayRef<Expr> models) {
  return wrapLike(SmallVector<Value>(models.size()), models);
}

void Emitter::yieldLike(ArrayRef<Expr> results, ArrayRef<Expr> models) {
  SmallVector<Value> values;
  for (auto [result, model] : llvm::zip_equal(results, models))
    values.push_back(materialize(result.to(model.getType()), model.getLanes()));
  create<scf::YieldOp>(values);
}

Exprs Emitter::loop(Expr begin, Expr end, Expr step, ArrayRef<Expr> state,
                    LoopBody body) {
  if (allConstant({begin, end, step})) {
    if (end.getInt() <= begin.getInt())
      return Exprs(state);
    if (end.getInt() <= begin.getInt() + step.getInt())
      return body(begin, state);
  }
  if (dry)
    return unknownLike(state);
  SmallVector<Value> bounds = materialize({begin, end, step});
  auto op =
      create<scf::ForOp>(bounds[0], bounds[1], bounds[2], materialize(state),
                         [](OpBuilder &, Location, Value, ValueRange) {});
  InsertionGuard guard(*this);
  setInsertionPointToStart(op.getBody());
  yieldLike(
      body(wrap(op.getInductionVar()), wrapLike(op.getRegionIterArgs(), state)),
      state);
  return wrapLike(op.getResults(), state);
}

void Emitter::loop(Expr begin, Expr end, Expr step,
                   function_ref<void(Expr)> body) {
  loop(begin, end, step, {}, [&](Expr i, ArrayRef<Expr>) {
    body(i);
    return Exprs();
  });
}

void Emitter::loopOverBox(ArrayRef<Expr> begin, ArrayRef<Expr> end,
                          function_ref<void(ArrayRef<Expr>)> body) {
  if (begin.empty())
    return body({});
  loopOverBox(begin.drop_back(), end.drop_back(), [&](ArrayRef<Expr> outer) {
    loop(begin.back(), end.back(), 1, [&](Expr i) {
      Exprs index(outer);
      index.push_back(i);
      body(index);
    });
  });
}

Exprs Emitter::reduce(Expr count, ArrayRef<Expr> state, LoopBody body) {
  if (count.isConstant() &&
      count.getInt() <= (dry ? stepsLeft : evaluationLimit)) {
    Exprs known(state);
    dryRun([&] {
      stepsLeft -= std::max<int64_t>(count.getInt(), 0);
      for (int64_t i = 0; i < count.getInt() && allConstant(known); ++i)
        known = body(i, known);
    });
    if (allConstant(known))
      return known;
  }
  return loop(0, count, 1, state, body);
}

Expr Emitter::reduce(Expr count, Expr state,
                     function_ref<Expr(Expr, Expr)> body) {
  return reduce(count, ArrayRef(state), [&](Expr i, ArrayRef<Expr> partial) {
    return Exprs{body(i, partial[0])};
  })[0];
}

Expr Emitter::sum(Expr count, Expr most, Expr zero,
                  function_ref<Expr(Expr)> term) {
  constexpr int64_t block = 32;
  auto sumFrom = [&](Expr first, Expr length) {
    return reduce(length, zero,
                  [&](Expr i, Expr total) { return total + term(first + i); });
  };
  if (zero.getType() == Scalar::F64 || (most <= block).is(true))
    return sumFrom(0, count);
  return reduce(ceilDiv(count, block), zero.to(Scalar::F64),
                [&](Expr i, Expr total) {
                  return total +
                         sumFrom(i * block, min(count - i * block, block))
                             .to(Scalar::F64);
                })
      .to(zero.getType());
}

Exprs Emitter::repeatWhile(ArrayRef<Expr> state,
                           function_ref<Expr(ArrayRef<Expr>)> proceed,
                           function_ref<Exprs(ArrayRef<Expr>)> step) {
  if (allConstant(state)) {
    Exprs known(state);
    while (proceed(known).is(true))
      known = step(known);
    return known;
  }
  return loopWhile(state, proceed, step);
}

Exprs Emitter::loopWhile(ArrayRef<Expr> state,
                         function_ref<Expr(ArrayRef<Expr>)> proceed,
                         function_ref<Exprs(ArrayRef<Expr>)> step) {
  if (dry)
    return unknownLike(state);
  SmallVector<Value> initial = materialize(state);
  auto op = create<scf::WhileOp>(
      ValueRange(initial).getTypes(), initial,
      [&](OpBuilder &, Location, ValueRange values) {
        create<scf::ConditionOp>(materialize(proceed(wrapLike(values, state))),
                                 values);
      },
      [&](OpBuilder &, Location, ValueRange values) {
        yieldLike(step(wrapLike(values, state)), state);
      });
  return wrapLike(op.getResults(), state);
}

void Emitter::when(Expr condition, function_ref<void()> then,
                   function_ref<void()> otherwise) {
  if (condition.isConstant()) {
    if (function_ref<void()> taken = condition.is(true) ? then : otherwise)
      taken();
    return;
  }
  auto op = create<scf::IfOp>(condition.getValue(), bool(otherwise));
  InsertionGuard guard(*this);
  setInsertionPointToStart(op.thenBlock());
  then();
  if (otherwise) {
    setInsertionPointToStart(op.elseBlock());
    otherwise();
  }
}

Expr Emitter::choose(Expr condition, function_ref<Expr()> then,
                     function_ref<Expr()> otherwise) {
  if (condition.isConstant())
    return condition.is(true) ? then() : otherwise();
  if (dry)
    return select(condition, then(), otherwise());

  // The result's type is known only once both sides are built.
  Region sides[2];
  Expr results[2];
  {
    InsertionGuard guard(*this);
    for (int side : {0, 1}) {
      createBlock(&sides[side]);
      results[side] = side == 0 ? then() : otherwise();
    }
    Expr model = results[results[0].isConstant() ||
                         results[0].getLanes() < results[1].getLanes()];
    if (allConstant(results))
      model = results[0];
    for (int side : {0, 1}) {
      setInsertionPointToEnd(&sides[side].front());
      yieldLike(results[side], model);
    }
    results[0] = model;
  }
  auto op = create<scf::IfOp>(sides[0].front().back().getOperandTypes(),
                              condition.getValue(), /*addThenBlock=*/false,
                              /*addElseBlock=*/false);
  op.getThenRegion().takeBody(sides[0]);
  op.getElseRegion().takeBody(sides[1]);
  return {*this, op.getResult(0), results[0].getType()};
}

SmallVector<Value>
Emitter::choose(Expr condition, TypeRange types,
                function_ref<SmallVector<Value>()> then,
                function_ref<SmallVector<Value>()> otherwise) {
  if (condition.isConstant())
    return condition.is(true) ? then() : otherwise();
  auto op = create<scf::IfOp>(types, condition.getValue(),
                              /*addThenBlock=*/true, /*addElseBlock=*/true);
  InsertionGuard guard(*this);
  setInsertionPointToStart(op.thenBlock());
  create<scf::YieldOp>(then());
  setInsertionPointToStart(op.elseBlock());
  create<scf::YieldOp>(otherwise());
  return op.getResults();
}

void Emitter::specialize(Expr number, ArrayRef<int64_t> likely,
                         function_ref<void(int64_t)> body,
                         function_ref<void()> otherwise) {
  if (likely.empty())
    return otherwise();
  if (llvm::all_equal(likely) && !otherwise)
    return body(likely[0]);
  when(
      number == likely[0], [&] { body(likely[0]); },
      [&] { specialize(number, likely.drop_front(), body, otherwise); });
}

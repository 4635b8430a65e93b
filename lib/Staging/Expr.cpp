//===- Expr.cpp - Staged arithmetic ---------------------------------------===//

#include "resize/Staging/Expr.h"
#include "resize/Staging/Emitter.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"

#include <cmath>

using namespace mlir;
using namespace mlir::resize;
using enum Scalar;

void Expr::reportMisuse(const char *misuse) {
  llvm::reportFatalInternalError(Twine("resize-mlir misused an Expr: ") +
                                 misuse);
}

int64_t Expr::getLanes() const {
  auto vector = value ? dyn_cast<VectorType>(value.getType()) : nullptr;
  return vector ? vector.getNumElements() : 1;
}

/// Value numbering, to a depth that covers shape code.
static bool computeTheSame(Value a, Value b, int depth) {
  if (a == b)
    return true;
  Operation *x = a.getDefiningOp();
  Operation *y = b.getDefiningOp();
  if (!x || !y || depth == 0 || x->getName() != y->getName() ||
      x->getNumResults() != 1 || x->getNumRegions() != 0 ||
      !isMemoryEffectFree(x))
    return false;
  return OperationEquivalence::isEquivalentTo(
      x, y,
      [&](Value p, Value q) {
        return success(computeTheSame(p, q, depth - 1));
      },
      nullptr, OperationEquivalence::IgnoreLocations);
}

bool Expr::isSame(const Expr &other) const {
  if (constant && other.constant)
    return (*this == other).is(true);
  return value && other.value && computeTheSame(value, other.value, 5);
}

/// Gives a C++ number the type of the other operand.
static void unify(Expr &a, Expr &b) {
  if (a.getType() == b.getType())
    return;
  auto weakness = [](Expr x) {
    return !x.isConstant() ? 0 : x.getType() == Index ? 2 : x.getType() == F64;
  };
  if (weakness(a) > weakness(b))
    a = a.to(b.getType());
  else
    b = b.to(a.getType());
}

/// Builds `Op(attrs..., operands...)`, broadcasting scalar operands.
template <typename Op, size_t N, typename... Attrs>
static Expr build(Scalar type, const Expr (&operands)[N], Attrs... attrs) {
  Emitter *e = nullptr;
  int64_t lanes = 1;
  for (const Expr &operand : operands) {
    e = operand.getEmitter() ? operand.getEmitter() : e;
    lanes = std::max(lanes, operand.getLanes());
  }
  Expr::expect(e, "an operand was never given a value");
  return e->emit(type, [&]() -> Value {
    std::array<Value, N> values;
    for (size_t i = 0; i < N; ++i)
      values[i] = e->materialize(operands[i], lanes);
    return std::apply(
        [&](auto... value) { return e->create<Op>(attrs..., value...); },
        values);
  });
}

/// One binary operator: its op for each kind of type, and how it folds. Half
/// precision computes in float32 and rounds, as hardware does.
template <typename Signed, typename Unsigned, typename Float, typename IntFn,
          typename FloatFn>
static Expr binary(Expr a, Expr b, IntFn foldInt, FloatFn foldFloat) {
  unify(a, b);
  Scalar type = a.getType();
  if (a.isConstant() && b.isConstant()) {
    if (isFloat(type))
      return Expr(double(foldFloat(a.getFloat(), b.getFloat()))).to(type);
    if (isUnsigned(type))
      return Expr(foldInt(uint64_t(a.getInt()), uint64_t(b.getInt()))).to(type);
    return Expr(foldInt(a.getInt(), b.getInt())).to(type);
  }
  if (isHalf(type))
    return build<Float>(F32, {a.to(F32), b.to(F32)}).to(type);
  if (isFloat(type))
    return build<Float>(type, {a, b});
  return isUnsigned(type) ? build<Unsigned>(type, {a, b})
                          : build<Signed>(type, {a, b});
}

template <typename Int, typename Float, typename Fn>
static Expr wrapping(Expr a, Expr b, Fn fold) {
  return binary<Int, Int, Float>(
      a, b, [&](uint64_t x, uint64_t y) { return fold(x, y); }, fold);
}

template <typename Signed, typename Unsigned = Signed, typename Fn>
static Expr bitwise(Expr a, Expr b, Fn fold) {
  Expr::expect(isInteger(a.getType()) && isInteger(b.getType()),
               "a bitwise operator on a float");
  return binary<Signed, Unsigned, Signed>(a, b, fold,
                                          [](double, double) { return NAN; });
}

/// The result of a rule such as `x + 0 = x`, in the type of the operation.
static Expr keep(Expr kept, Expr dropped) {
  unify(kept, dropped);
  return kept;
}

Expr resize::operator+(Expr a, Expr b) {
  if (a.is(0) || b.is(0))
    return a.is(0) ? keep(b, a) : keep(a, b);
  return wrapping<arith::AddIOp, arith::AddFOp>(a, b, std::plus());
}

Expr resize::operator-(Expr a, Expr b) {
  if (b.is(0))
    return keep(a, b);
  if (isInteger(a.getType()) && !a.isConstant() && a.isSame(b))
    return Expr(0).to(a.getType());
  return wrapping<arith::SubIOp, arith::SubFOp>(a, b, std::minus());
}

Expr resize::operator*(Expr a, Expr b) {
  unify(a, b);
  if (a.is(1) || b.is(0))
    return b;
  if (b.is(1) || a.is(0))
    return a;
  return wrapping<arith::MulIOp, arith::MulFOp>(a, b, std::multiplies());
}

// A constant zero divisor follows a failed check, so any result will do.
Expr resize::operator/(Expr a, Expr b) {
  if (b.is(1) || (a.is(0) && isInteger(b.getType())))
    return keep(a, b);
  auto fold = []<typename T>(T x, T y) -> T {
    if (std::is_signed_v<T> && y == T(-1))
      return -uint64_t(x);
    return y == 0 ? 0 : x / y;
  };
  return binary<arith::DivSIOp, arith::DivUIOp, arith::DivFOp>(a, b, fold,
                                                               std::divides());
}

Expr resize::operator%(Expr a, Expr b) {
  unify(a, b);
  if (b.is(1) || a.is(0))
    return Expr(0).to(a.getType());
  auto fold = []<typename T>(T x, T y) -> T {
    return y == 0 || (std::is_signed_v<T> && y == T(-1)) ? 0 : x % y;
  };
  return binary<arith::RemSIOp, arith::RemUIOp, arith::RemFOp>(
      a, b, fold, [](double x, double y) { return std::fmod(x, y); });
}

Expr resize::operator&(Expr a, Expr b) {
  if (b.isConstant())
    std::swap(a, b);
  if (a.is(0))
    return keep(a, b);
  if (a.getType() == Bool && a.is(true))
    return b;
  return bitwise<arith::AndIOp>(a, b, std::bit_and());
}

Expr resize::operator|(Expr a, Expr b) {
  if (b.isConstant())
    std::swap(a, b);
  if (a.is(0))
    return keep(b, a);
  if (a.getType() == Bool && a.is(true))
    return a;
  return bitwise<arith::OrIOp>(a, b, std::bit_or());
}

Expr resize::operator<<(Expr a, Expr b) {
  return bitwise<arith::ShLIOp>(
      a, b, [](uint64_t x, uint64_t y) { return x << (y & 63); });
}

Expr resize::operator>>(Expr a, Expr b) {
  return bitwise<arith::ShRSIOp, arith::ShRUIOp>(
      a, b, [](auto x, auto y) { return x >> (y & 63); });
}

Expr resize::operator!(Expr a) {
  return bitwise<arith::XOrIOp>(a, true, std::bit_xor());
}

Expr resize::min(Expr a, Expr b) {
  if (!a.isConstant() && a.isSame(b))
    return a;
  return binary<arith::MinSIOp, arith::MinUIOp, arith::MinimumFOp>(
      a, b, [](auto x, auto y) { return std::min(x, y); },
      [](double x, double y) { return std::isnan(y) ? y : std::min(x, y); });
}

Expr resize::max(Expr a, Expr b) {
  if (!a.isConstant() && a.isSame(b))
    return a;
  return binary<arith::MaxSIOp, arith::MaxUIOp, arith::MaximumFOp>(
      a, b, [](auto x, auto y) { return std::max(x, y); },
      [](double x, double y) { return std::isnan(y) ? y : std::max(x, y); });
}

Expr resize::pow(Expr a, Expr b) {
  Expr::expect(isFloat(a.getType()), "pow of what isn't a float");
  return binary<math::PowFOp, math::PowFOp, math::PowFOp>(
      a, b, [](auto, auto) { return 0; },
      [](double x, double y) { return std::pow(x, y); });
}

template <typename Fn>
static Expr compare(Expr a, Expr b, Fn fold, arith::CmpIPredicate ifSigned,
                    arith::CmpIPredicate ifUnsigned,
                    arith::CmpFPredicate ifFloat) {
  unify(a, b);
  Scalar type = a.getType();
  if (a.isConstant() && b.isConstant()) {
    if (isFloat(type))
      return fold(a.getFloat(), b.getFloat());
    if (isUnsigned(type))
      return fold(uint64_t(a.getInt()), uint64_t(b.getInt()));
    return fold(a.getInt(), b.getInt());
  }
  if (isHalf(type))
    return build<arith::CmpFOp>(Bool, {a.to(F32), b.to(F32)}, ifFloat);
  if (isFloat(type))
    return build<arith::CmpFOp>(Bool, {a, b}, ifFloat);
  if (a.isSame(b))
    return fold(0, 0);
  return build<arith::CmpIOp>(Bool, {a, b},
                              isUnsigned(type) ? ifUnsigned : ifSigned);
}

using arith::CmpFPredicate;
using enum arith::CmpIPredicate;

Expr resize::operator==(Expr a, Expr b) {
  return compare(a, b, std::equal_to(), eq, eq, CmpFPredicate::OEQ);
}
Expr resize::operator!=(Expr a, Expr b) {
  return compare(a, b, std::not_equal_to(), ne, ne, CmpFPredicate::UNE);
}
Expr resize::operator<(Expr a, Expr b) {
  return compare(a, b, std::less(), slt, ult, CmpFPredicate::OLT);
}
Expr resize::operator<=(Expr a, Expr b) {
  return compare(a, b, std::less_equal(), sle, ule, CmpFPredicate::OLE);
}

Expr resize::select(Expr condition, Expr a, Expr b) {
  unify(a, b);
  if (condition.isConstant())
    return condition.is(true) ? a : b;
  if (a.isSame(b) && !(a.isConstant() && isFloat(a.getType())))
    return a;
  return build<arith::SelectOp>(a.getType(), {condition, a, b});
}

template <typename Op>
static Expr unary(Expr a, double (*fold)(double)) {
  Scalar type = a.getType();
  Expr::expect(isFloat(type), "a function of floats on another type");
  if (a.isConstant())
    return Expr(fold(a.getFloat())).to(type);
  Scalar work = isHalf(type) ? F32 : type;
  return build<Op>(work, {a.to(work)}).to(type);
}

Expr resize::operator-(Expr a) {
  if (isInteger(a.getType()))
    return 0 - a;
  return unary<arith::NegFOp>(a, [](double x) { return -x; });
}

Expr resize::abs(Expr a) {
  if (isInteger(a.getType()))
    return isUnsigned(a.getType()) ? a : max(a, -a);
  return unary<math::AbsFOp>(a, std::fabs);
}

Expr resize::floor(Expr a) { return unary<math::FloorOp>(a, std::floor); }
Expr resize::ceil(Expr a) { return unary<math::CeilOp>(a, std::ceil); }
Expr resize::sqrt(Expr a) { return unary<math::SqrtOp>(a, std::sqrt); }
Expr resize::exp(Expr a) { return unary<math::ExpOp>(a, std::exp); }
Expr resize::roundEven(Expr a) {
  return unary<math::RoundEvenOp>(a, std::nearbyint);
}

bool resize::isSameShape(ArrayRef<Expr> a, ArrayRef<Expr> b) {
  return llvm::equal(a, b, std::mem_fn(&Expr::isSame));
}

Expr resize::product(ArrayRef<Expr> factors) {
  Expr known = 1;
  Expr unknown = 1;
  for (Expr factor : factors) {
    Expr &part = factor.isConstant() ? known : unknown;
    part = part * factor;
  }
  return unknown * known;
}

Expr resize::linearize(ArrayRef<Expr> index, ArrayRef<Expr> shape) {
  Expr position = 0;
  for (auto [i, extent] : llvm::zip_equal(index, shape))
    position = position * extent + i;
  return position;
}

Exprs resize::delinearize(Expr position, ArrayRef<Expr> shape) {
  Exprs index(shape.size(), 0);
  for (size_t axis = shape.size(); axis-- > 0;) {
    if (llvm::all_of(shape.take_front(axis), [](Expr n) { return n.is(1); })) {
      index[axis] = shape[axis].is(1) ? 0 : position;
      break;
    }
    index[axis] = position % shape[axis];
    position = position / shape[axis];
  }
  return index;
}

//===- Expr.h - Staged scalars and vectors --------------------------------===//
//
// An Expr is a constant or an SSA value. Its operators compute at once on
// constants and build `arith` ops otherwise. A formula written with Exprs is
// therefore the verifier's check, the folder, the constant table and the
// run-time code, and they cannot disagree.
//
//===----------------------------------------------------------------------===//

#ifndef RESIZE_STAGING_EXPR_H
#define RESIZE_STAGING_EXPR_H

#include "resize/Staging/Scalar.h"

#include "mlir/IR/Value.h"

#include <concepts>

namespace mlir::resize {

class Emitter;

class Expr {
public:
  /// A C++ number is an index or a float64 constant. Beside an operand of
  /// another type it takes that type.
  Expr(std::integral auto number) : constant(true), integer(number) {}
  Expr(bool truth) : type(Scalar::Bool), constant(true), integer(truth) {}
  Expr(double number) : type(Scalar::F64), constant(true), real(number) {}
  Expr() = default;

  /// A value known only at run time. `value` is null in a dry run.
  Expr(Emitter &emitter, Value value, Scalar type)
      : emitter(&emitter), value(value), type(type) {}

  Scalar getType() const { return type; }
  /// Null for a constant.
  Emitter *getEmitter() const { return emitter; }
  /// Null for a constant; `Emitter::materialize` takes either.
  Value getValue() const { return value; }
  /// 1 for a scalar. A scalar beside a vector is broadcast.
  int64_t getLanes() const;

  bool isConstant() const { return constant; }
  int64_t getInt() const {
    expect(constant && isInteger(type), "getInt on what isn't a known integer");
    return integer;
  }
  double getFloat() const {
    expect(constant && isFloat(type), "getFloat on what isn't a known float");
    return real;
  }
  /// Whether this is known to be the integer, or the truth value, `number`.
  bool is(int64_t number) const {
    return constant && isInteger(type) && integer == number;
  }
  /// Whether both are known to be the same number.
  bool isSame(const Expr &other) const;

  /// Converts as C does. Floats out of an integer's range, which C leaves
  /// undefined, give some value and never poison.
  Expr to(Scalar target) const;
  Expr bitcast(Scalar target) const;

  /// Stops the program, in every build, unless `holds`. A misuse would
  /// otherwise compile to wrong code.
  static void expect(bool holds, const char *misuse) {
    if (!holds)
      reportMisuse(misuse);
  }

private:
  [[noreturn]] static void reportMisuse(const char *misuse);

  Emitter *emitter = nullptr;
  Value value;
  Scalar type = Scalar::Index;
  bool constant = false;
  union {
    int64_t integer = 0;
    double real;
  };
};

using Exprs = SmallVector<Expr, 4>;

// Integers wrap, and their division truncates.
Expr operator+(Expr a, Expr b);
Expr operator-(Expr a, Expr b);
Expr operator*(Expr a, Expr b);
Expr operator/(Expr a, Expr b);
Expr operator%(Expr a, Expr b);
Expr operator&(Expr a, Expr b);
Expr operator|(Expr a, Expr b);
Expr operator<<(Expr a, Expr b);
Expr operator>>(Expr a, Expr b);
Expr operator-(Expr a);
Expr operator!(Expr a);

Expr operator==(Expr a, Expr b);
Expr operator!=(Expr a, Expr b);
Expr operator<(Expr a, Expr b);
Expr operator<=(Expr a, Expr b);
inline Expr operator>(Expr a, Expr b) { return b < a; }
inline Expr operator>=(Expr a, Expr b) { return b <= a; }

Expr select(Expr condition, Expr a, Expr b);
/// NaN wins, as in ONNX.
Expr min(Expr a, Expr b);
Expr max(Expr a, Expr b);
Expr pow(Expr a, Expr b);
Expr abs(Expr a);
Expr floor(Expr a);
Expr ceil(Expr a);
Expr roundEven(Expr a);
Expr sqrt(Expr a);
Expr exp(Expr a);

inline Expr clamp(Expr a, Expr low, Expr high) {
  return min(max(a, low), high);
}
/// For `a >= 0` and `b > 0`.
inline Expr ceilDiv(Expr a, Expr b) { return (a + (b - 1)) / b; }

/// Rounds a float32 of magnitude below 2^22 to an int32, cheaply.
Expr roundSmall(Expr a);
/// Rounds a float to the nearest value of `target`; integers saturate.
Expr saturate(Expr a, Scalar target);

/// Whether both are known to have the same extents.
bool isSameShape(ArrayRef<Expr> a, ArrayRef<Expr> b);
Expr product(ArrayRef<Expr> factors);
/// Row-major position of `index` in `shape`, and back.
Expr linearize(ArrayRef<Expr> index, ArrayRef<Expr> shape);
Exprs delinearize(Expr position, ArrayRef<Expr> shape);

} // namespace mlir::resize

#endif // RESIZE_STAGING_EXPR_H

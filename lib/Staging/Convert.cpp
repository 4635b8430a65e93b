//===- Convert.cpp - Staged conversions between types ---------------------===//

#include "resize/Staging/Emitter.h"
#include "resize/Staging/Expr.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

#include <bit>
#include <cmath>

using namespace mlir;
using namespace mlir::resize;
using enum Scalar;

template <typename Op>
static Expr castWith(Expr a, Scalar target) {
  Emitter &e = *a.getEmitter();
  return e.emit(target, [&]() -> Value {
    return e.create<Op>(e.getType(target, a.getLanes()), a.getValue());
  });
}

static const llvm::fltSemantics &getHalfFormat(Scalar type) {
  return type == F16 ? APFloat::IEEEhalf() : APFloat::BFloat();
}

static APFloat toHalf(double number, Scalar type) {
  APFloat half(number);
  bool inexact = false;
  half.convert(getHalfFormat(type), APFloat::rmNearestTiesToEven, &inexact);
  return half;
}

static double roundTo(double number, Scalar type) {
  if (isHalf(type))
    return toHalf(number, type).convertToDouble();
  return type == F32 ? float(number) : number;
}

/// 2 to the power of the bits that hold the type's magnitude.
static double rangeOf(Scalar type) {
  return std::ldexp(1.0, 8 * sizeOf(type) - !isUnsigned(type));
}

/// Clamps a float to where `fptosi` or `fptoui` is defined. NaN goes low.
static Expr clampToRange(Expr a, Scalar target) {
  double range = rangeOf(target);
  double low = isUnsigned(target) ? 0 : -range;
  double high = a.getType() == F32 ? std::nextafter(float(range), 0.0F)
                                   : std::nextafter(range, 0.0);
  a = select(a > low, a, low);
  return select(a < high, a, high);
}

static Expr convertInteger(Expr a, Scalar target) {
  Scalar source = a.getType();
  Emitter &e = *a.getEmitter();
  if (source == Index || target == Index) {
    // Shape code passes extents through int64 and back.
    Value value = a.getValue();
    auto earlier = value ? value.getDefiningOp<arith::IndexCastOp>() : nullptr;
    if (earlier && sizeOf(source) == 8 &&
        earlier.getIn().getType() == e.getType(target))
      return {e, earlier.getIn(), target};
    return isUnsigned(source) ? castWith<arith::IndexCastUIOp>(a, target)
                              : castWith<arith::IndexCastOp>(a, target);
  }
  if (source != Bool && sizeOf(source) == sizeOf(target))
    return {e, a.getValue(), target};
  if (sizeOf(source) > sizeOf(target))
    return castWith<arith::TruncIOp>(a, target);
  return isUnsigned(source) ? castWith<arith::ExtUIOp>(a, target)
                            : castWith<arith::ExtSIOp>(a, target);
}

Expr Expr::to(Scalar target) const {
  if (target == type)
    return *this;
  expect(constant || emitter, "a conversion of what was never given a value");
  if (target == Bool)
    return *this != 0;

  // Only some pairs convert directly; the rest go through a wider type.
  if ((isHalf(type) && target != F32) || (isHalf(target) && type != F32))
    return to(F32).to(target);
  Expr source = *this;
  if (isFloat(type) && isInteger(target)) {
    Scalar wide = target == U64                          ? U64
                  : sizeOf(target) == 8 || target == U32 ? I64
                                                         : I32;
    if (wide != target)
      return to(wide).to(target);
    source = clampToRange(source, target);
  }

  if (constant) {
    Expr result = 0;
    result.type = target;
    unsigned bits = 8 * sizeOf(target);
    if (isFloat(target) && isFloat(type))
      result.real = roundTo(real, target);
    else if (target == F32)
      result.real = type == U64 ? float(uint64_t(integer)) : float(integer);
    else if (target == F64)
      result.real = type == U64 ? double(uint64_t(integer)) : double(integer);
    else if (isFloat(type))
      result.integer =
          target == U64 ? int64_t(uint64_t(source.real)) : int64_t(source.real);
    else if (isUnsigned(target))
      result.integer = integer & llvm::maxUIntN(bits);
    else
      result.integer = llvm::SignExtend64(integer, bits);
    return result;
  }

  if (isInteger(type) && isInteger(target))
    return convertInteger(source, target);
  if (isInteger(target))
    return isUnsigned(target) ? castWith<arith::FPToUIOp>(source, target)
                              : castWith<arith::FPToSIOp>(source, target);
  if (type == Index || (isInteger(type) && sizeOf(type) < 4))
    return to(type == Index ? I64 : I32).to(target);
  if (isInteger(type))
    return isUnsigned(type) ? castWith<arith::UIToFPOp>(source, target)
                            : castWith<arith::SIToFPOp>(source, target);
  return sizeOf(target) > sizeOf(type)
             ? castWith<arith::ExtFOp>(source, target)
             : castWith<arith::TruncFOp>(source, target);
}

Expr Expr::bitcast(Scalar target) const {
  expect(constant || sizeOf(type) == sizeOf(target),
         "a bitcast to another size");
  if (isInteger(type) == isInteger(target))
    return to(target);
  if (!constant)
    return castWith<arith::BitcastOp>(*this, target);
  if (type == F64)
    return Expr(std::bit_cast<int64_t>(real)).to(target);
  if (type == F32)
    return Expr(std::bit_cast<int32_t>(float(real))).to(target);
  if (isHalf(type))
    return Expr(toHalf(real, type).bitcastToAPInt().getZExtValue()).to(target);
  if (target == F64)
    return std::bit_cast<double>(integer);
  if (target == F32)
    return Expr(double(std::bit_cast<float>(int32_t(integer)))).to(F32);
  APFloat half(getHalfFormat(target), APInt(16, uint16_t(integer)));
  return Expr(half.convertToDouble()).to(target);
}

Expr resize::roundSmall(Expr a) {
  // At this magnitude a float32's last place is 1.
  Expr shift = Expr(0x1.8p23).to(F32);
  return (a + shift).bitcast(I32) - shift.bitcast(I32);
}

Expr resize::saturate(Expr a, Scalar target) {
  if (isFloat(target))
    return a.to(target);
  if (target == Bool)
    return a > 0.5;
  int64_t bits = 8 * sizeOf(target);
  Expr low = isUnsigned(target) ? 0 : llvm::minIntN(bits);
  Expr high = isUnsigned(target) ? llvm::maxUIntN(bits) : llvm::maxIntN(bits);
  if (a.getType() == F32 && bits <= 16) {
    a = select(a > low, a, low);
    return roundSmall(select(a < high, a, high)).to(target);
  }
  a = select(a == a, roundEven(a), 0.0);
  return select(a >= rangeOf(target), high.to(target),
                select(a <= low, low.to(target), a.to(target)));
}

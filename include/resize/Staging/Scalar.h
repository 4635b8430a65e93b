//===- Scalar.h - Element types -------------------------------------------===//

#ifndef RESIZE_STAGING_SCALAR_H
#define RESIZE_STAGING_SCALAR_H

#include "mlir/IR/Types.h"

#include <cstdint>
#include <optional>

namespace mlir::resize {

/// The element types that generated code computes with. Unlike an MLIR type,
/// one needs no context, and it keeps the signedness that `arith` drops.
enum class Scalar : uint8_t {
  Bool,
  I8,
  I16,
  I32,
  I64,
  Index,
  U8,
  U16,
  U32,
  U64,
  F16,
  BF16,
  F32,
  F64,
  C64,
  C128
};

/// Bool counts as an integer.
constexpr bool isInteger(Scalar type) { return type <= Scalar::U64; }
constexpr bool isUnsigned(Scalar type) {
  return type == Scalar::Bool || (type >= Scalar::U8 && type <= Scalar::U64);
}
constexpr bool isFloat(Scalar type) {
  return type >= Scalar::F16 && type <= Scalar::F64;
}
constexpr bool isHalf(Scalar type) {
  return type == Scalar::F16 || type == Scalar::BF16;
}
constexpr bool isComplex(Scalar type) {
  return type == Scalar::C64 || type == Scalar::C128;
}

/// The type of a complex number's parts.
constexpr Scalar getPartType(Scalar complex) {
  return complex == Scalar::C64 ? Scalar::F32 : Scalar::F64;
}

/// The bytes that one element takes in memory.
int64_t sizeOf(Scalar type);

/// NumPy's name for the type.
StringRef nameOf(Scalar type);

/// The signed integer type of the given size.
Scalar integerOfSize(int64_t bytes);

/// The scalar for `type` or for its elements, if there is one.
std::optional<Scalar> getScalar(Type type);

/// The type that `arith` uses: integers are signless.
Type getSignlessType(MLIRContext *context, Scalar type);

/// The type that imported models use: unsigned integers say so.
Type getModelType(MLIRContext *context, Scalar type);

} // namespace mlir::resize

#endif // RESIZE_STAGING_SCALAR_H

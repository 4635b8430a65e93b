//===- Scalar.cpp - Element types -----------------------------------------===//

#include "resize/Staging/Scalar.h"

#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace mlir::resize;
using enum Scalar;

namespace {
struct ScalarInfo {
  StringLiteral name;
  int64_t size;
};
} // namespace

static constexpr ScalarInfo scalars[] = {
    {"bool", 1},    {"int8", 1},    {"int16", 2},     {"int32", 4},
    {"int64", 8},   {"index", 8},   {"uint8", 1},     {"uint16", 2},
    {"uint32", 4},  {"uint64", 8},  {"float16", 2},   {"bfloat16", 2},
    {"float32", 4}, {"float64", 8}, {"complex64", 8}, {"complex128", 16}};

int64_t resize::sizeOf(Scalar type) { return scalars[unsigned(type)].size; }

StringRef resize::nameOf(Scalar type) { return scalars[unsigned(type)].name; }

Scalar resize::integerOfSize(int64_t bytes) {
  return Scalar(unsigned(I8) + llvm::Log2_64(bytes));
}

std::optional<Scalar> resize::getScalar(Type type) {
  type = getElementTypeOrSelf(type);
  if (auto integer = dyn_cast<IntegerType>(type)) {
    unsigned width = integer.getWidth();
    if (width == 1)
      return Bool;
    if (!llvm::is_contained({8U, 16U, 32U, 64U}, width))
      return std::nullopt;
    return Scalar(unsigned(integer.isUnsigned() ? U8 : I8) +
                  llvm::Log2_32(width / 8));
  }
  for (Scalar other : {Index, F32, F64, F16, BF16, C64, C128})
    if (type == getSignlessType(type.getContext(), other))
      return other;
  return std::nullopt;
}

Type resize::getSignlessType(MLIRContext *context, Scalar type) {
  switch (type) {
  case Bool:
    return IntegerType::get(context, 1);
  case Index:
    return IndexType::get(context);
  case F16:
    return Float16Type::get(context);
  case BF16:
    return BFloat16Type::get(context);
  case F32:
    return Float32Type::get(context);
  case F64:
    return Float64Type::get(context);
  case C64:
    return ComplexType::get(Float32Type::get(context));
  case C128:
    return ComplexType::get(Float64Type::get(context));
  default:
    return IntegerType::get(context, 8 * sizeOf(type));
  }
}

Type resize::getModelType(MLIRContext *context, Scalar type) {
  if (isUnsigned(type) && type != Bool)
    return IntegerType::get(context, 8 * sizeOf(type), IntegerType::Unsigned);
  return getSignlessType(context, type);
}

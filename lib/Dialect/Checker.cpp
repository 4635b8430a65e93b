//===- Checker.cpp - Staged preconditions ---------------------------------===//

#include "resize/Dialect/Checker.h"
#include "resize/Dialect/ResizeOps.h"

#include "llvm/Support/Format.h"

using namespace mlir;
using namespace mlir::resize;
using enum Scalar;

std::string resize::fillMessage(StringRef message,
                                function_ref<std::string(size_t)> text) {
  SmallVector<StringRef> pieces;
  message.split(pieces, "{}");
  std::string filled(pieces[0]);
  for (auto [i, piece] : llvm::enumerate(llvm::drop_begin(pieces)))
    filled += text(i) + piece.str();
  return filled;
}

static std::string print(Expr value) {
  if (!value.isConstant())
    return "?";
  if (isInteger(value.getType()))
    return std::to_string(value.getInt());
  std::string text;
  llvm::raw_string_ostream(text) << llvm::format(floatFormat, value.getFloat());
  return text;
}

bool Checker::require(Expr condition, const Twine &message,
                      ArrayRef<Expr> values) {
  if (failed())
    return false;
  if (condition.is(false)) {
    error = fillMessage(message.str(), [&](size_t i) {
      return i < values.size() ? print(values[i]) : "{}";
    });
    return false;
  }
  if (!condition.isConstant() && mode == Mode::Full && !e.isDry()) {
    SmallVector<Value> operands;
    for (Expr value : values)
      operands.push_back(
          e.materialize(value.to(isFloat(value.getType()) ? F64 : I64)));
    e.create<CheckOp>(condition.getValue(), message.str(), operands);
  }
  return true;
}

bool Checker::requireAll(const Tensor &tensor, function_ref<Expr(Expr)> holds,
                         const Twine &message) {
  bool showValue = StringRef(message.str()).contains("{}");
  auto requireOne = [&](Expr condition, Expr value) {
    return require(condition, message,
                   showValue ? ArrayRef(value) : ArrayRef<Expr>());
  };
  Expr size = tensor.size();
  if (tensor.isListed()) {
    for (int64_t i = 0; i < size.getInt() && !failed(); ++i)
      requireOne(holds(tensor[i]), tensor[i]);
    return !failed();
  }
  if (mode == Mode::CompileTimeOnly)
    return !failed();
  Exprs found = e.reduce(size, {true, Expr(0).to(tensor.getType())},
                         [&](Expr i, ArrayRef<Expr> state) {
                           Expr value = tensor[i];
                           return Exprs{state[0] & holds(value),
                                        select(state[0], value, state[1])};
                         });
  return requireOne(found[0], found[1]);
}

bool Checker::requireAddressable(ArrayRef<Expr> shape, int64_t elementSize) {
  Expr bytes = double(elementSize);
  Expr empty = false;
  std::string extents;
  for (Expr extent : shape) {
    bytes = bytes * extent.to(F64);
    empty = empty | (extent == 0);
    extents += extents.empty() ? "{}" : "x{}";
  }
  return require(empty | (bytes < 0x1p60),
                 "a tensor of shape " + extents +
                     " is too large; its size in bytes must be below 2^60",
                 shape);
}

LogicalResult Checker::report(Operation *op) const {
  return failed() ? emitError(op->getLoc(), error) : success();
}

//===- Node.h - What an operator's rule works with ------------------------===//

#ifndef RESIZE_LIB_OPERATORS_NODE_H
#define RESIZE_LIB_OPERATORS_NODE_H

#include "resize/Operators/Operators.h"

#include "llvm/ADT/StringMap.h"

namespace mlir::resize {

/// A node being defined. A rule reads it and adds its outputs.
struct Node {
  Emitter &e;
  Checker &checker;
  NodeOp op;
  ArrayRef<Tensor> operands;
  NodeDefinition result;

  /// Null if the operand is omitted.
  const Tensor &operator[](size_t i) const {
    static const Tensor absent;
    return i < operands.size() ? operands[i] : absent;
  }

  bool require(Expr condition, const Twine &message,
               ArrayRef<Expr> values = {}) {
    return checker.require(condition, op.getOpType() + ": " + message, values);
  }
  void decline(const Twine &reason) { result.unsupported = reason.str(); }
  /// Whether there is neither an error nor a reason to decline.
  bool ok() const { return !checker.failed() && result.unsupported.empty(); }

  void define(ArrayRef<Expr> shape, Scalar type,
              std::function<Expr(ArrayRef<Expr>)> element,
              bool keepsOrder = false) {
    result.outputs.push_back(
        {Exprs(shape), type, std::move(element), keepsOrder});
  }

  /// A list of indices that was an attribute in early opsets and is an operand
  /// in later ones. Nothing if it is absent.
  std::optional<Exprs> getList(StringRef name, size_t operand);
  /// The same for a list of axes, which must be constant. They are normalized.
  std::optional<SmallVector<int64_t>> getAxes(size_t operand, int64_t rank);
  int64_t normalizeAxis(int64_t axis, int64_t rank);
  bool requireSameType(ArrayRef<Tensor> tensors);
  bool requireOneElement(const Tensor &tensor, StringRef name);

  /// The shape that `shapes` broadcast to.
  Exprs broadcast(ArrayRef<ArrayRef<Expr>> shapes);
};

/// The element of `tensor` at `index` of the `shape` that it broadcasts to.
Expr readBroadcast(const Tensor &tensor, ArrayRef<Expr> shape,
                   ArrayRef<Expr> index);

struct Rule {
  /// How many leading operands must be present.
  size_t required;
  std::function<void(Node &)> define;
  /// The first operand that is a shape parameter.
  size_t firstParameter = SIZE_MAX;
};

using Rules = llvm::StringMap<Rule>;

void addPointwiseRules(Rules &rules);
void addReshapeRules(Rules &rules);
void addMovementRules(Rules &rules);
void addReductionRules(Rules &rules);

} // namespace mlir::resize

#endif // RESIZE_LIB_OPERATORS_NODE_H

//===- Node.h - What an operator's rule works with ------------------------===//

#ifndef RESIZE_LIB_OPERATORS_NODE_H
#define RESIZE_LIB_OPERATORS_NODE_H

#include "resize/Operators/Operators.h"

#include "llvm/ADT/StringSet.h"

namespace mlir::resize {

/// A node being defined. A rule reads it and adds its outputs.
struct Node {
  Emitter &e;
  Checker &checker;
  NodeOp op;
  ArrayRef<Tensor> operands;
  NodeDefinition result = {};
  /// The attributes that the rule has read. Any other is refused.
  llvm::StringSet<> understood = {};
  /// Whether the shape follows from the operands' by broadcasting alone.
  bool isPointwise = false;

  /// Null if the operand is omitted.
  const Tensor &operator[](size_t i) const {
    static const Tensor absent;
    return i < operands.size() ? operands[i] : absent;
  }

  /// The attribute `name`, or null if it is missing or not a `T`.
  template <typename T>
  T get(StringRef name) {
    T attr = op.lookup<T>(name);
    if (attr)
      understood.insert(name);
    return attr;
  }
  int64_t getInt(StringRef name, int64_t otherwise) {
    return get<IntegerAttr>(name) ? op.lookupInt(name, 0) : otherwise;
  }
  /// Accepts attributes that have no effect on this form of the node.
  void ignore(ArrayRef<StringRef> names) { understood.insert_range(names); }

  bool require(Expr condition, const Twine &message,
               ArrayRef<Expr> values = {}) {
    return checker.require(condition, op.getOpType() + ": " + message, values);
  }
  void decline(const Twine &reason) { result.unsupported = reason.str(); }
  /// Says that runtimes agree on no more than `certain`.
  void doubt(Certainty certain) {
    result.certainty = std::min(result.certainty, certain);
  }
  /// Whether there is neither an error nor a reason to decline.
  bool ok() const { return !checker.failed() && result.unsupported.empty(); }

  void define(ArrayRef<Expr> shape, Scalar type,
              std::function<Expr(ArrayRef<Expr>)> element,
              bool keepsOrder = false) {
    result.outputs.push_back(
        {Exprs(shape), type, std::move(element), keepsOrder});
  }

  /// Defines a tensor that is set by the time that an element is asked for.
  std::shared_ptr<Tensor> defineStep(Definition step) {
    return result.steps
        .emplace_back(std::move(step), std::make_shared<Tensor>())
        .second;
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

/// Defines `formula` of the broadcast elements of `inputs`.
void definePointwise(Node &node, ArrayRef<Tensor> inputs, Scalar type,
                     const std::function<Expr(ArrayRef<Expr>)> &formula);

/// Defines `inputs` joined along the node's axis. `convert` gets the number of
/// an input and one of its elements.
void defineJoined(Node &node, ArrayRef<Tensor> inputs,
                  const std::function<Expr(size_t, Expr)> &convert);

struct Rule {
  /// How many leading operands must be present, and how many there may be.
  size_t required, allowed;
  std::function<void(Node &)> define;
  /// The first operand that is a shape parameter.
  size_t firstParameter = SIZE_MAX;
};

/// By the operator's full name.
using Rules = llvm::StringMap<Rule>;

void addPointwiseRules(Rules &rules);
void addQuantizationRules(Rules &rules);
void addReshapeRules(Rules &rules);
void addMovementRules(Rules &rules);
void addReductionRules(Rules &rules);

} // namespace mlir::resize

#endif // RESIZE_LIB_OPERATORS_NODE_H
